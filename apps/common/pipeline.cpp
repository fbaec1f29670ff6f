#include "common/pipeline.hpp"

#include <array>

namespace host {
namespace {

using ShaderModule = Owned<VkShaderModule, vkDestroyShaderModule>;

ShaderModule make_module(const Device& device, std::span<const std::uint32_t> code) {
    if (code.empty()) {
        return {};
    }
    return {
        device,
        vkCreateShaderModule,
        {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = code.size_bytes(), .pCode = code.data()}};
}

VkPipelineShaderStageCreateInfo make_stage(VkShaderStageFlagBits stage, VkShaderModule module) {
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = stage,
            .module = module,
            .pName = "main"};
}

struct VertexInput {
    std::vector<VkVertexInputBindingDescription> bindings;
    std::vector<VkVertexInputAttributeDescription> attributes;

    void add(std::uint32_t binding, std::uint32_t vectors, VkVertexInputRate rate) {
        constexpr std::uint32_t vector_bytes = 16;
        if (vectors > 0) {
            bindings.push_back({binding, vectors * vector_bytes, rate});
        }
        for (std::uint32_t i = 0; i < vectors; ++i) {
            const auto location = static_cast<std::uint32_t>(attributes.size());
            attributes.push_back({location, binding, VK_FORMAT_R32G32B32A32_SFLOAT, i * vector_bytes});
        }
    }
};

} // namespace

Pass::Pass(const Device& device, const PassOptions& options) : device_(device), options_(options) {
    std::vector<VkAttachmentDescription> attachments;
    const auto attach = [&](VkFormat format, VkSampleCountFlagBits samples, VkAttachmentLoadOp load, bool is_result) {
        const bool is_depth = format == options.depth;
        const VkImageLayout working =
            is_depth ? VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL : VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
        attachments.push_back(
            {.format = format,
             .samples = samples,
             .loadOp = load,
             .storeOp = is_result ? VK_ATTACHMENT_STORE_OP_STORE : VK_ATTACHMENT_STORE_OP_DONT_CARE,
             .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
             .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
             .initialLayout = load == VK_ATTACHMENT_LOAD_OP_LOAD ? options.layout : VK_IMAGE_LAYOUT_UNDEFINED,
             .finalLayout = is_result ? options.layout : working});
        clear_values_.push_back(is_depth ? VkClearValue{.depthStencil = {1, 0}}
                                         : VkClearValue{.color = {{0, 0, 0, 1}}});
        return VkAttachmentReference{static_cast<std::uint32_t>(attachments.size() - 1), working};
    };

    const bool has_color = options.color != VK_FORMAT_UNDEFINED;
    const bool resolves = has_color && options.resolve && options.samples != VK_SAMPLE_COUNT_1_BIT;
    VkAttachmentReference color{};
    VkAttachmentReference depth{};
    VkAttachmentReference resolved{};
    VkSubpassDescription subpass{};
    if (has_color) {
        color = attach(options.color, options.samples, options.load, !resolves);
        subpass.colorAttachmentCount = 1;
        subpass.pColorAttachments = &color;
    }
    if (options.depth != VK_FORMAT_UNDEFINED) {
        depth = attach(options.depth, options.samples, VK_ATTACHMENT_LOAD_OP_CLEAR, !has_color);
        subpass.pDepthStencilAttachment = &depth;
    }
    if (resolves) {
        resolved = attach(options.color, VK_SAMPLE_COUNT_1_BIT, VK_ATTACHMENT_LOAD_OP_DONT_CARE, true);
        subpass.pResolveAttachments = &resolved;
    }

    constexpr VkPipelineStageFlags outside = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    constexpr VkPipelineStageFlags inside = VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT;
    constexpr VkAccessFlags writes = VK_ACCESS_MEMORY_WRITE_BIT;
    constexpr VkAccessFlags any = VK_ACCESS_MEMORY_READ_BIT | writes;
    const std::array dependencies{VkSubpassDependency{VK_SUBPASS_EXTERNAL, 0, outside, inside, writes, any},
                                  VkSubpassDependency{0, VK_SUBPASS_EXTERNAL, inside, outside, writes, any}};
    pass_ = {device,
             vkCreateRenderPass,
             {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
              .attachmentCount = static_cast<std::uint32_t>(attachments.size()),
              .pAttachments = attachments.data(),
              .subpassCount = 1,
              .pSubpasses = &subpass,
              .dependencyCount = dependencies.size(),
              .pDependencies = dependencies.data()}};
}

