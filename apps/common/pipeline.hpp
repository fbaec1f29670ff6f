// Render passes and graphics pipelines, with the few choices that the project's own programs need.
#pragma once

#include "common/device.hpp"

#include <cstdint>
#include <initializer_list>
#include <span>
#include <vector>

namespace host {

struct PassOptions {
    VkFormat color = VK_FORMAT_UNDEFINED;
    /// Cleared to 1. It is kept only by a pass without colour.
    VkFormat depth = VK_FORMAT_UNDEFINED;
    /// With more than one, the colour is resolved at the end, unless `resolve` is off.
    VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
    /// Clears to black by default. A loaded image must be in `layout` already.
    VkAttachmentLoadOp load = VK_ATTACHMENT_LOAD_OP_CLEAR;
    /// The layout that the pass leaves its result in.
    VkImageLayout layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    /// Without it, a multisampled colour attachment is itself the result.
    bool resolve = true;
};

struct Framebuffer {
    Owned<VkFramebuffer, vkDestroyFramebuffer> handle;
    VkExtent2D extent{};
};

/// One subpass, ordered against all commands before and after it.
class Pass {
public:
    Pass(const Device& device, const PassOptions& options);

    /// `views` are those of colour, depth and resolved colour that the pass has, in that order.
    Framebuffer framebuffer(VkExtent2D extent, std::initializer_list<VkImageView> views) const;

    /// Also sets the viewport and scissor. End it with vkCmdEndRenderPass.
    void begin(VkCommandBuffer commands, const Framebuffer& framebuffer) const;

    VkRenderPass handle() const { return pass_; }
    const PassOptions& options() const { return options_; }

private:
    const Device& device_;
    PassOptions options_;
    Owned<VkRenderPass, vkDestroyRenderPass> pass_;
    std::vector<VkClearValue> clear_values_;
};

struct PipelineOptions {
    std::span<const std::uint32_t> vertex_shader{};
    /// May be empty for a pass without colour.
    std::span<const std::uint32_t> fragment_shader{};
    /// Vertices (binding 0) and instances (binding 1) are rows of this many vec4s, at consecutive locations.
    std::uint32_t vertex_vectors = 0;
    std::uint32_t instance_vectors = 0;
    /// Front faces are counter-clockwise.
    VkCullModeFlags cull = VK_CULL_MODE_NONE;
    /// Premultiplied alpha over what is there.
    bool blend = false;
};

using Pipeline = Owned<VkPipeline, vkDestroyPipeline>;

/// Draws triangle lists, with a less-or-equal depth test if the pass has depth.
Pipeline make_pipeline(const Device& device, const Pass& pass, VkPipelineLayout layout, const PipelineOptions& options);

} // namespace host
