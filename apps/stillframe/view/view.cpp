// The viewer's main loop.
#include "view.hpp"

#include "editor.hpp"
#include "interrupt.hpp"

#include <chrono>
#include <utility>

namespace view {
namespace {

using Clock = std::chrono::steady_clock;

constexpr stillframe::Size first_size{1280, 800};
/// Between looks at the files, while nothing moves.
constexpr double idle_seconds = 0.1;
/// Between an export's frames, and between the window's frames that show how far it is.
constexpr double export_seconds = 0.005;
constexpr auto progress_interval = std::chrono::milliseconds(200);

class Viewer {
public:
    Viewer(cli::Graphics& graphics, const cli::Window& window, const Options& options)
        : graphics_(graphics), window_(window), stage_(graphics), editor_(stage_), gui_(graphics, window) {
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
            if ((gui_.needs_frame() || editor_.playing() || progress_due) && draw_frame()) {
                glfwPollEvents();
            } else {
                glfwWaitEventsTimeout(editor_.exporting() ? export_seconds : idle_seconds);
            }
        }
    }

private:
    /// Returns false while the window is minimised.
    bool draw_frame() {
        const auto screen = graphics_.acquire();
        if (!screen) {
            return false;
        }
        const auto now = Clock::now();
        const double elapsed = std::chrono::duration<double>(now - std::exchange(last_frame_, now)).count();
        editor_.lay_out(gui_.begin_frame(screen->size), elapsed);
        stage_.submit(*screen, [&](stillframe::Work& work) {
            const ImVec4 backdrop = ImGui::ColorConvertU32ToFloat4(palette::backdrop);
            host::require(
                work.draw(stillframe::Blend{.from = stillframe::Color{backdrop.x, backdrop.y, backdrop.z}}, *screen));
            editor_.draw(work, *screen);
            gui_.draw(*screen);
        });
        if (std::string title = editor_.title(); title != title_) {
            title_ = std::move(title);
            glfwSetWindowTitle(window_.handle(), title_.c_str());
        }
        return true;
    }

    cli::Graphics& graphics_;
    const cli::Window& window_;
    Stage stage_;
    Editor editor_;
    Gui gui_;
    Clock::time_point last_frame_ = Clock::now();
    std::string title_;
};

} // namespace

void run(const Options& options, const cli::GraphicsOptions& graphics_options) {
    for (const std::string& file : {options.file, options.from, options.to}) {
        if (!file.empty()) {
            require_file(file);
        }
    }
    const auto window = cli::Window::open("Stillframe", first_size, graphics_options);
    if (!window) {
        throw std::runtime_error("cannot open a window: view needs a display that the back end can draw to (is DISPLAY "
                                 "set?); `stillframe render` works without one");
    }
    glfwSetWindowSizeLimits(window->handle(), 800, 480, GLFW_DONT_CARE, GLFW_DONT_CARE);
    cli::catch_interrupts();
    const auto graphics = cli::Graphics::open(graphics_options, window.get());
    Viewer(*graphics, *window, options).run();
}

} // namespace view
