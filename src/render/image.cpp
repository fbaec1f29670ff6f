#include "render/image.hpp"

#include "base/format.hpp"
#include "base/hot_code.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace stillframe::render {
namespace {

using base::make_error;

STILLFRAME_EACH_FRAME Status validate_side_limit(Size size, const Capabilities& device, const char* argument) {
    if (std::max(size.width, size.height) > device.max_side) {
        return make_error(ErrorCode::too_large, argument, " is ", size, ", but the device allows at most ",
                          device.max_side, " pixels a side");
    }
    return {};
}

Status validate_geometry(const Image& image, const Capabilities& device, const char* argument) {
    const Rect& rect = image.rect;
    if (image.size.width == 0 || image.size.height == 0) {
        // A minimised window gets here in every frame, so the message must not allocate.
        return Error::fixed(ErrorCode::empty, "the image is empty: its extent has a side of 0");
    }
    if (rect.width == 0 || rect.height == 0) {
        return Error::fixed(ErrorCode::empty, "the image's rect is empty: it has a side of 0");
    }
    if (rect.x < 0 || rect.y < 0 || std::int64_t{rect.x} + rect.width > image.size.width ||
        std::int64_t{rect.y} + rect.height > image.size.height) {
        return make_error(ErrorCode::out_of_range, argument, ".rect, ", rect, ", reaches outside the ", image.size,
                          " image");
    }
    return validate_side_limit(image.size, device, argument);
}

Status validate_role(const Image& image, const Capabilities& device, const ImageArgument& argument) {
    if (argument.role != ImageRole::read_source && !base::is_color(image.format)) {
        return make_error(ErrorCode::unsupported, argument.name, ".format is ", image.format,
                          ", which holds no colour; it can be read, but not frozen or drawn");
    }
    if (base::is_srgb(image.format) &&
        (image.color_space == ColorSpace::linear || image.color_space == ColorSpace::pq)) {
        return make_error(ErrorCode::invalid_argument, argument.name, ".color_space is ", image.color_space,
                          ", which contradicts its format, ", image.format);
    }
    if (argument.role == ImageRole::target) {
        return image.usage.draw ? Status()
                                : make_error(ErrorCode::missing_usage, argument.name, ".usage lacks ",
                                             device.draw_usage, ", so it cannot be drawn to");
    }
    if (!image.usage.copy && !image.usage.sample) {
        return make_error(ErrorCode::missing_usage, argument.name, ".usage has neither ", device.copy_usage, " nor ",
                          device.sample_usage, ", so its pixels cannot be taken");
    }
    if (argument.role == ImageRole::color_source && image.samples > 1 && !image.usage.copy) {
        return make_error(ErrorCode::missing_usage, argument.name, ".usage lacks ", device.copy_usage,
                          ", which freezing a multisampled image needs");
    }
    return {};
}

std::uint32_t proportional_side(std::uint32_t other_side, std::uint32_t natural, std::uint32_t other_natural) {
    const std::uint64_t side = (std::uint64_t{other_side} * natural + other_natural / 2) / other_natural;
    return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(side, 1, UINT32_MAX));
}

} // namespace

STILLFRAME_EACH_FRAME Result<Image> adopt_image(const Backend& backend, const ImageArgument& argument) {
    if (argument.reference.description == nullptr) {
        return make_error(ErrorCode::invalid_argument, argument.name, " is an empty ImageRef");
    }
    auto image = backend.adopt(argument.reference.description, argument.name, argument.purpose);
    if (!image) {
        return image;
    }
    if (const Status valid = validate_geometry(*image, backend.capabilities(), argument.name); !valid) {
        return valid.error();
    }
    if (const Status valid = validate_role(*image, backend.capabilities(), argument); !valid) {
        return valid.error();
    }
    image->color_space = base::resolve(image->color_space, image->format);
    if (image->origin == Origin::bottom_left) {
        image->rect.y = static_cast<std::int32_t>(image->size.height - image->rect.height) - image->rect.y;
    }
    return image;
}

STILLFRAME_EACH_FRAME Result<Size> complete_size(Size wanted, Size natural, const Capabilities& device,
                                                 const char* argument) {
    if (wanted == Size{}) {
        return natural;
    }
    if (wanted.width == 0) {
        wanted.width = proportional_side(wanted.height, natural.width, natural.height);
    } else if (wanted.height == 0) {
        wanted.height = proportional_side(wanted.width, natural.height, natural.width);
    }
    if (const Status valid = validate_side_limit(wanted, device, argument); !valid) {
        return valid.error();
    }
    return wanted;
}

Format view_format(const Image& image) {
    return image.host != nullptr ? image.format : base::without_srgb(image.format);
}

bool gives_light(const Image& image) {
    return image.color_space == ColorSpace::linear || base::is_srgb(view_format(image));
}

Image snapshot_of(const Image& image, Surface* surface) {
    Image copy = image;
    copy.host = nullptr;
    copy.surface = surface;
    copy.identity = 0;
    copy.size = image.rect.size();
    copy.rect = {0, 0, copy.size.width, copy.size.height};
    copy.samples = 1;
    copy.usage = {.sample = true, .copy = true, .draw = true};
    return copy;
}

} // namespace stillframe::render
