#include "readers.hpp"
#include "vulkan.hpp"

// Version 4 leaves out the linkage in this header.
extern "C" {
#include <libplacebo/config.h>
}
#include <libplacebo/vulkan.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace bench {
namespace {

/// What the device is created with, which libplacebo must be told again when it adopts the device.
struct Enabled {
    std::vector<const char*> extensions;
    VkPhysicalDeviceSynchronization2FeaturesKHR synchronization{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SYNCHRONIZATION_2_FEATURES_KHR, .synchronization2 = VK_TRUE};
    VkPhysicalDeviceVulkan12Features vulkan12{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                              .hostQueryReset = VK_TRUE,
                                              .timelineSemaphore = VK_TRUE};
    VkPhysicalDeviceFeatures2 features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &vulkan12};
} enabled;

void adjust_device(VkPhysicalDevice physical, VkDeviceCreateInfo& info) {
    const auto available =
        host::enumerate<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, physical, nullptr);
    const auto enable = [&](const char* name) {
        const bool found = std::ranges::any_of(
            available, [&](const auto& extension) { return std::strcmp(extension.extensionName, name) == 0; });
        if (found) {
            enabled.extensions.push_back(name);
        }
        return found;
    };
    enable(VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME);
    if (enable(VK_KHR_SYNCHRONIZATION_2_EXTENSION_NAME)) {
        enabled.vulkan12.pNext = &enabled.synchronization;
    }
    info.pNext = &enabled.features;
    info.enabledExtensionCount = static_cast<std::uint32_t>(enabled.extensions.size());
    info.ppEnabledExtensionNames = enabled.extensions.data();
}

template <class Handle>
Handle require(Handle result, const char* call) {
    if (!result) {
        throw std::runtime_error(std::string(call) + " failed");
    }
    return result;
}

/// Owns an object of libplacebo that is destroyed through a pointer to its handle.
template <class Handle, void (*destroy)(Handle*)>
using Held = std::unique_ptr<std::remove_pointer_t<Handle>, decltype([](Handle handle) { destroy(&handle); })>;

/// A target that both queue families may use, as libplacebo demands of what it wraps.
class SharedTarget : public Target {
public:
    SharedTarget(const host::Device& device, const Target& like) : Target(like) {
        const std::array families{device.queue().family, device.transfer_queue().family};
        const bool shared = device.transfer_queue().handle != VK_NULL_HANDLE;
        image_ = {device,
                  vkCreateImage,
                  {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                   .imageType = VK_IMAGE_TYPE_2D,
                   .format = format,
                   .extent = {extent.width, extent.height, 1},
                   .mipLevels = 1,
                   .arrayLayers = 1,
                   .samples = samples,
                   .usage = usage,
                   .sharingMode = shared ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE,
                   .queueFamilyIndexCount = 2,
                   .pQueueFamilyIndices = families.data()}};
        handle = image_;
        layout = VK_IMAGE_LAYOUT_UNDEFINED;
        VkMemoryRequirements needs{};
        vkGetImageMemoryRequirements(device.handle(), handle, &needs);
        memory_ = {
            device,
            vkAllocateMemory,
            {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
             .allocationSize = needs.size,
             .memoryTypeIndex = device.memory_type(needs.memoryTypeBits, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT)}};
        host::require(vkBindImageMemory(device.handle(), handle, memory_, 0), "vkBindImageMemory");
    }

private:
    host::Owned<VkDeviceMemory, vkFreeMemory> memory_;
    host::Owned<VkImage, vkDestroyImage> image_;
};

pl_log make_log() {
    const pl_log_params params{
        .log_cb = [](void*, pl_log_level, const char* text) { std::fprintf(stderr, "libplacebo: %s\n", text); },
        .log_level = PL_LOG_ERR};
    return pl_log_create(PL_API_VER, &params);
}

pl_vulkan adopt(pl_log log, const host::Device& device) {
    const bool transfers = device.transfer_queue().handle != VK_NULL_HANDLE;
    pl_vulkan_import_params params{};
    params.instance = device.instance();
    params.get_proc_addr = vkGetInstanceProcAddr;
    params.phys_device = device.physical();
    params.device = device.handle();
    params.extensions = enabled.extensions.data();
    params.num_extensions = static_cast<int>(enabled.extensions.size());
    params.queue_graphics.index = device.queue().family;
    params.queue_graphics.count = 1;
    params.queue_compute = params.queue_graphics;
    params.queue_transfer.index = transfers ? device.transfer_queue().family : device.queue().family;
    params.queue_transfer.count = 1;
    params.features = &enabled.features;
    params.max_api_version = VK_API_VERSION_1_2;
    return require(pl_vulkan_import(log, &params), "pl_vulkan_import");
}

