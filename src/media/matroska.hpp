// Just enough Matroska to stream raw frames to ffmpeg. Unlike bare video, it carries a time for each frame, and the
// size and format, so ffmpeg can be started before those are known.
#pragma once

#include "media/bytes.hpp"

#include <stillframe/picture.hpp>

#include <chrono>
#include <string_view>

namespace stillframe::media::matroska {

/// The largest frame that ffmpeg's reader takes.
constexpr std::size_t most_frame_bytes = (std::size_t{1} << 28U) - 16;

/// Names a layout to ffmpeg, with any alpha ignored. Empty for a format that is not streamed.
std::string_view four_cc(Format format);

Bytes stream_header(Size size, std::string_view four_cc, double fps);

/// What goes before the `frame_bytes` tightly packed bytes of a frame.
Bytes frame_header(std::chrono::microseconds time, std::size_t frame_bytes);

} // namespace stillframe::media::matroska
