#include "renderer.hpp"

#include <cstdint>
#include <cstring>

#include "demo_blur_x.h"
#include "demo_blur_y.h"
#include "demo_bright.h"
#include "demo_hud_fragment.h"
#include "demo_hud_vertex.h"
#include "demo_mesh.h"
#include "demo_screen.h"
#include "demo_shadow.h"
#include "demo_sky.h"
#include "demo_solid.h"
#include "demo_tonemap.h"
#include "demo_water.h"

namespace demo {
namespace {

// Vulkan requires every device to support these formats and this sample count.
constexpr VkFormat light_format = VK_FORMAT_R16G16B16A16_SFLOAT;
constexpr VkFormat depth_format = VK_FORMAT_D16_UNORM;
constexpr VkSampleCountFlagBits scene_samples = VK_SAMPLE_COUNT_4_BIT;

constexpr VkExtent2D shadow_extent{1024, 1024};
constexpr VkImageLayout drawable = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
constexpr VkImageLayout sampled = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;

/// A part of each frame's share of the buffer. The offsets suit any device's alignment.
struct Region {
    VkDeviceSize offset;
    VkDeviceSize size;
};

constexpr Region stage_region{0, sizeof(Stage)};
constexpr Region instance_region{1024, 2048 * sizeof(Instance)};
constexpr Region stroke_region{instance_region.offset + instance_region.size, 1024 * sizeof(Stroke)};

VkDeviceSize offset_of(Region region, std::size_t slot) {
    return slot * (stroke_region.offset + stroke_region.size) + region.offset;
}

void fill(const host::Buffer& buffer, Region region, std::size_t slot, std::span<const std::byte> bytes) {
    if (bytes.size() > region.size) {
        throw std::length_error("the demo's frame has outgrown its buffer");
    }
    std::memcpy(&buffer.bytes()[offset_of(region, slot)], bytes.data(), bytes.size());
}

void bind_vertices(VkCommandBuffer commands, std::uint32_t binding, VkBuffer buffer, VkDeviceSize offset) {
    vkCmdBindVertexBuffers(commands, binding, 1, &buffer, &offset);
}

void cover_screen(VkCommandBuffer commands, VkPipeline pipeline) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdDraw(commands, 3, 1, 0, 0);
}

VkSamplerCreateInfo linear_sampler() {
    return {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
            .magFilter = VK_FILTER_LINEAR,
            .minFilter = VK_FILTER_LINEAR,
            .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
            .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE};
}

/// All that lies outside the map is lit.
VkSamplerCreateInfo shadow_sampler() {
    VkSamplerCreateInfo info = linear_sampler();
    info.addressModeU = info.addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER;
    info.borderColor = VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE;
    info.compareEnable = VK_TRUE;
    info.compareOp = VK_COMPARE_OP_LESS_OR_EQUAL;
    return info;
}

template <class Row>
constexpr std::uint32_t vectors_in = sizeof(Row) / sizeof(glm::vec4);

} // namespace

Renderer::Renderer(const host::Device& device, VkFormat screen_format, std::span<const Vertex> vertices)
    : device_(device),
      vertices_(device, vertices.size_bytes(), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, host::Buffer::Memory::upload),
      per_frame_(device, offset_of(stage_region, frames_in_flight),
                 VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, host::Buffer::Memory::upload),
      shadow_pass_(device, {.depth = depth_format}), scene_pass_(device, {.color = light_format,
                                                                          .depth = depth_format,
                                                                          .samples = scene_samples,
                                                                          .load = VK_ATTACHMENT_LOAD_OP_DONT_CARE}),
      bloom_pass_(device, {.color = light_format, .load = VK_ATTACHMENT_LOAD_OP_DONT_CARE}),
      tonemap_pass_(device, {.color = screen_format, .load = VK_ATTACHMENT_LOAD_OP_DONT_CARE, .layout = drawable}),
      hud_pass_(device, {.color = screen_format, .load = VK_ATTACHMENT_LOAD_OP_LOAD, .layout = drawable}),
      smooth_(device, vkCreateSampler, linear_sampler()), comparing_(device, vkCreateSampler, shadow_sampler()) {
    std::memcpy(vertices_.bytes().data(), vertices.data(), vertices.size_bytes());
    create_descriptors();
    create_pipelines();
    shadow_map_.image = {device,
                         {.extent = shadow_extent,
                          .format = depth_format,
                          .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT}};
    shadow_map_.framebuffer = shadow_pass_.framebuffer(shadow_extent, {shadow_map_.image.image_view()});
    point_at(shadow_map_.as_source, comparing_, shadow_map_.image, shadow_map_.image);
}

