#include "base/pixel_store.hpp"
#include "fixture.hpp"
#include "render/access.hpp"

#include <stillframe/recorder.hpp>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <sstream>

namespace stillframe::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::IsEmpty;
using testing::Pointwise;

constexpr RecordMode offline = RecordMode::offline;
constexpr Size small{64, 48};
/// Larger than what a socket holds, so that an ffmpeg that does not read blocks the very first frame.
constexpr Size large{2048, 1024};

class Recordings : public InFolder {
protected:
    void TearDown() override {
        EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1) << "a child is still running, or was not reaped";
        InFolder::TearDown();
    }
};

Recorder start(PathRef path, const RecorderOptions& options = {}) {
    Result<Recorder> recorder = Recorder::start(path, options);
    EXPECT_THAT(recorder, Succeeds());
    return *std::move(recorder);
}

Pixels luma(int level, double seconds = 0, Size size = small) {
    return flat(layout_of(size, Format::nv12), {static_cast<std::uint8_t>(level), 128, 128}, seconds);
}

/// For a real-time recording that must drop nothing.
void add_and_wait(Recorder& recorder, Pixels pixels) {
    recorder.add(std::move(pixels));
    ASSERT_TRUE(eventually([&] { return recorder.counters().pending == 0; }));
}

/// A shell script in place of ffmpeg. It notes its process id.
std::string fake_ffmpeg(const std::string& script) {
    fs::create_directory("bin");
    write_file("bin/ffmpeg", "#!/bin/sh\necho $$ >bin/pid\n" + script + "\n");
    chmod("bin/ffmpeg", 0700);
    return "bin/ffmpeg";
}

const std::string real_ffmpeg = "exec ffmpeg \"$@\"";

/// Takes nothing until there is a file bin/go.
std::string gated_ffmpeg() {
    return fake_ffmpeg("while [ ! -e bin/go ]; do sleep 0.01; done\n" + real_ffmpeg);
}

/// The command is the test's own.
std::string output_of(const std::string& command) {
    std::FILE* pipe = popen(command.c_str(), "r");
    std::string output;
    std::array<char, 65536> buffer{};
    while (const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), pipe)) {
        output.append(buffer.data(), count);
    }
    EXPECT_EQ(pclose(pipe), 0) << command;
    return output;
}

/// What ffprobe finds in a file.
struct Probe {
    explicit Probe(const std::string& file) {
        std::istringstream lines(output_of("ffprobe -v fatal -of default=nw=1 -show_entries "
                                           "frame=pts_time:stream:format=duration " +
                                           file));
        for (std::string key, value; std::getline(lines, key, '=') && std::getline(lines, value);) {
            facts[key] = value;
            if (key == "pts_time") {
                times.push_back(std::stod(value));
            }
        }
    }

    std::string size() const { return facts.at("width") + "x" + facts.at("height"); }
    double duration() const { return std::stod(facts.at("duration")); }

    std::map<std::string, std::string> facts;
    std::vector<double> times;
};

std::vector<double> decode(const std::string& file, const std::string& filters) {
    const std::string bytes =
        output_of("ffmpeg -nostdin -v error -i " + file + " -fps_mode passthrough -vf " + filters + " -f rawvideo -");
    std::vector<double> samples;
    for (const char byte : bytes) {
        samples.push_back(static_cast<unsigned char>(byte));
    }
    return samples;
}

/// Of each frame, at one place.
std::vector<double> decode_luma(const std::string& file) {
    return decode(file, "extractplanes=y,crop=1:1");
}

auto near(const std::vector<double>& expected, double tolerance) {
    return Pointwise(DoubleNear(tolerance), expected);
}

class Videos : public Recordings, public testing::WithParamInterface<std::string> {};
INSTANTIATE_TEST_SUITE_P(, Videos, testing::Values("mp4", "webm"), [](const auto& type) { return type.param; });

