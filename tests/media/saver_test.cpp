#include "fixture.hpp"

#include "media/os.hpp"

#include <stillframe/saver.hpp>

#include <sys/stat.h>
#include <unistd.h>

#include <ctime>
#include <future>
#include <set>
#include <thread>

namespace stillframe::test {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using testing::ElementsAre;
using testing::IsEmpty;
using Saving = InFolder;

Pixels grey(std::uint8_t level) {
    return flat(layout_of({1, 1}, Format::r8), {level});
}

int grey_in(const std::string& path) {
    return decode_png(read_file(path)).samples.at(0);
}

Status save(Pixels pixels, PathRef path) {
    Saver saver;
    saver.save(std::move(pixels), path);
    return saver.wait();
}

TEST_F(Saving, AsksForWhatTheFileTypeHolds) {
    Saver saver;
    const auto asks = [&](const char* path, SaveOptions options) {
        const ReadRequest request = saver.to(path, std::move(options));
        return std::pair(request.output, request.alpha);
    };
    EXPECT_EQ(asks("a.png", {}), std::pair(Output::rgb8, Alpha::opaque));
    EXPECT_EQ(asks("a.PNG", {.keep_alpha = true}), std::pair(Output::rgba8, Alpha::unpremultiply));
    EXPECT_EQ(asks("a.png", {.sixteen_bit = true}), std::pair(Output::rgba16, Alpha::opaque));
    EXPECT_EQ(asks("a.jpg", {.keep_alpha = true, .sixteen_bit = true}), std::pair(Output::rgb8, Alpha::opaque));
    EXPECT_EQ(asks("a.exr", {}), std::pair(Output::floating, Alpha::opaque));
    EXPECT_EQ(asks("a.exr", {.keep_alpha = true}), std::pair(Output::floating, Alpha::keep));
    EXPECT_FALSE(picture_request(FileType::png).on_done);
}

TEST_F(Saving, WritesOnAWorkerOfLowerPriorityAndSaysSo) {
    Saver saver;
    std::string reported;
    int worker_niceness = 0;
    const auto on_saved = [&, frame_thread = std::this_thread::get_id()](const SaveResult& result) {
        EXPECT_EQ(result.outcome, Outcome::done);
        EXPECT_NE(std::this_thread::get_id(), frame_thread);
        EXPECT_TRUE(fails(saver.wait(), ErrorCode::invalid_argument, {"on_saved"}));
        reported = result.path;
        worker_niceness = getpriority(PRIO_PROCESS, gettid());
    };
    const std::string path = "-ü %s:.png";
    deliver(saver.to(path, {.on_saved = on_saved}), flat(layout_of({1, 1}, Format::bgra8), {0, 128, 255, 0}));
    ASSERT_THAT(saver.wait(), Succeeds());
    EXPECT_EQ(reported, path);
    EXPECT_THAT(files(), ElementsAre(path));
    EXPECT_THAT(decode_png(read_file(path)).samples, ElementsAre(255, 128, 0));
    EXPECT_EQ(worker_niceness, std::min(19, getpriority(PRIO_PROCESS, gettid()) + 10));
}

TEST_F(Saving, CostsTheFrameThreadNoWaitFileOrAllocationWhileTheWorkerIsStuck) {
    constexpr std::size_t count = 20;
    Saver saver;
    std::promise<void> release;
    saver.save(grey(0), "first.png", {.on_saved = [&](const SaveResult&) { release.get_future().wait(); }});
    ASSERT_TRUE(eventually([&] { return saver.counters().saved == 1; }));
    std::vector<Pixels> frames(count);
    std::ranges::generate(frames, [] { return grey(9); });

    const std::uint64_t before = allocations();
    for (Pixels& frame : frames) {
        deliver(saver.to("a name too long to fit inside a string.png", {.auto_name = true}), std::move(frame));
    }
    saver.to("refused.png");
    EXPECT_EQ(allocations(), before);
    EXPECT_THAT(files(), ElementsAre("first.png"));
    EXPECT_EQ(saver.counters().pending, count + 1);

    release.set_value();
    EXPECT_TRUE(fails(saver.wait(), ErrorCode::not_submitted, {"refused.png"}));
    EXPECT_EQ(files().size(), count + 1);
}

TEST_F(Saving, EndsEverySaveOnceHoweverItsReadEnds) {
    Saver saver;
    std::vector<Outcome> outcomes;
    const auto request = [&](const char* path) {
        return saver.to(path, {.on_saved = [&](const SaveResult& result) { outcomes.push_back(result.outcome); }});
    };
    request("lost.png").on_done({Outcome::device_lost, Error(ErrorCode::device_lost, "the device hung")});
    request("refused.png");
    request("cancelled.png").on_done({Outcome::cancelled});
    deliver(request("empty.png"), {});
    deliver(request("good.png"), grey(1));

    EXPECT_TRUE(fails(saver.wait(), ErrorCode::device_lost, {"lost.png", "the device hung"}));
    EXPECT_THAT(saver.wait(), Succeeds()) << "a failure is reported once";
    using enum Outcome;
    EXPECT_THAT(outcomes, ElementsAre(device_lost, dropped, cancelled, failed, done));
    EXPECT_THAT(saver.counters(), testing::FieldsAre(5, 0, 1, 2, 2));
    EXPECT_THAT(files(), ElementsAre("good.png"));
}

TEST_F(Saving, DoesNotWaitForAReadThatItCannotAdvance) {
    Saver saver;
    ReadRequest request = saver.to("late.png");
    EXPECT_TRUE(fails(saver.wait(), ErrorCode::not_submitted, {"drain"}));
    deliver(std::move(request), grey(5));
    EXPECT_THAT(saver.wait(), Succeeds());
    EXPECT_EQ(grey_in("late.png"), 5);
}

TEST_F(Saving, WritesReadsThatOutliveTheSaver) {
    ReadRequest late;
    ReadRequest never;
    {
        Saver saver;
        late = saver.to("late.png");
        never = saver.to("never.png");
        saver.save(grey(1), "queued.png");
    }
    EXPECT_EQ(grey_in("queued.png"), 1);
    deliver(std::move(late), grey(2));
    EXPECT_EQ(grey_in("late.png"), 2);
}

TEST_F(Saving, KeepsTheLastSaveToEachPathAmongManyThreads) {
    constexpr std::uint8_t rounds = 25;
    Saver saver({.workers = 3});
    std::vector<std::jthread> threads;
    for (const char* path : {"a.png", "b.png", "c.png", "d.png"}) {
        threads.emplace_back([&saver, path] {
            for (std::uint8_t level = 1; level <= rounds; ++level) {
                saver.save(grey(level), path);
            }
        });
    }
    threads.clear();
    ASSERT_THAT(saver.wait(), Succeeds());
    EXPECT_EQ(saver.counters().saved, 4 * rounds);
    ASSERT_EQ(files().size(), 4);
    for (const std::string& path : files()) {
        EXPECT_EQ(grey_in(path), rounds);
    }
}

TEST_F(Saving, GivesAutomaticNamesThatCollideInNoProcess) {
    std::tm local{.tm_sec = 59, .tm_min = 4, .tm_hour = 18, .tm_mday = 31, .tm_year = 125, .tm_isdst = -1};
    const auto stopped_clock = [time = std::mktime(&local)] { return std::chrono::system_clock::from_time_t(time); };
    std::vector<std::string> reported;
    const auto save_ten = [&](std::uint8_t first) {
        Saver saver({.clock = stopped_clock});
        for (std::uint8_t level = first; level < first + 10; ++level) {
            saver.save(grey(level), "shots/game.png", {.auto_name = true, .on_saved = [&](const SaveResult& done) {
                                                           reported.emplace_back(done.path);
                                                       }});
        }
        return saver.wait().ok();
    };
    fs::create_directory("shots");
    const pid_t other = in_child([&] { return save_ten(10); });
    ASSERT_TRUE(save_ten(0));
    ASSERT_TRUE(succeeded(other));

    std::set<int> levels;
    for (const std::string& file : files("shots")) {
        levels.insert(grey_in("shots/" + file));
    }
    EXPECT_EQ(levels.size(), 20);
    EXPECT_THAT(files("shots"),
                testing::IsSupersetOf({"game_2025-01-31_18-04-59.png", "game_2025-01-31_18-04-59_20.png"}));
    EXPECT_EQ(grey_in(reported.at(7)), 7);
}

TEST_F(Saving, LeavesTheOldFileAndNothingElseOnAFullDisk) {
    write_file("old.png", "old");
    const Pixels pixels = noise_pixels({64, 64});
    const auto limited = [](auto attempt) {
        const FileSizeLimit full(4096);
        return attempt();
    };
    EXPECT_TRUE(fails(limited([] { return save(noise_pixels({64, 64}), "old.png"); }), ErrorCode::io,
                      {"old.png", "too large"}));
    EXPECT_TRUE(fails(limited([&] { return write_picture(pixels.view(), "new.png"); }), ErrorCode::io,
                      {"new.png", "too large"}));
    EXPECT_THAT(files(), ElementsAre("old.png"));
    EXPECT_EQ(read_file("old.png"), "old");
}

TEST_F(Saving, NamesTheFileAndWhatIsWrongWithIt) {
    fs::create_directory("folder.png");
    fs::create_symlink("loop.png", "loop.png");
    ASSERT_EQ(mkfifo("pipe.png", 0600), 0);
    const std::vector<std::string> before = files();
    EXPECT_TRUE(fails(save(grey(0), "no/a.png"), ErrorCode::io, {"no/a.png", "folder \"no\" does not exist"}));
    EXPECT_TRUE(fails(save(grey(0), "folder.png"), ErrorCode::io, {"folder.png", "is a folder"}));
    EXPECT_TRUE(fails(save(grey(0), "pipe.png"), ErrorCode::io, {"pipe.png", "not a regular file"}));
    EXPECT_TRUE(fails(save(grey(0), "loop.png"), ErrorCode::io, {"loop.png", "symbolic links"}));
    EXPECT_TRUE(fails(save(grey(0), std::string(300, 'a') + ".png"), ErrorCode::io, {"aaa.png", "too long"}));
    EXPECT_TRUE(fails(save(grey(0), "a.tiff"), ErrorCode::unsupported, {"a.tiff", "extension"}));
    EXPECT_TRUE(fails(save(grey(0), "a.exr"), ErrorCode::unsupported, {"a.exr", "r8"}));
    EXPECT_TRUE(fails(save(grey(0), "a\0.png"s), ErrorCode::invalid_argument, {"NUL"}));
    EXPECT_TRUE(fails(save(grey(0), ""), ErrorCode::invalid_argument, {"empty"}));
    EXPECT_EQ(files(), before);
    EXPECT_THAT(save(grey(0), std::string(251, 'a') + ".png"), Succeeds()) << "the longest name that there can be";
}

TEST_F(Saving, RespectsAReadOnlyFolderAndFile) {
    fs::create_directory("locked");
    write_file("kept.png", "old");
    chmod(".", 0777);
    chmod("locked", 0555);
    chmod("kept.png", 0444);
    EXPECT_TRUE(succeeded(in_child([] {
        // Root may write anywhere.
        constexpr uid_t nobody = 65534;
        return (geteuid() != 0 || seteuid(nobody) == 0) &&
               fails(save(grey(0), "locked/a.png"), ErrorCode::io, {"\"locked\" cannot be written", "denied"}) &&
               fails(save(grey(0), "kept.png"), ErrorCode::io, {"kept.png", "denied"});
    })));
    EXPECT_EQ(read_file("kept.png"), "old");
}

TEST_F(Saving, ReplacesAFileBehindALinkAndKeepsItsPermissions) {
    fs::create_directory("links");
    write_file("real.png", "old");
    chmod("real.png", 0600);
    fs::create_symlink("../real.png", "links/latest.png");
    ASSERT_THAT(save(grey(3), "links/latest.png"), Succeeds());
    EXPECT_TRUE(fs::is_symlink("links/latest.png"));
    EXPECT_EQ(grey_in("real.png"), 3);
    EXPECT_EQ(fs::status("real.png").permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(Saving, WorksOnAFileSystemWithoutNamelessFiles) {
    const auto pending = [](std::string_view contents) {
        Result<media::os::PendingFile> file = media::os::PendingFile::create("a", {.nameless = false});
        EXPECT_THAT(file->write(std::as_bytes(std::span(contents))), Succeeds());
        EXPECT_THAT(files(), testing::Contains(testing::EndsWith(".tmp")));
        return *std::move(file);
    };
    pending("abandoned");
    EXPECT_THAT(files(), IsEmpty());
    EXPECT_TRUE(*pending("first").publish_as_new("a"));
    EXPECT_FALSE(*pending("second").publish_as_new("a"));
    EXPECT_EQ(read_file("a"), "first");
    EXPECT_THAT(pending("third").publish(), Succeeds());
    EXPECT_EQ(read_file("a"), "third");
    EXPECT_THAT(files(), ElementsAre("a"));
}

} // namespace
} // namespace stillframe::test
