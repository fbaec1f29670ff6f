// The glue's Device on Vulkan, with the packaged HLSL as its shaders.
#pragma once

#include "glue/words.hpp"
#include "support/rig.hpp"
#include "vulkan/backend.hpp"

#include <glslang/SPIRV/spirv.hpp>

#include <cstring>
#include <fstream>
#include <map>

namespace test {

namespace unreal = stillframe::unreal;

/// Reads a permutation, and binds its parameters by name, as the engine does.
inline std::vector<std::uint32_t> load_program(std::uint32_t program) {
    std::ifstream file(SPIRV_FOLDER "/" + std::to_string(program) + ".spv", std::ios::binary | std::ios::ate);
    std::vector<std::uint32_t> words(static_cast<std::size_t>(file.tellg()) / 4);
    file.seekg(0).read(reinterpret_cast<char*>(words.data()), static_cast<std::streamsize>(words.size() * 4));
    std::map<std::uint32_t, std::string> names;
    for (std::size_t at = 5; at < words.size(); at += words[at] >> spv::WordCountShift) {
        const std::uint32_t op = words[at] & spv::OpCodeMask;
        if (op == spv::OpName) {
            names[words[at + 1]] = reinterpret_cast<const char*>(&words[at + 2]);
        } else if (op == spv::OpDecorate && words[at + 2] == spv::DecorationBinding) {
            // The block of loose parameters has no name. A texture and its sampler share a descriptor.
            const std::string& name = names[words[at + 1]];
            words[at + 3] = name.starts_with("Stillframe") ? 2 + name.back() - '0' : 1;
        }
    }
    return words;
}

struct VulkanTexture final : unreal::Texture {
    explicit VulkanTexture(host::Image made) : image(std::move(made)) {}

    host::Image image;
};

/// Each operation runs at once. Downloads only claim to take time, and their rows are padded.
class VulkanDevice final : public unreal::Device {
public:
    explicit VulkanDevice(Rig& rig) : rig_(rig) {
        host::require(backend_.open(rig.vulkan_host()));
        recording_ = host::require(backend_.make_recording());
    }

    std::uint32_t max_side() const override { return 8192; }
    bool supports(stillframe::Format format) const override { return backend_.support(format).draw; }

    std::unique_ptr<unreal::Texture> make_texture(stillframe::Size size, stillframe::Format format) override {
        const std::map<stillframe::Format, VkFormat> formats{
            {stillframe::Format::rgba8, VK_FORMAT_R8G8B8A8_UNORM},
            {stillframe::Format::bgra8, VK_FORMAT_B8G8R8A8_UNORM},
            {stillframe::Format::rgb10a2, VK_FORMAT_A2B10G10R10_UNORM_PACK32},
            {stillframe::Format::rgba16f, VK_FORMAT_R16G16B16A16_SFLOAT}};
        host::Image image(rig_.device, {.extent = {size.width, size.height}, .format = formats.at(format)});
        rig_.frames.run([&](VkCommandBuffer commands) { Rig::clear(commands, image, {.float32 = {1, 0, 1, 0}}); });
        return std::make_unique<VulkanTexture>(std::move(image));
    }

    std::unique_ptr<unreal::Staging> make_staging(stillframe::Size size) override {
        ++stagings_made;
        return std::make_unique<Staging>(*this, size);
    }

    void copy(unreal::Texture& source, stillframe::Rect rect, unreal::Texture& destination) override {
        const VkImageSubresourceLayers color{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
        const VkImageCopy region{color, {rect.x, rect.y, 0}, color, {}, {rect.width, rect.height, 1}};
        rig_.frames.run([&](VkCommandBuffer commands) {
            host::transition(commands, image_of(source), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
            host::transition(commands, image_of(destination), VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
            vkCmdCopyImage(commands, image_of(source).handle, image_of(source).layout, image_of(destination).handle,
                           image_of(destination).layout, 1, &region);
        });
    }

    void draw(const unreal::Pass& pass) override {
        stillframe::render::Draw draw{.target = adopted(*pass.target),
                                      .parameters = std::as_bytes(std::span(pass.constants))};
        draw.target.rect = pass.rect;
        auto& pipeline = pipelines_[{pass.program, draw.target.format}];
        if (!pipeline) {
            const auto spirv = load_program(pass.program);
            pipeline = host::require(backend_.make_pipeline({.spirv = spirv}, {.target = draw.target.format}));
        }
        draw.pipeline = pipeline.get();
        for (std::size_t i = 0; i < pass.inputs.size(); ++i) {
            if (pass.inputs[i].texture != nullptr) {
                draw.inputs[i] = {adopted(*pass.inputs[i].texture), pass.inputs[i].filtered};
            }
        }
        rig_.frames.run([&](VkCommandBuffer commands) {
            recording_->begin(commands);
            host::require(recording_->draw(draw));
        });
        recording_->reset();
    }

    void download(unreal::Texture& source, stillframe::Rect rect, unreal::Staging& destination) override {
        const Picture rows = cropped(rig_.download(image_of(source)), rect);
        auto& staging = static_cast<Staging&>(destination);
        for (std::uint32_t y = 0; y < rect.height; ++y) {
            std::memcpy(staging.padded.pixel(0, y).data(), rows.pixel(0, y).data(), std::size_t{rect.width} * 4);
        }
        staging.polls_left = 2;
        bytes_downloaded += rows.bytes.size();
    }

    void share(unreal::Texture& /*texture*/) override {}

    static host::Image& image_of(unreal::Texture& texture) { return static_cast<VulkanTexture&>(texture).image; }

    std::size_t bytes_downloaded = 0;
    int stagings_made = 0;
    bool locks_fail = false;

private:
    struct Staging final : unreal::Staging {
        Staging(const VulkanDevice& owner, stillframe::Size size)
            : device(owner), padded(stillframe::Size{size.width + 24, size.height}) {}

        bool ready() override { return polls_left-- <= 0; }
        unreal::Mapped lock() override {
            return {device.locks_fail ? nullptr : padded.bytes.data(), static_cast<std::int32_t>(padded.size.width),
                    static_cast<std::int32_t>(padded.size.height)};
        }
        void unlock() override {}

        const VulkanDevice& device;
        Picture padded;
        int polls_left = 0;
    };

    stillframe::render::Image adopted(unreal::Texture& texture) const {
        const stillframe::vulkan::Image& description = image_of(texture);
        return host::require(backend_.adopt(&description, "texture", stillframe::render::Purpose::record));
    }

    Rig& rig_;
    stillframe::vulkan::Backend backend_;
    std::unique_ptr<stillframe::render::Recording> recording_;
    std::map<std::pair<std::uint32_t, stillframe::Format>, std::unique_ptr<stillframe::render::Pipeline>> pipelines_;
};

} // namespace test
