// T8 to T10: pictures and videos. stb and ffmpeg are the baselines, and also decode what is checked.
#include "probes.hpp"
#include "targets.hpp"

#include <stillframe/encode.hpp>
#include <stillframe/recorder.hpp>
#include <stillframe/saver.hpp>

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>

namespace bench {
namespace {

namespace sf = stillframe;
namespace fs = std::filesystem;

using File = std::vector<std::byte>;
using Command = std::vector<std::string>;

class TemporaryFolder {
public:
    TemporaryFolder() : path_((fs::temp_directory_path() / "stillframe-bench-XXXXXX").string()) {
        if (mkdtemp(path_.data()) == nullptr) {
            throw std::system_error(errno, std::generic_category(), "cannot make " + path_);
        }
    }
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder() {
        std::error_code ignored;
        fs::remove_all(path_, ignored);
    }

    std::string operator/(std::string_view name) const { return fmt::format("{}/{}", path_, name); }

private:
    std::string path_;
};

File load(const fs::path& path) {
    File bytes(fs::file_size(path));
    std::ifstream(path, std::ios::binary)
        .read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
    return bytes;
}

/// Whether the program started and ended well. Its standard output goes to the file `output`.
bool succeeds(Command command, const std::string& output = "/dev/null") {
    std::vector<char*> words;
    for (std::string& word : command) {
        words.push_back(word.data());
    }
    words.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
    pid_t child = 0;
    const int error = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    int status = 0;
    return error == 0 && waitpid(child, &status, 0) == child && status == 0;
}

void execute(const Command& command, const std::string& output = "/dev/null") {
    if (!succeeds(command, output)) {
        throw std::runtime_error(fmt::format("this failed: {}", fmt::join(command, " ")));
    }
}

bool has_ffmpeg(Row& row) {
    if (!succeeds({"ffmpeg", "-version"})) {
        row.lacking = "ffmpeg is missing";
        return false;
    }
    return true;
}

struct Picture {
    Size size{};
    File bytes{};
};

Picture decode(Bytes file, int channels) {
    int width = 0;
    int height = 0;
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(file.data()), static_cast<int>(file.size()), &width,
                              &height, nullptr, channels),
        stbi_image_free);
    if (pixels == nullptr) {
        throw std::runtime_error(fmt::format("a picture does not decode: {}", stbi_failure_reason()));
    }
    const auto* first = reinterpret_cast<const std::byte*>(pixels.get());
    return {{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)},
            File(first, first + std::ptrdiff_t{width} * height * channels)};
}

File encode_with_stb(const Picture& picture, sf::FileType type) {
    File file;
    const auto append = [](void* context, void* data, int size) {
        auto& bytes = *static_cast<File*>(context);
        bytes.insert(bytes.end(), static_cast<std::byte*>(data), static_cast<std::byte*>(data) + size);
    };
    const auto width = static_cast<int>(picture.size.width);
    const auto height = static_cast<int>(picture.size.height);
    if (type == sf::FileType::png) {
        stbi_write_png_to_func(append, &file, width, height, 3, picture.bytes.data(), 0);
    } else {
        stbi_write_jpg_to_func(append, &file, width, height, 3, picture.bytes.data(), 90);
    }
    return file;
}

/// Root mean square, in levels of 255.
double difference(Bytes a, Bytes b) {
    if (a.size() != b.size()) {
        return INFINITY;
    }
    double sum = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        const int step = int(a[i]) - int(b[i]);
        sum += step * step;
    }
    return std::sqrt(sum / static_cast<double>(a.size()));
}

std::string write_png(const TemporaryFolder& folder, const Scene& scene, std::uint64_t picture) {
    std::string path = folder / fmt::format("{}.png", picture);
    const Size size = scene.size();
    if (stbi_write_png(path.c_str(), static_cast<int>(size.width), static_cast<int>(size.height), 4,
                       scene.pixels(picture).data(), 0) == 0) {
        throw std::runtime_error("cannot write " + path);
    }
    return path;
}

/// As RGB8.
std::vector<Picture> pictures_to_encode(const Bench& bench) {
    std::vector<Picture> pictures;
    if (!bench.frames_folder.empty()) {
        for (const auto& entry : fs::directory_iterator(bench.frames_folder)) {
            if (entry.path().extension() == ".png") {
                pictures.push_back(decode(load(entry.path()), 3));
            }
        }
    } else if (bench.smoke) {
        pictures.push_back(decode(load(write_png(TemporaryFolder(), Scene(bench.device, bench.sizes[0]), 1)), 3));
    }
    return pictures;
}

