#include "vulkan_passes.hpp"

#include "load_comp.h"
#include "mix_frag.h"
#include "mix_vert.h"
#include "probes.hpp"

#include "common/pipeline.hpp"

#include <algorithm>
#include <array>

namespace bench {
namespace {

// Coprime, so that each slot gets another picture whenever its turn comes.
constexpr std::size_t download_pictures = 2;
constexpr std::size_t download_slots = 3;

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

/// A compute pass, since data-centre GPUs have few fragment units, and a single one, so that no barrier inside it keeps
/// a baseline's copy from overlapping with it.
class VulkanLoad final : public Load, Program {
public:
    explicit VulkanLoad(const VulkanApi& api);

    void record() override { dispatch(api_.commands()); }
    void submit_apart() override {
        dispatch(apart_.begin());
        apart_.submit();
    }
    void follow_writes() override {
        barrier(api_.commands(), transfer_write, {VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0});
    }

private:
    void dispatch(VkCommandBuffer commands) const;

    const VulkanApi& api_;
    std::uint32_t groups_;
    host::Buffer results_;
    host::Frames apart_;
};

class VulkanMix final : public Mix, Program {
public:
    VulkanMix(const VulkanApi& api, const host::Image& from, const host::Image& to, const host::Image& target);

    void record(float progress) override;

private:
    const VulkanApi& api_;
    host::Pass pass_;
    host::Framebuffer framebuffer_;
    host::Owned<VkSampler, vkDestroySampler> sampler_;
};

Program::Program(const host::Device& device, VkShaderStageFlags stage, VkDescriptorType type, std::uint32_t bindings)
    : stage_(stage) {
    std::vector<VkDescriptorSetLayoutBinding> slots;
    slots.reserve(bindings);
    for (std::uint32_t binding = 0; binding < bindings; ++binding) {
        slots.push_back({binding, type, 1, stage});
    }
    set_layout_ = {device,
                   vkCreateDescriptorSetLayout,
                   {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, bindings, slots.data()}};
    const VkPushConstantRange constant{stage, 0, 4};
    layout_ = {device,
               vkCreatePipelineLayout,
               {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, set_layout_.address(), 1, &constant}};
    const VkDescriptorPoolSize size{type, bindings};
    pool_ = {device, vkCreateDescriptorPool, {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &size}};
    const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool_, 1,
                                           set_layout_.address()};
    host::require(vkAllocateDescriptorSets(device.handle(), &info, &set_), "vkAllocateDescriptorSets");
}

void Program::bind(VkCommandBuffer commands, VkPipelineBindPoint point, const void* constant) const {
    vkCmdBindPipeline(commands, point, pipeline_);
    vkCmdBindDescriptorSets(commands, point, layout_, 0, 1, &set_, 0, nullptr);
    vkCmdPushConstants(commands, layout_, stage_, 0, 4, constant);
}

VulkanLoad::VulkanLoad(const VulkanApi& api)
    : Program(api.vulkan(), VK_SHADER_STAGE_COMPUTE_BIT, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1), api_(api),
      groups_(api.vulkan().is_software() ? 256 : 16384),
      results_(api.vulkan(), VkDeviceSize{groups_} * 64 * 4, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
               host::Buffer::Memory::device),
      apart_(api.vulkan()) {
    const host::Device& device = api.vulkan();
    const VkDescriptorBufferInfo buffer{results_.handle(), 0, VK_WHOLE_SIZE};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set_,
                                     .descriptorCount = 1,
                                     .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                     .pBufferInfo = &buffer};
    vkUpdateDescriptorSets(device.handle(), 1, &write, 0, nullptr);
    const host::Owned<VkShaderModule, vkDestroyShaderModule> shader(
        device, vkCreateShaderModule,
        {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, sizeof(load_comp), load_comp});
    const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                           .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                     .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                     .module = shader,
                                                     .pName = "main"},
                                           .layout = layout_};
    VkPipeline pipeline = VK_NULL_HANDLE;
    host::require(vkCreateComputePipelines(device.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
                  "vkCreateComputePipelines");
    pipeline_ = {device, pipeline};
}

void VulkanLoad::dispatch(VkCommandBuffer commands) const {
    bind(commands, VK_PIPELINE_BIND_POINT_COMPUTE, &rounds);
    vkCmdDispatch(commands, groups_, 1, 1);
    barrier(commands, {VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT},
            {VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_SHADER_WRITE_BIT});
}

