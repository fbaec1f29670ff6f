#include "vulkan/transients.hpp"

#include "base/hot_code.hpp"

#include <algorithm>
#include <cstring>

namespace stillframe::vulkan {
namespace {

constexpr std::uint32_t sets_per_pool = 64;
constexpr std::size_t draws_per_buffer = 32;
constexpr VkDeviceSize bytes_per_draw = render::buffer_alignment + max_parameter_bytes;
static_assert(sizeof(render::DrawUniforms) <= render::buffer_alignment &&
              bytes_per_draw % render::buffer_alignment == 0);

} // namespace

Status Transients::reserve(std::uint32_t operations) {
    // A YUV read takes two sets, and a draw up to three views.
    views_.reserve(std::size_t{3} * operations);
    framebuffers_.reserve(draws_per_buffer);
    Status status = uniform_buffers_.empty() ? add_uniform_buffer() : Status();
    while (status && descriptor_pools_.size() * sets_per_pool < std::size_t{2} * operations) {
        status = add_descriptor_pool();
    }
    return status;
}

STILLFRAME_EACH_FRAME void Transients::reset() {
    for (std::size_t pool = 0; pool * sets_per_pool < sets_; ++pool) {
        device_.vkResetDescriptorPool(device_.host.device, descriptor_pools_[pool].get(), 0);
    }
    sets_ = draws_ = 0;
    framebuffers_.clear();
    views_.clear();
}

Status Transients::add_descriptor_pool() {
    const auto sizes = std::to_array<VkDescriptorPoolSize>({
        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, sets_per_pool * draw_buffers},
        {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, sets_per_pool * draw_inputs},
        {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, sets_per_pool},
    });
    const VkDescriptorPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                          .maxSets = sets_per_pool,
                                          .poolSizeCount = sizes.size(),
                                          .pPoolSizes = sizes.data()};
    Owned<VkDescriptorPool> pool;
    Status created = STILLFRAME_CREATE(device_, DescriptorPool, pool, info);
    if (created) {
        descriptor_pools_.push_back(std::move(pool));
    }
    return created;
}

Status Transients::add_uniform_buffer() {
    auto buffer = std::make_unique<Buffer>(device_);
    Status created = buffer->create(render::Memory::upload, draws_per_buffer * bytes_per_draw);
    if (created) {
        uniform_buffers_.push_back(std::move(buffer));
    }
    return created;
}

Result<VkDescriptorSet> Transients::descriptor_set(const Layout& layout) {
    const std::size_t pool = sets_ / sets_per_pool;
    if (const Status room = pool == descriptor_pools_.size() ? add_descriptor_pool() : Status(); !room) {
        return room.error();
    }
    const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                           .descriptorPool = descriptor_pools_[pool].get(),
                                           .descriptorSetCount = 1,
                                           .pSetLayouts = layout.set.address()};
    VkDescriptorSet set = VK_NULL_HANDLE;
    const Status allocated =
        status_of(device_.vkAllocateDescriptorSets(device_.host.device, &info, &set), "vkAllocateDescriptorSets");
    ++sets_;
    return allocated ? Result<VkDescriptorSet>(set) : allocated.error();
}

Result<std::array<VkDescriptorBufferInfo, draw_buffers>> Transients::uniforms(const render::Draw& draw) {
    const std::size_t index = draws_ / draws_per_buffer;
    if (const Status room = index == uniform_buffers_.size() ? add_uniform_buffer() : Status(); !room) {
        return room.error();
    }
    Buffer& buffer = *uniform_buffers_[index];
    const VkDeviceSize offset = draws_++ % draws_per_buffer * bytes_per_draw;
    std::byte* bytes = *buffer.map({offset, bytes_per_draw}); // Coherent memory cannot fail to map.
    std::memcpy(bytes, &draw.uniforms, sizeof(draw.uniforms));
    std::ranges::copy(draw.parameters, bytes + render::buffer_alignment);
    return std::array{VkDescriptorBufferInfo{buffer.handle(), offset, sizeof(draw.uniforms)},
                      VkDescriptorBufferInfo{buffer.handle(), offset + render::buffer_alignment, max_parameter_bytes}};
}

Result<VkImageView> Transients::view(const render::Image& image, VkImageAspectFlags aspect, VkImageUsageFlags usage) {
    if (const auto* surface = static_cast<const Surface*>(image.surface);
        image.host == nullptr && surface->view() != VK_NULL_HANDLE) {
        return surface->view();
    }
    const Image& description = description_of(image);
    const Status made = make_view(device_, description, {description.format, aspect, usage}, views_.emplace_back());
    return made ? Result<VkImageView>(views_.back().get()) : made.error();
}

Result<VkFramebuffer> Transients::framebuffer(const render::Image& target, VkRenderPass render_pass) {
    const auto attachment = view(target, VK_IMAGE_ASPECT_COLOR_BIT, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
    const VkFramebufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                       .renderPass = render_pass,
                                       .attachmentCount = 1,
                                       .pAttachments = &*attachment,
                                       .width = target.size.width,
                                       .height = target.size.height,
                                       .layers = 1};
    const Status made =
        attachment ? STILLFRAME_CREATE(device_, Framebuffer, framebuffers_.emplace_back(), info) : attachment.error();
    return made ? Result<VkFramebuffer>(framebuffers_.back().get()) : made.error();
}

} // namespace stillframe::vulkan