void encoder(const Bench& bench, Row& row, sf::FileType type, double least_speedup) {
    const std::vector<Picture> pictures = pictures_to_encode(bench);
    if (pictures.empty()) {
        row.lacking = "needs game frames: give a folder of PNG files with --frames";
        return;
    }
    const bool lossless = type == sf::FileType::png;
    Samples ours_ms;
    Samples stb_ms;
    double ours_kib = 0;
    double stb_kib = 0;
    for (std::uint32_t round = 0; round < bench.times(lossless ? 5 : 9, 1); ++round) {
        Meter ours;
        Meter stb;
        for (const Picture& picture : pictures) {
            const sf::PixelView view{{picture.size, sf::Format::rgb8, picture.size.width * std::size_t{3}},
                                     picture.bytes};
            File our_file;
            File stb_file;
            // On one thread, so that all of the work is on this thread's clock.
            ours([&] { our_file = host::require(sf::encode(view, type, {.threads = 1})); });
            stb([&] { stb_file = encode_with_stb(picture, type); });
            if (round == 0) {
                ours_kib += static_cast<double>(our_file.size()) / 1024;
                stb_kib += static_cast<double>(stb_file.size()) / 1024;
                // A JPEG may not buy its speed with quality.
                const double stb_error = difference(decode(stb_file, 3).bytes, picture.bytes);
                row.verify(stb_error <= (lossless ? 0 : 16), "stb");
                row.verify(difference(decode(our_file, 3).bytes, picture.bytes) <= stb_error * 1.1, "stillframe");
            }
        }
        ours_ms.add(ours.cpu_ms);
        stb_ms.add(stb.cpu_ms);
    }
    const double speedup = stb_ms.median() / ours_ms.median();
    row.add(fmt::format("stillframe, sum of {} pictures", pictures.size()), "ms", ours_ms);
    row.add("stb", "ms", stb_ms);
    row.add("stb / stillframe", "x", speedup);
    row.add("stillframe's files", "KiB", ours_kib);
    row.add("stb's files", "KiB", stb_kib);
    row.aim(speedup >= least_speedup, fmt::format("is {:.1f}x as fast", speedup));
    row.aim(!lossless || ours_kib <= stb_kib, "the files are larger");
}

/// A game at 60 Hz that hands some of its frames to a Saver or a Recorder.
class Game {
public:
    Game(const host::Device& device, Size size, const sf::ReadRequest& like)
        : scene_(device, size), gpu_(host::require(sf::vulkan::attach(device.host()))), frames_(device) {
        host::require(gpu_.warm_up_read(scene_.target(), like));
    }

    /// Reads the frame if there is a `request`. Frames in which the library has nothing to do are left out of the
    /// times.
    void frame(std::uint64_t picture, const std::function<sf::ReadRequest()>& request) {
        pacer_.wait();
        VkCommandBuffer commands = frames_.begin();
        scene_.draw(commands, picture);
        const bool busy = request || gpu_.counters().reads_pending > 0;
        Meter meter;
        sf::vulkan::Work work;
        meter([&] {
            work = gpu_.record(commands);
            if (request) {
                host::require(work.read(scene_.target(), request()));
            }
        });
        frames_.submit();
        meter([&] { host::require(work.submitted(scene_.device().queue().handle)); });
        if (busy) {
            cpu_ms_.add(meter.cpu_ms);
        }
    }

    void finish(Row& row) {
        host::require(gpu_.drain());
        row.add("frame-thread CPU time, in frames with a read under way", "ms", cpu_ms_);
        row.aim(cpu_ms_.p99() <= 0.2, fmt::format("the 99th percentile is {:.3f} ms", cpu_ms_.p99()));
    }

    const Scene& scene() const { return scene_; }

private:
    Scene scene_;
    sf::vulkan::Gpu gpu_;
    host::Frames frames_;
    Pacer pacer_;
    Samples cpu_ms_;
};

