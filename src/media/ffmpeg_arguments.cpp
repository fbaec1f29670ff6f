#include "media/ffmpeg_arguments.hpp"

#include "media/os.hpp"

#include <algorithm>
#include <array>
#include <charconv>

namespace stillframe::media {
namespace {

using Words = std::vector<std::string>;

void add(Words& words, const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
}

/// With a point, whatever the host's locale.
std::string decimal(double number) {
    std::array<char, 32> text{};
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr};
}

void add_gif(Words& words, double fps) {
    add(words, {"-vf", "fps=" + decimal(gif_fps(fps)) +
                           ",scale=in_color_matrix=bt709,split[counted][shown];[counted]palettegen[palette];"
                           "[shown][palette]paletteuse=diff_mode=rectangle"});
    add(words, {"-f", "gif"});
}

/// A default quality would beat these or clash with them, wherever it stood in the list.
bool sets_quality(const Words& arguments) {
    const Words options{"-b", "-b:v", "-qp", "-qp:v", "-q", "-q:v", "-lossless"};
    return std::ranges::find_first_of(arguments, options) != arguments.end();
}

void add_encoder(Words& words, const std::string& encoder, bool real_time, bool default_quality) {
    // 4:2:0 of an even size keeps its values. It must leave `scale` in planes: from NV12 to NV12, ffmpeg 5.1 loses
    // the chroma.
    std::string filters = "pad=ceil(iw/2)*2:ceil(ih/2)*2,"
                          "scale=in_color_matrix=bt709:out_color_matrix=bt709:out_range=tv,format=yuv420p,"
                          "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=bt709";
    // These two take only frames that are on their device. The other hardware encoders upload for themselves.
    const std::string family = encoder.substr(encoder.rfind('_') + 1);
    if (family == "vaapi" || family == "vulkan") {
        add(words, {"-init_hw_device", family});
        filters += ",format=nv12,hwupload";
    }
    add(words, {"-vf", filters, "-c:v", encoder, "-color_range", "tv", "-colorspace", "bt709", "-color_primaries",
                "bt709", "-color_trc", "bt709", "-chroma_sample_location", "center"});
    if (encoder == "libx264") {
        add(words, default_quality ? Words{"-crf", real_time ? "21" : "18"} : Words{});
        // In real time the game needs the cores, and a larger file is better than dropped frames.
        add(words, {"-preset", real_time ? "ultrafast" : "fast"});
    } else if (encoder == "libvpx-vp9") {
        add(words, default_quality ? Words{"-crf", "24", "-b:v", "0"} : Words{});
        add(words, {"-row-mt", "1", "-deadline", real_time ? "realtime" : "good", "-cpu-used", real_time ? "8" : "4"});
    }
}

void add_video(Words& words, VideoType type, const RecorderOptions& options) {
    const bool real_time = options.mode == RecordMode::real_time;
    const bool mp4 = type == VideoType::mp4;
    const char* usual_encoder = mp4 ? "libx264" : "libvpx-vp9";
    add_encoder(words, options.encoder.empty() ? usual_encoder : options.encoder, real_time,
                !sets_quality(options.encoder_arguments));
    if (real_time) {
        // Each frame keeps its time. Reordered frames would make an MP4 in fragments start late.
        add(words, {"-fps_mode", "passthrough", "-enc_time_base", "1/60000", "-bf", "0"});
        // Each second reaches the file complete in itself, in case ffmpeg is killed too.
        add(words, mp4 ? Words{"-movflags", "+empty_moov+default_base_moof", "-frag_duration", "1000000"}
                       : Words{"-cluster_time_limit", "1000"});
    } else {
        add(words, {"-fps_mode", "cfr", "-r", decimal(options.fps)});
        add(words, mp4 ? Words{"-movflags", "+faststart"} : Words{});
    }
    add(words, {"-f", mp4 ? "mp4" : "webm"});
}

} // namespace

std::vector<std::string> ffmpeg_arguments(VideoType type, const RecorderOptions& options) {
    // Without -xerror, ffmpeg reports success although the end of the file did not fit on the disk.
    Words words{options.ffmpeg, "-nostdin", "-loglevel", "error", "-xerror", "-y"};
    // The header says all, so ffmpeg need not collect frames before it starts.
    add(words, {"-f", "matroska", "-probesize", "32", "-i", "pipe:0"});
    if (type == VideoType::gif) {
        add_gif(words, options.fps);
    } else {
        add_video(words, type, options);
    }
    add(words, {"-flush_packets", "1"});
    add(words, options.encoder_arguments);
    words.emplace_back(os::Process::output_name());
    return words;
}

} // namespace stillframe::media
