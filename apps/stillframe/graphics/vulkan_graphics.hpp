#pragma once

#include "common/frames.hpp"
#include "common/pipeline.hpp"
#include "common/resources.hpp"
#include "common/swapchain.hpp"
#include "graphics/graphics.hpp"

#include <array>

namespace cli {

class VulkanGraphics final : public Graphics {
public:
    /// Between passes, every canvas is in this layout.
    static constexpr VkImageLayout canvas_layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;

    VulkanGraphics(const GraphicsOptions& options, const Window* window, stillframe::Format window_format);

    std::unique_ptr<Library> attach(const stillframe::GpuOptions& options) override;
    std::uint32_t longest_side() const override;
    Canvas make_canvas(const CanvasOptions& options) override;
    std::optional<Canvas> acquire() override;
    void begin_frame(const Canvas& target) override;
    void submit_frame() override;

    const host::Device& device() const { return device_; }
    /// Of the frame that has begun.
    VkCommandBuffer commands() const { return commands_; }
    std::size_t slot() const { return frames_.slot(); }
    VkFormat window_format() const { return swapchain_->format(); }

    /// A pass that draws over a canvas of this format.
    host::Pass pass_over(VkFormat format) const;
    /// Begins such a pass in the frame. End it with vkCmdEndRenderPass.
    void begin_pass(const host::Pass& pass, const Canvas& canvas);

private:
    struct Attachment {
        host::ImageView view;
        host::Framebuffer framebuffer;
    };

    const Window* window_;
    host::Device device_;
    std::unique_ptr<host::Swapchain> swapchain_;
    /// Of the passes of each frame in flight.
    std::array<std::vector<Attachment>, frames_in_flight> attachments_;
    host::Frames frames_;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
    host::Screen acquired_;
    bool presents_ = false;
};

} // namespace cli
