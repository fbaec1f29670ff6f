#pragma once

#include "base/hot_code.hpp"
#include "vulkan/fence.hpp"
#include "vulkan/transients.hpp"

namespace stillframe::vulkan {

class Recording final : public render::Recording {
public:
    Recording(const Device& device, const Programs& programs)
        : device_(device), programs_(programs), transients_(device), fence_(device) {}

    Status create();

    STILLFRAME_EACH_FRAME void begin(void* commands) override { commands_ = static_cast<VkCommandBuffer>(commands); }
    Status reserve(std::uint32_t operations) override { return transients_.reserve(operations); }

    Status snapshot(const render::Image& source, render::Surface& destination) override;
    Status upload(render::Buffer& tight_rows, render::Surface& destination) override;
    Status draw(const render::Draw& draw) override;
    Status copy_rows(const render::Image& source, render::Aspect aspect, render::Buffer& destination,
                     std::uint64_t offset, std::uint64_t pitch) override;
    Status pack(const render::Image& source, render::Aspect aspect, std::span<const render::PackPass> passes,
                render::Buffer& destination) override;

    Status submitted(void* queue) override;
    STILLFRAME_EACH_FRAME Result<bool> test() override { return fence_.test(); }
    void reset() override;

private:
    enum class Black : std::uint8_t { undefined, recorded, ready };

    Result<VkDescriptorSet> bind_inputs(const render::Draw& draw);
    Status dispatch(const render::PackPass& pass, VkImageView source, const Buffer& destination);
    void clear_black();

    const Device& device_;
    const Programs& programs_;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
    Transients transients_;
    /// Bound where a draw has no image. Each recording has its own, so none depends on another being submitted.
    Surface black_;
    Black black_state_ = Black::undefined;
    Fence fence_;
};

} // namespace stillframe::vulkan
