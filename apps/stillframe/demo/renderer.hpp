// The demo's stand-in for a game's renderer. Nothing in it calls Stillframe.
#pragma once

#include "common/pipeline.hpp"
#include "common/resources.hpp"
#include "common/swapchain.hpp"
#include "hud.hpp"
#include "scene.hpp"

#include <array>
#include <span>
#include <vector>

namespace demo {

/// Draws a shadow map, a multisampled HDR scene and its bloom, and tonemaps them onto the screen.
class Renderer {
public:
    static constexpr std::uint32_t frames_in_flight = 2;

    Renderer(const host::Device& device, VkFormat screen_format, std::span<const Vertex> vertices);

    /// `screens` are the views of the images that take turns. The device must be idle.
    void resize(VkExtent2D extent, std::span<const VkImageView> screens);

    /// `slot` tells the frames in flight apart. Leaves the screen in VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL.
    void draw_scene(VkCommandBuffer commands, std::size_t slot, const Scene& scene, host::Screen& screen);
    /// Also readies a swapchain's image for presenting.
    void draw_hud(VkCommandBuffer commands, std::size_t slot, std::span<const Stroke> hud, host::Screen& screen);

private:
    using Sampler = host::Owned<VkSampler, vkDestroySampler>;

    /// An image that one pass draws and the next one samples.
    struct Layer {
        host::Image image;
        host::Framebuffer framebuffer;
        VkDescriptorSet as_source = VK_NULL_HANDLE;
    };

    void create_descriptors();
    void create_pipelines();
    /// Mesa 22 crashes on a set with an unwritten texture, so one that needs only `first` names it twice.
    void point_at(VkDescriptorSet set, VkSampler sampler, const host::Image& first, const host::Image& second) const;
    void bind(VkCommandBuffer commands, std::size_t slot, VkDescriptorSet set) const;
    void draw_meshes(VkCommandBuffer commands, const Scene& scene, Material material, VkPipeline pipeline) const;

    const host::Device& device_;
    host::Buffer vertices_;
    /// The stage, instances and strokes of each frame in flight.
    host::Buffer per_frame_;

    host::Pass shadow_pass_, scene_pass_, bloom_pass_, tonemap_pass_, hud_pass_;
    Sampler smooth_, comparing_;
    host::Owned<VkDescriptorSetLayout, vkDestroyDescriptorSetLayout> set_layout_;
    host::Owned<VkPipelineLayout, vkDestroyPipelineLayout> layout_;
    host::Owned<VkDescriptorPool, vkDestroyDescriptorPool> pool_;
    host::Pipeline shadow_, solid_, water_, sky_, bright_, blur_x_, blur_y_, tonemap_, hud_;

    host::Image samples_, depth_;
    Layer shadow_map_, light_, bloom_, half_blurred_;
    std::vector<host::Framebuffer> screens_;
};

} // namespace demo
