// Validating images and sizes, whatever the graphics API.
#pragma once

#include "render/seam.hpp"

namespace stillframe::render {

/// What a call does with an image.
enum class ImageRole : std::uint8_t {
    read_source,
    color_source,
    target,
};

struct ImageArgument {
    ImageRef reference;
    const char* name;
    ImageRole role;
    Purpose purpose = Purpose::record;
};

/// Adopts a host's image and refuses one that cannot serve.
Result<Image> adopt_image(const Backend& backend, const ImageArgument& argument);

/// Completes a size whose zero sides follow `natural`, and refuses one beyond the device.
Result<Size> complete_size(Size wanted, Size natural, const Capabilities& device, const char* argument);

/// Whether two amounts of memory are near enough to be one picture before and after a resize, rather than, say, a
/// screen and its minimap.
inline bool could_be_resize(std::uint64_t first, std::uint64_t second) {
    return first <= 4 * second && second <= 4 * first;
}

/// The format that shaders see.
Format view_format(const Image& image);

/// Whether sampling gives linear light, and drawing expects it.
bool gives_light(const Image& image);

/// `image` after a snapshot into `surface`.
Image snapshot_of(const Image& image, Surface* surface);

} // namespace stillframe::render
