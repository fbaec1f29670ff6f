// A host's frame loop, in the few shapes that these tests need.
#pragma once

#include "support/rig.hpp"

#include <gmock/gmock.h>

#include <string>

namespace test {

namespace sf = stillframe;
using host::require;
using sf::vulkan::Work;

inline constexpr VkImageUsageFlags can_fill = VK_IMAGE_USAGE_TRANSFER_DST_BIT;
inline constexpr VkImageUsageFlags can_copy = VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
inline constexpr VkImageUsageFlags can_sample = VK_IMAGE_USAGE_SAMPLED_BIT;
inline constexpr VkImageUsageFlags can_draw = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;

inline constexpr Rgba magenta{255, 0, 255, 255};
inline constexpr Rgba red{255, 0, 0, 255};
inline constexpr Rgba green{0, 255, 0, 255};
inline constexpr Rgba blue{0, 0, 255, 255};
inline constexpr Rgba black{0, 0, 0, 255};

/// Records one frame with `record(work, commands)`, and submits it.
template <class Record>
void frame(Rig& rig, sf::vulkan::Gpu& gpu, Record record, const sf::Frame& stamp = {}) {
    VkCommandBuffer commands = rig.frames.begin();
    Work work = gpu.record(commands, stamp);
    record(work, commands);
    rig.frames.submit();
    require(work.submitted(rig.device.queue().handle));
}

inline void empty_frame(Rig& rig, sf::vulkan::Gpu& gpu) {
    frame(rig, gpu, [](Work&, VkCommandBuffer) {});
}

/// Waits for a polled read, which must succeed.
inline sf::Pixels pixels_of(sf::Read read) {
    require(read.wait(std::chrono::seconds(60)));
    sf::ReadResult result = read.take().value();
    if (result.outcome != sf::Outcome::done) {
        throw std::runtime_error(std::string(name(result.outcome)) + ": " + result.error.message());
    }
    return std::move(result.pixels);
}

/// Reads in a frame of its own.
inline sf::Pixels read_now(Rig& rig, sf::vulkan::Gpu& gpu, const sf::Source& source, sf::ReadRequest request = {}) {
    sf::Read read;
    frame(rig, gpu, [&](Work& work, VkCommandBuffer) { read = require(work.read(source, std::move(request))); });
    return pixels_of(read);
}

inline sf::Still freeze_now(Rig& rig, sf::vulkan::Gpu& gpu, sf::ImageRef image, const sf::FreezeOptions& options = {}) {
    sf::Still still;
    frame(rig, gpu, [&](Work& work, VkCommandBuffer) { still = require(work.freeze(image, options)); });
    return still;
}

inline void fill(VkCommandBuffer commands, sf::vulkan::Image& image, Rgba color) {
    const auto unit = [&](std::size_t channel) { return static_cast<float>(color[channel]) / 255; };
    Rig::clear(commands, image, {.float32 = {unit(0), unit(1), unit(2), unit(3)}});
}

inline sf::vulkan::Image part_of(sf::vulkan::Image image, sf::Rect rect) {
    image.rect = rect;
    return image;
}

/// `EXPECT_TRUE(refused(status, code, "words"))`: the message must hold those words.
inline testing::AssertionResult refused(const sf::Status& status, sf::ErrorCode code, std::string_view words) {
    const std::string_view message = status.error().message();
    if (status.error().code() == code && message.find(words) != std::string_view::npos) {
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "got " << name(status.error().code()) << ": " << message;
}

} // namespace test
