// What is downstream of a frame loop stalls or fails, with reads on their way to it. The frames must go on.
#include "common/failure.hpp"
#include "media/surroundings.hpp"
#include "stress/ledger.hpp"

#include <stillframe/recorder.hpp>
#include <stillframe/saver.hpp>

#include <gmock/gmock.h>

#include <csignal>
#include <future>

namespace test {
namespace {

using namespace std::chrono_literals;
using sf::ErrorCode;
using sf::RecordMode;
using sf::test::eventually;
using sf::test::files;
using testing::HasSubstr;

constexpr sf::Size screen_size{128, 64};
constexpr std::uint64_t frame_bytes = std::uint64_t{4} * screen_size.width * screen_size.height;
constexpr std::uint64_t room_for_reads = 16 * frame_bytes;

class Outage : public sf::test::InFolder, public testing::WithParamInterface<StageMaker> {
protected:
    Outage() {
        attach({});
        lane->resize(screen_size);
    }

    void attach(std::chrono::milliseconds consumer_timeout) {
        // Each read takes more than one frame's budget, so some are always on their way.
        stage->attach(
            {.memory_cap = room_for_reads, .frame_budget = frame_bytes / 4, .consumer_timeout = consumer_timeout});
    }

    sf::Status frame(sf::ReadRequest request) {
        sf::Work& work = lane->begin(frames);
        lane->paint(stage->color_of(frames++));
        const sf::Status accepted = work.read(lane->image(), std::move(request));
        EXPECT_TRUE(succeeds(lane->submit()));
        return accepted;
    }

    void verify_own_frame(const sf::Pixels& pixels) const {
        verify(pixels, {pixels.stamp().frame, screen_size, stage->color_of(pixels.stamp().frame)});
    }

    /// Nothing is still held, and reading works as before.
    void expect_all_well() {
        ASSERT_TRUE(succeeds(stage->gpu().drain()));
        EXPECT_EQ(stage->gpu().counters().read_memory_in_use, 0);
        bool arrived = false;
        EXPECT_TRUE(succeeds(frame({.on_done = [&](const sf::ReadResult& result) {
            arrived = result.outcome == sf::Outcome::done;
            verify_own_frame(result.pixels);
        }})));
        ASSERT_TRUE(succeeds(stage->gpu().drain()));
        EXPECT_TRUE(arrived);
        EXPECT_LE(stage->gpu().counters().peak_read_memory, room_for_reads);
    }

    /// Records with the real ffmpeg, and gives its process once it has taken a frame.
    pid_t start_encoder(RecordMode mode, std::chrono::milliseconds timeout = {}) {
        sf::test::write_file("encoder", "#!/bin/sh\necho $$ >pid\nexec ffmpeg \"$@\"\n");
        std::filesystem::permissions("encoder", std::filesystem::perms::owner_all);
        recorder =
            host::require(sf::Recorder::start("clip.mp4", {.mode = mode, .ffmpeg = "./encoder", .timeout = timeout}));
        frame(recorder.frame());
        EXPECT_TRUE(succeeds(stage->gpu().drain()));
        EXPECT_TRUE(
            eventually([&] { return recorder.counters().written > 0 && sf::test::read_file("pid").ends_with('\n'); }));
        return std::stoi(sf::test::read_file("pid"));
    }

    sf::Error record_until_it_fails() {
        EXPECT_TRUE(eventually([&] {
            frame(recorder.frame());
            return !recorder.status();
        }));
        // A host need not notice at once.
        frame(recorder.frame());
        EXPECT_TRUE(succeeds(stage->gpu().drain()));
        const sf::Status status = recorder.finish();
        EXPECT_THAT(recorder.counters(), testing::FieldsAre(frames, 0, testing::_, testing::Gt(0)));
        return status.error();
    }