VulkanMix::VulkanMix(const VulkanApi& api, const host::Image& from, const host::Image& to, const host::Image& target)
    : Program(api.vulkan(), VK_SHADER_STAGE_FRAGMENT_BIT, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 2), api_(api),
      pass_(api.vulkan(), {.color = target.format,
                           .load = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                           .layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL}),
      framebuffer_(pass_.framebuffer(target.extent, {target.image_view()})),
      sampler_(api.vulkan(), vkCreateSampler,
               {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                .magFilter = VK_FILTER_LINEAR,
                .minFilter = VK_FILTER_LINEAR,
                .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE}) {
    const std::array<VkDescriptorImageInfo, 2> textures{
        {{sampler_, from.image_view(), VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL},
         {sampler_, to.image_view(), VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL}}};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set_,
                                     .descriptorCount = 2,
                                     .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                     .pImageInfo = textures.data()};
    vkUpdateDescriptorSets(api.vulkan().handle(), 1, &write, 0, nullptr);
    pipeline_ =
        host::make_pipeline(api.vulkan(), pass_, layout_, {.vertex_shader = mix_vert, .fragment_shader = mix_frag});
}

void VulkanMix::record(float progress) {
    VkCommandBuffer commands = api_.commands();
    pass_.begin(commands, framebuffer_);
    bind(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, &progress);
    vkCmdDraw(commands, 3, 1, 0, 0);
    vkCmdEndRenderPass(commands);
}

} // namespace

std::unique_ptr<Load> VulkanApi::make_load() {
    return std::make_unique<VulkanLoad>(*this);
}

std::unique_ptr<Mix> VulkanApi::make_mix(const Image& from, const Image& to, const Image& target) {
    return std::make_unique<VulkanMix>(*this, VulkanImage::of(from).owned, VulkanImage::of(to).owned,
                                       VulkanImage::of(target).owned);
}

BareDownload::BareDownload(const host::Device& device, const Pattern& scene, sf::vulkan::Queue queue)
    : scene_(scene), queue_(queue.handle), size_(rgba_bytes(scene.size())),
      source_(device, size_ * download_pictures, VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
              host::Buffer::Memory::device),
      destination_(device, size_ * download_slots, VK_BUFFER_USAGE_TRANSFER_DST_BIT, host::Buffer::Memory::readback),
      pool_(device, vkCreateCommandPool,
            {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
             queue.family}) {
    const VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool_,
                                           VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    host::require(vkAllocateCommandBuffers(device.handle(), &info, &commands_), "vkAllocateCommandBuffers");
    const VkBufferCopy all{.size = size_ * download_pictures};
    const host::Buffer upload(device, all.size, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, host::Buffer::Memory::upload);
    for (std::size_t picture = 0; picture < download_pictures; ++picture) {
        std::ranges::copy(scene.pixels(picture), &upload.bytes()[picture * size_]);
    }
    run_ms([&] {
        vkCmdCopyBuffer(commands_, upload.handle(), source_.handle(), 1, &all);
        barrier(commands_, transfer_write, transfer_read);
    });
}

double BareDownload::run_ms(const std::function<void()>& record) {
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    host::require(vkBeginCommandBuffer(commands_, &begin), "vkBeginCommandBuffer");
    record();
    host::require(vkEndCommandBuffer(commands_), "vkEndCommandBuffer");
    const VkSubmitInfo submit{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands_};
    const double start = wall_ms();
    host::require(vkQueueSubmit(queue_, 1, &submit, VK_NULL_HANDLE), "vkQueueSubmit");
    host::require(vkQueueWaitIdle(queue_), "vkQueueWaitIdle");
    return wall_ms() - start;
}

double BareDownload::time_ms(std::uint32_t pictures) {
    const double total = run_ms([&] {
        for (std::uint32_t i = 0; i < pictures; ++i, ++copied_) {
            if (copied_ % download_slots == 0) {
                barrier(commands_, transfer_write, transfer_write);
            }
            const VkBufferCopy region{copied_ % download_pictures * size_, copied_ % download_slots * size_, size_};
            vkCmdCopyBuffer(commands_, source_.handle(), destination_.handle(), 1, &region);
        }
        barrier(commands_, transfer_write, host_read);
    });
    return total / pictures;
}

bool BareDownload::verify() const {
    destination_.invalidate();
    const std::uint64_t last = copied_ - 1;
    return scene_.shows(destination_.bytes().subspan(last % download_slots * size_, size_), last % download_pictures);
}

} // namespace bench
