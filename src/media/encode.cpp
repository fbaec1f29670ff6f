#include "base/format.hpp"
#include "media/codecs.hpp"
#include "media/errors.hpp"

namespace stillframe {
namespace media {

Status check_pixels(const PixelView& pixels) {
    // JPEG's limit, and above that of any GPU.
    constexpr std::uint32_t longest_side = 65500;
    const PixelLayout& layout = pixels.layout;
    if (layout.size.width == 0 || layout.size.height == 0) {
        return Error::fixed(ErrorCode::empty, "there are no pixels");
    }
    if (layout.size.width > longest_side || layout.size.height > longest_side) {
        return base::make_error(ErrorCode::too_large, "the picture is ", layout.size, ", and a side may have at most ",
                                longest_side, " pixels");
    }
    const std::size_t row_bytes = std::size_t{layout.size.width} * bytes_per_pixel(layout.format);
    if (layout.pitch < row_bytes) {
        return base::make_error(ErrorCode::invalid_argument, "the pitch is ", layout.pitch, " bytes, and a row needs ",
                                row_bytes);
    }
    const bool planar = layout.plane_count() > 1;
    const std::size_t available = pixels.bytes.size();
    if (!base::holds_rows(available, layout) || (planar && available < layout.byte_size())) {
        return base::make_error(ErrorCode::out_of_range, available, " bytes are too few for ", layout.size, " ",
                                layout.format, " pixels with a pitch of ", layout.pitch);
    }
    if (planar && (layout.size.width % 2 != 0 || layout.size.height % 2 != 0)) {
        return base::make_error(ErrorCode::invalid_argument, layout.format, " needs an even size, not ", layout.size);
    }
    return {};
}

Status check_options(const EncodeOptions& options) {
    if (options.jpeg_quality > 100) {
        return base::make_error(ErrorCode::invalid_argument, "jpeg_quality is ", options.jpeg_quality,
                                ", and must be 1 to 100");
    }
    return {};
}

Error unsupported_format(const char* file, Format format, const char* taken) {
    return base::make_error(ErrorCode::unsupported, file, " cannot hold ", format, " pixels; it takes ", taken);
}

} // namespace media

Result<std::vector<std::byte>> encode(const PixelView& pixels, FileType type, const EncodeOptions& options) {
    return media::guarded([&]() -> Result<media::Bytes> {
        for (const Status& status : {media::check_pixels(pixels), media::check_options(options)}) {
            if (!status) {
                return status.error();
            }
        }
        switch (type) {
        case FileType::png: return media::encode_png(pixels, options);
        case FileType::jpeg: return media::encode_jpeg(pixels, options);
        case FileType::exr: return media::encode_exr(pixels, options);
        }
        return Error::fixed(ErrorCode::invalid_argument, "type is not a FileType");
    });
}

} // namespace stillframe
