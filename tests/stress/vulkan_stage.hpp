#pragma once

#include "stress/stage.hpp"
#include "support/rig.hpp"

#include <cstring>

namespace test {

/// Debian 12's validation layer forgets a finished fence that it hears of during a submit on another thread, and then
/// reports hazards with the work behind that fence. So submits and fences take turns.
namespace in_turn {

inline std::mutex mutex;

template <auto function, class... Arguments>
VKAPI_ATTR VkResult VKAPI_CALL call(Arguments... arguments) {
    const std::lock_guard lock(mutex);
    return function(arguments...);
}

inline VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_device_proc_addr(VkDevice device, const char* name) {
    if (std::strcmp(name, "vkQueueSubmit") == 0) {
        return reinterpret_cast<PFN_vkVoidFunction>(PFN_vkQueueSubmit{call<vkQueueSubmit>});
    }
    if (std::strcmp(name, "vkGetFenceStatus") == 0) {
        return reinterpret_cast<PFN_vkVoidFunction>(PFN_vkGetFenceStatus{call<vkGetFenceStatus>});
    }
    return vkGetDeviceProcAddr(device, name);
}

inline VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_instance_proc_addr(VkInstance instance, const char* name) {
    return std::strcmp(name, "vkGetDeviceProcAddr") == 0 ? reinterpret_cast<PFN_vkVoidFunction>(get_device_proc_addr)
                                                         : vkGetInstanceProcAddr(instance, name);
}

} // namespace in_turn

class VulkanStage final : public Stage {
public:
    VulkanStage(const GpuSetup& setup, bool queues_locked)
        : Stage({.submits_on_any_thread = queues_locked}), rig_(setup) {}

    void attach(sf::GpuOptions options) override {
        sf::vulkan::Host lent = rig_.vulkan_host();
        lent.get_instance_proc_addr = in_turn::get_instance_proc_addr;
        if (abilities.submits_on_any_thread) {
            lent.lock_queue = [this](VkQueue) { queue_mutex_.lock(); };
            lent.unlock_queue = [this](VkQueue) { queue_mutex_.unlock(); };
        }
        options.read_path = rig_.setup.read_path;
        gpu_ = host::require(sf::vulkan::attach(lent, options));
    }
    sf::Gpu& gpu() override { return gpu_; }
    std::unique_ptr<Lane> make_lane(std::uint32_t view) override { return std::make_unique<Loop>(*this, view); }

    void rest() override {
        const std::scoped_lock lock(queue_mutex_, in_turn::mutex);
        rig_.device.wait_idle();
    }

private:
    class Loop final : public Lane {
    public:
        Loop(VulkanStage& stage, std::uint32_t view) : stage_(stage), view_(view), frames_(stage.rig_.device, 3) {}

        void resize(sf::Size size) override {
            const std::scoped_lock lock(stage_.queue_mutex_, in_turn::mutex);
            frames_.wait();
            image_ = host::Image(stage_.rig_.device, {.extent = {size.width, size.height}});
            image_.view = view_;
            host::transition(frames_.begin(), image_, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
            frames_.submit();
        }
        sf::ImageRef image() const override { return image_; }

        sf::Work& begin(std::uint64_t frame) override {
            {
                const std::lock_guard lock(in_turn::mutex);
                commands_ = frames_.begin();
            }
            return work_ = stage_.gpu_.record(commands_, {.number = frame});
        }
        void paint(Rgb color) override {
            const auto unit = [&](std::size_t channel) { return static_cast<float>(color[channel]) / 255; };
            Rig::clear(commands_, image_, {.float32 = {unit(0), unit(1), unit(2), 1}});
        }
        sf::Status submit() override {
            submit_commands();
            return work_.submitted(stage_.rig_.device.queue().handle);
        }
        void throw_away() override { work_ = {}; }

    private:
        void submit_commands() {
            const std::scoped_lock lock(stage_.queue_mutex_, in_turn::mutex);
            frames_.submit();
        }

        VulkanStage& stage_;
        std::uint32_t view_;
        host::Image image_;
        host::Frames frames_;
        VkCommandBuffer commands_ = VK_NULL_HANDLE;
        sf::vulkan::Work work_;
    };

    Rig rig_;
    std::mutex queue_mutex_;
    sf::vulkan::Gpu gpu_;
};

} // namespace test
