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
    bool needs_handle = true;
};

/// Adopts a host's image and refuses one that cannot serve.
Result<Image> adopt_image(const Backend& backend, const ImageArgument& argument);

/// Completes a size whose zero sides follow `natural`, and refuses one beyond the device.
Result<Size> complete_size(Size wanted, Size natural, const Capabilities& device, const char* argument);

/// The format that shaders see.
Format view_format(const Image& image);

/// Whether sampling gives linear light, and drawing expects it.
bool gives_light(const Image& image);

/// `image` after a snapshot into `surface`.
Image snapshot_of(const Image& image, Surface* surface);

} // namespace stillframe::render
