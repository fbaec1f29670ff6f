#include "widget_painter.hpp"

#include "graphics/gl_graphics.hpp"
#include "graphics/vulkan_graphics.hpp"

#include <backends/imgui_impl_opengl3.h>
#include <backends/imgui_impl_vulkan.h>

namespace view {
namespace {

class VulkanWidgets final : public WidgetPainter {
public:
    explicit VulkanWidgets(cli::VulkanGraphics& graphics)
        : graphics_(graphics), pass_(graphics.pass_over(graphics.window_format())) {
        const host::Device& device = graphics.device();
        const VkDescriptorPoolSize font{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1};
        pool_ = {device,
                 vkCreateDescriptorPool,
                 {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                  .maxSets = 1,
                  .poolSizeCount = 1,
                  .pPoolSizes = &font}};
        // Its ring of vertex buffers has to outlast the frames in flight.
        constexpr std::uint32_t buffers = cli::Graphics::frames_in_flight + 1;
        ImGui_ImplVulkan_InitInfo info{.Instance = device.instance(),
                                       .PhysicalDevice = device.physical(),
                                       .Device = device.handle(),
                                       .QueueFamily = device.queue().family,
                                       .Queue = device.queue().handle,
                                       .DescriptorPool = pool_,
                                       .MinImageCount = buffers,
                                       .ImageCount = buffers,
                                       .CheckVkResultFn = [](VkResult result) { host::require(result, "Dear ImGui"); }};
        ImGui_ImplVulkan_Init(&info, pass_.handle());
        host::Frames(device, 1).run(ImGui_ImplVulkan_CreateFontsTexture);
        ImGui_ImplVulkan_DestroyFontUploadObjects();
    }

    ~VulkanWidgets() override {
        vkDeviceWaitIdle(graphics_.device().handle());
        ImGui_ImplVulkan_Shutdown();
    }

    void new_frame() override { ImGui_ImplVulkan_NewFrame(); }

    void draw(const cli::Canvas& screen) override {
        graphics_.begin_pass(pass_, screen);
        ImGui_ImplVulkan_RenderDrawData(ImGui::GetDrawData(), graphics_.commands());
        vkCmdEndRenderPass(graphics_.commands());
    }

private:
    cli::VulkanGraphics& graphics_;
    host::Pass pass_;
    host::Owned<VkDescriptorPool, vkDestroyDescriptorPool> pool_;
};

class GlWidgets final : public WidgetPainter {
public:
    explicit GlWidgets(cli::GlGraphics& graphics) : graphics_(graphics) {
        if (!ImGui_ImplOpenGL3_Init("#version 330")) {
            throw std::runtime_error("Dear ImGui cannot load OpenGL");
        }
    }

    ~GlWidgets() override { ImGui_ImplOpenGL3_Shutdown(); }

    void new_frame() override { ImGui_ImplOpenGL3_NewFrame(); }

    void draw(const cli::Canvas& screen) override {
        graphics_.draw_to(screen);
        ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    }

private:
    cli::GlGraphics& graphics_;
};

} // namespace

std::unique_ptr<WidgetPainter> WidgetPainter::make(cli::Graphics& graphics) {
    if (auto* vulkan = dynamic_cast<cli::VulkanGraphics*>(&graphics)) {
        return std::make_unique<VulkanWidgets>(*vulkan);
    }
    return std::make_unique<GlWidgets>(dynamic_cast<cli::GlGraphics&>(graphics));
}

} // namespace view