void screenshots(const Bench& bench, Row& row) {
    const TemporaryFolder folder;
    sf::Saver saver;
    Game game(bench.device, bench.sizes[1], sf::picture_request(sf::FileType::png));
    std::vector<std::pair<std::uint64_t, std::string>> shots;
    for (std::uint64_t picture = 0; shots.size() < bench.times(60, 2); ++picture) {
        if (saver.counters().pending > 0) {
            game.frame(picture, nullptr);
            continue;
        }
        shots.emplace_back(picture, folder / fmt::format("{}.png", picture));
        game.frame(picture, [&] { return saver.to(shots.back().second); });
    }
    game.finish(row);
    host::require(saver.wait());
    for (const auto& [picture, path] : shots) {
        row.verify(game.scene().shows(decode(load(path), 4).bytes, picture), "a screenshot");
    }
}

/// After lossy coding. Neighbouring pictures differ by 30 levels and more in half of their samples.
bool looks_like(Bytes decoded, Bytes expected) {
    Samples errors;
    for (std::size_t i = 0; i < expected.size(); ++i) {
        errors.add(std::abs(int(decoded[i]) - int(expected[i])));
    }
    return errors.quantile(0.8) <= 12;
}

void recording(const Bench& bench, Row& row) {
    if (!has_ffmpeg(row)) {
        return;
    }
    const TemporaryFolder folder;
    auto recorder = host::require(sf::Recorder::start(folder / "video.mp4"));
    const Size size = bench.sizes[0];
    Game game(bench.device, size, recorder.request());
    const std::uint32_t frames = bench.times(300, 4);
    for (std::uint64_t picture = 0; picture < frames; ++picture) {
        game.frame(picture, [&] { return recorder.frame(); });
    }
    game.finish(row);
    host::require(recorder.finish());
    if (const std::uint64_t dropped = recorder.counters().dropped; dropped > 0) {
        throw std::runtime_error(fmt::format("{} of {} frames were dropped", dropped, frames));
    }

    constexpr std::uint32_t band = 18;
    const std::uint32_t top = size.height / 4 * 2;
    execute({"ffmpeg", "-v", "error", "-i", folder / "video.mp4", "-fps_mode", "passthrough", "-enc_time_base",
             "1/60000", "-vf", fmt::format("crop=iw:{}:0:{}", band, top), "-pix_fmt", "rgba", "-f", "rawvideo", "-"},
            folder / "bands");
    const File bands = load(folder / "bands");
    const std::size_t pitch = rgba_bytes({size.width, 1});
    if (bands.size() != pitch * band * frames) {
        throw std::runtime_error(fmt::format("the video has {} of {} frames", bands.size() / pitch / band, frames));
    }
    for (std::uint64_t picture = 0; picture < frames; ++picture) {
        const auto matches = [&](std::uint32_t y) {
            return looks_like(Bytes(bands).subspan((picture * band + y) * pitch, pitch),
                              game.scene().row(picture, top + y));
        };
        // One of the two rows may lie on an edge of the pattern, whose colours a video blurs.
        row.verify(matches(0) || matches(band - 1), "the recording");
    }
}

/// Two programs that write the same transition as raw video.
struct RenderRace {
    std::string program;
    std::string from;
    std::string to;

    Command ours(const char* effect, std::uint32_t frames) const {
        return {program, "render", from, to, "--effect", effect, "--duration", fmt::format("{}", frames / 60.0),
                "--fps", "60",     "-o", "-"};
    }

    /// Each picture is decoded once, and the video stays in the planar form that xfade works in.
    Command ffmpeg(const char* effect, std::uint32_t frames) const {
        const char* repeat = "format=gbrp,loop=-1:1,settb=1/60,setpts=N,fps=60";
        const std::string graph = fmt::format("[0]{0}[a];[1]{0}[b];[a][b]xfade={1}:duration={2}:offset=0,format=gbrp",
                                              repeat, effect, frames / 60.0);
        return {"ffmpeg",
                "-v",
                "error",
                "-i",
                from,
                "-i",
                to,
                "-filter_complex",
                graph,
                "-frames:v",
                std::to_string(frames),
                "-f",
                "rawvideo",
                "-"};
    }
};

