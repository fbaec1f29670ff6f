// A host's frame loop, in the few shapes that these tests need.
#pragma once

#include "support/rig.hpp"
#include "support/vocabulary.hpp"

namespace test {

using sf::vulkan::Work;

/// Records one frame with `record(work, commands)`, and submits it.
template <class Record>
void frame(Rig& rig, sf::vulkan::Gpu& gpu, Record record, const sf::Frame& stamp = {}) {
    VkCommandBuffer commands = rig.frames.begin();
    Work work = gpu.record(commands, stamp);
    record(work, commands);
    rig.frames.submit();
    require(work.submitted(rig.device.queue().handle));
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

} // namespace test
