#include "vulkan/programs.hpp"

#include "vulkan/formats.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "cover_spirv.h"
#include "pack_00_spirv.h"
#include "pack_01_spirv.h"
#include "pack_10_spirv.h"
#include "pack_11_spirv.h"

namespace stillframe::vulkan {
namespace {

/// Words that are specialization constants 0, 1, 2 and so on.
template <std::size_t count>
class Constants {
public:
    explicit Constants(const std::array<std::uint32_t, count>& words) : words_(words) {
        for (std::uint32_t i = 0; i < count; ++i) {
            entries_[i] = {i, i * std::uint32_t{sizeof(std::uint32_t)}, sizeof(std::uint32_t)};
        }
    }
    Constants(const Constants&) = delete;
    Constants& operator=(const Constants&) = delete;
    ~Constants() = default;

    const VkSpecializationInfo* info() const { return &info_; }

private:
    std::array<std::uint32_t, count> words_;
    std::array<VkSpecializationMapEntry, count> entries_{};
    VkSpecializationInfo info_{count, entries_.data(), sizeof(words_), words_.data()};
};

VkPipelineShaderStageCreateInfo stage_of(VkShaderStageFlagBits stage, const Owned<VkShaderModule>& module,
                                         const VkSpecializationInfo* constants) {
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = stage,
            .module = module.get(),
            .pName = "main",
            .pSpecializationInfo = constants};
}

template <class Create, class Info>
Status create_pipeline(const Device& device, Pipeline& pipeline, Create create, const Info& info, const char* call) {
    const Host& host = device.host;
    VkPipeline handle = VK_NULL_HANDLE;
    Status created = status_of(create(host.device, host.pipeline_cache, 1, &info, host.allocator, &handle), call);
    pipeline.handle = {host, handle, device.vkDestroyPipeline};
    return created;
}

} // namespace

Status Programs::create() {
    std::array<VkDescriptorType, draw_buffers + draw_inputs> draw_types{};
    draw_types.fill(VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER);
    std::fill_n(draw_types.begin(), draw_buffers, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER);
    const std::array pack_types{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER};

    Status status = create_layout(draw_layout_, draw_types, VK_SHADER_STAGE_FRAGMENT_BIT, 0);
    status = status ? create_layout(pack_layout_, pack_types, VK_SHADER_STAGE_COMPUTE_BIT, sizeof(render::PackUniforms))
                    : status;
    status = status ? create_sampler(linear_, VK_FILTER_LINEAR) : status;
    status = status ? create_sampler(nearest_, VK_FILTER_NEAREST) : status;
    return status ? create_module(cover_, cover_spirv) : status;
}

Status Programs::create_layout(Layout& layout, std::span<const VkDescriptorType> types, VkShaderStageFlags stage,
                               std::uint32_t push_bytes) const {
    std::array<VkDescriptorSetLayoutBinding, draw_buffers + draw_inputs> bindings{};
    for (std::uint32_t i = 0; i < types.size(); ++i) {
        bindings[i] = {i, types[i], 1, stage};
    }
    const VkDescriptorSetLayoutCreateInfo set{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                              .bindingCount = static_cast<std::uint32_t>(types.size()),
                                              .pBindings = bindings.data()};
    const VkPushConstantRange push{stage, 0, push_bytes};
    const VkPipelineLayoutCreateInfo pipeline{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                              .setLayoutCount = 1,
                                              .pSetLayouts = layout.set.address(),
                                              .pushConstantRangeCount = push_bytes != 0 ? 1U : 0U,
                                              .pPushConstantRanges = &push};
    Status status = STILLFRAME_CREATE(device_, DescriptorSetLayout, layout.set, set);
    return status ? STILLFRAME_CREATE(device_, PipelineLayout, layout.pipeline, pipeline) : status;
}

Status Programs::create_sampler(Owned<VkSampler>& sampler, VkFilter filter) const {
    const VkSamplerCreateInfo info{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                   .magFilter = filter,
                                   .minFilter = filter,
                                   .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                   .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                   .addressModeW = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE};
    return STILLFRAME_CREATE(device_, Sampler, sampler, info);
}

Status Programs::create_module(Owned<VkShaderModule>& module, std::span<const std::uint32_t> code) const {
    const VkShaderModuleCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = code.size_bytes(), .pCode = code.data()};
    return STILLFRAME_CREATE(device_, ShaderModule, module, info);
}

