// From a GPU image all the way to a file, which other software reads back.
#include "cli/harness.hpp"
#include "conversion/converter.hpp"
#include "conversion/exr.hpp"

#include <stillframe/recorder.hpp>
#include <stillframe/saver.hpp>

#include <sys/stat.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <future>
#include <random>
#include <thread>

namespace test {
namespace {

using namespace std::chrono_literals;
using sf::Format;
using testing::ElementsAre;
using testing::Key;

class Files : public InFolder, public Converter {
protected:
    void save(const sf::Source& source, const char* path, sf::SaveOptions options = {}) {
        frame([&](sf::Work& work) { require(work.read(source, saver.to(path, std::move(options)))); });
        require(gpu.drain());
        require(saver.wait());
    }

    Picture through_png(const sf::Source& source, sf::SaveOptions options = {}) {
        save(source, "shot.png", std::move(options));
        return read_png("shot.png");
    }

    sf::Saver saver;
};

TEST_F(Files, APngHasTheSameColourFromEitherChannelOrder) {
    const Rgba orange{255, 128, 0, 255};
    for (const sf::Format format : {sf::Format::rgba8, nearest(sf::Format::bgra8)}) {
        const Image image = blank({.size = {33, 7}, .format = format});
        fill(image, orange);
        EXPECT_TRUE(same_picture(through_png(image), solid({33, 7}, orange)));
    }
}

TEST_F(Files, ASaverOrARecorderTakesNoDestination) {
    const Image image = image_of(solid({4, 4}, {}));
    sf::Recorder recorder = host::require(sf::Recorder::start("%d.png"));
    std::vector<std::byte> buffer(64);
    const auto read_into_buffer = [&](sf::ReadRequest request) {
        request.destination = buffer;
        frame([&](sf::Work& work) {
            EXPECT_TRUE(
                refused(work.read(image, std::move(request)), sf::ErrorCode::invalid_argument, "has a destination"));
        });
    };
    read_into_buffer(saver.to("shot.png"));
    read_into_buffer(recorder.frame());
    require(gpu.drain());
    EXPECT_FALSE(saver.wait());
    EXPECT_EQ(recorder.counters().dropped, 1);
}

TEST_F(Files, APngOfLinearFloatsIsEncodedAndClamped) {
    const Scene scene{Format::rgba16f,
                      {picture_of(Format::rgba16f, {2, 1}, {{0.5, 0.001, 4, 1}, {-1, std::nan(""), 0.5, 1}})}};
    const Picture picture = through_png(source_of(scene));
    EXPECT_EQ(picture.at(0, 0), (Rgba{188, 3, 255, 255}));
    EXPECT_EQ(picture.at(1, 0), (Rgba{0, 0, 188, 255}));
}

TEST_F(Files, APngIsOpaqueUnlessItKeepsAlpha) {
    const Picture clear = solid({32, 32}, {200, 100, 50, 0});
    const Image image = image_of(clear);
    EXPECT_TRUE(same_picture(through_png(image), opaque(clear)));
    EXPECT_TRUE(same_picture(through_png(image, {.keep_alpha = true}), clear));
    EXPECT_TRUE(same_picture(through_png(freeze(image), {.keep_alpha = true}), opaque(clear)));
}

TEST_F(Files, AnExrHoldsDepthAsItWasStored) {
    const Scene scene = noise_scene(Format::d32fs8, {33, 17});
    save(source_of(scene), "depth.exr", {.encoding = {.exr_depth = true}});
    const auto channels = read_exr("depth.exr");
    ASSERT_THAT(channels, ElementsAre(Key("Z")));
    EXPECT_TRUE(std::ranges::equal(std::as_bytes(std::span(channels.at("Z"))), scene.samples[0].bytes));
}

TEST_F(Files, AnExrHoldsTheLightOfAnHdrImage) {
    for (const Format format : available({Format::rgba16f, Format::rg11b10f, Format::bgr10a2})) {
        Scene scene = noise_scene(format, {33, 17});
        scene.color_space = format == Format::bgr10a2 ? sf::ColorSpace::pq : sf::ColorSpace::linear;
        save(source_of(scene), "hdr.exr");
        const auto channels = read_exr("hdr.exr");
        ASSERT_THAT(channels, ElementsAre(Key("B"), Key("G"), Key("R")));
        std::vector<Values> light(channels.at("R").size());
        for (std::size_t index = 0; index < light.size(); ++index) {
            light[index] = {channels.at("R")[index], channels.at("G")[index], channels.at("B")[index], 1};
        }
        const sf::PixelLayout layout{{33, 17}, Format::rgba16f, std::size_t{33} * 8, sf::ColorSpace::linear};
        EXPECT_TRUE(matches_reference({layout, picture_of(layout.format, layout.size, light).bytes}, scene,
                                      {.output = sf::Output::rgba16f, .alpha = sf::Alpha::opaque}));
    }
}

std::chrono::nanoseconds cpu_time(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

/// By the kernel's count.
std::uint64_t bytes_written_by_this_thread() {
    std::ifstream counts("/proc/thread-self/io");
    std::string key;
    std::uint64_t count = 0;
    while (counts >> key >> count && key != "wchar:") {
    }
    EXPECT_EQ(key, "wchar:");
    return count;
}

TEST_F(Files, ASlowSaveInACrowdedFolderCostsTheFrameThreadNoEncodingOrWriting) {
    write_file("old_0.png", "");
    for (int number = 1; number < 10'000; ++number) {
        std::filesystem::create_hard_link("old_0.png", "old_" + std::to_string(number) + ".png");
    }
    Picture picture(sf::Size{3840, 2160});
    std::minstd_rand random(1);
    std::ranges::generate(picture.bytes, [&] { return static_cast<std::byte>(random() >> 8); });
    const Image image = image_of(picture);
    require(gpu.warm_up_read(image, picture_request(sf::FileType::png), 1));

    // The callback of an earlier save holds up the only worker.
    std::promise<void> release;
    saver.save(read(part_of(image, {0, 0, 1, 1})), "first.png",
               {.on_saved = [held = release.get_future().share()](const sf::SaveResult&) { held.wait(); }});

    const std::uint64_t written = bytes_written_by_this_thread();
    std::chrono::nanoseconds longest{};
    std::chrono::nanoseconds saving{};
    std::string path;
    const auto note = [&](const sf::SaveResult& result) {
        path = result.path;
        saving = cpu_time(CLOCK_THREAD_CPUTIME_ID);
    };
    for (int number = 0; saver.counters().pending > 0; ++number) {
        const auto start = cpu_time(CLOCK_THREAD_CPUTIME_ID);
        frame([&](sf::Work& work) {
            if (number == 0) {
                require(work.read(
                    image, saver.to("old.png", {.auto_name = true, .encoding = {.threads = 1}, .on_saved = note})));
            }
        });
        longest = std::max(longest, cpu_time(CLOCK_THREAD_CPUTIME_ID) - start);
        if (number == 120) {
            EXPECT_EQ(gpu.counters().reads_pending, 0);
            EXPECT_EQ(path, "");
            release.set_value();
        }
        std::this_thread::sleep_for(2ms);
    }
    EXPECT_EQ(bytes_written_by_this_thread(), written);
    require(saver.wait());
    EXPECT_LT(longest, saving / 10);
    EXPECT_TRUE(same_picture(read_png(path), opaque(picture)));
}

class Clips : public Files {
protected:
    static constexpr std::uint32_t clip_frames = 600;
    /// A sixteenth of 1080p, under a sixteenth of 64 MiB.
    static constexpr sf::Size size{480, 270};
    static constexpr std::uint64_t cap = 4 << 20;

    /// Puts a valve before ffmpeg, which lets `frames_a_turn` frames through for each line that it is sent.
    sf::Recorder start_behind_valve(sf::RecorderOptions options, std::uint32_t frames_a_turn) {
        const std::string bytes = std::to_string(frames_a_turn * size.width * size.height * 3 / 2);
        write_file("slow-ffmpeg", "#!/bin/sh\n{ while read -r _ <&9; do head -c " + bytes +
                                      "; done 9<valve; cat; } | ffmpeg \"$@\"\n");
        chmod("slow-ffmpeg", 0700);
        mkfifo("valve", 0600);
        options.ffmpeg = "./slow-ffmpeg";
        options.encoder_arguments = {"-preset", "ultrafast"};
        sf::Recorder recorder = require(sf::Recorder::start("clip.mp4", options));
        attach({.memory_cap = cap});
        return recorder;
    }

    /// As frame `number` of a 60 Hz game.
    sf::Status record(sf::Recorder& recorder, const Image& image, std::uint32_t number) {
        sf::Status status;
        frame([&](sf::Work& work) { status = work.read(image, recorder.frame()); }, {number, number / 60.0});
        return status;
    }

    static std::string probe(const std::string& entries) {
        return tool(
            {"ffprobe", "-v", "error", "-count_packets", "-show_entries", entries, "-of", "csv=p=0", "clip.mp4"});
    }
};

TEST_F(Clips, OfAnOddSizeArePaddedAndHoldBt709LimitedRangeRed) {
    const Image image = image_of(solid({2627, 1628}, red));
    sf::Recorder recorder = require(sf::Recorder::start(
        "clip.mp4", {.mode = sf::RecordMode::offline, .encoder_arguments = {"-preset", "ultrafast"}}));
    const sf::Pixels pixels = read(image, recorder.request());
    ASSERT_EQ(pixels.layout().format, Format::nv12);
    ASSERT_EQ(pixels.layout().size, (sf::Size{2628, 1628}));
    std::vector<std::byte> expected(std::size_t{2628} * 1628, std::byte{63});
    for (std::size_t block = 0; block < std::size_t{1314} * 814; ++block) {
        expected.insert(expected.end(), {std::byte{102}, std::byte{240}});
    }
    EXPECT_TRUE(std::ranges::equal(pixels.view().bytes, expected));

    for (std::uint32_t number = 0; number < 6; ++number) {
        require(record(recorder, image, number));
    }
    require(gpu.drain());
    require(recorder.finish());
    EXPECT_EQ(describe_video("clip.mp4"), "2628,1628,60/1,6");
    EXPECT_EQ(probe("stream=color_range,color_space,color_primaries,duration"), "tv,bt709,bt709,0.100000\n");
    const std::string decoded =
        tool({"ffmpeg", "-v", "error", "-i", "clip.mp4", "-frames:v", "1", "-pix_fmt", "nv12", "-f", "rawvideo", "-"});
    EXPECT_TRUE(std::ranges::equal(decoded, expected, [](unsigned char actual, std::byte wanted) {
        return std::abs(actual - static_cast<int>(wanted)) <= 1;
    }));
}

TEST_F(Clips, InRealTimeStayUnderTheCapAndCountWhatASlowSinkDrops) {
    const Image image = image_of(pattern(size));
    // With so long a queue, only the cap bounds the backlog.
    sf::Recorder recorder = start_behind_valve({.queue_frames = 1024}, 1);
    std::ofstream valve("valve");
    for (std::uint32_t number = 0; number < clip_frames; ++number) {
        const sf::Status status = record(recorder, image, number);
        ASSERT_TRUE(status || status.error().code() == sf::ErrorCode::memory_cap) << status.error().message();
        if (number % 12 == 11) {
            valve << '\n' << std::flush;
        }
    }
    recorder.stop();
    EXPECT_FALSE(recorder.finished()) << "stop returned while the valve still held frames back";
    valve.close();
    require(gpu.drain());
    require(recorder.finish());

    const sf::RecorderCounters counters = recorder.counters();
    EXPECT_EQ(counters.written + counters.dropped, clip_frames);
    EXPECT_GT(counters.dropped, clip_frames * 3 / 4);
    EXPECT_EQ(counters.dropped, gpu.counters().reads_refused);
    EXPECT_LE(gpu.counters().peak_read_memory, cap);
    EXPECT_EQ(probe("stream=nb_read_packets"), std::to_string(counters.written) + "\n");
}

TEST_F(Clips, OfflineStayUnderTheCapAndLoseNothingToASlowSink) {
    const Image image = image_of(pattern(size));
    sf::Recorder recorder = start_behind_valve({.mode = sf::RecordMode::offline, .queue_frames = 1024}, 30);
    // The valve opens only while the host stands still for want of memory, and not whenever the machine is busy.
    std::jthread sink([&](const std::stop_token& stop) {
        std::ofstream valve("valve");
        for (std::uint64_t offered = 0; !stop.stop_requested(); std::this_thread::sleep_for(20ms)) {
            const std::uint64_t now = recorder.counters().offered;
            if (std::exchange(offered, now) == now && gpu.counters().peak_read_memory > cap / 2) {
                valve << '\n' << std::flush;
            }
        }
    });
    for (std::uint32_t number = 0; number < clip_frames; ++number) {
        require(record(recorder, image, number));
    }
    sink = {};
    require(gpu.drain());
    require(recorder.finish());
    EXPECT_EQ(recorder.counters().written, clip_frames);
    EXPECT_THAT(gpu.counters().peak_read_memory, testing::AllOf(testing::Gt(cap / 2), testing::Le(cap)));
    EXPECT_EQ(describe_video("clip.mp4"), "480,270,60/1,600");
}

} // namespace
} // namespace test
