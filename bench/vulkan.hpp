// A host's side of Vulkan.
#pragma once

#include "api.hpp"

#include "common/frames.hpp"
#include "common/resources.hpp"

#include <stillframe/stillframe_vulkan.h>

namespace bench {

using Target = sf::vulkan::Image;

struct Scope {
    VkPipelineStageFlags stages = 0;
    VkAccessFlags access = 0;
};

inline constexpr Scope transfer_read{VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT};
inline constexpr Scope transfer_write{VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT};
inline constexpr Scope host_read{VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT};

void barrier(VkCommandBuffer commands, Scope before, Scope after);

class VulkanImage final : public Image {
public:
    explicit VulkanImage(const Target& borrowed) : target(borrowed) {}
    explicit VulkanImage(host::Image&& image) : target(image), owned(std::move(image)) {}

    static const VulkanImage& of(const Image& image) { return static_cast<const VulkanImage&>(image); }

    Size size() const override { return {target.extent.width, target.extent.height}; }
    void crop(std::optional<sf::Rect> rect) override { target.rect = rect; }
    sf::ImageRef ref() const override { return target; }
    stillframe_image c_description() override;

    /// With the current layout and scope.
    Target target;
    host::Image owned;

private:
    stillframe_rect c_rect_{};
    stillframe_vulkan_image c_image_{};
};

/// libplacebo as a baseline. It lives in a module beside the program, so that the program runs without it.
struct Peer {
    const char* (*version)();
    /// For host::DeviceOptions.
    void (*adjust_device)(VkPhysicalDevice, VkDeviceCreateInfo&);
    /// Adds a reader for each of its modes.
    void (*add_readers)(Scene&, Readers&);
};

class VulkanApi final : public Api {
public:
    /// `peer` may be null.
    VulkanApi(host::DeviceOptions options, const Peer* peer);

    const host::Device& vulkan() const { return vulkan_; }
    VkCommandBuffer commands() const { return commands_; }
    /// For the open frame's submit.
    void wait_for(VkSemaphore semaphore) { wait_ = semaphore; }
    void signal(VkSemaphore semaphore) { signal_ = semaphore; }

    const Device& device() const override { return device_; }
    sf::Origin origin() const override { return sf::Origin::top_left; }

    void begin() override;
    void submit() override { frames_.submit(wait_, signal_); }
    void wait() noexcept override { vkDeviceWaitIdle(vulkan_.handle()); }

    std::unique_ptr<Image> make_image(Size size, sf::Format format, Bytes pixels) override;
    std::unique_ptr<Staging> make_staging(Size size) override;
    std::unique_ptr<Fence> make_fence() override;
    std::unique_ptr<Clock> make_clock(std::uint32_t stamps) override;
    std::unique_ptr<Load> make_load() override;
    std::unique_ptr<Mix> make_mix(const Image& from, const Image& to, const Image& target) override;
    std::unique_ptr<Reader> make_blocking(Scene& scene) override;
    void add_peers(Scene& scene, Readers& readers) override;

    void copy(const Image& from, std::uint32_t x, std::uint32_t y, Image& to, Use next) override;
    void clear(Image& image) override;
    void prepare(Image& image, Use next) override;
    void hold_back() override;

    std::vector<Route> routes() const override;
    std::unique_ptr<Library> attach(const Route& route) override;
    stillframe_gpu* attach_c(const stillframe_gpu_options& options, stillframe_error& error) override;
    stillframe_work* record_c(stillframe_gpu* gpu, const stillframe_frame& frame, stillframe_error& error) override {
        return stillframe_vulkan_record(gpu, commands_, &frame, &error);
    }
    stillframe_code submitted_c(stillframe_work* work, stillframe_error& error) override {
        return stillframe_vulkan_submitted(work, vulkan_.queue().handle, &error);
    }

private:
    bool has_transfer_queue() const { return vulkan_.transfer_queue().handle != VK_NULL_HANDLE; }

    const Peer* peer_;
    host::Device vulkan_;
    Device device_;
    host::Frames frames_;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
    VkSemaphore wait_ = VK_NULL_HANDLE;
    VkSemaphore signal_ = VK_NULL_HANDLE;
};

} // namespace bench

/// What the peer's module exports.
extern "C" const bench::Peer stillframe_bench_peer;
