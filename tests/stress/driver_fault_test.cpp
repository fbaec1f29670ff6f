// A host that uses all of the library, while each Vulkan call that can fail does so in turn.
#include "stress/dice.hpp"
#include "stress/ledger.hpp"
#include "support/rig.hpp"

#include <iostream>
#include <set>

namespace test {
namespace {

using sf::ErrorCode;
using sf::Outcome;

/// All that return a VkResult, but for two whose failure the library could do nothing about: vkResetDescriptorPool
/// has no error code, and vkWaitForFences is called only to free what a lost device was using.
constexpr auto fallible_calls = std::to_array({"vkAllocateCommandBuffers",
                                               "vkAllocateDescriptorSets",
                                               "vkAllocateMemory",
                                               "vkBeginCommandBuffer",
                                               "vkBindBufferMemory",
                                               "vkBindImageMemory",
                                               "vkCreateBuffer",
                                               "vkCreateCommandPool",
                                               "vkCreateComputePipelines",
                                               "vkCreateDescriptorPool",
                                               "vkCreateDescriptorSetLayout",
                                               "vkCreateFence",
                                               "vkCreateFramebuffer",
                                               "vkCreateGraphicsPipelines",
                                               "vkCreateImage",
                                               "vkCreateImageView",
                                               "vkCreatePipelineLayout",
                                               "vkCreateRenderPass",
                                               "vkCreateSampler",
                                               "vkCreateShaderModule",
                                               "vkEndCommandBuffer",
                                               "vkGetFenceStatus",
                                               "vkInvalidateMappedMemoryRanges",
                                               "vkMapMemory",
                                               "vkQueueSubmit",
                                               "vkResetCommandPool",
                                               "vkResetFences"});

struct Fault {
    const char* name = "";
    VkResult result = VK_SUCCESS;
    /// Whether that call then fails for good.
    bool lasts = false;

    friend std::ostream& operator<<(std::ostream& out, const Fault& fault) { return out << fault.name; }
};

/// One life of a Gpu. It checks each answer that the library gives.
class Session {
public:
    Session(Rig& rig, host::Image& screen, const Fault& fault) : rig_(rig), screen_(screen), fault_(fault) {}

    /// Returns whether any call, read or run told of the fault.
    bool run() {
        auto attached = sf::vulkan::attach(
            rig_.vulkan_host(), {.frame_budget = 4096, .read_path = sf::ReadPath::staged, .works_in_flight = 1});
        if (allowed(attached)) {
            gpu_ = *std::move(attached);
            use_everything();
            const bool passed = !fault_.lasts && rig_.spy.failures() > 0;
            if (passed && fault_.result != VK_ERROR_DEVICE_LOST) {
                expect_recovery();
            }
            // The last reads end in the destructor.
            frame([&](sf::Work& work) { read(work, screen_, {}); });
            // Work on a device that is only said to be lost must not outlive its memory.
            rig_.device.wait_idle();
            gpu_ = {};
        }
        player_ = sf::Player();
        EXPECT_TRUE(pending_.empty()) << pending_.size() << " reads, runs or preloads never ended";
        return told_;
    }

private:
    bool allowed(const sf::Status& status) {
        if (status) {
            return true;
        }
        told_ = true;
        const std::string_view message = status.error().message();
        const ErrorCode code = status.error().code();
        // If nothing can tell when the GPU has finished, the device is as good as lost.
        const bool may_be_lost = fault_.result == VK_ERROR_DEVICE_LOST || fault_.lasts;
        EXPECT_TRUE(
            (code == ErrorCode::device_lost && may_be_lost) ||
            (code == ErrorCode::out_of_memory && fault_.result != VK_ERROR_DEVICE_LOST && message.starts_with("vk")))
            << name(code) << ": " << message;
        return false;
    }

    int begin_one() { return *pending_.insert(++requests_).first; }
    void end_one(int request) { EXPECT_EQ(pending_.erase(request), 1) << "it has ended twice"; }

    void expect_ending(Outcome outcome, const sf::Error& error) {
        const Outcome failure = error.code() == ErrorCode::device_lost ? Outcome::device_lost : Outcome::failed;
        EXPECT_EQ(outcome, allowed(error) ? Outcome::done : failure);
    }

    sf::Callback<void(sf::ReadResult)> checking(int request) {
        return [this, request, frame = frames_](const sf::ReadResult& result) {
            end_one(request);
            expect_ending(result.outcome, result.error);
            verify(result.pixels, {frame, size(), color});
        };
    }

    void read(sf::Work& work, const sf::Source& source, sf::ReadRequest options) {
        const int request = begin_one();
        options.on_done = checking(request);
        if (!allowed(work.read(source, std::move(options)))) {
            end_one(request);
        }
    }

    template <class Record>
    void frame(Record record) {
        VkCommandBuffer commands = rig_.frames.begin();
        sf::vulkan::Work work = gpu_.record(commands, {.number = ++frames_});
        Rig::clear(commands, screen_, {.float32 = {1, 0, 1, 1}});
        record(work);
        rig_.frames.submit();
        allowed(work.submitted(rig_.device.queue().handle));
    }

