#include "graphics/vulkan_graphics.hpp"
#include "painter.hpp"

#include <cstring>

namespace demo {
namespace {

// Vulkan requires every device to support these formats and this sample count.
constexpr VkFormat light_format = VK_FORMAT_R16G16B16A16_SFLOAT;
constexpr VkFormat depth_format = VK_FORMAT_D16_UNORM;
constexpr auto sample_count = static_cast<VkSampleCountFlagBits>(scene_samples);

constexpr VkExtent2D shadow_extent{shadow_size.width, shadow_size.height};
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

class VulkanPainter final : public Painter {
public:
    VulkanPainter(cli::VulkanGraphics& graphics, VkFormat screen_format, std::span<const Vertex> vertices);
    ~VulkanPainter() override { vkDeviceWaitIdle(device_.handle()); }

    void resize(stillframe::Size light, stillframe::Size bloom) override;
    void upload(const Scene& scene) override;
    void upload(std::span<const Stroke> hud) override;
    void begin_pass(Layer target, Layer source, const cli::Canvas& screen) override;
    void draw(Program program, Mesh mesh, std::uint32_t first_instance, std::uint32_t instance_count) override;
    void end_pass() override { vkCmdEndRenderPass(graphics_.commands()); }

private:
    using Sampler = host::Owned<VkSampler, vkDestroySampler>;

    /// An image that one pass draws and the next one samples.
    struct Storage {
        host::Image image;
        host::Framebuffer framebuffer;
        VkDescriptorSet as_source = VK_NULL_HANDLE;
    };

    Storage& layer(Layer which) { return layers_.at(static_cast<std::size_t>(which)); }
    const host::Pass& pass_for(Layer target) const;
    void create_descriptors();
    /// Mesa 22 crashes on a set with an unwritten texture, so one that needs only `first` names it twice.
    void point_at(VkDescriptorSet set, VkSampler sampler, const host::Image& first, const host::Image& second) const;

    cli::VulkanGraphics& graphics_;
    const host::Device& device_;
    host::Buffer vertices_;
    /// The stage, instances and strokes of each frame in flight.
    host::Buffer per_frame_;

    host::Pass shadow_pass_, scene_pass_, bloom_pass_, screen_pass_;
    Sampler smooth_, comparing_;
    host::Owned<VkDescriptorSetLayout, vkDestroyDescriptorSetLayout> set_layout_;
    host::Owned<VkPipelineLayout, vkDestroyPipelineLayout> layout_;
    host::Owned<VkDescriptorPool, vkDestroyDescriptorPool> pool_;
    std::vector<host::Pipeline> pipelines_;

    host::Image samples_, depth_;
    std::array<Storage, own_layers> layers_;
};

VulkanPainter::VulkanPainter(cli::VulkanGraphics& graphics, VkFormat screen_format, std::span<const Vertex> vertices)
    : graphics_(graphics), device_(graphics.device()),
      vertices_(device_, vertices.size_bytes(), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, host::Buffer::Memory::upload),
      per_frame_(device_, offset_of(stage_region, cli::Graphics::frames_in_flight),
                 VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, host::Buffer::Memory::upload),
      shadow_pass_(device_, {.depth = depth_format}), scene_pass_(device_, {.color = light_format,
                                                                            .depth = depth_format,
                                                                            .samples = sample_count,
                                                                            .load = VK_ATTACHMENT_LOAD_OP_DONT_CARE}),
      bloom_pass_(device_, {.color = light_format, .load = VK_ATTACHMENT_LOAD_OP_DONT_CARE}),
      screen_pass_(graphics.pass_over(screen_format)), smooth_(device_, vkCreateSampler, linear_sampler()),
      comparing_(device_, vkCreateSampler, shadow_sampler()) {
    std::memcpy(vertices_.bytes().data(), vertices.data(), vertices.size_bytes());
    create_descriptors();
    for (const Recipe& recipe : recipes()) {
        const VkCullModeFlags cull = recipe.geometry == Geometry::meshes ? VK_CULL_MODE_BACK_BIT : VK_CULL_MODE_NONE;
        pipelines_.push_back(make_pipeline(device_, pass_for(recipe.target), layout_,
                                           {recipe.vertex_shader, recipe.fragment_shader, recipe.vertex_vectors(),
                                            recipe.instance_vectors(), cull, recipe.geometry == Geometry::strokes}));
    }
    Storage& shadow_map = layer(Layer::shadow_map);
    shadow_map.image = {device_,
                        {.extent = shadow_extent,
                         .format = depth_format,
                         .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT}};
    shadow_map.framebuffer = shadow_pass_.framebuffer(shadow_extent, {shadow_map.image.image_view()});
    point_at(shadow_map.as_source, comparing_, shadow_map.image, shadow_map.image);
}

const host::Pass& VulkanPainter::pass_for(Layer target) const {
    switch (target) {
    case Layer::shadow_map: return shadow_pass_;
    case Layer::light: return scene_pass_;
    case Layer::screen: return screen_pass_;
    default: return bloom_pass_;
    }
}

void VulkanPainter::create_descriptors() {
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

    constexpr std::uint32_t sets = own_layers;
    const std::array sizes{VkDescriptorPoolSize{uniforms, sets}, VkDescriptorPoolSize{texture, 2 * sets}};
    pool_ = {device_,
             vkCreateDescriptorPool,
             {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
              .maxSets = sets,
              .poolSizeCount = sizes.size(),
              .pPoolSizes = sizes.data()}};
    for (Storage& storage : layers_) {
        const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                               .descriptorPool = pool_,
                                               .descriptorSetCount = 1,
                                               .pSetLayouts = set_layout_.address()};
        host::require(vkAllocateDescriptorSets(device_.handle(), &info, &storage.as_source),
                      "vkAllocateDescriptorSets");
        const VkDescriptorBufferInfo stage{per_frame_.handle(), 0, stage_region.size};
        const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                         .dstSet = storage.as_source,
                                         .descriptorCount = 1,
                                         .descriptorType = uniforms,
                                         .pBufferInfo = &stage};
        vkUpdateDescriptorSets(device_.handle(), 1, &write, 0, nullptr);
    }
}

