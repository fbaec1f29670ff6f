// GPU work in plain Vulkan: the load that stands in for a game's frame, and the bare operations that set the bar.
#pragma once

#include "probes.hpp"
#include "scene.hpp"

#include "common/pipeline.hpp"

namespace bench {

/// Times commands by timestamps, with nothing else running on the device.
class Stopwatch {
public:
    explicit Stopwatch(const host::Device& device) : clock_(device, 2), frames_(device) {}

    using Commands = std::function<void(VkCommandBuffer)>;
    /// Submits both in one command buffer, and waits.
    double time_ms(const Commands& untimed, const Commands& timed);

private:
    GpuClock clock_;
    host::Frames frames_;
};

/// A pipeline with one descriptor set and one push constant of four bytes.
class Program {
protected:
    Program(const host::Device& device, VkShaderStageFlags stage, VkDescriptorType type, std::uint32_t bindings);

    void bind(VkCommandBuffer commands, VkPipelineBindPoint point, const void* constant) const;

    VkShaderStageFlags stage_;
    host::Owned<VkDescriptorSetLayout, vkDestroyDescriptorSetLayout> set_layout_;
    host::Owned<VkPipelineLayout, vkDestroyPipelineLayout> layout_;
    host::Owned<VkDescriptorPool, vkDestroyDescriptorPool> pool_;
    VkDescriptorSet set_ = VK_NULL_HANDLE;
    host::Pipeline pipeline_;
};

/// Keeps the device busy for a calibrated time. It is a compute pass, since data-centre GPUs have few fragment units,
/// and a single one, so that no barrier inside it keeps a baseline's copy from overlapping with it.
class Load : Program {
public:
    Load(const host::Device& device, double milliseconds);

    /// Later transfers and dispatches wait for it, as a frame's last pass waits for the scene.
    void record(VkCommandBuffer commands) const;

private:
    std::uint32_t groups_;
    host::Buffer results_;
    std::uint32_t rounds_ = 1;
};

/// Mixes two linearly filtered textures.
class BareMix : Program {
public:
    BareMix(const host::Device& device, const host::Image& from, const host::Image& to, const host::Image& target);

    /// The textures must be readable by shaders, and the target ready to be drawn to.
    void record(VkCommandBuffer commands, float progress) const;

private:
    host::Pass pass_;
    host::Framebuffer framebuffer_;
    host::Owned<VkSampler, vkDestroySampler> sampler_;
};

/// Copies a scene's target to another image, and leaves that ready for sampling.
class BareImageCopy {
public:
    explicit BareImageCopy(Scene& scene);

    /// Draws `picture` first, untimed.
    double time_ms(Stopwatch& stopwatch, std::uint64_t picture);
    const Target& copy() const { return copy_; }

private:
    Scene& scene_;
    host::Image copy_;
};

/// Copies pictures from a device buffer to host-cached ones, back to back in one submit, with nothing to draw.
class BareDownload {
public:
    BareDownload(const Scene& scene, stillframe::vulkan::Queue queue);

    /// The wall time per picture.
    double time_ms(std::uint32_t pictures);
    /// Whether the last picture arrived intact.
    bool verify() const;

private:
    double run_ms(const std::function<void()>& record);

    const Scene& scene_;
    VkQueue queue_;
    std::size_t size_;
    host::Buffer source_;
    host::Buffer destination_;
    host::Owned<VkCommandPool, vkDestroyCommandPool> pool_;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
    std::uint64_t copied_ = 0;
};

} // namespace bench
