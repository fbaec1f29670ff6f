#include "support/host.hpp"

#include <map>
#include <numeric>

namespace test {
namespace {

class VulkanStorage final : public Image::Storage {
public:
    VulkanStorage(const host::Device& device, const host::ImageOptions& options)
        : image(device, options), device_(device) {}
    VulkanStorage(const VulkanStorage&) = delete;
    VulkanStorage& operator=(const VulkanStorage&) = delete;
    ~VulkanStorage() override { device_.wait_idle(); }

    sf::ImageRef describe(const Image& from) const override {
        sf::vulkan::Image& to = from.for_vulkan = image;
        to.extent = {from.size.width, from.size.height};
        to.rect = from.rect;
        to.view = from.view;
        to.color_space = from.color_space;
        to.origin = from.origin;
        to.premultiplied = from.premultiplied;
        to.mip_level = from.mip_level;
        to.array_layer = from.array_layer;
        return to;
    }

    host::Image image;

private:
    const host::Device& device_;
};

class VulkanPlatform final : public Platform {
public:
    explicit VulkanPlatform(const GpuSetup& setup) : rig(setup) {}

    sf::Gpu& gpu() override { return gpu_; }
    void attach(const sf::GpuOptions& options) override { gpu_ = rig.attach(options); }

    void frame(const std::function<void(sf::Work&)>& record, const sf::Frame& stamp) override {
        commands = rig.frames.begin();
        sf::vulkan::Work work = gpu_.record(commands, stamp);
        record(work);
        commands = VK_NULL_HANDLE;
        rig.frames.submit();
        require(work.submitted(rig.device.queue().handle));
    }

    void wait_idle() override { rig.device.wait_idle(); }

    /// Vulkan lets a device leave out some depth and stencil formats.
    bool has(sf::Format format) const override {
        VkFormatProperties properties{};
        vkGetPhysicalDeviceFormatProperties(rig.device.physical(), vulkan_format_of(format), &properties);
        return (properties.optimalTilingFeatures & VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT) != 0;
    }

    std::shared_ptr<Image::Storage> make(const ImageOptions& options) override {
        return std::make_shared<VulkanStorage>(
            rig.device, host::ImageOptions{{options.size.width, options.size.height},
                                           vulkan_format_of(options.format),
                                           options.usage | can_fill,
                                           static_cast<VkSampleCountFlagBits>(options.samples),
                                           options.mip_levels,
                                           options.array_layers,
                                           options.cube ? VkImageCreateFlags{VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT} : 0});
    }

    void upload(const Image& image, const Picture& picture, const Picture& stencil) override {
        write([&](VkCommandBuffer into) {
            rig.upload(into, vulkan_image_of(image), picture.bytes, {image.mip_level, image.array_layer});
            if (!stencil.bytes.empty()) {
                rig.upload(into, vulkan_image_of(image), stencil.bytes,
                           {image.mip_level, image.array_layer, VK_IMAGE_ASPECT_STENCIL_BIT});
            }
        });
    }

    void fill(const Image& image, const std::array<float, 4>& color) override {
        write([&](VkCommandBuffer into) {
            Rig::clear(into, vulkan_image_of(image), {.float32 = {color[0], color[1], color[2], color[3]}});
        });
    }

    Picture download(const Image& image) override { return rig.download(vulkan_image_of(image)); }

    std::uint64_t calls(Call kind) const override {
        static const std::map<Call, std::vector<const char*>> functions{
            {Call::any, {"*"}},
            {Call::command, {"vkCmd*", "vkQueueSubmit"}},
            {Call::draw, {"vkCmdDraw"}},
            {Call::image_copy, {"vkCmdCopyImage"}},
            {Call::copy_to_buffer, {"vkCmdCopy*Buffer"}},
            {Call::pack, {"vkCmdDispatch"}},
            {Call::pipeline, {"vkCreate*Pipelines", "vkCreateShaderModule"}},
            {Call::allocation,
             {"vkAllocateMemory", "vkCreateImage", "vkCreateBuffer", "vkCreate*Pool", "vkCreateFence"}},
            {Call::wait, {"vkWaitFor*", "vkWaitSemaphores", "*WaitIdle"}}};
        std::uint64_t count = 0;
        for (const char* pattern : functions.at(kind)) {
            count += rig.spy.calls(pattern);
        }
        return count;
    }

