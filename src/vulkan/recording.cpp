#include "vulkan/recording.hpp"

#include "base/hot_code.hpp"
#include "vulkan/barriers.hpp"
#include "vulkan/formats.hpp"

namespace stillframe::vulkan {
namespace {

bool has_image(const render::DrawInput& input) {
    return input.image.host != nullptr || input.image.surface != nullptr;
}

VkImageSubresourceLayers layers_of(const Image& image, VkImageAspectFlags aspects) {
    return {aspects, image.mip_level, image.array_layer, 1};
}

VkWriteDescriptorSet descriptor_write(VkDescriptorSet set, std::uint32_t binding, std::uint32_t count,
                                      VkDescriptorType type, const VkDescriptorImageInfo* images,
                                      const VkDescriptorBufferInfo* buffers) {
    return {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = set,
            .dstBinding = binding,
            .descriptorCount = count,
            .descriptorType = type,
            .pImageInfo = images,
            .pBufferInfo = buffers};
}

} // namespace

Status Recording::create() {
    Status status = fence_.create();
    return status ? black_.create(device_, {1, 1}, Format::rgba8, false) : status;
}

Status Recording::snapshot(const render::Image& source, render::Surface& destination) {
    const Image& from = description_of(source);
    const auto& surface = static_cast<const Surface&>(destination);
    const Image& to = surface.description();
    const VkImageAspectFlags aspects = all_aspects(source.format);
    const VkImageCopy copy{.srcSubresource = layers_of(from, aspects),
                           .srcOffset = {source.rect.x, source.rect.y, 0},
                           .dstSubresource = layers_of(to, aspects),
                           .extent = {source.rect.width, source.rect.height, 1}};
    Barriers barriers;
    barriers.add(source, uses::copy_source);
    barriers.add_overwritten(surface, uses::copy_destination);
    barriers.before(device_, commands_);
    if (source.samples > 1) {
        const VkImageResolve resolve{copy.srcSubresource, copy.srcOffset, copy.dstSubresource, {}, copy.extent};
        device_.vkCmdResolveImage(commands_, from.handle, uses::copy_source.layout, to.handle,
                                  uses::copy_destination.layout, 1, &resolve);
    } else {
        device_.vkCmdCopyImage(commands_, from.handle, uses::copy_source.layout, to.handle,
                               uses::copy_destination.layout, 1, &copy);
    }
    barriers.after(device_, commands_);
    return {};
}

Status Recording::upload(render::Buffer& tight_rows, render::Surface& destination) {
    const auto& surface = static_cast<const Surface&>(destination);
    const Image& to = surface.description();
    const VkBufferImageCopy region{.imageSubresource = layers_of(to, VK_IMAGE_ASPECT_COLOR_BIT),
                                   .imageExtent = {to.extent.width, to.extent.height, 1}};
    Barriers barriers;
    barriers.add_overwritten(surface, uses::copy_destination);
    barriers.before(device_, commands_);
    device_.vkCmdCopyBufferToImage(commands_, static_cast<Buffer&>(tight_rows).handle(), to.handle,
                                   uses::copy_destination.layout, 1, &region);
    barriers.after(device_, commands_);
    return {};
}

void Recording::clear_black() {
    const VkClearColorValue opaque_black{.float32 = {0, 0, 0, 1}};
    const VkImageSubresourceRange all{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
    Barriers barriers;
    barriers.add_overwritten(black_, uses::copy_destination);
    barriers.before(device_, commands_);
    device_.vkCmdClearColorImage(commands_, black_.description().handle, uses::copy_destination.layout, &opaque_black,
                                 1, &all);
    barriers.after(device_, commands_);
    black_state_ = Black::recorded;
}

Result<VkDescriptorSet> Recording::bind_inputs(const render::Draw& draw) {
    std::array<VkDescriptorImageInfo, draw_inputs> images{};
    for (std::size_t i = 0; i < images.size(); ++i) {
        const render::DrawInput& input = draw.inputs[i];
        const auto view = has_image(input)
                              ? transients_.view(input.image, VK_IMAGE_ASPECT_COLOR_BIT, VK_IMAGE_USAGE_SAMPLED_BIT)
                              : black_.view();
        if (!view) {
            return view.error();
        }
        images[i] = {programs_.sampler(input.filtered), *view, uses::draw_input.layout};
    }
    const auto buffers = transients_.uniforms(draw);
    auto set = buffers ? transients_.descriptor_set(programs_.draw_layout()) : buffers.error();
    if (set) {
        // A write runs on into the bindings that follow.
        const std::array writes{
            descriptor_write(*set, 0, draw_buffers, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, nullptr, buffers->data()),
            descriptor_write(*set, draw_buffers, draw_inputs, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, images.data(),
                             nullptr)};
        device_.vkUpdateDescriptorSets(device_.host.device, writes.size(), writes.data(), 0, nullptr);
    }
    return set;
}

Status Recording::draw(const render::Draw& draw) {
    const auto& pipeline = static_cast<const Pipeline&>(*draw.pipeline);
    const auto set = bind_inputs(draw);
    const auto framebuffer = set ? transients_.framebuffer(draw.target, pipeline.render_pass.get()) : set.error();
    if (!framebuffer) {
        return framebuffer.error();
    }
    if (black_state_ == Black::undefined) {
        clear_black();
    }
    Barriers barriers;
    barriers.add(draw.target, uses::draw_target);
    for (const render::DrawInput& input : draw.inputs) {
        if (has_image(input)) {
            barriers.add(input.image, uses::draw_input);
        }
    }
    const Rect& rect = draw.target.rect;
    const VkRenderPassBeginInfo pass{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                     .renderPass = pipeline.render_pass.get(),
                                     .framebuffer = *framebuffer,
                                     .renderArea = {{rect.x, rect.y}, {rect.width, rect.height}}};
    const VkViewport viewport{static_cast<float>(rect.x),
                              static_cast<float>(rect.y),
                              static_cast<float>(rect.width),
                              static_cast<float>(rect.height),
                              0,
                              1};
    barriers.before(device_, commands_);
    device_.vkCmdBeginRenderPass(commands_, &pass, VK_SUBPASS_CONTENTS_INLINE);
    device_.vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline.handle.get());
    device_.vkCmdBindDescriptorSets(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS, programs_.draw_layout().pipeline.get(),
                                    0, 1, &*set, 0, nullptr);
    device_.vkCmdSetViewport(commands_, 0, 1, &viewport);
    device_.vkCmdSetScissor(commands_, 0, 1, &pass.renderArea);
    device_.vkCmdDraw(commands_, 3, 1, 0, 0);
    device_.vkCmdEndRenderPass(commands_);
    barriers.after(device_, commands_);
    return {};
}

STILLFRAME_EACH_FRAME Status Recording::copy_rows(const render::Image& source, render::Aspect aspect,
                                                  render::Buffer& destination, std::uint64_t offset,
                                                  std::uint64_t pitch) {
    const Image& from = description_of(source);
    const auto& buffer = static_cast<const Buffer&>(destination);
    // One aspect of a depth-stencil texel is copied alone.
    const std::uint32_t texel_bytes = aspect == render::Aspect::stencil ? 1
                                      : source.format == Format::d32fs8 ? bytes_per_pixel(Format::d32f)
                                                                        : bytes_per_pixel(source.format);
    const VkBufferImageCopy region{.bufferOffset = offset,
                                   .bufferRowLength = static_cast<std::uint32_t>(pitch / texel_bytes),
                                   .imageSubresource = layers_of(from, to_vulkan(aspect)),
                                   .imageOffset = {source.rect.x, source.rect.y, 0},
                                   .imageExtent = {source.rect.width, source.rect.height, 1}};
    Barriers barriers;
    barriers.add(source, uses::copy_source);
    barriers.add_written(buffer, VK_ACCESS_TRANSFER_WRITE_BIT);
    barriers.before(device_, commands_);
    device_.vkCmdCopyImageToBuffer(commands_, from.handle, uses::copy_source.layout, buffer.handle(), 1, &region);
    barriers.after(device_, commands_);
    return {};
}

Status Recording::dispatch(const render::PackPass& pass, VkImageView source, const Buffer& destination) {
    const Layout& layout = programs_.pack_layout();
    const auto set = transients_.descriptor_set(layout);
    if (!set) {
        return set.error();
    }
    const VkDescriptorImageInfo image{programs_.sampler(false), source, uses::pack_input.layout};
    const VkDescriptorBufferInfo words{destination.handle(), pass.range.offset, pass.range.bytes};
    const std::array writes{descriptor_write(*set, 0, 1, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, &image, nullptr),
                            descriptor_write(*set, 1, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, nullptr, &words)};
    device_.vkUpdateDescriptorSets(device_.host.device, writes.size(), writes.data(), 0, nullptr);

    const auto groups = [](std::int32_t items, std::uint32_t per_group) { return (items + per_group - 1) / per_group; };
    const auto& pipeline = static_cast<const Pipeline&>(*pass.pipeline);
    device_.vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.handle.get());
    device_.vkCmdBindDescriptorSets(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, layout.pipeline.get(), 0, 1, &*set, 0,
                                    nullptr);
    device_.vkCmdPushConstants(commands_, layout.pipeline.get(), VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(pass.uniforms),
                               &pass.uniforms);
    device_.vkCmdDispatch(commands_, groups(pass.uniforms.grid[0], pack_group.width),
                          groups(pass.uniforms.grid[1], pack_group.height * pipeline.rows_each), 1);
    return {};
}