    const std::unique_ptr<Stage> stage = GetParam().make();
    const std::unique_ptr<Lane> lane = stage->make_lane(0);
    sf::Recorder recorder;
    std::uint64_t frames = 0;
};
INSTANTIATE_TEST_SUITE_P(, Outage, testing::ValuesIn(one_stage_each()), testing::PrintToStringParamName());

TEST_P(Outage, AConsumerThatLetsGoOfNothingKeepsItsPixelsAndOnlyStopsReads) {
    attach(20ms);
    std::vector<sf::Pixels> held;
    const auto hold = [&](sf::ReadResult result) { held.push_back(std::move(result.pixels)); };
    std::uint64_t refused = 0;
    for (int i = 0; i < 200; ++i) {
        const auto overflow = i % 2 == 0 ? sf::Overflow::refuse : sf::Overflow::drop_oldest;
        refused += frame({.overflow = overflow, .on_done = hold}).error().code() == ErrorCode::memory_cap ? 1 : 0;
    }
    do {
        ASSERT_TRUE(succeeds(stage->gpu().drain()));
    } while (frame({.overflow = sf::Overflow::wait, .on_done = hold}));
    const sf::Error waited = frame({.overflow = sf::Overflow::wait}).error();
    EXPECT_EQ(waited.code(), ErrorCode::timeout);
    EXPECT_THAT(waited.message(), HasSubstr("consumer_timeout"));
    ASSERT_TRUE(succeeds(stage->gpu().drain()));

    const sf::Counters counters = stage->gpu().counters();
    EXPECT_GE(refused, 100 - room_for_reads / frame_bytes) << "of the hundred that could drop nothing";
    EXPECT_EQ(counters.reads_refused, refused + 2);
    EXPECT_EQ(counters.reads_accepted + counters.reads_refused, frames);
    EXPECT_EQ(counters.reads_accepted, held.size());
    std::ranges::for_each(held, [&](const sf::Pixels& pixels) { verify_own_frame(pixels); });
    held.clear();
    expect_all_well();
}

TEST_P(Outage, ASaverThatIsStuckHoldsNoMoreThanTheCap) {
    std::promise<void> go_on;
    sf::Saver saver;
    const auto get_stuck = [&](const sf::SaveResult&) { go_on.get_future().wait(); };
    frame(saver.to("0.png", {.on_saved = get_stuck}));
    while (frames < 200) {
        frame(saver.to(std::to_string(frames) + ".png"));
    }
    go_on.set_value();
    ASSERT_TRUE(succeeds(stage->gpu().drain()));
    EXPECT_THAT(saver.wait().error().message(), HasSubstr("refused"));
    const std::uint64_t saved = files().size();
    EXPECT_THAT(saved, testing::AllOf(testing::Ge(8), testing::Le(17)));
    EXPECT_THAT(saver.counters(), testing::FieldsAre(frames, 0, saved, 0, frames - saved));
    expect_all_well();
}

TEST_P(Outage, AFullDiskFailsEachSaveByNameUntilThereIsRoom) {
    sf::Saver saver;
    frame(saver.to("first.png"));
    ASSERT_TRUE(succeeds(stage->gpu().drain()));
    ASSERT_TRUE(succeeds(saver.wait()));
    const std::string first = sf::test::read_file("first.png");
    sf::Status status;
    {
        const sf::test::FileSizeLimit full(50);
        while (frames < 40) {
            sf::ReadRequest request = saver.to(frames == 1 ? "first.png" : std::to_string(frames) + ".png");
            request.overflow = sf::Overflow::wait;
            frame(std::move(request));
        }
        stage->gpu().drain();
        status = saver.wait();
    }
    EXPECT_EQ(status.error().code(), ErrorCode::io);
    EXPECT_THAT(status.error().message(), testing::AllOf(HasSubstr(".png"), HasSubstr("too large")));
    EXPECT_EQ(sf::test::read_file("first.png"), first);

    frame(saver.to("last.png"));
    ASSERT_TRUE(succeeds(stage->gpu().drain()));
    EXPECT_TRUE(succeeds(saver.wait()));
    EXPECT_THAT(files(), testing::ElementsAre("first.png", "last.png"));
    EXPECT_THAT(saver.counters(), testing::FieldsAre(41, 0, 2, 39, 0));
    expect_all_well();
}

TEST_P(Outage, AFullDiskEndsARecordingInRealTime) {
    {
        // ffmpeg keeps the limit that it was started under.
        const sf::test::FileSizeLimit full(200);
        recorder = host::require(sf::Recorder::start("clip.mp4", {.encoder_arguments = {"-g", "1"}}));
    }
    const sf::Error error = record_until_it_fails();
    EXPECT_EQ(error.code(), ErrorCode::io);
    EXPECT_THAT(error.message(), testing::AllOf(HasSubstr("clip.mp4"), HasSubstr("too large")));
    expect_all_well();
}

TEST_P(Outage, AKilledEncoderEndsAnOfflineRecordingAndFreesTheFrameThread) {
    ASSERT_EQ(kill(start_encoder(RecordMode::offline), SIGKILL), 0);
    const sf::Error error = record_until_it_fails();
    EXPECT_EQ(error.code(), ErrorCode::io);
    EXPECT_THAT(error.message(), testing::AllOf(HasSubstr("clip.mp4"), HasSubstr("signal")));
    EXPECT_THAT(files(), testing::ElementsAre("encoder", "pid"));
    expect_all_well();
}

TEST_P(Outage, AStoppedEncoderCostsOnlyItsFramesAndDoesNotKeepTheGpuOnceItIsKilled) {
    const pid_t encoder = start_encoder(RecordMode::real_time, 10min);
    ASSERT_EQ(kill(encoder, SIGSTOP), 0);
    while (recorder.counters().dropped < 100) {
        frame(recorder.frame());
    }
    EXPECT_TRUE(succeeds(recorder.status()));
    EXPECT_LE(stage->gpu().counters().peak_read_memory, room_for_reads);
    ASSERT_EQ(kill(encoder, SIGKILL), 0);
    stage->gpu() = {};
    EXPECT_THAT(recorder.finish().error().message(), HasSubstr("signal"));
    EXPECT_THAT(recorder.counters(), testing::FieldsAre(frames, 0, testing::_, testing::_));
}

} // namespace
} // namespace test
