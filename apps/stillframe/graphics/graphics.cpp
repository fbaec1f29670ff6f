#include "graphics/gl_graphics.hpp"
#include "graphics/vulkan_graphics.hpp"

namespace cli {

std::unique_ptr<Graphics> Graphics::open(const GraphicsOptions& options, const Window* window,
                                         stillframe::Format window_format) {
    if (options.backend == Backend::opengl) {
        return std::make_unique<GlGraphics>(options, window, window_format);
    }
    return std::make_unique<VulkanGraphics>(options, window, window_format);
}

} // namespace cli
