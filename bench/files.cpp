// T8 to T10: pictures and videos. stb and ffmpeg are the baselines, and also decode what is checked.
#include "probes.hpp"
#include "targets.hpp"
#include "tools.hpp"

#include <stillframe/encode.hpp>
#include <stillframe/recorder.hpp>
#include <stillframe/saver.hpp>

#include <stb_image_write.h>

#include <algorithm>
#include <cmath>
#include <format>

namespace bench {
namespace {

bool has_ffmpeg(Row& row) {
    if (!succeeds({"ffmpeg", "-version"})) {
        row.lacking = "ffmpeg is missing";
        return false;
    }
    return true;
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

std::string write_png(const TemporaryFolder& folder, const Pattern& scene, std::uint64_t picture) {
    std::string path = folder / std::format("{}.png", picture);
    const Size size = scene.size();
    if (stbi_write_png(path.c_str(), static_cast<int>(size.width), static_cast<int>(size.height), 4,
                       scene.pixels(picture).data(), 0) == 0) {
        throw std::runtime_error("cannot write " + path);
    }
    return path;
}

/// As RGB8.
std::vector<Picture> pictures_to_encode(const Settings& bench) {
    std::vector<Picture> pictures = game_frames(bench.frames_folder);
    if (pictures.empty() && bench.smoke) {
        pictures.push_back(decode(load(write_png(TemporaryFolder(), Pattern(bench.sizes[0]), 1)), 3));
    }
    return pictures;
}

void encoder(const Settings& bench, Row& row, sf::FileType type, double least_speedup) {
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
    row.add(std::format("stillframe, sum of {} pictures", pictures.size()), "ms", ours_ms);
    row.add("stb", "ms", stb_ms);
    row.add("stb / stillframe", "x", speedup);
    row.add("stillframe's files", "KiB", ours_kib);
    row.add("stb's files", "KiB", stb_kib);
    row.aim(speedup >= least_speedup, std::format("is {:.1f}x as fast", speedup));
    row.aim(!lossless || ours_kib <= stb_kib, "the files are larger");
}

/// A game at 60 Hz that hands some of its frames to a Saver or a Recorder.
class Game {
public:
    Game(Api& api, Size size, const sf::ReadRequest& like) : scene_(api, size), library_(api.attach({})) {
        host::require(gpu_.warm_up_read(scene_.target().ref(), like));
    }

    Game(const Game&) = delete;
    Game& operator=(const Game&) = delete;
    ~Game() { scene_.api().wait(); }

    /// Reads the frame if there is a `request`. Frames in which the library has nothing to do are left out of the
    /// times.
    void frame(std::uint64_t picture, const std::function<sf::ReadRequest()>& request) {
        pacer_.wait();
        scene_.api().begin();
        scene_.draw(picture);
        const bool busy = request || gpu_.counters().reads_pending > 0;
        Meter meter;
        meter([&] {
            sf::Work& work = library_->record({});
            if (request) {
                host::require(work.read(scene_.target().ref(), request()));
            }
        });
        scene_.api().submit();
        meter([&] { library_->submitted(); });
        if (busy) {
            cpu_ms_.add(meter.cpu_ms);
        }
    }

    void finish(Row& row) {
        host::require(gpu_.drain());
        row.add("frame-thread CPU time, in frames with a read under way", "ms", cpu_ms_);
        row.aim(cpu_ms_.p99() <= 0.2, std::format("the 99th percentile is {:.3f} ms", cpu_ms_.p99()));
    }

    const Scene& scene() const { return scene_; }

private:
    Scene scene_;
    std::unique_ptr<Library> library_;
    sf::Gpu& gpu_ = library_->gpu();
    Pacer pacer_;
    Samples cpu_ms_;
};

void screenshots(const Bench& bench, Row& row) {
    const TemporaryFolder folder;
    sf::Saver saver;
    Game game(bench.api, bench.sizes[1], sf::picture_request(sf::FileType::png));
    std::vector<std::pair<std::uint64_t, std::string>> shots;
    for (std::uint64_t picture = 0; shots.size() < bench.times(60, 2); ++picture) {
        if (saver.counters().pending > 0) {
            game.frame(picture, nullptr);
            continue;
        }
        shots.emplace_back(picture, folder / std::format("{}.png", picture));
        game.frame(picture, [&] { return saver.to(shots.back().second); });
    }
    game.finish(row);
    host::require(saver.wait());
    for (const auto& [picture, path] : shots) {
        row.verify(game.scene().shows(decode(load(path), 4).bytes, picture), "a screenshot");
    }
}

void recording(const Bench& bench, Row& row) {
    if (!has_ffmpeg(row)) {
        return;
    }
    const TemporaryFolder folder;
    auto recorder = host::require(sf::Recorder::start(folder / "video.mp4"));
    const Size size = bench.sizes[0];
    Game game(bench.api, size, recorder.request());
    const std::uint32_t frames = bench.times(300, 4);
    for (std::uint64_t picture = 0; picture < frames; ++picture) {
        game.frame(picture, [&] { return recorder.frame(); });
    }
    game.finish(row);
    host::require(recorder.finish());
    if (const std::uint64_t dropped = recorder.counters().dropped; dropped > 0) {
        throw std::runtime_error(std::format("{} of {} frames were dropped", dropped, frames));
    }

    constexpr std::uint32_t band = 18;
    const std::uint32_t top = size.height / 4 * 2;
    execute({"ffmpeg", "-v", "error", "-i", folder / "video.mp4", "-fps_mode", "passthrough", "-enc_time_base",
             "1/60000", "-vf", std::format("crop=iw:{}:0:{}", band, top), "-pix_fmt", "rgba", "-f", "rawvideo", "-"},
            folder / "bands");
    const File bands = load(folder / "bands");
    const std::size_t pitch = rgba_bytes({size.width, 1});
    if (bands.size() != pitch * band * frames) {
        throw std::runtime_error(std::format("the video has {} of {} frames", bands.size() / pitch / band, frames));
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
        return {program, "render", from, to, "--effect", effect, "--duration", std::format("{}", frames / 60.0),
                "--fps", "60",     "-o", "-"};
    }

    /// Each picture is decoded once, and the video stays in the planar form that xfade works in.
    Command ffmpeg(const char* effect, std::uint32_t frames) const {
        const char* repeat = "format=gbrp,loop=-1:1,settb=1/60,setpts=N,fps=60";
        const std::string graph = std::format("[0]{0}[a];[1]{0}[b];[a][b]xfade={1}:duration={2}:offset=0,format=gbrp",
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
void verify_renders(Row& row, const RenderRace& race, const Pattern& scene, const char* ours, const char* theirs) {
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
    const Pattern scene(bench.sizes[0]);
    const RenderRace race{program, write_png(folder, scene, 1), write_png(folder, scene, 2)};
    const bool software = bench.software();
    const std::uint32_t frames = bench.times(software ? 120 : 1800, 3);

    constexpr std::array<std::pair<const char*, const char*>, 4> effects{
        {{"fade", "fade"}, {"iris", "circleopen"}, {"pixelate", "pixelize"}, {"dissolve", "dissolve"}}};
    Samples log_speedups;
    std::vector<std::string> missing;
    for (const auto& [ours, theirs] : effects) {
        if (sf::effects::find(ours) == nullptr) {
            missing.emplace_back(ours);
            continue;
        }
        verify_renders(row, race, scene, ours, theirs);
        const std::array commands{race.ours(ours, frames), race.ffmpeg(theirs, frames)};
        std::array<Samples, 2> ms;
        interleave(bench.times(software ? 3 : 1, 1), 2, [&](std::size_t i) {
            const double start = wall_ms();
            execute(commands[i]);
            ms[i].add(wall_ms() - start);
        });
        row.add(std::format("stillframe {}, {} frames", ours, frames), "frames/s", frames * 1e3 / ms[0].median());
        row.add(std::format("xfade {}", theirs), "frames/s", frames * 1e3 / ms[1].median());
        log_speedups.add(std::log(ms[1].median() / ms[0].median()));
    }
    const double speedup = std::exp(log_speedups.mean());
    row.add(std::format("stillframe / xfade, geometric mean of {}", log_speedups.count()), "x", speedup);
    if (missing.empty()) {
        row.aim(speedup >= (software ? 1 : 2), std::format("is {:.2f}x as fast", speedup));
    } else {
        row.lacking = std::format("these effects are not built in: {}", joined(missing, ", "));
    }
}

} // namespace

void measure_encoders(const Settings& bench) {
    bench.run({.target = "T8", .subject = "Encoding PNG", .goal = "15x faster than stb_image_write, and no larger"},
              [&](Row& row) { encoder(bench, row, sf::FileType::png, 15); });
    bench.run({.target = "T8", .subject = "Encoding JPEG at quality 90", .goal = "5x faster than stb_image_write"},
              [&](Row& row) { encoder(bench, row, sf::FileType::jpeg, 5); });
}

void measure_saving(const Bench& bench) {
    const char* goal = "frame-thread CPU time at most 0.2 ms in the 99th percentile";
    // Mesa's software glReadPixels copies on the caller's thread.
    const bool needs_gpu = !bench.on_vulkan();
    bench.run({.target = "T9",
               .subject = "Saving screenshots, " + label(bench.sizes[1]),
               .goal = goal,
               .needs_gpu = needs_gpu},
              [&](Row& row) { screenshots(bench, row); });
    bench.run({.target = "T9",
               .subject = "Recording at 60 Hz, " + label(bench.sizes[0]),
               .goal = goal,
               .needs_gpu = needs_gpu},
              [&](Row& row) { recording(bench, row); });
}

void measure_render_command(const Bench& bench) {
    bench.run({.target = "T10",
               .subject = "stillframe render to raw video, whole process, " + label(bench.sizes[0]),
               .goal = bench.software() ? "on a software driver, at least as fast as ffmpeg's xfade"
                                        : "on a GPU, at least 2x as fast as ffmpeg's xfade"},
              [&](Row& row) { render_command(bench, row); });
}

} // namespace bench
