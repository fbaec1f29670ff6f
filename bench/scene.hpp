// The pictures that are measured. Each is a window onto one large pattern, at an offset that follows from its number.
// Drawing one is a copy, so it costs little on any device, and the CPU knows every pixel of every frame.
#pragma once

#include "common/frames.hpp"
#include "common/resources.hpp"

#include <stillframe/pixels.hpp>

#include <span>

namespace bench {

using stillframe::Size;
using Bytes = std::span<const std::byte>;
using Target = stillframe::vulkan::Image;

/// "1080p", "4K" or "WxH".
std::string label(Size size);

inline std::size_t rgba_bytes(Size size) {
    return std::size_t{size.width} * size.height * 4;
}

struct Scope {
    VkPipelineStageFlags stages = 0;
    VkAccessFlags access = 0;
};

inline constexpr Scope transfer_read{VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT};
inline constexpr Scope transfer_write{VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT};
inline constexpr Scope fragment_read{VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, VK_ACCESS_SHADER_READ_BIT};
inline constexpr Scope host_read{VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT};

void barrier(VkCommandBuffer commands, Scope before, Scope after);
/// Moves `image` on from the layout and scope in its description, and notes the new ones there.
void hand_over(VkCommandBuffer commands, Target& image, VkImageLayout layout, Scope scope);
/// Copies a part of `from` over all of `to`, which is then handed over to `layout` and `scope`.
void copy_image(VkCommandBuffer commands, const Target& from, VkOffset2D offset, Target& to, VkImageLayout layout,
                Scope scope);
/// Copies whole rows to their place in a tightly packed buffer, and makes them visible to the host.
void copy_rows(VkCommandBuffer commands, const Target& from, std::uint32_t first, std::uint32_t count, VkBuffer to);

class Scene {
public:
    Scene(const host::Device& device, Size size, VkFormat format = VK_FORMAT_R8G8B8A8_UNORM);

    const host::Device& device() const { return device_; }
    Size size() const { return size_; }
    Target& target() { return target_; }

    /// Leaves `target` as a render graph would for a pass that reads it back: ready for transfers, with nothing but
    /// its next write waiting for them. So a baseline needs no barrier of its own, and every reader gets that scope.
    void draw(VkCommandBuffer commands, Target& target, std::uint64_t picture) const;
    /// Draws to the scene's own target.
    void draw(VkCommandBuffer commands, std::uint64_t picture) { draw(commands, target_, picture); }

    /// Row `y` of a picture, as RGBA8.
    Bytes row(std::uint64_t picture, std::uint32_t y) const;
    std::vector<std::byte> pixels(std::uint64_t picture) const;
    /// Compares all of a tightly packed RGBA8 picture.
    bool shows(Bytes pixels, std::uint64_t picture) const;
    /// Compares 64 spots between the first pixel and the last, which is too quick to disturb a timing.
    /// Each pixel tells its place in the pattern, so any one of them also proves the picture's number.
    bool shows_at_spots(Bytes pixels, std::uint64_t picture) const;

private:
    const host::Device& device_;
    Size size_;
    std::vector<std::byte> pattern_;
    host::Image pattern_image_;
    host::Image target_;
};

} // namespace bench
