// A bad Vulkan description or handle gets an error that names the cause, records nothing, and leaves the library
// usable.
#include "vulkan/host.hpp"

namespace test {
namespace {

using sf::ErrorCode;

class Refusal : public GpuTest {
protected:
    /// Runs `attempt` in a frame, which must stay empty, and then reads as usual.
    template <class Attempt>
    void in_empty_frame(Attempt attempt) {
        spy.forget();
        frame(*this, gpu, [&](Work& work, VkCommandBuffer) { attempt(work); });
        EXPECT_EQ(spy.calls("vkCmd*") + spy.calls("vkQueueSubmit"), 0);
        EXPECT_EQ(gpu.counters().allocations, 0);
        EXPECT_TRUE(same_picture(read_now(*this, gpu, image), pattern({64, 64})));
    }

    /// Reading, freezing and playing must all refuse `bad`.
    void expect_all_refuse(Work& work, const sf::vulkan::Image& bad, ErrorCode code, std::string_view words) {
        sf::Player player;
        require(player.play(sf::presets::shatter()));
        EXPECT_TRUE(refused(work.read(bad), code, words));
        EXPECT_TRUE(refused(work.freeze(bad), code, words));
        EXPECT_TRUE(refused(work.draw(player.tick(0), bad), code, words));
    }

    template <class Change>
    sf::vulkan::Image changed(Change change) const {
        sf::vulkan::Image description = image;
        change(description);
        return description;
    }

    host::Image image = image_of(pattern({64, 64}));
    std::vector<std::string> log;
    sf::vulkan::Gpu gpu = attach(
        {.memory_cap = 256 << 20, .on_error = [this](const sf::Error& error) { log.emplace_back(error.message()); }});
};

TEST_F(Refusal, OfABadDescription) {
    in_empty_frame([&](Work& work) {
        expect_all_refuse(work, changed([](auto& bad) { bad.handle = VK_NULL_HANDLE; }), ErrorCode::invalid_argument,
                          ".handle is null");
        expect_all_refuse(work, changed([](auto& bad) { bad.layout = VK_IMAGE_LAYOUT_UNDEFINED; }),
                          ErrorCode::invalid_argument, ".layout");
        expect_all_refuse(work, changed([](auto& bad) { bad.format = VK_FORMAT_BC1_RGB_UNORM_BLOCK; }),
                          ErrorCode::unsupported, ".format, VkFormat 131");
        expect_all_refuse(work, changed([](auto& bad) { bad.mip_level = 7; }), ErrorCode::out_of_range, ".mip_level");
        expect_all_refuse(work, changed([](auto& bad) { bad.extent.height = 0; }), ErrorCode::empty, "extent");
        const sf::vulkan::Image depth_alone{image.handle, VK_FORMAT_D24_UNORM_S8_UINT, image.extent, can_copy,
                                            VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_OPTIMAL};
        EXPECT_TRUE(refused(work.read(depth_alone), ErrorCode::unsupported, "covers both"));
        EXPECT_TRUE(refused(work.read(sf::ImageRef{}), ErrorCode::invalid_argument, "source"));
        EXPECT_TRUE(refused(work.read(sf::Still{}), ErrorCode::invalid_argument, "empty Still"));
    });
    EXPECT_EQ(log.size(), 18);
}

TEST_F(Refusal, OfAMissingUsage) {
    host::Image attachment(device, {.extent = {800, 600}, .usage = can_draw});
    attachment.layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    in_empty_frame([&](Work& work) {
        expect_all_refuse(work, attachment, ErrorCode::missing_usage, "VK_IMAGE_USAGE_TRANSFER_SRC_BIT");
        EXPECT_TRUE(refused(work.draw(sf::Blend{}, changed([](auto& bad) { bad.usage = can_copy; })),
                            ErrorCode::missing_usage, "target.usage lacks VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT"));
    });
}

TEST_F(Refusal, OfANullCommandBufferOrQueueOrAFinishedWork) {
    EXPECT_TRUE(refused(gpu.record(VK_NULL_HANDLE).read(image), ErrorCode::invalid_argument, "command buffer"));
    Work work = gpu.record(frames.begin());
    const sf::Read read = require(work.read(image));
    frames.submit();
    EXPECT_TRUE(refused(work.submitted(VK_NULL_HANDLE), ErrorCode::invalid_argument, "queue"));
    EXPECT_TRUE(work.submitted(device.queue().handle));
    EXPECT_TRUE(refused(work.submitted(device.queue().handle), ErrorCode::closed, "submitted already"));
    EXPECT_TRUE(refused(work.freeze(image), ErrorCode::closed, "submitted already"));
    EXPECT_TRUE(same_picture(pixels_of(read), pattern({64, 64})));
}

TEST_F(Refusal, OfABadHostLeavesAGpuThatIsSafeToUse) {
    const auto attach_changed = [&](auto change) {
        sf::vulkan::Host bad = vulkan_host();
        change(bad);
        return sf::vulkan::attach(bad);
    };
    EXPECT_TRUE(refused(sf::vulkan::attach({}), ErrorCode::invalid_argument, "get_instance_proc_addr"));
    EXPECT_TRUE(
        refused(attach_changed([](auto& bad) { bad.queue.family = 99; }), ErrorCode::invalid_argument, "queue.family"));
    EXPECT_TRUE(refused(attach_changed([](auto& bad) { bad.lock_queue = [](VkQueue) {}; }), ErrorCode::invalid_argument,
                        "unlock_queue"));
    EXPECT_TRUE(
        refused(sf::vulkan::attach(vulkan_host(), {.frame_budget = 1}), ErrorCode::invalid_argument, "frame_budget"));

    auto failed = attach_changed([](auto& bad) { bad.device = VK_NULL_HANDLE; });
    EXPECT_TRUE(refused(failed, ErrorCode::invalid_argument, "host.device"));
    EXPECT_TRUE(refused(failed->warm_up_read(image), ErrorCode::closed, "not attached"));
    EXPECT_TRUE(refused(failed->record(VK_NULL_HANDLE).read(image), ErrorCode::closed, "not attached"));
}

} // namespace
} // namespace test
