#include "window.hpp"

#include <utility>

namespace cli {

std::unique_ptr<Window> Window::open(const char* title, VkExtent2D size) {
    std::unique_ptr<Window> self(new Window);
    if (glfwInit() == GLFW_FALSE) {
        return nullptr;
    }
    std::uint32_t extensions = 0;
    if (glfwGetRequiredInstanceExtensions(&extensions) == nullptr) {
        return nullptr;
    }
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    self->window_ =
        glfwCreateWindow(static_cast<int>(size.width), static_cast<int>(size.height), title, nullptr, nullptr);
    if (self->window_ == nullptr) {
        return nullptr;
    }
    glfwSetWindowUserPointer(self->window_, self.get());
    glfwSetKeyCallback(self->window_, [](GLFWwindow* window, int key, int /*scancode*/, int action, int /*mods*/) {
        if (action == GLFW_PRESS) {
            static_cast<Window*>(glfwGetWindowUserPointer(window))->pressed_.push_back(key);
        }
    });
    return self;
}

Window::~Window() {
    glfwTerminate();
}

host::DeviceOptions Window::adapt(host::DeviceOptions options) const {
    std::uint32_t count = 0;
    const char** extensions = glfwGetRequiredInstanceExtensions(&count);
    options.instance_extensions.insert(options.instance_extensions.end(), extensions, extensions + count);
    options.make_surface = [this](VkInstance instance) {
        VkSurfaceKHR surface = VK_NULL_HANDLE;
        host::require(glfwCreateWindowSurface(instance, window_, nullptr, &surface), "glfwCreateWindowSurface");
        return surface;
    };
    return options;
}

std::vector<int> Window::poll() {
    const VkExtent2D size = framebuffer_size();
    if (size.width == 0 || size.height == 0) {
        glfwWaitEventsTimeout(0.1);
    } else {
        glfwPollEvents();
    }
    return std::exchange(pressed_, {});
}

bool Window::close_requested() const {
    return glfwWindowShouldClose(window_) == GLFW_TRUE;
}

VkExtent2D Window::framebuffer_size() const {
    // X11 keeps the size of a minimised window.
    if (glfwGetWindowAttrib(window_, GLFW_ICONIFIED) == GLFW_TRUE) {
        return {};
    }
    int width = 0;
    int height = 0;
    glfwGetFramebufferSize(window_, &width, &height);
    return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
}

} // namespace cli