void Renderer::create_descriptors() {
    constexpr VkDescriptorType uniforms = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
    constexpr VkDescriptorType texture = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    const std::array bindings{
        VkDescriptorSetLayoutBinding{0, uniforms, 1, VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT},
        VkDescriptorSetLayoutBinding{1, texture, 1, VK_SHADER_STAGE_FRAGMENT_BIT},
        VkDescriptorSetLayoutBinding{2, texture, 1, VK_SHADER_STAGE_FRAGMENT_BIT}};
    set_layout_ = {device_,
                   vkCreateDescriptorSetLayout,
                   {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                    .bindingCount = bindings.size(),
                    .pBindings = bindings.data()}};
    layout_ = {device_,
               vkCreatePipelineLayout,
               {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                .setLayoutCount = 1,
                .pSetLayouts = set_layout_.address()}};

    const std::array layers{&shadow_map_, &light_, &bloom_, &half_blurred_};
    constexpr std::uint32_t sets = std::tuple_size_v<decltype(layers)>;
    const std::array sizes{VkDescriptorPoolSize{uniforms, sets}, VkDescriptorPoolSize{texture, 2 * sets}};
    pool_ = {device_,
             vkCreateDescriptorPool,
             {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
              .maxSets = sets,
              .poolSizeCount = sizes.size(),
              .pPoolSizes = sizes.data()}};
    for (Layer* layer : layers) {
        const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                               .descriptorPool = pool_,
                                               .descriptorSetCount = 1,
                                               .pSetLayouts = set_layout_.address()};
        host::require(vkAllocateDescriptorSets(device_.handle(), &info, &layer->as_source), "vkAllocateDescriptorSets");
        const VkDescriptorBufferInfo stage{per_frame_.handle(), 0, stage_region.size};
        const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                         .dstSet = layer->as_source,
                                         .descriptorCount = 1,
                                         .descriptorType = uniforms,
                                         .pBufferInfo = &stage};
        vkUpdateDescriptorSets(device_.handle(), 1, &write, 0, nullptr);
    }
}

void Renderer::create_pipelines() {
    using Code = std::span<const std::uint32_t>;
    const auto for_meshes = [&](const host::Pass& pass, Code vertex_shader, Code fragment_shader) {
        return make_pipeline(
            device_, pass, layout_,
            {vertex_shader, fragment_shader, vectors_in<Vertex>, vectors_in<Instance>, VK_CULL_MODE_BACK_BIT});
    };
    const auto for_screen = [&](const host::Pass& pass, Code fragment_shader) {
        return make_pipeline(device_, pass, layout_, {demo_screen, fragment_shader});
    };
    shadow_ = for_meshes(shadow_pass_, demo_shadow, {});
    solid_ = for_meshes(scene_pass_, demo_mesh, demo_solid);
    water_ = for_meshes(scene_pass_, demo_mesh, demo_water);
    sky_ = for_screen(scene_pass_, demo_sky);
    bright_ = for_screen(bloom_pass_, demo_bright);
    blur_x_ = for_screen(bloom_pass_, demo_blur_x);
    blur_y_ = for_screen(bloom_pass_, demo_blur_y);
    tonemap_ = for_screen(tonemap_pass_, demo_tonemap);
    hud_ = make_pipeline(device_, hud_pass_, layout_,
                         {.vertex_shader = demo_hud_vertex,
                          .fragment_shader = demo_hud_fragment,
                          .instance_vectors = vectors_in<Stroke>,
                          .blend = true});
}

