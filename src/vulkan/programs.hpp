// Pipelines, and the layouts and samplers that they share.
#pragma once

#include "vulkan/device.hpp"

#include <tuple>

namespace stillframe::vulkan {

/// A draw binds its uniforms, its parameters and then its inputs; a pack binds its source and then its result.
inline constexpr std::uint32_t draw_buffers = 2;
inline constexpr std::uint32_t draw_inputs = std::tuple_size_v<decltype(render::Draw::inputs)>;
/// As in shaders/pack.comp.
inline constexpr VkExtent2D pack_group{32, 4};

struct Pipeline final : render::Pipeline {
    Owned<VkRenderPass> render_pass; ///< Null for a pack.
    Owned<VkPipeline> handle;
    std::uint32_t rows_each = 1; ///< How many rows one invocation of a pack writes.
};

struct Layout {
    Owned<VkDescriptorSetLayout> set;
    Owned<VkPipelineLayout> pipeline;
};

/// Constant after `create`, so any thread may use it.
class Programs {
public:
    explicit Programs(const Device& device) : device_(device) {}

    Status create();

    Status build(Pipeline& pipeline, const CompiledEffect& effect, const render::DrawVariant& variant) const;
    Status build(Pipeline& pipeline, const render::Conversion& conversion) const;

    const Layout& draw_layout() const { return draw_layout_; }
    const Layout& pack_layout() const { return pack_layout_; }
    VkSampler sampler(bool filtered) const { return (filtered ? linear_ : nearest_).get(); }

private:
    Status create_layout(Layout& layout, std::span<const VkDescriptorType> types, VkShaderStageFlags stage,
                         std::uint32_t push_bytes) const;
    Status create_sampler(Owned<VkSampler>& sampler, VkFilter filter) const;
    Status create_module(Owned<VkShaderModule>& module, std::span<const std::uint32_t> code) const;
    Status create_render_pass(Pipeline& pipeline, const render::DrawVariant& variant) const;

    const Device& device_;
    Layout draw_layout_;
    Layout pack_layout_;
    Owned<VkSampler> linear_;
    Owned<VkSampler> nearest_;
    Owned<VkShaderModule> cover_;
};

} // namespace stillframe::vulkan
