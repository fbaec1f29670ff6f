#include "support/host.hpp"

#include <cstdlib>
#include <map>

namespace test {

Driver chosen_driver() {
    static const std::map<std::string, Driver> drivers{{"vulkan", Driver::vulkan},
                                                       {"opengl", Driver::opengl},
                                                       {"opengl33", Driver::opengl33},
                                                       {"compatibility", Driver::compatibility},
                                                       {"es", Driver::es}};
    const char* name = std::getenv("STILLFRAME_TEST_DRIVER");
    return drivers.at(name != nullptr ? name : "vulkan");
}

std::vector<GpuSetup> chosen_paths() {
    if (chosen_driver() == Driver::vulkan) {
        return {setups::every_path.begin(), setups::every_path.end()};
    }
    return {setups::machine, {.name = "staged", .read_path = sf::ReadPath::staged}};
}

Picture stored_as(sf::Format format, Picture picture) {
    const bool swapped = format == sf::Format::bgra8 || format == sf::Format::bgra8_srgb;
    return swapped ? red_and_blue_swapped(std::move(picture)) : picture;
}

Host::Host(const GpuSetup& chosen, Driver on)
    : platform_(on == Driver::vulkan ? make_vulkan_platform(chosen) : make_opengl_platform(on)), setup(chosen),
      driver(on) {
    attach();
}

void Host::attach(sf::GpuOptions options) {
    if (options.read_path == sf::ReadPath::automatic) {
        options.read_path = setup.read_path;
    }
    platform.attach(options);
}

void Host::frame(const std::function<void(sf::Work&)>& record, const sf::Frame& stamp) {
    platform.frame(record ? record : [](sf::Work&) {}, stamp);
}

sf::Pixels Host::read(const sf::Source& source, sf::ReadRequest request) {
    sf::Read pending;
    frame([&](sf::Work& work) { pending = require(work.read(source, std::move(request))); });
    return pixels_of(pending);
}

sf::Still Host::freeze(sf::ImageRef image, const sf::FreezeOptions& options) {
    sf::Still still;
    frame([&](sf::Work& work) { still = require(work.freeze(image, options)); });
    return still;
}

sf::Format Host::nearest(sf::Format format) const {
    using enum sf::Format;
    static const std::map<sf::Format, sf::Format> red_first{
        {bgra8, rgba8}, {bgra8_srgb, rgba8_srgb}, {bgr10a2, rgb10a2}};
    return platform.has(format) || !red_first.contains(format) ? format : red_first.at(format);
}

Image Host::blank(const ImageOptions& options) {
    return {.storage = platform.make(options), .size = options.size, .format = options.format};
}

Image Host::image_of(const Picture& picture, ImageOptions options) {
    if (options.size.width == 0) {
        options.size = picture.size;
    }
    Image image = blank(options);
    upload(image, picture);
    return image;
}

void Host::upload_pattern(const Image& image, std::uint32_t frame) {
    upload(image, stored_as(image.format, pattern(image.size, frame)));
}

void Host::fill(const Image& image, Rgba color) {
    const auto unit = [&](std::size_t channel) { return static_cast<float>(color[channel]) / 255; };
    platform.fill(image, {unit(0), unit(1), unit(2), unit(3)});
}

} // namespace test