Framebuffer Pass::framebuffer(VkExtent2D extent, std::initializer_list<VkImageView> views) const {
    return {{device_,
             vkCreateFramebuffer,
             {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
              .renderPass = pass_,
              .attachmentCount = static_cast<std::uint32_t>(views.size()),
              .pAttachments = views.begin(),
              .width = extent.width,
              .height = extent.height,
              .layers = 1}},
            extent};
}

void Pass::begin(VkCommandBuffer commands, const Framebuffer& framebuffer) const {
    const VkRect2D area{.extent = framebuffer.extent};
    const VkRenderPassBeginInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                     .renderPass = pass_,
                                     .framebuffer = framebuffer.handle,
                                     .renderArea = area,
                                     .clearValueCount = static_cast<std::uint32_t>(clear_values_.size()),
                                     .pClearValues = clear_values_.data()};
    vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
    const VkViewport viewport{.width = static_cast<float>(area.extent.width),
                              .height = static_cast<float>(area.extent.height),
                              .maxDepth = 1};
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &area);
}

Pipeline make_pipeline(const Device& device, const Pass& pass, VkPipelineLayout layout,
                       const PipelineOptions& options) {
    const ShaderModule vertex = make_module(device, options.vertex_shader);
    const ShaderModule fragment = make_module(device, options.fragment_shader);
    const std::array stages{make_stage(VK_SHADER_STAGE_VERTEX_BIT, vertex),
                            make_stage(VK_SHADER_STAGE_FRAGMENT_BIT, fragment)};

    VertexInput input;
    input.add(0, options.vertex_vectors, VK_VERTEX_INPUT_RATE_VERTEX);
    input.add(1, options.instance_vectors, VK_VERTEX_INPUT_RATE_INSTANCE);
    const VkPipelineVertexInputStateCreateInfo vertices{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = static_cast<std::uint32_t>(input.bindings.size()),
        .pVertexBindingDescriptions = input.bindings.data(),
        .vertexAttributeDescriptionCount = static_cast<std::uint32_t>(input.attributes.size()),
        .pVertexAttributeDescriptions = input.attributes.data()};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineViewportStateCreateInfo viewport{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .cullMode = options.cull, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo multisample{.sType =
                                                               VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                           .rasterizationSamples = pass.options().samples};
    const VkPipelineDepthStencilStateCreateInfo depth{.sType =
                                                          VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                                                      .depthTestEnable = VK_TRUE,
                                                      .depthWriteEnable = VK_TRUE,
                                                      .depthCompareOp = VK_COMPARE_OP_LESS_OR_EQUAL};
    const VkPipelineColorBlendAttachmentState over{.blendEnable = options.blend ? VK_TRUE : VK_FALSE,
                                                   .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
                                                   .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                                                   .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
                                                   .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                                                   .colorWriteMask =
                                                       VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                                                       VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
    const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                    .attachmentCount =
                                                        pass.options().color != VK_FORMAT_UNDEFINED ? 1U : 0U,
                                                    .pAttachments = &over};
    const std::array changing{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const VkPipelineDynamicStateCreateInfo dynamic{.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                   .dynamicStateCount = changing.size(),
                                                   .pDynamicStates = changing.data()};
    const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            .stageCount = options.fragment_shader.empty() ? 1U : 2U,
                                            .pStages = stages.data(),
                                            .pVertexInputState = &vertices,
                                            .pInputAssemblyState = &assembly,
                                            .pViewportState = &viewport,
                                            .pRasterizationState = &raster,
                                            .pMultisampleState = &multisample,
                                            .pDepthStencilState =
                                                pass.options().depth != VK_FORMAT_UNDEFINED ? &depth : nullptr,
                                            .pColorBlendState = &blend,
                                            .pDynamicState = &dynamic,
                                            .layout = layout,
                                            .renderPass = pass.handle()};
    VkPipeline pipeline = VK_NULL_HANDLE;
    require(vkCreateGraphicsPipelines(device.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
            "vkCreateGraphicsPipelines");
    return {device, pipeline};
}

} // namespace host
