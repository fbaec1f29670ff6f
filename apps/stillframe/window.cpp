#include "window.hpp"

#include <utility>

namespace cli {

std::unique_ptr<Window> Window::open(const char* title, stillframe::Size size, const GraphicsOptions& options) {
    std::unique_ptr<Window> self(new Window);
    if (glfwInit() == GLFW_FALSE) {
        return nullptr;
    }
    if (options.backend == Backend::opengl) {
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
        glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
        glfwWindowHint(GLFW_OPENGL_DEBUG_CONTEXT, options.on_validation ? GLFW_TRUE : GLFW_FALSE);
    } else if (std::uint32_t extensions = 0; glfwGetRequiredInstanceExtensions(&extensions) != nullptr) {
        glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    } else {
        return nullptr;
    }
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    self->window_ =
        glfwCreateWindow(static_cast<int>(size.width), static_cast<int>(size.height), title, nullptr, nullptr);
    if (self->window_ == nullptr) {
        return nullptr;
    }
    if (options.backend == Backend::opengl) {
        glfwMakeContextCurrent(self->window_);
        glfwSwapInterval(1);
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

std::vector<int> Window::poll() {
    const stillframe::Size size = framebuffer_size();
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

stillframe::Size Window::framebuffer_size() const {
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