Status Programs::create_render_pass(Pipeline& pipeline, const render::DrawVariant& variant) const {
    // Loading, so that an effect that discards a fragment leaves the pixel defined.
    const VkAttachmentDescription target{.format = to_vulkan(variant.target),
                                         .samples = static_cast<VkSampleCountFlagBits>(variant.samples),
                                         .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
                                         .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                         .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                         .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                         .initialLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                                         .finalLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkAttachmentReference reference{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkSubpassDescription subpass{.pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS,
                                       .colorAttachmentCount = 1,
                                       .pColorAttachments = &reference};
    const VkRenderPassCreateInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                      .attachmentCount = 1,
                                      .pAttachments = &target,
                                      .subpassCount = 1,
                                      .pSubpasses = &subpass};
    return STILLFRAME_CREATE(device_, RenderPass, pipeline.render_pass, info);
}

Status Programs::build(Pipeline& pipeline, const CompiledEffect& effect, const render::DrawVariant& variant) const {
    Owned<VkShaderModule> fragment;
    Status status = create_module(fragment, effect.spirv);
    status = status ? create_render_pass(pipeline, variant) : status;
    if (!status) {
        return status;
    }
    const Constants<5> constants({variant.encode_from, variant.encode_to, variant.decode_output,
                                  static_cast<std::uint32_t>(variant.from_shape),
                                  static_cast<std::uint32_t>(variant.to_shape)});
    const std::array stages{stage_of(VK_SHADER_STAGE_VERTEX_BIT, cover_, nullptr),
                            stage_of(VK_SHADER_STAGE_FRAGMENT_BIT, fragment, constants.info())};
    const VkPipelineVertexInputStateCreateInfo vertices{.sType =
                                                            VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineViewportStateCreateInfo viewport{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = static_cast<VkSampleCountFlagBits>(variant.samples)};
    const VkPipelineColorBlendAttachmentState overwrite{.colorWriteMask =
                                                            VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                                                            VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
    const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                    .attachmentCount = 1,
                                                    .pAttachments = &overwrite};
    const std::array dynamic_states{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const VkPipelineDynamicStateCreateInfo dynamic{.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                   .dynamicStateCount = dynamic_states.size(),
                                                   .pDynamicStates = dynamic_states.data()};
    const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            .stageCount = stages.size(),
                                            .pStages = stages.data(),
                                            .pVertexInputState = &vertices,
                                            .pInputAssemblyState = &assembly,
                                            .pViewportState = &viewport,
                                            .pRasterizationState = &raster,
                                            .pMultisampleState = &samples,
                                            .pColorBlendState = &blend,
                                            .pDynamicState = &dynamic,
                                            .layout = draw_layout_.pipeline.get(),
                                            .renderPass = pipeline.render_pass.get()};
    return create_pipeline(device_, pipeline, device_.vkCreateGraphicsPipelines, info, "vkCreateGraphicsPipelines");
}

Status Programs::build(Pipeline& pipeline, const render::Conversion& conversion) const {
    const std::array<std::span<const std::uint32_t>, 4> variants{pack_00_spirv, pack_01_spirv, pack_10_spirv,
                                                                 pack_11_spirv};
    Owned<VkShaderModule> module;
    if (Status created = create_module(module, variants[2 * conversion.multisampled + conversion.integer_source]);
        !created) {
        return created;
    }
    // A filtered pixel is work enough for one invocation.
    pipeline.rows_each = conversion.scaling > render::Conversion::Scaling::nearest ? 1 : 8;
    struct Words {
        render::Conversion conversion;
        std::uint32_t rows_each;
    };
    static_assert(sizeof(Words) == 16 * sizeof(std::uint32_t), "kRowsEach is constant 15");
    const Constants constants(std::bit_cast<std::array<std::uint32_t, 16>>(Words{conversion, pipeline.rows_each}));
    const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                           .stage = stage_of(VK_SHADER_STAGE_COMPUTE_BIT, module, constants.info()),
                                           .layout = pack_layout_.pipeline.get()};
    return create_pipeline(device_, pipeline, device_.vkCreateComputePipelines, info, "vkCreateComputePipelines");
}

} // namespace stillframe::vulkan
