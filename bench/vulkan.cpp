#include "vulkan.hpp"

#include "probes.hpp"
#include "readers.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <string_view>

namespace bench {
namespace {

constexpr VkImageSubresourceLayers color{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};

Target& target_of(Image& image) {
    return static_cast<VulkanImage&>(image).target;
}

/// Moves `image` on from the layout and scope in its description, and notes the new ones there.
void hand_over(VkCommandBuffer commands, Target& image, VkImageLayout layout, Scope scope) {
    const VkImageMemoryBarrier change{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                      .srcAccessMask = image.access,
                                      .dstAccessMask = scope.access,
                                      .oldLayout = image.layout,
                                      .newLayout = layout,
                                      .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                      .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                      .image = image.handle,
                                      .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands, image.stages, scope.stages, 0, 0, nullptr, 0, nullptr, 1, &change);
    image.layout = layout;
    image.stages = scope.stages;
    image.access = scope.access;
}

void discard_for_transfer(VkCommandBuffer commands, Target& image) {
    image.layout = VK_IMAGE_LAYOUT_UNDEFINED;
    hand_over(commands, image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, transfer_write);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL counting_device_proc_addr(VkDevice device, const char* name);

PFN_vkVoidFunction intercept(const char* name, PFN_vkVoidFunction real) {
#define COMMAND(function)                                                                                              \
    {#function, reinterpret_cast<PFN_vkVoidFunction>(counting<function, &ApiCalls::commands>(function))}
    static const std::map<std::string_view, PFN_vkVoidFunction> wrappers{
        {"vkGetDeviceProcAddr", reinterpret_cast<PFN_vkVoidFunction>(counting_device_proc_addr)},
        {"vkQueueSubmit",
         reinterpret_cast<PFN_vkVoidFunction>(counting<vkQueueSubmit, &ApiCalls::submits>(vkQueueSubmit))},
        COMMAND(vkCmdBeginRenderPass),
        COMMAND(vkCmdBindDescriptorSets),
        COMMAND(vkCmdBindPipeline),
        COMMAND(vkCmdBlitImage),
        COMMAND(vkCmdClearAttachments),
        COMMAND(vkCmdClearColorImage),
        COMMAND(vkCmdCopyBuffer),
        COMMAND(vkCmdCopyBufferToImage),
        COMMAND(vkCmdCopyImage),
        COMMAND(vkCmdCopyImageToBuffer),
        COMMAND(vkCmdDispatch),
        COMMAND(vkCmdDraw),
        COMMAND(vkCmdEndRenderPass),
        COMMAND(vkCmdFillBuffer),
        COMMAND(vkCmdPipelineBarrier),
        COMMAND(vkCmdPushConstants),
        COMMAND(vkCmdResolveImage),
        COMMAND(vkCmdSetEvent),
        COMMAND(vkCmdSetScissor),
        COMMAND(vkCmdSetViewport),
        COMMAND(vkCmdUpdateBuffer)};
#undef COMMAND
    const std::string_view wanted = name;
    if (const auto found = wrappers.find(wanted); found != wrappers.end()) {
        return found->second;
    }
    if (wanted.starts_with("vkCmd") || wanted.starts_with("vkQueueSubmit")) {
        api_calls().uncounted = name;
    }
    return real;
}

PFN_vkVoidFunction counting_device_proc_addr(VkDevice device, const char* name) {
    return intercept(name, vkGetDeviceProcAddr(device, name));
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL counting_instance_proc_addr(VkInstance instance, const char* name) {
    return intercept(name, vkGetInstanceProcAddr(instance, name));
}

class VulkanStaging final : public Staging {
public:
    VulkanStaging(const VulkanApi& api, Size size)
        : api_(api),
          buffer_(api.vulkan(), rgba_bytes(size), VK_BUFFER_USAGE_TRANSFER_DST_BIT, host::Buffer::Memory::readback) {}

    void copy_rows(const Image& from, std::uint32_t first, std::uint32_t count) override {
        const Target& source = VulkanImage::of(from).target;
        const VkBufferImageCopy region{.bufferOffset = rgba_bytes({source.extent.width, first}),
                                       .imageSubresource = color,
                                       .imageOffset = {0, static_cast<std::int32_t>(first), 0},
                                       .imageExtent = {source.extent.width, count, 1}};
        vkCmdCopyImageToBuffer(api_.commands(), source.handle, source.layout, buffer_.handle(), 1, &region);
        barrier(api_.commands(), transfer_write, host_read);
    }

    Bytes map() override {
        buffer_.invalidate();
        return buffer_.bytes();
    }

private:
    const VulkanApi& api_;
    host::Buffer buffer_;
};

class VulkanFence final : public Fence {
public:
    explicit VulkanFence(const host::Device& device)
        : device_(device),
          fence_(device, vkCreateFence,
                 {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, .flags = VK_FENCE_CREATE_SIGNALED_BIT}) {}

    void place() override {
        host::require(vkResetFences(device_.handle(), 1, fence_.address()), "vkResetFences");
        host::require(vkQueueSubmit(device_.queue().handle, 0, nullptr, fence_), "vkQueueSubmit");
    }
    bool pending() override { return vkGetFenceStatus(device_.handle(), fence_) == VK_NOT_READY; }

private:
    const host::Device& device_;
    host::Owned<VkFence, vkDestroyFence> fence_;
};

class VulkanClock final : public Clock {
public:
    VulkanClock(const VulkanApi& api, std::uint32_t capacity)
        : api_(api), capacity_(capacity), pool_(api.vulkan(), vkCreateQueryPool,
                                                {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                                 .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                                 .queryCount = capacity}) {
        const host::Device& device = api.vulkan();
        const auto families =
            host::enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, device.physical());
        const std::uint32_t bits = families[device.queue().family].timestampValidBits;
        if (bits == 0) {
            throw std::runtime_error("the graphics queue has no timestamps");
        }
        valid_bits_ = UINT64_MAX >> (64 - bits);
    }

    void restart() override {
        vkCmdResetQueryPool(api_.commands(), pool_, 0, capacity_);
        used_ = 0;
    }

    void stamp() override {
        vkCmdWriteTimestamp(api_.commands(), VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_, used_++);
    }

    std::vector<double> intervals_ms() override {
        std::vector<std::uint64_t> ticks(used_);
        host::require(vkGetQueryPoolResults(api_.vulkan().handle(), pool_, 0, used_, used_ * sizeof(ticks[0]),
                                            ticks.data(), sizeof(ticks[0]),
                                            VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
                      "vkGetQueryPoolResults");
        std::vector<double> intervals;
        for (std::size_t i = 1; i < ticks.size(); ++i) {
            intervals.push_back(static_cast<double>((ticks[i] - ticks[i - 1]) & valid_bits_) *
                                api_.vulkan().properties().limits.timestampPeriod * 1e-6);
        }
        return intervals;
    }

private:
    const VulkanApi& api_;
    std::uint32_t capacity_;
    std::uint32_t used_ = 0;
    std::uint64_t valid_bits_ = 0;
    host::Owned<VkQueryPool, vkDestroyQueryPool> pool_;
};

class VulkanLibrary final : public Library {
public:
    VulkanLibrary(const VulkanApi& api, sf::vulkan::Gpu gpu) : api_(api), gpu_(std::move(gpu)) {}

    sf::Gpu& gpu() override { return gpu_; }
    sf::Work& record(const sf::Frame& frame) override { return work_ = gpu_.record(api_.commands(), frame); }
    void submitted() override { host::require(work_.submitted(api_.vulkan().queue().handle)); }

private:
    const VulkanApi& api_;
    sf::vulkan::Gpu gpu_;
    sf::vulkan::Work work_;
};

host::DeviceOptions for_peer(host::DeviceOptions options, const Peer* peer) {
    if (peer != nullptr) {
        options.adjust_device = peer->adjust_device;
    }
    return options;
}

} // namespace

void barrier(VkCommandBuffer commands, Scope before, Scope after) {
    const VkMemoryBarrier memory{
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER, .srcAccessMask = before.access, .dstAccessMask = after.access};
    vkCmdPipelineBarrier(commands, before.stages, after.stages, 0, 1, &memory, 0, nullptr, 0, nullptr);
}

stillframe_image VulkanImage::c_description() {
    c_image_ = {.struct_size = sizeof(c_image_),
                .handle = target.handle,
                .format = target.format,
                .extent = target.extent,
                .usage = target.usage,
                .layout = target.layout,
                .stages = target.stages,
                .access = target.access};
    if (target.rect) {
        c_rect_ = {target.rect->x, target.rect->y, target.rect->width, target.rect->height};
        c_image_.rect = &c_rect_;
    }
    return &c_image_;
}

VulkanApi::VulkanApi(host::DeviceOptions options, const Peer* peer)
    : peer_(peer), vulkan_(for_peer(std::move(options), peer)),
      device_{"Vulkan", vulkan_.properties().deviceName, vulkan_.is_software(),
              has_transfer_queue() ? "with a transfer queue" : "without a transfer queue"},
      frames_(vulkan_) {}

void VulkanApi::begin() {
    commands_ = frames_.begin();
    wait_ = signal_ = VK_NULL_HANDLE;
}

std::unique_ptr<Image> VulkanApi::make_image(Size size, sf::Format format, Bytes pixels) {
    const bool bgra = format == sf::Format::bgra8;
    auto image = std::make_unique<VulkanImage>(
        host::Image(vulkan_, {.extent = {size.width, size.height},
                              .format = bgra ? VK_FORMAT_B8G8R8A8_UNORM : VK_FORMAT_R8G8B8A8_UNORM}));
    if (pixels.empty()) {
        return image;
    }
    const host::Buffer upload(vulkan_, pixels.size(), VK_BUFFER_USAGE_TRANSFER_SRC_BIT, host::Buffer::Memory::upload);
    std::ranges::copy(pixels, upload.bytes().begin());
    for (std::size_t at = 0; bgra && at < pixels.size(); at += 4) {
        upload.bytes()[at] = pixels[at + 2];
        upload.bytes()[at + 2] = pixels[at];
    }
    run([&] {
        discard_for_transfer(commands_, image->target);
        const VkBufferImageCopy all{.imageSubresource = color, .imageExtent = {size.width, size.height, 1}};
        vkCmdCopyBufferToImage(commands_, upload.handle(), image->target.handle, image->target.layout, 1, &all);
        prepare(*image, Use::copying);
    });
    return image;
}

std::unique_ptr<Staging> VulkanApi::make_staging(Size size) {
    return std::make_unique<VulkanStaging>(*this, size);
}

std::unique_ptr<Fence> VulkanApi::make_fence() {
    return std::make_unique<VulkanFence>(vulkan_);
}

std::unique_ptr<Clock> VulkanApi::make_clock(std::uint32_t stamps) {
    return std::make_unique<VulkanClock>(*this, stamps);
}

std::unique_ptr<Reader> VulkanApi::make_blocking(Scene& scene) {
    return make_waiting_ring(scene);
}

void VulkanApi::add_peers(Scene& scene, Readers& readers) {
    if (peer_ != nullptr) {
        peer_->add_readers(scene, readers);
    }
}

void VulkanApi::copy(const Image& from, std::uint32_t x, std::uint32_t y, Image& to, Use next) {
    const Target& source = VulkanImage::of(from).target;
    Target& target = target_of(to);
    discard_for_transfer(commands_, target);
    const VkImageCopy region{color,
                             {static_cast<std::int32_t>(x), static_cast<std::int32_t>(y), 0},
                             color,
                             {},
                             {target.extent.width, target.extent.height, 1}};
    vkCmdCopyImage(commands_, source.handle, source.layout, target.handle, target.layout, 1, &region);
    prepare(to, next);
}

void VulkanApi::clear(Image& image) {
    Target& target = target_of(image);
    discard_for_transfer(commands_, target);
    const VkClearColorValue black{};
    const VkImageSubresourceRange all{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
    vkCmdClearColorImage(commands_, target.handle, target.layout, &black, 1, &all);
}

void VulkanApi::prepare(Image& image, Use next) {
    constexpr std::array<std::pair<VkImageLayout, Scope>, 3> uses{
        {{VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, transfer_read},
         {VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL, {VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, VK_ACCESS_SHADER_READ_BIT}},
         {VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
          {VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT, VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT}}}};
    const auto& [layout, scope] = uses[static_cast<std::size_t>(next)];
    hand_over(commands_, target_of(image), layout, scope);
}

void VulkanApi::hold_back() {
    constexpr Scope everything{VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                               VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    barrier(commands_, everything, everything);
}

std::vector<Route> VulkanApi::routes() const {
    std::vector<Route> routes;
    for (const auto& [path, name] : {std::pair{sf::ReadPath::automatic, "stillframe automatic"},
                                     {sf::ReadPath::direct, "stillframe direct"},
                                     {sf::ReadPath::staged, "stillframe staged"}}) {
        for (const bool two : {has_transfer_queue(), !has_transfer_queue()}) {
            routes.push_back({.name = std::string(name) + (two ? ", transfer queue" : ", one queue"),
                              .path = path,
                              .queues = two ? Queues::two : Queues::one});
        }
    }
    routes.front() = {};
    return routes;
}

std::unique_ptr<Library> VulkanApi::attach(const Route& route) {
    sf::vulkan::Host lent = vulkan_.host();
    if (route.queues == Queues::one) {
        lent.transfer_queue = {};
    } else if (route.queues == Queues::two && !has_transfer_queue()) {
        lent.transfer_queue = lent.queue;
    }
    if (route.counted) {
        lent.get_instance_proc_addr = counting_instance_proc_addr;
    }
    return std::make_unique<VulkanLibrary>(
        *this, host::require(sf::vulkan::attach(lent, {.memory_cap = route.memory_cap, .read_path = route.path})));
}

stillframe_gpu* VulkanApi::attach_c(const stillframe_gpu_options& options, stillframe_error& error) {
    const stillframe_vulkan_host lent{.struct_size = sizeof(lent),
                                      .get_instance_proc_addr = vulkan_.host().get_instance_proc_addr,
                                      .instance = vulkan_.instance(),
                                      .physical_device = vulkan_.physical(),
                                      .device = vulkan_.handle(),
                                      .queue = vulkan_.queue().handle,
                                      .transfer_queue = vulkan_.transfer_queue().handle,
                                      .queue_family = vulkan_.queue().family,
                                      .transfer_queue_family = vulkan_.transfer_queue().family};
    return stillframe_vulkan_attach(&lent, &options, &error);
}

} // namespace bench
