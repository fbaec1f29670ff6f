#include "graphics/gl_graphics.hpp"
#include "graphics/vulkan_graphics.hpp"

#include <algorithm>
#include <format>

namespace cli {

std::unique_ptr<Graphics> Graphics::open(const GraphicsOptions& options, const Window* window,
                                         stillframe::Format window_format) {
    if (options.backend == Backend::opengl) {
        return std::make_unique<GlGraphics>(options, window, window_format);
    }
    return std::make_unique<VulkanGraphics>(options, window, window_format);
}

void Graphics::check_size_option(stillframe::Size size) const {
    if (std::max(size.width, size.height) > longest_side()) {
        throw std::runtime_error(std::format("--size {}x{} is too large: the device's limit is {} pixels a side",
                                             size.width, size.height, longest_side()));
    }
}

} // namespace cli