void Renderer::resize(VkExtent2D extent, std::span<const VkImageView> screens) {
    const auto make_layer = [&](Layer& layer, VkExtent2D size) {
        layer.image = {device_, {size, light_format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT}};
        point_at(layer.as_source, smooth_, layer.image, layer.image);
    };
    samples_ = {device_, {extent, light_format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, scene_samples}};
    depth_ = {device_, {extent, depth_format, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, scene_samples}};
    make_layer(light_, extent);
    light_.framebuffer =
        scene_pass_.framebuffer(extent, {samples_.image_view(), depth_.image_view(), light_.image.image_view()});

    const VkExtent2D quarter{(extent.width + 3) / 4, (extent.height + 3) / 4};
    for (Layer* layer : {&bloom_, &half_blurred_}) {
        make_layer(*layer, quarter);
        layer->framebuffer = bloom_pass_.framebuffer(quarter, {layer->image.image_view()});
    }
    point_at(light_.as_source, smooth_, light_.image, bloom_.image);

    screens_.clear();
    for (VkImageView screen : screens) {
        screens_.push_back(tonemap_pass_.framebuffer(extent, {screen}));
    }
}

void Renderer::draw_scene(VkCommandBuffer commands, std::size_t slot, const Scene& scene, host::Screen& screen) {
    fill(per_frame_, stage_region, slot, std::as_bytes(std::span(&scene.stage, 1)));
    fill(per_frame_, instance_region, slot, std::as_bytes(std::span(scene.instances)));
    bind_vertices(commands, 0, vertices_.handle(), 0);
    bind_vertices(commands, 1, per_frame_.handle(), offset_of(instance_region, slot));
    bind(commands, slot, shadow_map_.as_source);

    shadow_pass_.begin(commands, shadow_map_.framebuffer);
    draw_meshes(commands, scene, Material::solid, shadow_);
    vkCmdEndRenderPass(commands);

    scene_pass_.begin(commands, light_.framebuffer);
    draw_meshes(commands, scene, Material::solid, solid_);
    draw_meshes(commands, scene, Material::shadowless, solid_);
    draw_meshes(commands, scene, Material::water, water_);
    cover_screen(commands, sky_);
    vkCmdEndRenderPass(commands);

    const auto filter = [&](const host::Pass& pass, VkPipeline pipeline, const Layer& from,
                            const host::Framebuffer& to) {
        pass.begin(commands, to);
        bind(commands, slot, from.as_source);
        cover_screen(commands, pipeline);
        vkCmdEndRenderPass(commands);
    };
    filter(bloom_pass_, bright_, light_, bloom_.framebuffer);
    filter(bloom_pass_, blur_x_, bloom_, half_blurred_.framebuffer);
    filter(bloom_pass_, blur_y_, half_blurred_, bloom_.framebuffer);
    filter(tonemap_pass_, tonemap_, light_, screens_.at(screen.index));
    screen.image.layout = drawable;
}

void Renderer::draw_hud(VkCommandBuffer commands, std::size_t slot, std::span<const Stroke> hud, host::Screen& screen) {
    fill(per_frame_, stroke_region, slot, std::as_bytes(hud));
    hud_pass_.begin(commands, screens_.at(screen.index));
    bind_vertices(commands, 1, per_frame_.handle(), offset_of(stroke_region, slot));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, hud_);
    vkCmdDraw(commands, 6, static_cast<std::uint32_t>(hud.size()), 0, 0);
    vkCmdEndRenderPass(commands);
    if (screen.rendered != VK_NULL_HANDLE) {
        host::transition(commands, screen.image, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    }
}

void Renderer::point_at(VkDescriptorSet set, VkSampler sampler, const host::Image& first,
                        const host::Image& second) const {
    const std::array textures{VkDescriptorImageInfo{sampler, first.image_view(), sampled},
                              VkDescriptorImageInfo{sampler, second.image_view(), sampled}};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set,
                                     .dstBinding = 1,
                                     .descriptorCount = textures.size(),
                                     .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                     .pImageInfo = textures.data()};
    vkUpdateDescriptorSets(device_.handle(), 1, &write, 0, nullptr);
}

void Renderer::bind(VkCommandBuffer commands, std::size_t slot, VkDescriptorSet set) const {
    const auto stage = static_cast<std::uint32_t>(offset_of(stage_region, slot));
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 0, 1, &set, 1, &stage);
}

void Renderer::draw_meshes(VkCommandBuffer commands, const Scene& scene, Material material, VkPipeline pipeline) const {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    for (const Scene::Batch& batch : scene.batches) {
        if (batch.material == material) {
            vkCmdDraw(commands, batch.mesh.count, batch.instance_count, batch.mesh.first, batch.first_instance);
        }
    }
}

} // namespace demo
