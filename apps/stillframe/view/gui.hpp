// Dear ImGui on the window: its input, its look and its drawing.
#pragma once

#include "files.hpp"
#include "widget_painter.hpp"
#include "window.hpp"

#include <array>
#include <deque>
#include <variant>

namespace view {

struct Key {
    int code = GLFW_KEY_UNKNOWN;
    /// GLFW_MOD_SHIFT, GLFW_MOD_CONTROL and GLFW_MOD_ALT.
    int mods = 0;

    bool operator==(const Key&) const = default;
};

struct Drop {
    std::vector<Path> paths{};
    /// In points from the window's left edge.
    double x = 0;
};

/// What the user did, beyond what the widgets see for themselves.
struct Input {
    /// While text is being typed, only a key with Ctrl, Enter or Escape.
    Key key{};
    Drop dropped{};
    bool wants_to_close = false;
};

/// Takes over the window's events. There can be only one.
class Gui {
public:
    Gui(cli::Graphics& graphics, const cli::Window& window);
    Gui(const Gui&) = delete;
    Gui& operator=(const Gui&) = delete;
    ~Gui();

    /// Asks for the few frames that widgets take to settle after a change.
    void wake();
    bool needs_frame() const;

    /// Widgets may be laid out from now until `draw`.
    Input begin_frame(stillframe::Size screen);
    /// Over what the screen holds.
    void draw(const cli::Canvas& screen) const;

private:
    using Character = unsigned int;

    static Gui& woken();
    void listen();
    void note_key(int code, int scancode, int action, int mods);
    Key feed_keyboard();

    GLFWwindow* window_;
    std::unique_ptr<WidgetPainter> painter_;
    stillframe::Size screen_size_;

    /// This version of ImGui looks at the keyboard once a frame, so it would miss keys or mix up their order.
    std::deque<std::variant<Key, Character>> typed_;
    int frames_until_next_key_ = 0;
    /// As of the last event. ImGui would ask where it is now, which may be far from where a button was let go.
    std::array<float, 2> pointer_{-1, -1};
    Drop dropped_;
    int frames_due_ = 0;
    double awake_until_ = 0;
};

} // namespace view