    std::uint64_t bytes_between_buffers() const override {
        const auto copies = rig.spy.log().buffer_copies;
        return std::accumulate(copies.begin(), copies.end(), VkDeviceSize{0});
    }

    void forget_calls() override { rig.spy.forget(); }

    void stall(bool stalled) override {
        stalled ? rig.spy.fail("vkGetFenceStatus", VK_NOT_READY, 1, Spy::forever) : rig.spy.stop_failing();
    }

    void lose_device() override { rig.spy.fail("vkGetFenceStatus", VK_ERROR_DEVICE_LOST, 1, Spy::forever); }

    Rig rig;
    VkCommandBuffer commands = VK_NULL_HANDLE;

private:
    void write(const std::function<void(VkCommandBuffer)>& record) {
        if (commands != VK_NULL_HANDLE) {
            record(commands);
        } else {
            rig.frames.run(record);
            rig.release_uploads();
        }
    }

    sf::vulkan::Gpu gpu_;
};

} // namespace

std::unique_ptr<Platform> make_vulkan_platform(const GpuSetup& setup) {
    return std::make_unique<VulkanPlatform>(setup);
}

Rig& rig_of(Host& host) {
    return dynamic_cast<VulkanPlatform&>(host.platform).rig;
}

VkCommandBuffer commands_of(Host& host) {
    return dynamic_cast<VulkanPlatform&>(host.platform).commands;
}

host::Image& vulkan_image_of(const Image& image) {
    return dynamic_cast<VulkanStorage&>(*image.storage).image;
}

VkFormat vulkan_format_of(sf::Format format) {
    using enum sf::Format;
    static const std::map<sf::Format, VkFormat> formats{{rgba8, VK_FORMAT_R8G8B8A8_UNORM},
                                                        {rgba8_srgb, VK_FORMAT_R8G8B8A8_SRGB},
                                                        {bgra8, VK_FORMAT_B8G8R8A8_UNORM},
                                                        {bgra8_srgb, VK_FORMAT_B8G8R8A8_SRGB},
                                                        {rgb10a2, VK_FORMAT_A2B10G10R10_UNORM_PACK32},
                                                        {bgr10a2, VK_FORMAT_A2R10G10B10_UNORM_PACK32},
                                                        {rg11b10f, VK_FORMAT_B10G11R11_UFLOAT_PACK32},
                                                        {rgba16, VK_FORMAT_R16G16B16A16_UNORM},
                                                        {rgba16f, VK_FORMAT_R16G16B16A16_SFLOAT},
                                                        {rgba32f, VK_FORMAT_R32G32B32A32_SFLOAT},
                                                        {r8, VK_FORMAT_R8_UNORM},
                                                        {rg8, VK_FORMAT_R8G8_UNORM},
                                                        {r16, VK_FORMAT_R16_UNORM},
                                                        {rg16, VK_FORMAT_R16G16_UNORM},
                                                        {r16f, VK_FORMAT_R16_SFLOAT},
                                                        {rg16f, VK_FORMAT_R16G16_SFLOAT},
                                                        {r32f, VK_FORMAT_R32_SFLOAT},
                                                        {rg32f, VK_FORMAT_R32G32_SFLOAT},
                                                        {r32ui, VK_FORMAT_R32_UINT},
                                                        {d16, VK_FORMAT_D16_UNORM},
                                                        {d24, VK_FORMAT_X8_D24_UNORM_PACK32},
                                                        {d24s8, VK_FORMAT_D24_UNORM_S8_UINT},
                                                        {d32f, VK_FORMAT_D32_SFLOAT},
                                                        {d32fs8, VK_FORMAT_D32_SFLOAT_S8_UINT},
                                                        {s8, VK_FORMAT_S8_UINT}};
    return formats.at(format);
}

} // namespace test
