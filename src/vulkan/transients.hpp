#pragma once

#include "vulkan/programs.hpp"
#include "vulkan/storage.hpp"

#include <memory>
#include <vector>

namespace stillframe::vulkan {

/// The descriptor sets, uniforms, views and framebuffers of one command buffer. Views of the host's images are made
/// anew each time, because hosts recycle VkImage handles.
class Transients {
public:
    explicit Transients(const Device& device) : device_(device) {}

    Status reserve(std::uint32_t operations);
    /// Once the GPU has finished with them all.
    void reset();

    Result<VkDescriptorSet> descriptor_set(const Layout& layout);
    /// Where a draw's uniforms and parameters have been put.
    Result<std::array<VkDescriptorBufferInfo, draw_buffers>> uniforms(const render::Draw& draw);
    Result<VkImageView> view(const render::Image& image, VkImageAspectFlags aspect, VkImageUsageFlags usage);
    Result<VkFramebuffer> framebuffer(const render::Image& target, VkRenderPass render_pass);

private:
    Status add_descriptor_pool();
    Status add_uniform_buffer();

    const Device& device_;
    std::vector<Owned<VkDescriptorPool>> descriptor_pools_;
    std::size_t sets_ = 0;
    std::vector<std::unique_ptr<Buffer>> uniform_buffers_;
    std::size_t draws_ = 0;
    std::vector<Owned<VkImageView>> views_;
    std::vector<Owned<VkFramebuffer>> framebuffers_;
};

} // namespace stillframe::vulkan
