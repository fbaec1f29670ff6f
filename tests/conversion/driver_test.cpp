// The two errors that the reference forgives are the driver's own. These tests measure them without the library.
#include "conversion/reference.hpp"
#include "support/host.hpp"

#include <fetch_row.h>

#include <cmath>
#include <cstring>

namespace test {
namespace {

using stillframe::Format;

class VulkanDriver : public GpuTest {
protected:
    /// The furthest that `to_code` of a sampled value is from the code that was stored, over `count` codes.
    template <class ToCode>
    double worst_error(Format format, std::uint32_t count, ToCode to_code) {
        const Texel& texel = texel_of(format);
        std::vector<Values> ramp(count);
        for (std::uint32_t x = 0; x < count; ++x) {
            ramp[x] = {x / (count - 1.0)};
        }
        const Picture row = picture_of(format, {count, 1}, ramp);
        host::Image image = image_of(row, {.format = vulkan_format_of(format),
                                           .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
        const std::vector<float> values = fetched(image);
        double worst = 0;
        for (std::uint32_t x = 0; x < count; ++x) {
            worst = std::max(worst, std::abs(to_code(values[x]) - texel.load(row.pixel(x, 0))[0]) / texel.step(0, 0));
        }
        RecordProperty("worst_error_in_codes", std::to_string(worst));
        return worst;
    }

private:
    std::vector<float> fetched(host::Image& image) {
        std::vector<float> values(image.extent.width);
        const host::Buffer buffer(device, values.size() * sizeof(float), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                                  host::Buffer::Memory::readback);
        constexpr VkDescriptorType texture = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
        constexpr VkDescriptorType storage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
        const std::array bindings{VkDescriptorSetLayoutBinding{0, texture, 1, VK_SHADER_STAGE_COMPUTE_BIT},
                                  VkDescriptorSetLayoutBinding{1, storage, 1, VK_SHADER_STAGE_COMPUTE_BIT}};
        const std::array sizes{VkDescriptorPoolSize{texture, 1}, VkDescriptorPoolSize{storage, 1}};
        const host::Owned<VkSampler, vkDestroySampler> sampler(device, vkCreateSampler,
                                                               {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO});
        const host::Owned<VkDescriptorSetLayout, vkDestroyDescriptorSetLayout> set_layout(
            device, vkCreateDescriptorSetLayout,
            {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, 2, bindings.data()});
        const host::Owned<VkPipelineLayout, vkDestroyPipelineLayout> layout(
            device, vkCreatePipelineLayout,
            {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, set_layout.address()});
        const host::Owned<VkDescriptorPool, vkDestroyDescriptorPool> pool(
            device, vkCreateDescriptorPool,
            {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 2, sizes.data()});
        const host::Owned<VkShaderModule, vkDestroyShaderModule> shader(
            device, vkCreateShaderModule,
            {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, sizeof(fetch_row), fetch_row});

        const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                               .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr,
                                                         0, VK_SHADER_STAGE_COMPUTE_BIT, shader, "main"},
                                               .layout = layout};
        VkPipeline created = VK_NULL_HANDLE;
        host::require(vkCreateComputePipelines(device.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &created),
                      "vkCreateComputePipelines");
        const host::Owned<VkPipeline, vkDestroyPipeline> pipeline(device, created);

        const VkDescriptorSetAllocateInfo one_set{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, 1,
                                                  set_layout.address()};
        VkDescriptorSet set = VK_NULL_HANDLE;
        host::require(vkAllocateDescriptorSets(device.handle(), &one_set, &set), "vkAllocateDescriptorSets");
        const VkDescriptorImageInfo from{sampler, image.image_view(), VK_IMAGE_LAYOUT_GENERAL};
        const VkDescriptorBufferInfo to{buffer.handle(), 0, VK_WHOLE_SIZE};
        constexpr VkStructureType write = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET;
        const std::array writes{VkWriteDescriptorSet{write, nullptr, set, 0, 0, 1, texture, &from},
                                VkWriteDescriptorSet{write, nullptr, set, 1, 0, 1, storage, nullptr, &to}};
        vkUpdateDescriptorSets(device.handle(), 2, writes.data(), 0, nullptr);

        frames.run([&](VkCommandBuffer commands) {
            host::transition(commands, image, from.imageLayout);
            vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
            vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, nullptr);
            vkCmdDispatch(commands, image.extent.width, 1, 1);
            const VkMemoryBarrier to_host{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_SHADER_WRITE_BIT,
                                          VK_ACCESS_HOST_READ_BIT};
            vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                                 &to_host, 0, nullptr, 0, nullptr);
        });
        buffer.invalidate();
        std::memcpy(values.data(), buffer.bytes().data(), buffer.bytes().size());
        return values;
    }
};

TEST_F(VulkanDriver, DecodesAnSrgbTexelToWithinHalfACode) {
    EXPECT_LE(worst_error(Format::rgba8_srgb, 256, light_to_srgb), sampled_srgb_error);
}

TEST_F(VulkanDriver, SamplesTwentyFourBitDepthToWithinACodeAndAHalf) {
    // A device without this format has no such error to measure, and D16 stands in.
    const Format format = Host(setups::machine, Driver::vulkan).platform.has(Format::d24) ? Format::d24 : Format::d16;
    EXPECT_LE(worst_error(format, 4000, [](double depth) { return depth; }), sampled_depth_error);
}

} // namespace
} // namespace test