    void use_everything() {
        allowed(gpu_.warm_up_read(screen_, {}, 1));
        const int preload = begin_one();
        if (!allowed(gpu_.preload({}, screen_, [this, preload](const sf::Status& status) {
                end_one(preload);
                allowed(status);
            }))) {
            end_one(preload);
        }
        allowed(gpu_.drain());
        frame([&](sf::Work& work) {
            read(work, screen_, {.output = sf::Output::bgra8});
            read(work, screen_, {.destination = destination_});
            const std::vector<Rgba> pixels(std::size_t{size().width} * size().height, {255, 0, 255, 255});
            const sf::PixelLayout layout{size(), sf::Format::rgba8, std::size_t{4} * size().width};
            if (const auto still = work.upload({layout, std::as_bytes(std::span(pixels))}); allowed(still)) {
                read(work, *still, {.output = sf::Output::raw});
            }
        });
        play_a_run();
        allowed(gpu_.poll());
        allowed(gpu_.drain());
    }

    /// The scene never changes, so neither does a cross-fade of it.
    void play_a_run() {
        const int request = begin_one();
        const sf::Run run = host::require(player_.play(
            sf::presets::cross_fade(0.1), {.on_finished = [this, request](Outcome) { end_one(request); }}));
        for (bool first = true; player_.playing(); first = false) {
            const sf::Step step = player_.tick(0.05);
            frame([&](sf::Work& work) {
                allowed(work.draw(step, screen_));
                if (first || step.progress() > 0) {
                    read(work, screen_, {});
                }
            });
            // The effect compiles on a worker, and the number of frames should not depend on how long that takes.
            allowed(gpu_.preload({}, screen_));
            allowed(gpu_.drain());
        }
        expect_ending(run.outcome().value(), run.error());
    }

    void expect_recovery() {
        const bool told_before = std::exchange(told_, false);
        play_a_run();
        EXPECT_FALSE(told_) << "the library did not get over one failed call";
        EXPECT_EQ(gpu_.counters().read_memory_in_use, 0);
        told_ = told_before;
    }

    sf::Size size() const { return {screen_.extent.width, screen_.extent.height}; }

    static constexpr Rgb color{255, 0, 255};

    Rig& rig_;
    host::Image& screen_;
    const Fault fault_;
    std::vector<std::byte> destination_ = std::vector<std::byte>(std::size_t{4} * size().width * size().height);
    std::set<int> pending_;
    int requests_ = 0;
    std::uint64_t frames_ = 0;
    bool told_ = false;
    sf::Player player_;
    sf::vulkan::Gpu gpu_;
};

class DriverFault : public testing::TestWithParam<Fault> {};
INSTANTIATE_TEST_SUITE_P(, DriverFault,
                         testing::Values(Fault{"out_of_memory_once", VK_ERROR_OUT_OF_DEVICE_MEMORY},
                                         Fault{"out_of_memory_for_good", VK_ERROR_OUT_OF_HOST_MEMORY, true},
                                         Fault{"device_lost", VK_ERROR_DEVICE_LOST, true}),
                         testing::PrintToStringParamName());

/// False if the session made fewer than `nth` such calls. How many it makes depends a little on the GPU's pace.
bool fail_one_call(Rig& rig, host::Image& screen, const Fault& fault, std::string_view function, std::uint64_t nth) {
    SCOPED_TRACE(testing::Message() << "call " << nth << " of " << function);
    rig.spy.forget();
    rig.spy.fail(std::string(function).c_str(), fault.result, nth, fault.lasts ? Spy::forever : 1);
    const bool told = Session(rig, screen, fault).run();
    rig.spy.stop_failing();
    // Another memory type, or the next test of the fence, makes up for one failure of these.
    const bool made_up_for = !fault.lasts && (function == "vkAllocateMemory" || function == "vkGetFenceStatus");
    const bool failed = rig.spy.failures() > 0;
    EXPECT_TRUE(told == failed || made_up_for) << "the host must hear of a failure, and only of that";
    return failed;
}

// The Rig's validation finds what leaks, and what is freed while the GPU uses it.
TEST_P(DriverFault, IsNamedAndEndsEverythingOnceWithoutALeak) {
    const bool every_call = setting("STILLFRAME_FAIL_EVERY_CALL", 0) != 0;
    Rig rig(setups::non_coherent);
    host::Image screen = rig.image_of(solid({48, 32}, {}));
    ASSERT_FALSE(Session(rig, screen, GetParam()).run());
    std::map<std::string_view, std::uint64_t> calls;
    for (const char* function : fallible_calls) {
        calls[function] = rig.spy.calls(function);
    }
    // Its count is that of the polls.
    calls["vkGetFenceStatus"] = 12;

    Dice dice(0);
    std::uint64_t failed = 0;
    for (const auto& [function, count] : calls) {
        ASSERT_GT(count, 0) << "the session never calls " << function;
        const std::uint64_t before = failed;
        for (std::uint64_t nth = every_call ? count : 1 + dice.below(count);
             nth > 0 && (every_call || failed == before); --nth) {
            failed += fail_one_call(rig, screen, GetParam(), function, nth) ? 1 : 0;
        }
        ASSERT_GT(failed, before) << function << " never failed";
    }
    std::cout << GetParam() << ": " << failed << " calls of " << calls.size() << " functions failed in turn\n";
}

} // namespace
} // namespace test
