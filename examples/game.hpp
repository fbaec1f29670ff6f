// Stands in for your game: a Vulkan device, a frame loop and a few render targets, with no window.
// An orange player walks from left to right before a far wall, for 60 frames.
#pragma once

#include "common/frames.hpp"
#include "common/pipeline.hpp"
#include "common/resources.hpp"

#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <numbers>

namespace example {

/// An image that is drawn by filling rectangles.
class Target : public host::Image {
public:
    struct Box {
        VkRect2D rect{};
        VkClearValue value{};
    };

    Target(const host::Device& device, VkExtent2D size, VkFormat texels)
        : host::Image(device, {size, texels, VK_IMAGE_USAGE_SAMPLED_BIT | attachment_usage(texels)}),
          pass_(device, is_depth(texels) ? host::PassOptions{.depth = texels} : host::PassOptions{.color = texels}),
          overlay_(device,
                   {.color = is_depth(texels) ? VK_FORMAT_R8_UNORM : texels, .load = VK_ATTACHMENT_LOAD_OP_LOAD}),
          framebuffer_(pass_.framebuffer(size, {image_view()})) {}

    void draw(VkCommandBuffer commands, std::initializer_list<Box> boxes) { fill(pass_, commands, boxes); }
    /// Keeps what is there, as a HUD does.
    void draw_over(VkCommandBuffer commands, std::initializer_list<Box> boxes) { fill(overlay_, commands, boxes); }

private:
    void fill(const host::Pass& pass, VkCommandBuffer commands, std::initializer_list<Box> boxes) {
        pass.begin(commands, framebuffer_);
        for (const Box& box : boxes) {
            const VkClearAttachment value{host::aspects_of(format), 0, box.value};
            const VkClearRect area{box.rect, 0, 1};
            vkCmdClearAttachments(commands, 1, &value, 1, &area);
        }
        vkCmdEndRenderPass(commands);
        layout = pass_.options().layout;
    }

    static bool is_depth(VkFormat texels) { return host::aspects_of(texels) != VK_IMAGE_ASPECT_COLOR_BIT; }
    static VkImageUsageFlags attachment_usage(VkFormat texels) {
        return is_depth(texels) ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    }

    host::Pass pass_;
    host::Pass overlay_;
    host::Framebuffer framebuffer_;
};

class Game {
public:
    static constexpr float near_plane = 0.5F;
    static constexpr float far_plane = 100;

    explicit Game(host::DeviceOptions options) : device(std::move(options)) {}

    bool running() const { return frame_ < 60; }
    int frame() const { return frame_; }
    bool pressed_screenshot_key() const { return frame_ == 20 || frame_ == 21; }
    bool pressed_pause() const { return frame_ == 10; }
    bool chose_save() const { return frame_ == 15; }
    bool chose_quit() const { return frame_ == 20; }
    bool reached_checkpoint() const { return frame_ == 30; }

    /// A white square on its way round a ring, one eighth further in each frame.
    void draw_spinner(VkCommandBuffer commands) {
        const double angle = frame_ * std::numbers::pi / 4;
        const VkOffset2D corner{580 + static_cast<int>(std::lround(20 * std::cos(angle))),
                                310 + static_cast<int>(std::lround(20 * std::sin(angle)))};
        screen.draw_over(commands, {{{corner, {10, 10}}, {.color = {{1, 1, 1, 1}}}}});
    }

    /// Begins a frame, draws the targets, and gives the command buffer, which is still being recorded.
    VkCommandBuffer render() {
        const VkClearValue orange{.color = {{1, 0.4F, 0, 1}}};
        const VkClearValue slate{.color = {{0.2F, 0.4F, 0.6F, 1}}};
        const VkRect2D wall{{0, 0}, screen.extent};
        const VkRect2D player{{8 * (frame_ % 70), 160}, {80, 120}};
        VkCommandBuffer commands = frames_.begin();
        screen.draw(commands, {{wall, slate}, {player, orange}});
        depth.draw(commands, {{wall, depth_at(20)}, {player, depth_at(4)}});
        map.draw(commands, {{{{0, 0}, map.extent}, slate}, {{{8 * (frame_ % 60), 240}, {32, 32}}, orange}});
        return commands;
    }

    /// Ends the frame, and gives the queue that it went to.
    VkQueue submit() {
        frames_.submit();
        ++frame_;
        return device.queue().handle;
    }

    host::Device device;
    Target screen{device, {640, 360}, VK_FORMAT_B8G8R8A8_UNORM};
    Target depth{device, {640, 360}, VK_FORMAT_D32_SFLOAT};
    Target map{device, {512, 512}, VK_FORMAT_R8G8B8A8_UNORM}; ///< From above.

private:
    static VkClearValue depth_at(float metres) {
        return {.depthStencil = {(1 - near_plane / metres) / (1 - near_plane / far_plane), 0}};
    }

    host::Frames frames_{device};
    int frame_ = 0;
};

/// The `main` of each example. With STILLFRAME_VALIDATE=1, the validation layer's messages go to stderr.
inline int run(int argc, char** argv, void (*play)(Game& game, const std::filesystem::path& folder)) {
    if (argc != 2) {
        std::cerr << "usage: " << argv[0] << " OUTPUT_FOLDER\n";
        return 2;
    }
    try {
        host::DeviceOptions options;
        const char* validate = std::getenv("STILLFRAME_VALIDATE");
        if (validate != nullptr && validate == std::string_view("1")) {
            options.on_validation = [](const std::string& message) { std::cerr << message << '\n'; };
        }
        std::filesystem::create_directories(argv[1]);
        Game game(std::move(options));
        play(game, argv[1]);
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}

} // namespace example