void VulkanPainter::resize(stillframe::Size light, stillframe::Size bloom) {
    // Debian 12's validation layer crashes on a wait for the whole device between an acquire and its submit.
    host::require(vkQueueWaitIdle(device_.queue().handle), "vkQueueWaitIdle");
    const auto allocate = [&](Layer which, VkExtent2D size) -> Storage& {
        Storage& storage = layer(which);
        storage.image = {device_,
                         {size, light_format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT}};
        point_at(storage.as_source, smooth_, storage.image, storage.image);
        return storage;
    };
    for (const Layer which : {Layer::bloom, Layer::half_blurred}) {
        Storage& storage = allocate(which, {bloom.width, bloom.height});
        storage.framebuffer = bloom_pass_.framebuffer(storage.image.extent, {storage.image.image_view()});
    }
    const VkExtent2D extent{light.width, light.height};
    samples_ = {device_, {extent, light_format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, sample_count}};
    depth_ = {device_, {extent, depth_format, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, sample_count}};
    Storage& resolved = allocate(Layer::light, extent);
    resolved.framebuffer =
        scene_pass_.framebuffer(extent, {samples_.image_view(), depth_.image_view(), resolved.image.image_view()});
    point_at(resolved.as_source, smooth_, resolved.image, layer(Layer::bloom).image);
}

void VulkanPainter::upload(const Scene& scene) {
    fill(per_frame_, stage_region, graphics_.slot(), std::as_bytes(std::span(&scene.stage, 1)));
    fill(per_frame_, instance_region, graphics_.slot(), std::as_bytes(std::span(scene.instances)));
}

void VulkanPainter::upload(std::span<const Stroke> hud) {
    fill(per_frame_, stroke_region, graphics_.slot(), std::as_bytes(hud));
}

void VulkanPainter::begin_pass(Layer target, Layer source, const cli::Canvas& screen) {
    if (target == Layer::screen) {
        graphics_.begin_pass(screen_pass_, screen);
    } else {
        pass_for(target).begin(graphics_.commands(), layer(target).framebuffer);
    }
    const auto stage = static_cast<std::uint32_t>(offset_of(stage_region, graphics_.slot()));
    vkCmdBindDescriptorSets(graphics_.commands(), VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 0, 1,
                            &layer(source).as_source, 1, &stage);
}

void VulkanPainter::draw(Program program, Mesh mesh, std::uint32_t first_instance, std::uint32_t instance_count) {
    const auto index = static_cast<std::size_t>(program);
    const Region instances = recipes()[index].geometry == Geometry::strokes ? stroke_region : instance_region;
    const std::array buffers{vertices_.handle(), per_frame_.handle()};
    const std::array<VkDeviceSize, 2> offsets{0, offset_of(instances, graphics_.slot())};
    VkCommandBuffer commands = graphics_.commands();
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines_.at(index));
    vkCmdBindVertexBuffers(commands, 0, buffers.size(), buffers.data(), offsets.data());
    vkCmdDraw(commands, mesh.count, instance_count, mesh.first, first_instance);
}

void VulkanPainter::point_at(VkDescriptorSet set, VkSampler sampler, const host::Image& first,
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

} // namespace

std::unique_ptr<Painter> make_painter(cli::VulkanGraphics& graphics, const cli::Canvas& screen,
                                      std::span<const Vertex> vertices) {
    return std::make_unique<VulkanPainter>(graphics, std::get<stillframe::vulkan::Image>(screen.description).format,
                                           vertices);
}

} // namespace demo