/// Downloads asynchronously, into libplacebo's mapped buffers or to pointers of ours.
class PlaceboReader : public Reader {
public:
    PlaceboReader(Scene& scene, bool to_pointers)
        : Reader(to_pointers ? "libplacebo, pointer" : "libplacebo, buffer", scene),
          api_(static_cast<VulkanApi&>(scene.api())), shared_(api_.vulkan(), VulkanImage::of(scene.target()).target),
          image_(shared_), target_(image_.target), drawn_(make_semaphore()), given_back_(make_semaphore()),
          log_(make_log()), vulkan_(adopt(log_.get(), api_.vulkan())), gpu_(vulkan_->gpu) {
        const pl_vulkan_wrap_params wrap{.image = target_.handle,
                                         .width = static_cast<int>(target_.extent.width),
                                         .height = static_cast<int>(target_.extent.height),
                                         .format = target_.format,
                                         .usage = target_.usage};
        texture_ = require(pl_vulkan_wrap(gpu_, &wrap), "pl_vulkan_wrap");
        const std::size_t size = rgba_bytes(scene.size());
        for (Slot& slot : slots_) {
            if (to_pointers) {
                // Whole pages, so that it can import them.
                constexpr std::size_t page = 1 << 16;
                slot.memory.reset(require(std::aligned_alloc(page, (size / page + 1) * page), "aligned_alloc"));
                std::memset(slot.memory.get(), 0, size);
            } else {
                const pl_buf_params params{.size = size, .host_mapped = true, .memory_type = PL_BUF_MEM_HOST};
                slot.buffer = require(pl_buf_create(gpu_, &params), "pl_buf_create");
            }
        }
    }

    ~PlaceboReader() override {
        pl_gpu_finish(gpu_);
        for (Slot& slot : slots_) {
            pl_buf_destroy(gpu_, &slot.buffer);
        }
        pl_tex_destroy(gpu_, &texture_);
    }

    Image& target() override { return image_; }

    void give_back_target() override {
        if (!std::exchange(lent_, false)) {
            return;
        }
#if PL_API_VER >= 229
        const pl_vulkan_hold_params params{
            .tex = texture_, .layout = target_.layout, .qf = VK_QUEUE_FAMILY_IGNORED, .semaphore = {
                given_back_
            }};
        require(pl_vulkan_hold_ex(gpu_, &params), "pl_vulkan_hold_ex");
#else
        require(pl_vulkan_hold(gpu_, texture_, target_.layout, {given_back_}), "pl_vulkan_hold");
#endif
        api_.wait_for(given_back_);
    }

    void record(std::uint64_t frame, bool wanted) override {
        lent_ = wanted;
        frame_ = frame;
        api_.signal(wanted ? drawn_ : VkSemaphore{});
    }

    void submitted() override {
        if (!lent_) {
            return;
        }
#if PL_API_VER >= 229
        const pl_vulkan_release_params params{
            .tex = texture_, .layout = target_.layout, .qf = VK_QUEUE_FAMILY_IGNORED, .semaphore = {
                drawn_
            }};
        pl_vulkan_release_ex(gpu_, &params);
#else
        pl_vulkan_release(gpu_, texture_, target_.layout, {drawn_});
#endif
        Slot& slot = slots_[requested_++ % slots_.size()];
        slot.frame = frame_;
        const pl_tex_transfer_params download{.tex = texture_,
                                              .callback = [](void* done) { *static_cast<bool*>(done) = true; },
                                              .priv = &slot.done,
                                              .buf = slot.buffer,
                                              .ptr = slot.memory.get()};
        require(pl_tex_download(gpu_, &download), "pl_tex_download");
        pl_gpu_flush(gpu_);
    }

    void poll(std::uint64_t /*first_unfinished*/) override { pl_tex_poll(gpu_, texture_, 0); }

    std::optional<Delivery> next() override {
        Slot& slot = slots_[delivered_ % slots_.size()];
        if (!std::exchange(slot.done, false)) {
            return std::nullopt;
        }
        ++delivered_;
        const void* pixels = slot.buffer != nullptr ? slot.buffer->data : slot.memory.get();
        return deliver(slot.frame, {static_cast<const std::byte*>(pixels), rgba_bytes(scene_.size())});
    }

private:
    using Semaphore = host::Owned<VkSemaphore, vkDestroySemaphore>;

    struct Slot {
        pl_buf buffer = nullptr;
        std::unique_ptr<void, void (*)(void*)> memory{nullptr, std::free};
        std::uint64_t frame = 0;
        bool done = false;
    };

    Semaphore make_semaphore() const {
        return {api_.vulkan(), vkCreateSemaphore, {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO}};
    }

    VulkanApi& api_;
    SharedTarget shared_;
    VulkanImage image_;
    Target& target_;
    Semaphore drawn_;
    Semaphore given_back_;
    std::array<Slot, most_pending> slots_;
    Held<pl_log, pl_log_destroy> log_;
    Held<pl_vulkan, pl_vulkan_destroy> vulkan_;
    pl_gpu gpu_;
    pl_tex texture_ = nullptr;
    bool lent_ = false;
    std::uint64_t frame_ = 0;
    std::uint64_t requested_ = 0;
    std::uint64_t delivered_ = 0;
};

void add_readers(Scene& scene, Readers& readers) {
    for (const bool to_pointers : {false, true}) {
        readers.push_back(std::make_unique<PlaceboReader>(scene, to_pointers));
    }
}

} // namespace
} // namespace bench

const bench::Peer stillframe_bench_peer{pl_version, bench::adjust_device, bench::add_readers};
