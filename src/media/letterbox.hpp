#pragma once

#include "media/bytes.hpp"

#include <stillframe/pixels.hpp>

namespace stillframe::media {

/// The bytes of a video frame as a tightly packed one of `size`: its own if it is that already, or else a copy in
/// `scratch`, scaled to fit between black bars. The scaling takes the nearest sample, since it is only for the few
/// frames that were on their way when the size changed.
std::span<const std::byte> letterbox(const PixelView& frame, Size size, Bytes& scratch);

/// The ReadRequest::size that has the GPU scale frames shaped like `frame` to fit `size`.
Size fitting_request(Size frame, Size size);

} // namespace stillframe::media