TEST_P(Videos, OfflineShowFrameNAtNOverFpsInBt709) {
    const std::string file = "clip." + GetParam();
    Recorder recorder = start(file, {.mode = offline, .queue_frames = 2});
    std::vector<double> levels;
    std::vector<double> times;
    for (int n = 0; n < 60; ++n) {
        const auto level = static_cast<std::uint8_t>(30 + n * 37 % 190);
        deliver(recorder.frame(), flat(layout_of({66, 50}, Format::nv12, 6), {level, 102, 240}, 1000.0 - n * n));
        EXPECT_LE(recorder.counters().pending, 3);
        levels.push_back(level);
        times.push_back(n / 60.0);
    }
    EXPECT_THAT(files(), IsEmpty());
    ASSERT_THAT(recorder.finish(), Succeeds());
    EXPECT_THAT(recorder.counters(), FieldsAre(60, 0, 60, 0));

    Probe probe(file);
    EXPECT_EQ(probe.size(), "66x50");
    EXPECT_THAT(probe.times, near(times, 0.001));
    EXPECT_NEAR(probe.duration(), 1, 0.002);
    const std::map<std::string, std::string> tags{{"pix_fmt", "yuv420p"},       {"color_range", "tv"},
                                                  {"color_space", "bt709"},     {"color_transfer", "bt709"},
                                                  {"color_primaries", "bt709"}, {"chroma_location", "center"}};
    EXPECT_THAT(probe.facts, testing::IsSupersetOf(tags));
    EXPECT_THAT(decode_luma(file), near(levels, 2));
}

TEST_P(Videos, KeepEverySampleOfEveryPlaneUpToTheEncoder) {
    const std::string file = "clip." + GetParam();
    const auto lossless =
        GetParam() == "mp4" ? std::vector<std::string>{"-qp", "0"} : std::vector<std::string>{"-lossless", "1"};
    for (const auto& [format, mode] :
         {std::pair(Format::nv12, RecordMode::real_time), {Format::nv12, offline}, {Format::i420, offline}}) {
        Recorder recorder = start(file, {.mode = mode, .encoder_arguments = lossless});
        recorder.add(noise_pixels({66, 50}, format));
        ASSERT_THAT(recorder.finish(), Succeeds());
        std::vector<double> expected;
        for (const std::byte sample : noise(66 * 50 * 3 / 2)) {
            expected.push_back(std::to_integer<int>(sample));
        }
        EXPECT_TRUE(decode(file, format == Format::nv12 ? "format=nv12" : "null") == expected) << name(format);
    }
}

TEST_P(Videos, InRealTimeShowEachFrameAtItsStamp) {
    const std::string file = "clip." + GetParam();
    Recorder recorder = start(file, {.fps = 50});
    // A hitch, a burst, and then a clock that restarts and one that breaks.
    for (const double seconds : {100.0, 100.02, 100.047, 102.5, 102.504, 3.0, 3.1, std::nan(""), 5.0}) {
        add_and_wait(recorder, luma(100, seconds));
    }
    ASSERT_THAT(recorder.finish(), Succeeds());
    const Probe probe(file);
    EXPECT_THAT(probe.times, near({0, 0.02, 0.047, 2.5, 2.504, 2.524, 2.624, 2.644, 2.664}, 0.001));
    EXPECT_NEAR(probe.duration(), 2.684, 0.002);
}