Status Recording::pack(const render::Image& source, render::Aspect aspect, std::span<const render::PackPass> passes,
                       render::Buffer& destination) {
    const auto view = transients_.view(source, to_vulkan(aspect), VK_IMAGE_USAGE_SAMPLED_BIT);
    if (!view) {
        return view.error();
    }
    const auto& buffer = static_cast<const Buffer&>(destination);
    Barriers barriers;
    barriers.add(source, uses::pack_input);
    barriers.add_written(buffer, VK_ACCESS_SHADER_WRITE_BIT);
    barriers.before(device_, commands_);
    Status status;
    for (const render::PackPass& pass : passes) {
        if (pass.overlaps_previous) {
            // The passes write different words, but validation can only see that their bound ranges overlap.
            const VkMemoryBarrier in_turn{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                          .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                                          .dstAccessMask = VK_ACCESS_SHADER_WRITE_BIT};
            device_.vkCmdPipelineBarrier(commands_, uses::pack_input.stages, uses::pack_input.stages, 0, 1, &in_turn, 0,
                                         nullptr, 0, nullptr);
        }
        status = status ? dispatch(pass, *view, buffer) : status;
    }
    barriers.after(device_, commands_);
    return status;
}

STILLFRAME_EACH_FRAME Status Recording::submitted(void* queue) {
    if (black_state_ == Black::recorded) {
        black_state_ = Black::ready;
    }
    Status fenced = fence_.submit(static_cast<VkQueue>(queue), VK_NULL_HANDLE);
    if (fenced) {
        return fenced;
    }
    // With no fence, only waiting tells when the host's commands have let go of our memory.
    Status waited = device_.wait_idle(static_cast<VkQueue>(queue));
    return waited ? fenced : Error(ErrorCode::device_lost, waited.error().message());
}

STILLFRAME_EACH_FRAME void Recording::reset() {
    transients_.reset();
    if (black_state_ == Black::recorded) {
        black_state_ = Black::undefined;
    }
}

} // namespace stillframe::vulkan
