#pragma once

#include "graphics/graphics.hpp"

#include <GLFW/glfw3.h>

#include <memory>
#include <vector>

namespace cli {

/// The program's one resizable window. Use it on the main thread, and destroy its Graphics first.
class Window {
public:
    /// Null if there is no display that the back end can draw to. For OpenGL, its context is made current.
    static std::unique_ptr<Window> open(const char* title, stillframe::Size size, const GraphicsOptions& options);

    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    /// Handles events, and returns the GLFW_KEY_ codes that were pressed. Sleeps briefly if the window is minimised.
    std::vector<int> poll();

    /// For a caller that handles the events itself, in place of `poll`.
    GLFWwindow* handle() const { return window_; }

    bool close_requested() const;
    /// In pixels, which on a dense display are more than the window's size. 0x0 while minimised.
    stillframe::Size framebuffer_size() const;

private:
    Window() = default;

    GLFWwindow* window_ = nullptr;
    std::vector<int> pressed_;
};

} // namespace cli
