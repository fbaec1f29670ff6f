// The viewer's main loop.
#include "view.hpp"

#include "editor.hpp"
#include "interrupt.hpp"

#include <chrono>
#include <utility>

namespace view {
namespace {

using Clock = std::chrono::steady_clock;

constexpr VkExtent2D first_size{1280, 800};
/// Between looks at the files, while nothing moves.
constexpr double idle_seconds = 0.1;
/// Between an export's frames, and between the window's frames that show how far it is.
constexpr double export_seconds = 0.005;
constexpr auto progress_interval = std::chrono::milliseconds(200);

class Viewer {
public:
    Viewer(const host::Device& device, const cli::Window& window, const Options& options)
        : window_(window), swapchain_(device, host::Swapchain::Encoding::as_written), stage_(device), editor_(stage_),
          gui_(device, window, swapchain_.format()) {
        stage_.stand_in(from_side) = options.from;
        stage_.stand_in(to_side) = options.to;
        if (!options.file.empty()) {
            editor_.open(options.file);
        }
    }

    void run() {
        while (!editor_.closed()) {
            cli::throw_if_interrupted();
            if (editor_.work_in_background()) {
                gui_.wake();
            }
            const bool progress_due = editor_.exporting() && Clock::now() > last_frame_ + progress_interval;
            if ((gui_.needs_frame() || editor_.playing() || progress_due) && ready_swapchain()) {
                draw_frame();
                glfwPollEvents();
            } else {
                glfwWaitEventsTimeout(editor_.exporting() ? export_seconds : idle_seconds);
            }
        }
    }

private:
    /// False while the window is minimised.
    bool ready_swapchain() {
        const VkExtent2D size = window_.framebuffer_size();
        if (size.width == 0 || size.height == 0) {
            return false;
        }
        if (swapchain_.stale(size)) {
            if (!swapchain_.rebuild(size)) {
                return false;
            }
            gui_.resize(swapchain_);
        }
        return true;
    }

    void draw_frame() {
        auto screen = swapchain_.acquire();
        if (!screen) {
            return;
        }
        const auto now = Clock::now();
        const double elapsed = std::chrono::duration<double>(now - std::exchange(last_frame_, now)).count();
        editor_.lay_out(gui_.begin_frame(), elapsed);
        stage_.submit(
            [&](VkCommandBuffer commands, stillframe::Work& work) {
                gui_.clear(commands, *screen);
                editor_.draw(work, screen->image);
                gui_.draw(commands, *screen);
            },
            screen->acquired, screen->rendered);
        swapchain_.present(*screen);
        if (std::string title = editor_.title(); title != title_) {
            title_ = std::move(title);
            glfwSetWindowTitle(window_.handle(), title_.c_str());
        }
    }

    const cli::Window& window_;
    host::Swapchain swapchain_;
    Stage stage_;
    Editor editor_;
    Gui gui_;
    Clock::time_point last_frame_ = Clock::now();
    std::string title_;
};

} // namespace

void run(const Options& options, const host::DeviceOptions& device_options) {
    for (const std::string& file : {options.file, options.from, options.to}) {
        if (!file.empty()) {
            require_file(file);
        }
    }
    const auto window = cli::Window::open("Stillframe", first_size);
    if (!window) {
        throw std::runtime_error("cannot open a window: view needs a display that Vulkan can draw to (is DISPLAY "
                                 "set?); `stillframe render` works without one");
    }
    glfwSetWindowSizeLimits(window->handle(), 800, 480, GLFW_DONT_CARE, GLFW_DONT_CARE);
    cli::catch_interrupts();
    const host::Device device(window->adapt(device_options));
    Viewer(device, *window, options).run();
}

} // namespace view
