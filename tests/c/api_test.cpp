// The C API, through its shared library. What it only passes on is tested where that lives.
#include "cli/harness.hpp"
#include "common/gl_context.hpp"
#include "support/rig.hpp"
#include "support/vocabulary.hpp"

#include <stillframe/stillframe_opengl.h>
#include <stillframe/stillframe_vulkan.h>

#include <dlfcn.h>

#include <cstring>
#include <sstream>
#include <thread>

namespace {
thread_local std::uint64_t allocations = 0;
} // namespace

[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    ++allocations;
    return std::malloc(std::max<std::size_t>(size, 1));
}

[[gnu::noinline]] void* operator new(std::size_t size) {
    void* memory = operator new(size, std::nothrow);
    return memory != nullptr ? memory : throw std::bad_alloc();
}

[[gnu::noinline]] void operator delete(void* memory) noexcept {
    std::free(memory);
}

[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept {
    std::free(memory);
}

namespace test {
namespace {

using testing::HasSubstr;
using testing::Not;

template <class T>
using Handle = std::unique_ptr<T, void (*)(T*)>;

/// Passes for a call's `error`. A failure throws at the end of the statement.
struct Must {
    Must() = default;
    Must(const Must&) = delete;
    Must& operator=(const Must&) = delete;
    ~Must() noexcept(false) { // NOLINT(bugprone-exception-escape)
        if (error.code != STILLFRAME_OK) {
            throw std::runtime_error(error.message);
        }
    }
    operator stillframe_error*() { return &error; }

    stillframe_error error{};
};

/// "code: message", and forgets it.
std::string said(stillframe_error& error) {
    return stillframe_code_name(std::exchange(error.code, 0)) + (": " + std::string(error.message));
}

Handle<stillframe_preset> preset_of(stillframe_preset_options options) {
    options.struct_size = sizeof(options);
    return {stillframe_preset_create(&options, Must()), stillframe_preset_destroy};
}

Handle<stillframe_player> player_of(stillframe_player_options options = {}) {
    options.struct_size = sizeof(options);
    options.max_step = 1;
    return {stillframe_player_create(&options, Must()), stillframe_player_destroy};
}

std::string words_for(const stillframe_event& event) {
    const std::array types{"",     "started",   "step",     "progress", "threshold", "covered",
                           "hold", "step_done", "finished", "sound",    "silence"};
    std::ostringstream words;
    words << event.run << ':' << types.at(event.type);
    switch (event.type) {
    case STILLFRAME_EVENT_STEP:
    case STILLFRAME_EVENT_STEP_DONE: words << '=' << event.step; break;
    case STILLFRAME_EVENT_PROGRESS:
    case STILLFRAME_EVENT_THRESHOLD: words << '=' << event.progress; break;
    case STILLFRAME_EVENT_FINISHED: words << '=' << stillframe_outcome_name(event.outcome) << event.message; break;
    case STILLFRAME_EVENT_SOUND_START: words << '=' << event.sound << ',' << event.volume << ',' << event.pitch; break;
    default: break;
    }
    return words.str() + (event.lost != 0 ? "(lost " + std::to_string(event.lost) + ") " : " ");
}

std::string polled(stillframe_player* player) {
    std::string log;
    for (stillframe_event event{sizeof(event)}; stillframe_player_poll(player, &event, Must());) {
        log += words_for(event);
    }
    return log;
}

void log_event(void* log, const stillframe_event* event) {
    *static_cast<std::string*>(log) += words_for(*event);
}

// The library as a whole.

#define C_FUNCTION(name) #name,
const Words declared{
#include "c_functions.inc"
};
#undef C_FUNCTION

TEST(CLibrary, ExportsWhatTheHeadersDeclareAndNothingElse) {
    EXPECT_STREQ(stillframe_version(), STILLFRAME_VERSION);
    for (const char* library : {WHOLE_LIBRARY, LEAN_LIBRARY}) {
        std::istringstream symbols(tool({"nm", "--dynamic", "--defined-only", "--format=just-symbols", library}));
        EXPECT_THAT(Words(std::istream_iterator<std::string>(symbols), {}),
                    testing::UnorderedElementsAreArray(declared));
    }
    EXPECT_THAT(tool({"readelf", "--dynamic", WHOLE_LIBRARY}), HasSubstr("soname: [libstillframe.so.0]"));
}

template <class Result, class... Arguments>
void call_with_nulls(const std::string& name, Result (*function)(Arguments...)) {
    stillframe_error error{};
    [[maybe_unused]] const auto argument = [&]<class T>(T zero) {
        if constexpr (std::is_same_v<T, stillframe_error*>) {
            return &error;
        } else {
            return zero;
        }
    };
    function(argument(Arguments{})...);
    const bool can_fail = (std::is_same_v<Arguments, stillframe_error*> || ...);
    if (can_fail) {
        EXPECT_THAT(said(error), testing::MatchesRegex("invalid_argument: [a-z_]+ is null")) << name;
    }
}

TEST(CLibrary, EveryCallRefusesOrIgnoresNulls) {
    const Words takes_none{"stillframe_player_create", "stillframe_preset_create", "stillframe_saver_create",
                           "stillframe_sequence_create"};
#define C_FUNCTION(name)                                                                                               \
    if (!std::ranges::contains(takes_none, #name)) {                                                                   \
        call_with_nulls(#name, name);                                                                                  \
    }
#include "c_functions.inc"
#undef C_FUNCTION
}

TEST(CLibrary, ConstantsHaveTheNumbersOfTheEnumerators) {
    const std::string header = read_file(STILLFRAME_PROJECT "/include/stillframe/stillframe.h");
    const auto expect_all = [&]<class Enum>(const std::string& prefix, Enum first, Enum last, int offset = 0) {
        for (int value = static_cast<int>(first); value <= static_cast<int>(last); ++value) {
            std::string line = prefix + name(static_cast<Enum>(value)) + " = " + std::to_string(value + offset) + ",";
            std::ranges::transform(line, line.begin(), toupper);
            EXPECT_TRUE(header.contains("STILLFRAME_" + line)) << line;
        }
        EXPECT_STREQ(name(static_cast<Enum>(static_cast<int>(last) + 1)), "unknown") << prefix << " has grown";
    };
    expect_all("ERROR_", sf::ErrorCode::invalid_argument, sf::ErrorCode::shader);
    expect_all("OUTCOME_", sf::Outcome::done, sf::Outcome::failed, 1);
    expect_all("COLOR_SPACE_", sf::ColorSpace::automatic, sf::ColorSpace::data);
    expect_all("FORMAT_", sf::Format::unknown, sf::Format::i420);
    expect_all("OUTPUT_", sf::Output::automatic, sf::Output::i420);
    EXPECT_STREQ(stillframe_code_name(257), "unknown");

    const auto same = [](auto enumerator, int constant) { return static_cast<int>(enumerator) == constant; };
    static_assert(same(sf::Fit::contain, STILLFRAME_FIT_CONTAIN) && same(sf::Fit::stretch, STILLFRAME_FIT_STRETCH));
    static_assert(same(sf::Alpha::opaque, STILLFRAME_ALPHA_OPAQUE) && same(sf::Alpha::keep, STILLFRAME_ALPHA_KEEP));
    static_assert(same(sf::AlphaKind::opaque, STILLFRAME_ALPHA_KIND_OPAQUE) &&
                  same(sf::AlphaKind::straight, STILLFRAME_ALPHA_KIND_STRAIGHT));
    static_assert(same(sf::ToneCurve::roll_off, STILLFRAME_TONE_CURVE_ROLL_OFF));
    static_assert(same(sf::Overflow::wait, STILLFRAME_OVERFLOW_WAIT));
    static_assert(same(sf::ReadPath::staged, STILLFRAME_READ_PATH_STAGED));
}

TEST(CLibrary, ALeanBuildNamesWhatItLeftOutAndNeedsNoneOfIt) {
    void* library = dlopen(LEAN_LIBRARY, RTLD_NOW | RTLD_LOCAL);
    ASSERT_NE(library, nullptr) << dlerror();
#define LEAN(name) reinterpret_cast<decltype(&(name))>(dlsym(library, #name))
    stillframe_error error{};
    EXPECT_EQ(LEAN(stillframe_saver_create)(nullptr, &error), nullptr);
    EXPECT_THAT(said(error), testing::MatchesRegex("unsupported: .*STILLFRAME_MEDIA.*"));
    EXPECT_EQ(LEAN(stillframe_recorder_start)("clip.mp4", nullptr, &error), nullptr);
    EXPECT_THAT(said(error), HasSubstr("STILLFRAME_MEDIA"));
    EXPECT_EQ(LEAN(stillframe_preset_load)("wipe.toml", nullptr, &error), nullptr);
    EXPECT_THAT(said(error), testing::MatchesRegex("unsupported: .*STILLFRAME_AUTHORING.*"));
    LEAN(stillframe_preset_destroy)(LEAN(stillframe_preset_builtin)("shatter", Must()));
    dlclose(library);
    const auto optional = testing::ContainsRegex("glslang|toml|OpenEXR|jpeg|isal");
    EXPECT_THAT(tool({"sh", "-c", "nm \"$0\"; ldd \"$0\"", LEAN_LIBRARY}), Not(optional));
    EXPECT_THAT(tool({"ldd", WHOLE_LIBRARY}), optional);
}

TEST(CStructs, OlderAndNewerSizesAreUnderstood) {
    stillframe_error error{};
    struct Newer {
        stillframe_preset_options known{sizeof(Newer)};
        std::uint64_t added = 0;
    } newer;
    stillframe_preset_destroy(stillframe_preset_create(&newer.known, Must()));
    newer.added = 1;
    EXPECT_EQ(stillframe_preset_create(&newer.known, &error), nullptr);
    EXPECT_THAT(said(error), HasSubstr("unsupported: options sets a field"));

    stillframe_preset_options older{.struct_size = offsetof(stillframe_preset_options, ease), .ease = "not read"};
    stillframe_preset_destroy(stillframe_preset_create(&older, Must()));
    older.struct_size = 0;
    EXPECT_EQ(stillframe_preset_create(&older, &error), nullptr);
    EXPECT_THAT(said(error), HasSubstr("invalid_argument: options.struct_size is 0"));

    const auto player = player_of();
    stillframe_player_play(player.get(), preset_of({}).get(), nullptr, Must());
    stillframe_player_tick(player.get(), 0);
    stillframe_event untagged{};
    EXPECT_FALSE(stillframe_player_poll(player.get(), &untagged, &error));
    EXPECT_THAT(said(error), HasSubstr("event.struct_size"));
    stillframe_event short_event{.struct_size = offsetof(stillframe_event, progress), .progress = 7};
    ASSERT_TRUE(stillframe_player_poll(player.get(), &short_event, Must()));
    EXPECT_EQ(short_event.type, STILLFRAME_EVENT_STARTED);
    EXPECT_EQ(short_event.progress, 7);
    struct Longer {
        stillframe_event known{sizeof(Longer)};
        std::uint64_t added = 7;
    } longer;
    ASSERT_TRUE(stillframe_player_poll(player.get(), &longer.known, Must()));
    EXPECT_EQ(longer.known.struct_size, sizeof(longer));
    EXPECT_EQ(longer.added, 0);
}

TEST(CStructs, WrongPresetsAreRefusedByName) {
    const stillframe_setting unknown{"sharpness"};
    const std::array bezier{0.1, 0.2, 0.3, 0.4};
    const std::vector<std::pair<stillframe_preset_options, const char*>> wrong{
        {{.effect_name = "fadde"}, "'fadde'"},
        {{.from = {.kind = 9}}, "from.kind is 9"},
        {{.to = {STILLFRAME_END_STILL}}, "still is null"},
        {{.seconds = -2}, "seconds"},
        {{.setting_count = 1}, "settings is null"},
        {{.settings = &unknown, .setting_count = 1}, "'sharpness'"},
        {{.ease = "cubic"}, "'cubic'"},
        {{.ease = "linear", .cubic_bezier = bezier.data()}, "more than one"},
        {{.fit = 256}, "fit is 256"}};
    stillframe_error error{};
    for (auto [options, words] : wrong) {
        options.struct_size = sizeof(options);
        EXPECT_EQ(stillframe_preset_create(&options, &error), nullptr);
        EXPECT_THAT(said(error), HasSubstr(words));
    }

    std::string name = "a";
    while (name.size() < 2000) {
        name += "é";
    }
    for (const std::size_t skipped : {0, 1}) {
        EXPECT_EQ(stillframe_preset_builtin(&name[skipped], &error), nullptr);
        EXPECT_THAT(error.message, testing::EndsWith("é"));
        EXPECT_GE(std::strlen(error.message), 1018);
    }
}

// The player.

TEST(CPlayer, PolledEventsAreThoseThatAreCalledBack) {
    std::string called;
    const std::array players{player_of(), player_of({.on_event = log_event, .user = &called})};
    const auto fade = preset_of({.seconds = 2, .sound = "whoosh", .pitch = 2});
    const auto blink = preset_of({.to = {STILLFRAME_END_LIVE}, .seconds = STILLFRAME_INSTANT});
    const std::array<stillframe_sequence_step, 2> steps{
        {{sizeof(steps[0]), blink.get()}, {sizeof(steps[0]), blink.get()}}};
    const Handle<stillframe_sequence> twice{stillframe_sequence_create(steps.data(), 2, 0, Must()),
                                            stillframe_sequence_destroy};
    const float third = 0.3F;
    const stillframe_play_options options{.struct_size = sizeof(options),
                                          .speed = 2,
                                          .thresholds = &third,
                                          .threshold_count = 1,
                                          .report_progress = true};
    for (const auto& own : players) {
        stillframe_player* player = own.get();
        EXPECT_EQ(stillframe_player_play_sequence(player, twice.get(), &options, nullptr), 1);
        stillframe_player_stop(player);
        EXPECT_EQ(stillframe_player_change_scene(player, blink.get(), nullptr, nullptr), 0);
        EXPECT_EQ(stillframe_player_play(player, fade.get(), &options, Must()), 2);
        EXPECT_EQ(stillframe_step_progress(stillframe_player_tick(player, 0.5)), 0.5F);
        EXPECT_TRUE(stillframe_player_blocks_input(player));
        EXPECT_EQ(stillframe_player_play_sequence(player, twice.get(), nullptr, Must()), 3);
        while (stillframe_player_playing(player)) {
            stillframe_player_tick(player, 0.1);
        }
    }
    EXPECT_EQ(called, "1:finished=cancelled 2:started 2:step=0 2:sound=whoosh,1,2 2:progress=0 2:progress=0.5 "
                      "2:threshold=0.3 2:silence 2:finished=replaced 3:started 3:step=0 3:step_done=0 3:step=1 "
                      "3:step_done=1 3:finished=done ");
    EXPECT_EQ(polled(players[0].get()), called);
    EXPECT_EQ(polled(players[1].get()), "");
}

TEST(CPlayer, EasingPausingReversingAndPickingReachThePlayer) {
    const std::array bezier{0.0, 1.0, 0.0, 1.0};
    const std::array<stillframe_keyframe, 3> keys{{{0, 0}, {0.125, 0.75}, {1, 1}}};
    const std::array presets{
        preset_of({.ease = "in_quad"}), preset_of({.cubic_bezier = bezier.data()}),
        preset_of({.keyframes = keys.data(), .keyframe_count = 3, .allows_input = true, .stops_while_paused = true})};
    const auto own = player_of();
    stillframe_player* player = own.get();
    const auto after = [&](double seconds) {
        return stillframe_step_progress(stillframe_player_tick(player, seconds));
    };
    const std::array expected{1 / 64.0, 0.875, 0.75};
    for (std::size_t i = 0; i < presets.size(); ++i) {
        stillframe_preset* only = presets[i].get();
        stillframe_player_force_clear(player);
        stillframe_player_play_random(player, &only, 1, nullptr, Must());
        EXPECT_NEAR(after(0.125), expected[i], 1e-4);
    }
    EXPECT_FALSE(stillframe_player_blocks_input(player));
    stillframe_player_set_paused(player, true);
    EXPECT_EQ(after(0.5), 0.75F);
    stillframe_player_set_paused(player, false);
    stillframe_player_reverse(player);
    stillframe_player_set_speed(player, 2, Must());
    EXPECT_FALSE(stillframe_step_active(stillframe_player_tick(player, 0.0625)));

    const auto live = preset_of({.to = {STILLFRAME_END_LIVE}});
    const std::array mixed{live.get(), presets[0].get()};
    EXPECT_EQ(stillframe_player_play_random(player, mixed.data(), 2, nullptr, nullptr), 0);
}

TEST(CPlayer, AFullQueueLosesItsOldestAndSaysSo) {
    const auto player = player_of({.max_events = 2});
    for (int run = 0; run < 5; ++run) {
        stillframe_player_play(player.get(), preset_of({}).get(), nullptr, Must());
    }
    stillframe_player_tick(player.get(), 0);
    EXPECT_EQ(polled(player.get()), "5:started(lost 4) 5:step=0 ");
}

TEST(CPlayer, ACallbackMayDestroyIt) {
    struct Game {
        stillframe_player* player;
        std::string log;
    } game{};
    const auto on_event = [](void* user, const stillframe_event* event) {
        log_event(&static_cast<Game*>(user)->log, event);
        stillframe_player_destroy(static_cast<Game*>(user)->player);
    };
    game.player = player_of({.on_event = on_event, .user = &game}).release();
    stillframe_player_play(game.player, preset_of({}).get(), nullptr, Must());
    EXPECT_EQ(stillframe_player_tick(game.player, 0), nullptr);
    EXPECT_EQ(game.log, "1:started 1:step=0 1:finished=cancelled ");
}

TEST(CPlayer, CopiesOfStepsCrossThreadsAndOutliveIt) {
    auto player = player_of();
    stillframe_player_play(player.get(), preset_of({}).get(), nullptr, Must());
    std::vector<std::jthread> threads;
    for (int eighths = 1; eighths <= 3; ++eighths) {
        threads.emplace_back(
            [eighths, step = stillframe_step_copy(stillframe_player_tick(player.get(), 0.125), Must())] {
                std::array<stillframe_step*, 5> copies{};
                for (int turn = 0; turn < 20'000; ++turn) {
                    stillframe_step*& copy = copies[turn % copies.size()];
                    ASSERT_EQ(stillframe_step_progress(copy) * 8, copy != nullptr ? eighths : 0);
                    stillframe_step_release(std::exchange(copy, stillframe_step_copy(step, nullptr)));
                }
                std::ranges::for_each(copies, stillframe_step_release);
                stillframe_step_release(step);
            });
    }
    player.reset();
}

// On a GPU.

constexpr sf::Size size{48, 32};

/// Releases them.
Picture picture_of(stillframe_pixels* pixels) {
    const Handle<stillframe_pixels> owner{pixels, stillframe_pixels_release};
    stillframe_pixel_view view{sizeof(view)};
    stillframe_pixels_view(pixels, &view, Must());
    return sf::PixelView{{{view.size.width, view.size.height}, static_cast<sf::Format>(view.format), view.pitch},
                         {static_cast<const std::byte*>(view.data), view.byte_size}};
}

stillframe_pixel_view view_of(const Picture& picture) {
    return {.struct_size = sizeof(stillframe_pixel_view),
            .data = picture.bytes.data(),
            .size = {picture.size.width, picture.size.height}};
}

/// Releases it.
stillframe_read_result result_of(stillframe_read* read) {
    const Handle<stillframe_read> owner{read, stillframe_read_release};
    stillframe_read_result result{sizeof(result)};
    stillframe_read_wait(read, 0, Must());
    stillframe_read_take(read, &result, Must());
    EXPECT_EQ(stillframe_read_take(read, &result, nullptr), STILLFRAME_ERROR_CLOSED);
    return result;
}

/// `screen` starts out as `scene`.
class COnVulkan : public InFolder, public Rig {
protected:
    COnVulkan() : Rig(setups::transfer_queue) { attach_with({}); }
    ~COnVulkan() override { stillframe_gpu_destroy(gpu); }

    void attach_with(stillframe_gpu_options options) {
        const sf::vulkan::Host given = vulkan_host();
        const stillframe_vulkan_host host{
            .struct_size = sizeof(host),
            .get_instance_proc_addr = given.get_instance_proc_addr,
            .instance = given.instance,
            .physical_device = given.physical_device,
            .device = given.device,
            .queue = given.queue.handle,
            .transfer_queue = given.transfer_queue.handle,
            .queue_family = given.queue.family,
            .transfer_queue_family = given.transfer_queue.family,
            .lock_queue = [](void* test, VkQueue) { ++static_cast<COnVulkan*>(test)->locks; },
            .unlock_queue = [](void* test, VkQueue) { ++static_cast<COnVulkan*>(test)->unlocks; },
            .user = this};
        options.struct_size = sizeof(options);
        options.on_error = [](void* log, stillframe_code, const char* message) {
            static_cast<Words*>(log)->emplace_back(message);
        };
        options.user = &logged;
        stillframe_gpu_destroy(std::exchange(gpu, stillframe_vulkan_attach(&host, &options, Must())));
    }

    void frame(const std::function<void(stillframe_work*)>& record, const stillframe_frame* stamp = nullptr) {
        stillframe_work* work = stillframe_vulkan_record(gpu, frames.begin(), stamp, Must());
        record(work);
        frames.submit();
        stillframe_vulkan_submitted(work, vulkan_host().queue.handle, Must());
    }

    Picture read(stillframe_source source, stillframe_read_request request = {}) {
        request.struct_size = sizeof(request);
        stillframe_read* pending = nullptr;
        frame([&](stillframe_work* work) { stillframe_work_read(work, source, &request, &pending, Must()); });
        return picture_of(result_of(pending).pixels);
    }

    void show(const Picture& picture) {
        frames.run([&](VkCommandBuffer commands) { upload(commands, image, picture.bytes); });
    }

    stillframe_counters counters() const {
        stillframe_counters now{sizeof(now)};
        stillframe_gpu_counters(gpu, &now, Must());
        return now;
    }

    const Picture scene = opaque(pattern(size));
    host::Image image = image_of(scene);
    const stillframe_vulkan_image screen{sizeof(screen), image.handle, image.format,
                                         image.extent,   image.usage,  image.layout};
    stillframe_gpu* gpu = nullptr;
    stillframe_error error{};
    Words logged;
    int locks = 0;
    int unlocks = 0;
};

TEST_F(COnVulkan, AReadIsPolledConvertedAndStamped) {
    const stillframe_rect rect{3, 5, 21, 10};
    stillframe_vulkan_image part = screen;
    part.rect = &rect;
    const stillframe_read_request request{
        .struct_size = sizeof(request), .output = STILLFRAME_OUTPUT_BGRA8, .flip = true, .row_alignment = 64, .tag = 9};
    stillframe_gpu_warm_up_read(gpu, &part, &request, 1, Must());
    const std::uint64_t number = 41;
    const double seconds = 2.5;
    const stillframe_frame stamp{sizeof(stamp), &number, &seconds};
    stillframe_read* pending = nullptr;
    frame(
        [&](stillframe_work* work) {
            stillframe_work_read(work, &part, &request, &pending, Must());
            stillframe_read_result early{.struct_size = sizeof(early), .outcome = 99};
            stillframe_read_take(pending, &early, Must());
            EXPECT_EQ(early.outcome, STILLFRAME_OUTCOME_PENDING);
        },
        &stamp);
    const stillframe_read_result result = result_of(pending);
    EXPECT_EQ(result.outcome, STILLFRAME_OUTCOME_DONE);
    EXPECT_EQ(result.tag, 9);
    EXPECT_EQ(counters().reads_done, 1);
    EXPECT_GT(locks, 0);
    EXPECT_EQ(locks, unlocks);

    stillframe_pixel_view view{sizeof(view)};
    const stillframe_read_request planar{sizeof(planar), STILLFRAME_OUTPUT_NV12};
    stillframe_gpu_layout_of(gpu, &screen, &planar, &view, Must());
    EXPECT_EQ(std::tuple(view.plane_count, view.planes[1].offset, view.byte_size), std::tuple(2, 48 * 32, 48 * 48));

    stillframe_gpu_destroy(std::exchange(gpu, nullptr));
    stillframe_pixels_view(result.pixels, &view, Must());
    EXPECT_EQ(std::tuple(view.pitch, view.frame, view.seconds), std::tuple(128, 41, 2.5));
    EXPECT_TRUE(
        same_picture(picture_of(result.pixels), red_and_blue_swapped(upside_down(cropped(scene, {3, 5, 21, 10})))));
}

TEST_F(COnVulkan, AGroupIsCalledBackInOrderOrRefusedWhole) {
    std::vector<Picture> got;
    Picture copy(size);
    stillframe_read_request first{.struct_size = sizeof(first), .user = &got};
    first.on_done = [](void* user, const stillframe_read_result* result) {
        static_cast<std::vector<Picture>*>(user)->push_back(picture_of(result->pixels));
    };
    stillframe_read_request second = first;
    second.flip = true;
    second.destination = copy.bytes.data();
    second.destination_size = copy.bytes.size();
    stillframe_read* handle = nullptr;
    const std::array<stillframe_group_read, 3> members{{{&screen, &first}, {&screen, &second, &handle}, {&screen}}};
    frame([&](stillframe_work* work) {
        stillframe_work_read_group(work, members.data(), 3, &error);
        EXPECT_THAT(said(error), HasSubstr("read is null"));
        stillframe_work_read_group(work, members.data(), 2, Must());
    });
    stillframe_gpu_drain(gpu, 0, Must());
    ASSERT_EQ(got.size(), 2);
    EXPECT_TRUE(same_picture(got[0], scene));
    EXPECT_TRUE(same_picture(got[1], upside_down(scene)));
    EXPECT_TRUE(same_picture(copy, got[1]));
    EXPECT_EQ(stillframe_read_outcome(handle), STILLFRAME_OUTCOME_DONE);
    EXPECT_EQ(stillframe_read_progress(handle), 1);
    stillframe_read_release(handle);
}

TEST_F(COnVulkan, MisuseIsRefusedAndLoggedOnceAndADiscardedWorkCancels) {
    attach_with({.memory_cap = 1024});
    stillframe_work* work = stillframe_vulkan_record(gpu, frames.begin(), nullptr, Must());
    stillframe_still* still = stillframe_work_freeze(work, &screen, nullptr, Must());
    stillframe_read* pending = nullptr;
    EXPECT_EQ(stillframe_work_read(work, &screen, nullptr, &pending, nullptr), STILLFRAME_ERROR_TOO_LARGE);
    stillframe_work_draw_still(work, still, still, 0, nullptr);
    stillframe_work_save(work, &screen, nullptr, "shot.png", nullptr);
    stillframe_opengl_submitted(work, nullptr);
    stillframe_vulkan_submitted(work, VK_NULL_HANDLE, nullptr);
    EXPECT_THAT(logged,
                testing::ElementsAre(HasSubstr("cap"), HasSubstr("target is a still"), HasSubstr("saver is null"),
                                     HasSubstr("another graphics API"), "queue is null"));

    const stillframe_read_request small{.struct_size = sizeof(small), .size = {4, 4}};
    stillframe_work_read(work, &screen, &small, &pending, Must());
    stillframe_work_discard(work);
    const stillframe_read_result result = result_of(pending);
    EXPECT_EQ(result.outcome, STILLFRAME_OUTCOME_CANCELLED);
    EXPECT_EQ(result.pixels, nullptr);
    stillframe_still_release(still);
}

TEST_F(COnVulkan, ASceneChangesBehindTheFrozenFrame) {
    const stillframe_setting leftwards{"angle", {180}};
    const auto wipe = preset_of({.effect_name = "linear_wipe",
                                 .from = {STILLFRAME_END_FROZEN},
                                 .to = {STILLFRAME_END_LIVE},
                                 .settings = &leftwards,
                                 .setting_count = 1});
    stillframe_preset* listed = wipe.get();
    stillframe_gpu_preload(gpu, &listed, 1, &screen, nullptr, nullptr, Must());
    EXPECT_EQ(counters().preloads_pending, 1);
    ASSERT_TRUE(eventually([&] { return stillframe_gpu_poll(gpu, Must()) == 0 && counters().preloads_pending == 0; }));

    auto player = player_of();
    const auto shown = [&](const stillframe_step* step) {
        frame([&](stillframe_work* work) { stillframe_work_draw(work, step, &screen, Must()); });
        return download(image);
    };
    stillframe_player_change_scene(player.get(), wipe.get(), nullptr, Must());
    EXPECT_TRUE(same_picture(shown(stillframe_player_tick(player.get(), 0.1)), scene));
    const stillframe_step* held = stillframe_player_tick(player.get(), 0.1);
    EXPECT_EQ(polled(player.get()), "1:started 1:step=0 1:covered 1:hold ");
    EXPECT_TRUE(stillframe_player_holding(player.get()) && stillframe_step_hides_scene(held));
    show(solid(size, red));
    EXPECT_TRUE(same_picture(shown(held), scene));
    stillframe_still* frozen = stillframe_step_frozen(held, Must());
    EXPECT_TRUE(same_picture(read(frozen), scene));
    stillframe_still_release(frozen);

    stillframe_player_release(player.get());
    stillframe_step* copy = stillframe_step_copy(stillframe_player_tick(player.get(), 0.5), Must());
    player.reset();
    show(solid(size, red));
    const Picture halfway = shown(copy);
    stillframe_step_release(copy);
    EXPECT_TRUE(same_picture(cropped(halfway, {0, 0, 22, 32}), cropped(scene, {0, 0, 22, 32})));
    EXPECT_TRUE(same_picture(cropped(halfway, {26, 0, 22, 32}), solid({22, 32}, red)));
}

TEST_F(COnVulkan, StillsAreFrozenLentDrawnAndBlended) {
    const Picture all_green = solid(size, green);
    const stillframe_pixel_view pixels = view_of(all_green);
    const stillframe_freeze_options dimmed{.struct_size = sizeof(dimmed), .size = {12, 0}, .dim = 1};
    stillframe_gpu_warm_up_freeze(gpu, &screen, &dimmed, 0, Must());
    stillframe_gpu_warm_up_still_read(gpu, &screen, &dimmed, nullptr, 0, Must());
    stillframe_still* dark = nullptr;
    stillframe_still* uploaded = nullptr;
    frame([&](stillframe_work* work) {
        dark = stillframe_work_freeze(work, &screen, &dimmed, Must());
        uploaded = stillframe_work_upload(work, &pixels, Must());
        stillframe_work_draw_still(work, uploaded, &screen, STILLFRAME_FIT_STRETCH, Must());
        stillframe_vulkan_texture texture{sizeof(texture)};
        stillframe_vulkan_lend(work, dark, &texture, Must());
        EXPECT_TRUE(texture.view != VK_NULL_HANDLE && texture.extent.height == 8);
    });
    EXPECT_TRUE(same_picture(download(image), all_green));
    EXPECT_TRUE(same_picture(read(dark), solid({12, 8}, black)));
    stillframe_still_info info{sizeof(info)};
    stillframe_still_describe(dark, &info, Must());
    EXPECT_TRUE(info.ready && info.size.width == 12 && info.format == STILLFRAME_FORMAT_RGBA8);

    const Handle<stillframe_effect> sum{stillframe_effect_compile("sum", R"(uniform vec3 tint; uniform sampler2D extra;
            vec4 transition(vec2 uv) {
                return vec4(0.2 * getFromColor(uv).rgb + 0.4 * (getToColor(uv) + texture2D(extra, uv)).rgb + tint, 1.0);
            })",
                                                                  Must()),
                                        stillframe_effect_destroy};
    const std::array<stillframe_setting, 2> settings{
        {{"tint", {0, 0, 0.8}, 3}, {.name = "extra", .texture = uploaded}}};
    const stillframe_blend blend{.struct_size = sizeof(blend),
                                 .effect = sum.get(),
                                 .from = &screen,
                                 .to_color = {1, 0, 0},
                                 .progress = 0.5F,
                                 .settings = settings.data(),
                                 .setting_count = 2};
    frame([&](stillframe_work* work) { stillframe_work_draw_blend(work, &blend, &screen, Must()); });
    EXPECT_TRUE(same_picture(download(image), solid(size, {102, 153, 204, 255}), 1));

    stillframe_still_release(dark);
    stillframe_still_release(uploaded);
    stillframe_gpu_drain(gpu, 0, Must());
    stillframe_gpu_trim(gpu);
    EXPECT_EQ(counters().still_memory, 0);
}

TEST_F(COnVulkan, FilesGivePresetsSequencesAndEffects) {
    stillframe_effect_destroy(stillframe_effect_load(STILLFRAME_PROJECT "/presets/ripple.glsl", Must()));
    stillframe_sequence_destroy(stillframe_sequence_load(STILLFRAME_PROJECT "/presets/respawn.toml", nullptr, Must()));
    EXPECT_STREQ(stillframe_effect_builtin_name(0), "blinds");
    EXPECT_EQ(stillframe_effect_builtin_name(sf::effects::all().size()), nullptr);
    stillframe_effect_compile("broken", "vec4 transition(", &error);
    EXPECT_THAT(said(error), HasSubstr("shader: broken"));

    write_file("é.toml", "version = 1\neffect = 'fade'\nfrom = 'art/lögo.png'\n");
    stillframe_load_options options{sizeof(options)};
    options.load_picture = [](void* work, const char* path) {
        EXPECT_THAT(path, testing::EndsWith("art/lögo.png"));
        const Picture logo = solid(size, blue);
        const stillframe_pixel_view pixels = view_of(logo);
        return stillframe_work_upload(static_cast<stillframe_work*>(work), &pixels, nullptr);
    };
    EXPECT_EQ(stillframe_preset_load("é.toml", &options, &error), nullptr);
    EXPECT_THAT(said(error), HasSubstr("lögo.png"));
    const auto player = player_of();
    frame([&](stillframe_work* work) {
        options.user = work;
        stillframe_preset* preset = stillframe_preset_load("é.toml", &options, Must());
        stillframe_player_play(player.get(), preset, nullptr, Must());
        stillframe_preset_destroy(preset);
    });
    const stillframe_step* step = stillframe_player_tick(player.get(), 0);
    frame([&](stillframe_work* work) { stillframe_work_draw(work, step, &screen, Must()); });
    EXPECT_TRUE(same_picture(download(image), solid(size, blue)));
}

TEST_F(COnVulkan, SavesArePolledOrCalledBack) {
    Words results;
    const auto note = [](void* list, const stillframe_save_result* result) {
        static_cast<Words*>(list)->push_back(std::to_string(result->tag) + " " + result->path + " " +
                                             stillframe_outcome_name(result->outcome));
    };
    const stillframe_saver_options calling{.struct_size = sizeof(calling), .on_saved = note, .user = &results};
    stillframe_saver* saver = stillframe_saver_create(nullptr, Must());
    stillframe_read_request request{
        .struct_size = sizeof(request), .flip = true, .tag = 7, .saver = saver, .path = "b.png"};
    stillframe_gpu_warm_up_read(gpu, &screen, &request, 0, Must());
    write_file("file", "");
    frame([&](stillframe_work* work) {
        stillframe_work_save(work, &screen, saver, "a.png", Must());
        stillframe_work_save(work, &screen, saver, "a.bmp", &error);
        EXPECT_THAT(said(error), HasSubstr("a.bmp"));
        stillframe_work_read(work, &screen, &request, nullptr, Must());
        stillframe_work_save(work, &screen, saver, "file/c.png", Must());
    });
    stillframe_gpu_drain(gpu, 0, Must());
    EXPECT_EQ(stillframe_saver_wait(saver, nullptr), STILLFRAME_ERROR_IO);
    for (stillframe_save_result result{sizeof(result)}; stillframe_saver_poll(saver, &result, Must());) {
        note(&results, &result);
    }
    stillframe_saver_counters count{sizeof(count)};
    stillframe_saver_count(saver, &count, Must());
    EXPECT_EQ(std::tuple(count.requested, count.saved, count.failed), std::tuple(3, 2, 1));
    stillframe_saver_destroy(saver);

    request.saver = stillframe_saver_create(&calling, Must());
    request.path = "late.png";
    stillframe_read* pending = nullptr;
    frame([&](stillframe_work* work) { stillframe_work_read(work, &screen, nullptr, &pending, Must()); });
    stillframe_saver_save(request.saver, result_of(pending).pixels, "d.png", nullptr, Must());
    frame([&](stillframe_work* work) {
        stillframe_work_read(work, &screen, &request, nullptr, Must());
        stillframe_saver_destroy(request.saver);
    });
    stillframe_gpu_drain(gpu, 0, Must());
    const stillframe_pixel_view pixels = view_of(scene);
    stillframe_write_picture(&pixels, "e.png", nullptr, Must());

    EXPECT_THAT(results, testing::UnorderedElementsAre("0 a.png done", "7 b.png done", "0 file/c.png failed",
                                                       "0 d.png done", "7 late.png done"));
    for (const char* path : {"a.png", "d.png", "e.png"}) {
        EXPECT_TRUE(same_picture(read_png(path), scene)) << path;
    }
    EXPECT_TRUE(same_picture(read_png("late.png"), upside_down(scene)));
}

TEST_F(COnVulkan, ARecordingHasEveryFrame) {
    const std::array arguments{"-preset", "ultrafast"};
    const stillframe_recorder_options options{.struct_size = sizeof(options),
                                              .fps = 25,
                                              .encoder_arguments = arguments.data(),
                                              .encoder_argument_count = 2,
                                              .offline = true};
    const Handle<stillframe_recorder> recorder{stillframe_recorder_start("clip.mp4", &options, Must()),
                                               stillframe_recorder_destroy};
    const stillframe_read_request request{.struct_size = sizeof(request), .recorder = recorder.get()};
    stillframe_gpu_warm_up_read(gpu, &screen, &request, 0, Must());
    const stillframe_read_request planar{sizeof(planar), STILLFRAME_OUTPUT_NV12};
    stillframe_read* pending = nullptr;
    frame([&](stillframe_work* work) { stillframe_work_read(work, &screen, &planar, &pending, Must()); });
    stillframe_recorder_add(recorder.get(), result_of(pending).pixels, Must());
    for (int count = 0; count < 4; ++count) {
        frame([&](stillframe_work* work) { stillframe_work_read(work, &screen, &request, nullptr, Must()); });
    }
    stillframe_gpu_drain(gpu, 0, Must());
    EXPECT_FALSE(stillframe_recorder_finished(recorder.get()));
    stillframe_recorder_finish(recorder.get(), Must());
    EXPECT_TRUE(stillframe_recorder_finished(recorder.get()));
    stillframe_recorder_counters count{sizeof(count)};
    stillframe_recorder_count(recorder.get(), &count, Must());
    EXPECT_EQ(std::tuple(count.offered, count.written), std::tuple(5, 5));
    EXPECT_EQ(describe_video("clip.mp4"), "48,32,25/1,5");
}

TEST_F(COnVulkan, ASaverOrARecorderTakesNoDestination) {
    const Handle<stillframe_saver> saver{stillframe_saver_create(nullptr, Must()), stillframe_saver_destroy};
    const Handle<stillframe_recorder> recorder{stillframe_recorder_start("%d.png", nullptr, Must()),
                                               stillframe_recorder_destroy};
    Picture copy = scene;
    for (stillframe_read_request request : {stillframe_read_request{.saver = saver.get(), .path = "a.png"},
                                            stillframe_read_request{.recorder = recorder.get()}}) {
        request.struct_size = sizeof(request);
        request.destination = copy.bytes.data();
        request.destination_size = copy.bytes.size();
        frame([&](stillframe_work* work) { stillframe_work_read(work, &screen, &request, nullptr, &error); });
        EXPECT_THAT(said(error), HasSubstr("invalid_argument: request has a destination"));
    }
    stillframe_gpu_drain(gpu, 0, Must());
    stillframe_saver_wait(saver.get(), Must());
}

TEST_F(COnVulkan, ARunThatCannotBeDrawnSaysWhy) {
    stillframe_vulkan_image unfit = screen;
    unfit.usage = can_copy;
    const auto player = player_of();
    stillframe_player_play(player.get(), preset_of({.from = {STILLFRAME_END_FROZEN}}).get(), nullptr, Must());
    while (stillframe_player_playing(player.get())) {
        const stillframe_step* step = stillframe_player_tick(player.get(), 1);
        frame([&](stillframe_work* work) { stillframe_work_draw(work, step, &unfit, nullptr); });
    }
    EXPECT_THAT(polled(player.get()), HasSubstr("1:finished=failedimage.usage lacks"));
}

// Vulkan's validation layer allocates, so this is counted on OpenGL.
using COnOpenGl = InFolder;

TEST_F(COnOpenGl, WarmingUpAgainSetsNoMoreHandlesAside) {
    const host::GlContext context({.size = size});
    const stillframe_opengl_host host{sizeof(host),
                                      [](const char* name) { return host::GlContext::host().get_proc_address(name); }};
    // The cap has room for few reads, so most of the first time's allocations are handles.
    const stillframe_gpu_options options{.struct_size = sizeof(options), .memory_cap = 1 << 16};
    const Handle<stillframe_gpu> gpu{stillframe_opengl_attach(&host, &options, Must()), stillframe_gpu_destroy};
    const stillframe_opengl_image screen{.struct_size = sizeof(screen), .size = {48, 32}, .default_framebuffer = true};
    const auto allocations_to_warm_up = [&] {
        const std::uint64_t before = allocations;
        stillframe_gpu_warm_up_read(gpu.get(), &screen, nullptr, 500, Must());
        return allocations - before;
    };
    EXPECT_GE(allocations_to_warm_up(), 1000);
    EXPECT_LT(allocations_to_warm_up(), 500);
}

TEST_F(COnOpenGl, WarmFramesDoNotAllocate) {
    const host::GlContext context({.size = size});
    const stillframe_opengl_host host{sizeof(host),
                                      [](const char* name) { return host::GlContext::host().get_proc_address(name); }};
    const Handle<stillframe_gpu> gpu{stillframe_opengl_attach(&host, nullptr, Must()), stillframe_gpu_destroy};
    const Handle<stillframe_saver> saver{stillframe_saver_create(nullptr, Must()), stillframe_saver_destroy};
    const Handle<stillframe_preset> preset{stillframe_preset_builtin("cross_fade", Must()), stillframe_preset_destroy};
    const auto player = player_of();
    const stillframe_opengl_image screen{.struct_size = sizeof(screen), .size = {48, 32}, .default_framebuffer = true};
    const stillframe_opengl_image minimised{sizeof(minimised)};
    const stillframe_setting angle{"angle", {180}};
    const stillframe_blend blend{.struct_size = sizeof(blend),
                                 .effect_name = "linear_wipe",
                                 .from_color = {1, 0, 0},
                                 .to_color = {0, 0, 1},
                                 .progress = 0.5F,
                                 .settings = &angle,
                                 .setting_count = 1};
    stillframe_read_request called{sizeof(called)};
    called.on_done = [](void*, const stillframe_read_result* result) { stillframe_pixels_release(result->pixels); };
    stillframe_gpu_warm_up(gpu.get(), preset.get(), &screen, nullptr, Must());

    std::uint64_t before = 0;
    for (int frame = 0; frame < 200; ++frame) {
        before = frame <= 20 ? allocations : before;
        if (!stillframe_player_playing(player.get())) {
            stillframe_player_play(player.get(), preset.get(), nullptr, Must());
        }
        stillframe_step* step = stillframe_step_copy(stillframe_player_tick(player.get(), 0.1), Must());
        for (stillframe_event event{sizeof(event)}; stillframe_player_poll(player.get(), &event, Must());) {
        }
        stillframe_work* work = stillframe_opengl_record(gpu.get(), nullptr, Must());
        stillframe_work_draw_blend(work, &blend, &screen, Must());
        stillframe_work_draw(work, step, &screen, Must());
        stillframe_step_release(step);
        stillframe_still* still = stillframe_work_freeze(work, &screen, nullptr, Must());
        stillframe_opengl_texture texture{sizeof(texture)};
        stillframe_opengl_lend(work, still, &texture, Must());
        ASSERT_TRUE(texture.name != 0 && texture.size.width == 48);
        stillframe_still_release(still);
        stillframe_read* read = nullptr;
        ASSERT_EQ(stillframe_work_read(work, &minimised, nullptr, &read, nullptr), STILLFRAME_ERROR_EMPTY);
        const std::array<stillframe_group_read, 2> group{{{&screen, nullptr, &read}, {&screen, &called}}};
        stillframe_work_read_group(work, group.data(), 2, Must());
        if (frame % 10 == 0) {
            stillframe_work_save(work, &screen, saver.get(), "a screenshot with a long name.png", Must());
        }
        stillframe_opengl_submitted(work, Must());
        stillframe_gpu_drain(gpu.get(), 0, Must());
        stillframe_pixels_release(result_of(read).pixels);
        stillframe_saver_wait(saver.get(), Must());
        for (stillframe_save_result saved{sizeof(saved)}; stillframe_saver_poll(saver.get(), &saved, Must());) {
        }
    }
    EXPECT_EQ(allocations, before);
    const Picture saved = read_png("a screenshot with a long name.png");
    EXPECT_EQ(saved.at(0, 0), red);
    EXPECT_EQ(saved.at(47, 0), blue);
}

} // namespace
} // namespace test
