#pragma once

#include "media/names.hpp"

#include <stillframe/recorder.hpp>

#include <algorithm>
#include <string>
#include <vector>

namespace stillframe::media {

/// A GIF's delays are hundredths of a second, and browsers stretch any below two to a tenth.
inline double gif_fps(double fps) {
    return std::min(fps, 50.0);
}

/// The command that reads Matroska from standard input and writes os::Process::output_name. No name of the user's
/// files is in it. `options` has its defaults filled in.
std::vector<std::string> ffmpeg_arguments(VideoType type, const RecorderOptions& options);

} // namespace stillframe::media
