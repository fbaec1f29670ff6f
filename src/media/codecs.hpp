// One encoder for each file type. They may throw, and take only pixels that `check_pixels` has passed.
#pragma once

#include "media/bytes.hpp"

#include <stillframe/encode.hpp>

namespace stillframe::media {

/// That the picture is not empty, and that its rows and planes lie within its bytes.
Status check_pixels(const PixelView& pixels);
Status check_options(const EncodeOptions& options);

/// Refuses `format` by name. `taken` lists the formats that `file` does hold.
Error unsupported_format(const char* file, Format format, const char* taken);

Result<Bytes> encode_png(const PixelView& pixels, const EncodeOptions& options);
Result<Bytes> encode_jpeg(const PixelView& pixels, const EncodeOptions& options);
Result<Bytes> encode_exr(const PixelView& pixels, const EncodeOptions& options);

} // namespace stillframe::media