TEST_P(Videos, InRealTimePlayAfterTheHostIsKilled) {
    const std::string file = "clip." + GetParam();
    write_file(file, "old");
    ASSERT_EQ(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    EXPECT_FALSE(succeeded(in_child([&] {
        Recorder recorder = start(file);
        for (int n = 0; n < 30; ++n) {
            add_and_wait(recorder, luma(100, n / 60.0));
        }
        return eventually([&] { return fs::file_size(file) > 3; }) && raise(SIGKILL) == 0;
    })));
    EXPECT_GT(wait(nullptr), 0) << "the orphaned ffmpeg";
    EXPECT_THAT(decode_luma(file), near(std::vector(30, 100.0), 2));
}

TEST_P(Videos, InRealTimePlayUpToWhereFfmpegWasKilled) {
    const std::string file = "clip." + GetParam();
    Recorder recorder = start(file, {.ffmpeg = fake_ffmpeg(real_ffmpeg)});
    const PixelLayout layout = layout_of(small, Format::nv12);
    int frames = 0;
    ASSERT_TRUE(eventually([&] {
        recorder.add({layout, noise(layout.byte_size(), frames), {.seconds = frames / 10.0}});
        ++frames;
        return fs::file_size(file) > 60000;
    }));
    kill(std::stoi(read_file("bin/pid")), SIGKILL);
    ASSERT_TRUE(eventually([&] { return recorder.finished(); }));
    EXPECT_TRUE(fails(recorder.status(), ErrorCode::io, {file, "killed by signal 9"}));
    EXPECT_GE(Probe(file).times.size(), 5);
}

TEST_F(Recordings, InRealTimePlayWhenTheHostStopsInTheMiddleOfAFrame) {
    // A frame has 4608 bytes, so this is ten and a half of them.
    const std::string cut = fake_ffmpeg("head -c 49000 | ffmpeg \"$@\"");
    for (const char* file : {"clip.mp4", "clip.webm", "clip.gif"}) {
        Recorder recorder = start(file, {.fps = 25, .ffmpeg = cut, .queue_frames = 11});
        for (int n = 0; n < 11; ++n) {
            recorder.add(luma(20 * n + 20, n / 25.0));
        }
        ASSERT_TRUE(eventually([&] { return recorder.finished(); }));
        EXPECT_EQ(Probe(file).times.size(), 10) << file;
    }
}

TEST_F(Recordings, AskForOrderedFramesThatWaitOnlyOffline) {
    Recorder live = start("a.mp4", {.ffmpeg = fake_ffmpeg("exec sleep 60")});
    const Recorder pictures = start("%d.png", {.mode = offline, .keep_alpha = true});
    const ReadRequest frame = live.frame();
    EXPECT_EQ(frame.output, Output::nv12);
    EXPECT_EQ(frame.overflow, Overflow::refuse);
    EXPECT_EQ(pictures.request().output, Output::rgba8);
    EXPECT_EQ(pictures.request().overflow, Overflow::wait);
    EXPECT_THAT(frame.stream,
                testing::AllOf(live.request().stream, testing::Not(0), testing::Not(pictures.request().stream)));
    EXPECT_FALSE(live.request().on_done);
    EXPECT_EQ(live.counters().offered, 1);
}

TEST_F(Recordings, DropAndCountFramesWhileTheEncoderIsStuckAndKeepTrueTime) {
    Recorder recorder =
        start("clip.mp4", {.encoder_arguments = {"-s", "64x32"}, .ffmpeg = gated_ffmpeg(), .queue_frames = 3});
    std::uint64_t allocated = 0;
    for (int n = 0; n < 30; ++n) {
        Pixels pixels = luma(20 + 7 * n, n / 10.0, large);
        const std::uint64_t before = allocations();
        ReadRequest request = recorder.frame();
        if (n % 10 != 5) { // The others are refused.
            deliver(std::move(request), std::move(pixels));
        }
        allocated += allocations() - before;
    }
    recorder.stop();
    recorder.add(luma(0));
    EXPECT_EQ(allocated, 0);
    EXPECT_LE(recorder.counters().pending, 4);
    EXPECT_FALSE(recorder.finished());

    write_file("bin/go", "");
    ASSERT_THAT(recorder.finish(), Succeeds());
    const RecorderCounters counters = recorder.counters();
    EXPECT_THAT(counters, FieldsAre(31, 0, testing::Ge(3), 31 - counters.written));
    std::vector<double> due;
    for (const double level : decode_luma("clip.mp4")) {
        due.push_back(std::round((level - 20) / 7) / 10);
    }
    ASSERT_EQ(due.size(), counters.written);
    EXPECT_EQ(due.back(), 2.9);
    EXPECT_THAT(Probe("clip.mp4").times, near(due, 0.001));
}

/// A recording with the default queue, whose ffmpeg has not started yet.
class BehindASlowEncoder : public Recordings {
protected:
    /// Pixels that count as borrowed until they are let go, as a Gpu's do.
    struct Loan final : base::PixelStore {
        Loan(Pixels lent, std::atomic<int>& loans) : pixels(std::move(lent)), count(loans) {
            layout = pixels.layout();
            stamp = pixels.stamp();
            ++count;
        }
        ~Loan() override { --count; }
        const std::byte* data() override { return pixels.view().bytes.data(); }

        Pixels pixels;
        std::atomic<int>& count;
    };

    void SetUp() override {
        Recordings::SetUp();
        recorder =
            start("clip.mp4", {.encoder_arguments = {"-vf", "crop=64:32", "-qp", "0"}, .ffmpeg = gated_ffmpeg()});
    }

    void offer(int frames, Size size) {
        for (const int end = offered + frames; offered < end; ++offered) {
            Pixels pixels =
                render::Access::pixels(std::make_shared<Loan>(luma(20 + offered, offered / 50.0, size), borrowed));
            const std::uint64_t before = allocations();
            recorder.add(std::move(pixels));
            EXPECT_EQ(allocations(), before);
        }
    }

    /// Leaves one frame half sent, `copies` in the backlog, and one in the queue.
    void fill_backlog(int copies, Size size) {
        offer(2, {1920, 1080});
        while (offered < 2 + copies) {
            offer(std::min(6, 2 + copies - offered), size);
            ASSERT_TRUE(eventually([&] { return borrowed == 2; })) << "after " << offered << " frames";
        }
    }

    static std::int64_t resident_mebibytes() {
        std::int64_t all = 0;
        std::int64_t resident = 0;
        std::ifstream("/proc/self/statm") >> all >> resident;
        return resident * getpagesize() >> 20;
    }

    std::atomic<int> borrowed = 0;
    int offered = 0;
    Recorder recorder;
};

TEST_F(BehindASlowEncoder, ASecondOf1080pWaitsInMemoryThatIsGivenBack) {
    ASSERT_NO_FATAL_FAILURE(fill_backlog(64, {1920, 1080}));
    // The queue has room for 7 more, and the last of all must be among them.
    offer(12, {1920, 1080});
    EXPECT_EQ(borrowed, 9);
    const std::int64_t full = resident_mebibytes();
    write_file("bin/go", "");
    ASSERT_TRUE(eventually([&] { return recorder.counters().pending == 0; }));
    EXPECT_GE(full - resident_mebibytes(), 150);
    ASSERT_THAT(recorder.finish(), Succeeds());
    EXPECT_THAT(recorder.counters(), FieldsAre(78, 0, 73, 5));
    std::vector<double> levels;
    std::vector<double> times;
    for (int n = 0; n < offered; n = n == 71 ? 77 : n + 1) {
        levels.push_back(20 + n);
        times.push_back(n / 50.0);
    }
    EXPECT_THAT(decode_luma("clip.mp4"), near(levels, 0));
    EXPECT_THAT(Probe("clip.mp4").times, near(times, 0.001));
}

TEST_F(BehindASlowEncoder, SmallFramesAreLimitedByTheirNumber) {
    ASSERT_NO_FATAL_FAILURE(fill_backlog(128, {64, 36}));
    offer(12, {64, 36});
    std::this_thread::sleep_for(60ms);
    EXPECT_EQ(borrowed, 9);
    recorder.cancel();
    write_file("bin/go", "");
    ASSERT_THAT(recorder.finish(), Succeeds());
    EXPECT_THAT(recorder.counters(), FieldsAre(offered, 0, 1, offered - 1)) << "cancelling drops the copies too";
}

TEST_F(BehindASlowEncoder, AResizeReachesTheNextRequestAndALostDeviceKeepsTheFramesThatWait) {
    ASSERT_NO_FATAL_FAILURE(fill_backlog(20, {64, 36}));
    EXPECT_EQ(recorder.request().size, (Size{1920, 0}));
    recorder.frame().on_done({Outcome::device_lost, Error(ErrorCode::device_lost, "the device hung")});
    write_file("bin/go", "");
    EXPECT_TRUE(fails(recorder.finish(), ErrorCode::device_lost, {"the device hung"}));
    EXPECT_THAT(recorder.counters(), FieldsAre(offered + 1, 0, offered, 1));
    EXPECT_EQ(decode_luma("clip.mp4").size(), offered);
}

TEST_F(Recordings, ConvertOddSizedRgbToPaddedBt709) {
    Recorder recorder = start("clip.mp4", {.mode = offline, .fps = 29.97, .encoder_arguments = {"-qp", "0"}});
    recorder.add(flat(layout_of({65, 47}, Format::bgra8_srgb, 4), {0, 0, 255, 0}));
    ASSERT_THAT(recorder.finish(), Succeeds());
    Probe probe("clip.mp4");
    EXPECT_EQ(probe.size(), "66x48");
    EXPECT_EQ(probe.facts["r_frame_rate"], "2997/100");
    EXPECT_THAT(decode("clip.mp4", "crop=2:2"), near({63, 63, 63, 63, 102, 240}, 1));
}

TEST_F(Recordings, FitFramesOfAnotherSizeBetweenBars) {
    Recorder recorder = start("clip.mp4", {.encoder_arguments = {"-qp", "0"}});
    const auto add_red = [&](Size size) {
        add_and_wait(recorder, flat(layout_of(size, Format::i420, 4), {63, 102, 240}));
    };
    add_red({8, 8});
    EXPECT_EQ(recorder.request().size, Size{});
    EXPECT_EQ(recorder.request().row_alignment, 4) << "or some widths would need other pipelines";
    add_red({100, 50});
    EXPECT_EQ(recorder.request().size, (Size{8, 0})) << "from here on the GPU scales";
    add_red({2, 4});
    EXPECT_EQ(recorder.request().size, (Size{0, 8}));
    ASSERT_THAT(recorder.finish(), Succeeds());

    std::vector<double> expected;
    for (const Rect red : {Rect{0, 0, 8, 8}, Rect{0, 2, 8, 4}, Rect{2, 0, 4, 8}}) {
        for (const auto& [step, inside, bar] : {std::array{1, 63, 16}, {2, 102, 128}, {2, 240, 128}}) {
            for (int y = 0; y < 8; y += step) {
                for (int x = 0; x < 8; x += step) {
                    expected.push_back(x >= red.x && x < 8 - red.x && y >= red.y && y < 8 - red.y ? inside : bar);
                }
            }
        }
    }
    EXPECT_EQ(decode("clip.mp4", "null"), expected);
}

TEST_F(Recordings, MakeAGifWithTheClipsOwnColoursAndSize) {
    Recorder recorder = start("clip.gif", {.mode = offline, .fps = 25});
    EXPECT_EQ(recorder.request().output, Output::rgb8);
    std::vector<double> colors;
    for (std::uint8_t n = 0; n < 10; ++n) {
        const std::vector<std::uint8_t> color{201, static_cast<std::uint8_t>(90 + 3 * n), 13};
        recorder.add(flat(layout_of({33, 17}, Format::rgb8), color));
        colors.insert(colors.end(), color.begin(), color.end());
    }
    ASSERT_THAT(recorder.finish(), Succeeds());
    const Probe probe("clip.gif");
    EXPECT_EQ(probe.size(), "33x17");
    EXPECT_NEAR(probe.duration(), 0.4, 0.001);
    EXPECT_THAT(decode("clip.gif", "format=rgb24,crop=1:1"), near(colors, 1));
}

TEST_F(Recordings, ThinOutAFastGifButKeepBothOfItsEnds) {
    for (const auto& [fps, count] : {std::pair{60.0, 4}, {120.0, 30}, {1000.0, 5}, {240.0, 1}}) {
        Recorder recorder = start("clip.gif", {.mode = offline, .fps = fps});
        for (int n = 0; n < count; ++n) {
            recorder.add(flat(layout_of({8, 8}, Format::rgb8), {static_cast<std::uint8_t>(8 * n), 0, 0}));
        }
        ASSERT_THAT(recorder.finish(), Succeeds()) << fps;
        const std::vector<double> colors = decode("clip.gif", "format=rgb24,crop=1:1");
        EXPECT_NEAR(static_cast<double>(colors.size()) / 3, count / fps * 50, 2) << fps;
        EXPECT_EQ(colors.at(0), 0) << fps;
        EXPECT_EQ(colors.at(colors.size() - 3), 8 * (count - 1)) << fps;
    }
}

TEST_F(Recordings, EndAGifThatWouldNotFitInMemoryAndKeepItsStart) {
    Recorder recorder = start("clip.gif");
    const PixelLayout layout = layout_of({128, 128}, Format::nv12);
    for (const double seconds : {0.0, 0.1, 3000.0}) {
        add_and_wait(recorder, flat(layout, {63, 102, 240}, seconds));
    }
    EXPECT_TRUE(fails(recorder.finish(), ErrorCode::too_large, {"clip.gif", "65536 frames"}));
    std::vector<double> colors = decode("clip.gif", "format=rgb24,crop=1:1");
    EXPECT_EQ(colors.size(), 6 * 3) << "0.1 s and one frame, at 50 a second";
    colors.resize(3);
    EXPECT_THAT(colors, near({255, 0, 0}, 3));
}

TEST_F(Recordings, NumberPicturesFromZeroWithoutFfmpeg) {
    Recorder recorder = start("f_%03d.png", {.mode = offline, .ffmpeg = "missing", .queue_frames = 1});
    for (std::uint8_t n = 0; n < 3; ++n) {
        deliver(recorder.frame(), flat(layout_of({1, 1}, Format::rgb8), {n, 2, 3}));
    }
    ASSERT_THAT(recorder.finish(), Succeeds());
    EXPECT_THAT(files(), ElementsAre("f_000.png", "f_001.png", "f_002.png"));
    EXPECT_THAT(decode_png(read_file("f_002.png")).samples, ElementsAre(2, 2, 3));
}

TEST_F(Recordings, TakeAnyFileNameAndAChosenEncoder) {
    const std::string file = "-y pipe:1 %d $HOME;'.MP4";
    Recorder recorder = start(file, {.mode = offline, .encoder = "mpeg4"});
    recorder.add(luma(100));
    ASSERT_THAT(recorder.finish(), Succeeds());
    ASSERT_THAT(files(), ElementsAre(file));
    fs::rename(file, "clip.mp4");
    EXPECT_EQ(Probe("clip.mp4").facts["codec_name"], "mpeg4");
}

TEST_F(Recordings, RecordFramesThatOutliveTheRecorder) {
    ReadRequest late;
    {
        Recorder recorder = start("clip.mp4", {.mode = offline});
        recorder.add(luma(50));
        late = recorder.frame();
        EXPECT_TRUE(fails(recorder.finish(), ErrorCode::not_submitted, {"drain"}));
    }
    deliver(std::move(late), luma(150));
    EXPECT_THAT(decode_luma("clip.mp4"), near({50, 150}, 2));
}

TEST_F(Recordings, RefuseToStartWithWhatCannotWork) {
    constexpr ErrorCode invalid = ErrorCode::invalid_argument;
    EXPECT_TRUE(fails(Recorder::start("a.mp4", {.ffmpeg = "no-such-ffmpeg"}), ErrorCode::io,
                      {"a.mp4", "no-such-ffmpeg", "No such file"}));
    EXPECT_TRUE(fails(Recorder::start("no/a.mp4"), ErrorCode::io, {"no/a.mp4", "does not exist"}));
    EXPECT_TRUE(fails(Recorder::start("no/%d.png"), ErrorCode::io, {"no/%d.png", "does not exist"}));
    EXPECT_TRUE(fails(Recorder::start("a.avi"), ErrorCode::unsupported, {"a.avi", ".webm"}));
    EXPECT_TRUE(fails(Recorder::start("a.png"), invalid, {"a.png", "%03d"}));
    EXPECT_TRUE(fails(Recorder::start("a.gif", {.encoder = "libx264"}), invalid, {"libx264"}));
    EXPECT_TRUE(fails(Recorder::start("a.mp4", {.fps = std::nan("")}), invalid, {"fps"}));
    EXPECT_TRUE(fails(Recorder::start("a.mp4", {.queue_frames = 1025}), invalid, {"queue_frames"}));
    EXPECT_THAT(files(), IsEmpty());

    Recorder unchecked = *Recorder::start("");
    deliver(unchecked.frame(), luma(0));
    EXPECT_TRUE(fails(unchecked.finish(), ErrorCode::closed, {"not started"}));
}

TEST_F(Recordings, LeaveNoFileWithoutFrames) {
    EXPECT_TRUE(fails(start("clip.mp4").finish(), ErrorCode::empty, {"clip.mp4", "no frame"}));
    EXPECT_THAT(files(), IsEmpty());
}

TEST_F(Recordings, GiveFfmpegNoDescriptorOfTheHost) {
    const int inheritable = open(".", O_RDONLY);
    ASSERT_EQ(dup2(inheritable, 77), 77);
    Recorder recorder = start("clip.mp4", {.ffmpeg = fake_ffmpeg("exec ls -m /proc/self/fd >&2")});
    close(inheritable);
    close(77);
    ASSERT_TRUE(eventually([&] { return recorder.finished(); }));
    // The last is the folder that is being listed.
    EXPECT_THAT(recorder.status().error().message(), testing::EndsWith("ended early: 0, 1, 2, 3, 4"));
}

/// Whatever goes wrong, the file that was there stays, and nothing is left beside it.
class OverAnOldFile : public Recordings {
protected:
    void SetUp() override {
        Recordings::SetUp();
        fs::create_directory("out");
        write_file(file, "old");
    }
    void TearDown() override {
        EXPECT_THAT(files("out"), ElementsAre("clip.mp4"));
        EXPECT_EQ(read_file(file), "old");
        Recordings::TearDown();
    }

    Status record(const RecorderOptions& options, Size size) const {
        Recorder recorder = start(file, options);
        for (int n = 0; n < 3; ++n) {
            recorder.add(size == small ? noise_pixels(size, Format::nv12, n) : luma(100, n, size));
        }
        Status status = recorder.finish();
        EXPECT_THAT(recorder.counters(), FieldsAre(3, 0, testing::_, testing::_));
        return status;
    }

    const std::string file = "out/clip.mp4";
};

TEST_F(OverAnOldFile, AnUnknownEncoderIsReportedInFfmpegsWords) {
    EXPECT_TRUE(
        fails(record({.encoder = "-h265"}, small), ErrorCode::io, {file, "status 1", "Unknown encoder '-h265'"}));
}

TEST_F(OverAnOldFile, AnFfmpegThatDiesMidFrameRaisesNoSignal) {
    // It first says more than any pipe holds.
    const std::string dying = fake_ffmpeg("seq 100000 >&2; head -c 1000 >/dev/null; echo out of luck >&2; exit 3");
    EXPECT_TRUE(fails(record({.mode = offline, .ffmpeg = dying, .queue_frames = 1}, large), ErrorCode::io,
                      {file, "status 3", "100000 | out of luck"}));
}

TEST_F(OverAnOldFile, AHungFfmpegIsKilled) {
    const RecorderOptions options{.ffmpeg = fake_ffmpeg("exec sleep 600"), .timeout = 100ms};
    EXPECT_TRUE(fails(record(options, large), ErrorCode::timeout, {file, "no progress for 100 ms"})) << "in a frame";
    EXPECT_TRUE(fails(record(options, small), ErrorCode::timeout, {file, "no progress"})) << "at the end";
}

TEST_F(OverAnOldFile, AFullDiskIsReported) {
    const auto record_on_full_disk = [this] {
        const FileSizeLimit full(2048);
        return record({.mode = offline}, small);
    };
    EXPECT_TRUE(fails(record_on_full_disk(), ErrorCode::io, {file, "too large"}));
}

TEST_F(OverAnOldFile, AFrameLostOfflineEndsTheRecording) {
    Recorder recorder = start(file, {.mode = offline});
    recorder.add(luma(100));
    recorder.frame();
    EXPECT_TRUE(fails(recorder.finish(), ErrorCode::not_submitted, {file, "refused"}));
}

TEST_F(OverAnOldFile, FramesThatAVideoCannotHoldAreRefusedByName) {
    const auto second_frame = [this](const PixelLayout& layout) {
        Recorder recorder = start(file, {.mode = offline, .ffmpeg = fake_ffmpeg("exec sleep 600")});
        recorder.add(luma(100));
        recorder.add({layout, noise(layout.byte_size())});
        return recorder.finish();
    };
    EXPECT_TRUE(fails(second_frame(layout_of(small, Format::rgba16f)), ErrorCode::unsupported, {"rgba16f"}));
    EXPECT_TRUE(fails(second_frame(layout_of(small, Format::rgb8)), ErrorCode::unsupported, {"nv12 to rgb8"}));
    EXPECT_TRUE(fails(second_frame({small, Format::nv12, 64, ColorSpace::pq}), ErrorCode::unsupported, {"pq"}));
    EXPECT_TRUE(fails(second_frame(layout_of({5, 4}, Format::nv12)), ErrorCode::invalid_argument, {"even"}));
}

TEST_F(OverAnOldFile, CancellingDoesNotWaitForFfmpeg) {
    Recorder recorder = start(file, {.mode = offline, .ffmpeg = fake_ffmpeg("exec sleep 600"), .timeout = 600s});
    recorder.add(luma(100, 0, large));
    recorder.add(luma(100, 0, large));
    recorder.cancel();
    EXPECT_TRUE(fails(recorder.finish(), ErrorCode::closed, {file, "cancelled"}));
    EXPECT_THAT(recorder.counters(), FieldsAre(2, 0, 0, 2));
}

TEST_F(OverAnOldFile, AnOfflineRecorderThatWasNotStoppedIsCancelledByItsDestructor) {
    Recorder recorder = start(file, {.mode = offline});
    add_and_wait(recorder, luma(100));
    EXPECT_EQ(recorder.counters().written, 1);
}

} // namespace
} // namespace stillframe::test
