#pragma once

#include "base/hot_code.hpp"
#include "vulkan/fence.hpp"

namespace stillframe::vulkan {

class Download final : public render::Download {
public:
    explicit Download(const Device& device) : device_(device), fence_(device) {}

    Status create();

    Status add(render::Buffer& source, render::Range range, render::Buffer& destination, std::uint64_t offset) override;
    Status submit(void* queue) override;
    STILLFRAME_EACH_FRAME Result<bool> test() override { return fence_.test(); }
    void reset() override { begun_ = false; }

private:
    const Device& device_;
    Owned<VkCommandPool> pool_;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
    bool begun_ = false;
    Fence fence_;
};

} // namespace stillframe::vulkan