/// The timed runs write to nowhere, since a pipe or a disk would limit both. Short runs to a file are checked instead.
void verify_renders(Row& row, const RenderRace& race, const Scene& scene, const char* ours, const char* theirs) {
    const TemporaryFolder folder;
    const std::size_t size = rgba_bytes(scene.size());
    execute(race.ours(ours, 3), folder / "raw");
    const File video = load(folder / "raw");
    const auto shows = [&](std::size_t frame, std::uint64_t picture) {
        return scene.shows(Bytes(video).subspan(frame * size, size), picture);
    };
    row.verify(video.size() == 3 * size && shows(0, 1) && !shows(1, 1) && !shows(1, 2) && shows(2, 2),
               "stillframe render");

    execute(race.ffmpeg(theirs, 3), folder / "raw");
    const File planar = load(folder / "raw");
    const auto frame = [&](std::size_t index) { return Bytes(planar).subspan(index * size / 4 * 3, size / 4 * 3); };
    row.verify(planar.size() == size / 4 * 9 && difference(frame(0), frame(2)) > 1, "ffmpeg");
}

void render_command(const Bench& bench, Row& row) {
    const std::string program = bench.program_folder / "stillframe";
    if (!succeeds({program, "render", "--help"})) {
        row.lacking = "`stillframe render` is not beside the benchmark";
        return;
    }
    if (!has_ffmpeg(row)) {
        return;
    }
    const TemporaryFolder folder;
    const Scene scene(bench.device, bench.sizes[0]);
    const RenderRace race{program, write_png(folder, scene, 1), write_png(folder, scene, 2)};
    const bool software = bench.device.is_software();
    const std::uint32_t frames = bench.times(software ? 120 : 1800, 3);

    constexpr std::array<std::pair<const char*, const char*>, 4> effects{
        {{"fade", "fade"}, {"iris", "circleopen"}, {"pixelate", "pixelize"}, {"dissolve", "dissolve"}}};
    Samples log_speedups;
    std::vector<const char*> missing;
    for (const auto& [ours, theirs] : effects) {
        if (sf::effects::find(ours) == nullptr) {
            missing.push_back(ours);
            continue;
        }
        verify_renders(row, race, scene, ours, theirs);
        const std::array commands{race.ours(ours, frames), race.ffmpeg(theirs, frames)};
        std::array<Samples, 2> ms;
        interleave(bench.times(software ? 2 : 1, 1), 2, [&](std::size_t i) {
            const double start = wall_ms();
            execute(commands[i]);
            ms[i].add(wall_ms() - start);
        });
        row.add(fmt::format("stillframe {}, {} frames", ours, frames), "frames/s", frames * 1e3 / ms[0].median());
        row.add(fmt::format("xfade {}", theirs), "frames/s", frames * 1e3 / ms[1].median());
        log_speedups.add(std::log(ms[1].median() / ms[0].median()));
    }
    const double speedup = std::exp(log_speedups.mean());
    row.add(fmt::format("stillframe / xfade, geometric mean of {}", log_speedups.count()), "x", speedup);
    if (missing.empty()) {
        row.aim(speedup >= (software ? 1 : 2), fmt::format("is {:.2f}x as fast", speedup));
    } else {
        row.lacking = fmt::format("these effects are not built in: {}", fmt::join(missing, ", "));
    }
}

} // namespace

void measure_encoders(const Bench& bench) {
    bench.run({.target = "T8", .subject = "Encoding PNG", .goal = "15x faster than stb_image_write, and no larger"},
              [&](Row& row) { encoder(bench, row, sf::FileType::png, 15); });
    bench.run({.target = "T8", .subject = "Encoding JPEG at quality 90", .goal = "5x faster than stb_image_write"},
              [&](Row& row) { encoder(bench, row, sf::FileType::jpeg, 5); });
}

void measure_saving(const Bench& bench) {
    const char* goal = "frame-thread CPU time at most 0.2 ms in the 99th percentile";
    bench.run({.target = "T9", .subject = "Saving screenshots, " + label(bench.sizes[1]), .goal = goal},
              [&](Row& row) { screenshots(bench, row); });
    bench.run({.target = "T9", .subject = "Recording at 60 Hz, " + label(bench.sizes[0]), .goal = goal},
              [&](Row& row) { recording(bench, row); });
}

void measure_render_command(const Bench& bench) {
    bench.run({.target = "T10",
               .subject = "stillframe render to raw video, whole process, " + label(bench.sizes[0]),
               .goal = bench.device.is_software() ? "on a software driver, at least as fast as ffmpeg's xfade"
                                                  : "on a GPU, at least 2x as fast as ffmpeg's xfade"},
              [&](Row& row) { render_command(bench, row); });
}

} // namespace bench
