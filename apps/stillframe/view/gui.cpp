#include "gui.hpp"

#include "widgets.hpp"

#include <backends/imgui_impl_glfw.h>

#include <utility>

namespace view {
namespace {

/// A dialog takes this long to open and give its text field the keyboard.
constexpr int frames_to_settle = 4;
/// And this long to dim what lies behind it.
constexpr double seconds_to_fade = 0.25;

int held_mods(GLFWwindow* window) {
    const auto either = [&](int left, int right, int mod) {
        return glfwGetKey(window, left) == GLFW_PRESS || glfwGetKey(window, right) == GLFW_PRESS ? mod : 0;
    };
    return either(GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT, GLFW_MOD_SHIFT) |
           either(GLFW_KEY_LEFT_CONTROL, GLFW_KEY_RIGHT_CONTROL, GLFW_MOD_CONTROL) |
           either(GLFW_KEY_LEFT_ALT, GLFW_KEY_RIGHT_ALT, GLFW_MOD_ALT);
}

void set_mods(ImGuiIO& io, int mods) {
    io.KeyShift = (mods & GLFW_MOD_SHIFT) != 0;
    io.KeyCtrl = (mods & GLFW_MOD_CONTROL) != 0;
    io.KeyAlt = (mods & GLFW_MOD_ALT) != 0;
}

} // namespace

Gui::Gui(cli::Graphics& graphics, const cli::Window& window) : window_(window.handle()) {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.UserData = this;
    io.IniFilename = nullptr;
    // Blinking would need frames while nothing else moves.
    io.ConfigInputTextCursorBlink = false;
    io.ConfigDragClickToInputText = true;

    // Some systems measure a window in pixels, and others in larger points.
    float density = 1;
    int points = 0;
    int pixels = 0;
    glfwGetWindowContentScale(window_, &density, nullptr);
    glfwGetWindowSize(window_, &points, nullptr);
    glfwGetFramebufferSize(window_, &pixels, nullptr);
    apply_theme(density, points > 0 && pixels > 0 ? static_cast<float>(pixels) / static_cast<float>(points) : 1);
    listen();
    painter_ = WidgetPainter::make(graphics);
    wake();
}

Gui::~Gui() {
    painter_.reset();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
}

Gui& Gui::woken() {
    Gui& self = *static_cast<Gui*>(ImGui::GetIO().UserData);
    self.wake();
    return self;
}

void Gui::listen() {
    const auto wake_up = [](auto... /*event*/) { woken(); };
    glfwSetCursorPosCallback(window_, [](GLFWwindow* /*window*/, double x, double y) {
        woken().pointer_ = {static_cast<float>(x), static_cast<float>(y)};
    });
    glfwSetCursorEnterCallback(window_, wake_up);
    glfwSetMouseButtonCallback(window_, wake_up);
    glfwSetScrollCallback(window_, wake_up);
    glfwSetWindowFocusCallback(window_, wake_up);
    glfwSetWindowRefreshCallback(window_, wake_up);
    glfwSetWindowIconifyCallback(window_, wake_up);
    glfwSetFramebufferSizeCallback(window_, wake_up);
    glfwSetWindowCloseCallback(window_, [](GLFWwindow* window) {
        // There may be a question to ask.
        glfwRestoreWindow(window);
        woken();
    });
    glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
        // During a drag the pointer is another program's, so ImGui does not follow it.
        Drop& drop = woken().dropped_;
        drop.paths.assign(paths, paths + count);
        glfwGetCursorPos(window, &drop.x, nullptr);
    });
    // ImGui passes its events on to the callbacks above. Those below replace its own.
    ImGui_ImplGlfw_InitForOther(window_, true);
    glfwSetKeyCallback(window_, [](GLFWwindow* /*window*/, auto... event) { woken().note_key(event...); });
    glfwSetCharCallback(window_, [](GLFWwindow* /*window*/, Character typed) { woken().typed_.emplace_back(typed); });
}

void Gui::note_key(int code, int scancode, int action, int mods) {
    const bool is_modifier = code >= GLFW_KEY_LEFT_SHIFT;
    if (action == GLFW_RELEASE || code == GLFW_KEY_UNKNOWN || is_modifier ||
        (action == GLFW_REPEAT && !typed_.empty())) {
        return;
    }
    // GLFW names keys by their place on a US keyboard, but a shortcut goes by the letter.
    if (const char* letter = glfwGetKeyName(code, scancode); letter != nullptr && *letter >= 'a' && *letter <= 'z') {
        code = GLFW_KEY_A + (*letter - 'a');
    }
    typed_.emplace_back(Key{code == GLFW_KEY_KP_ENTER ? GLFW_KEY_ENTER : code,
                            mods & (GLFW_MOD_SHIFT | GLFW_MOD_CONTROL | GLFW_MOD_ALT)});
}

Key Gui::feed_keyboard() {
    ImGuiIO& io = ImGui::GetIO();
    std::ranges::fill(io.KeysDown, false);
    set_mods(io, held_mods(window_));
    if (frames_until_next_key_ > 0) {
        --frames_until_next_key_;
        return {};
    }
    // A frame gets either a run of characters or one key.
    for (bool has_text = false; !typed_.empty(); typed_.pop_front()) {
        if (const auto* character = std::get_if<Character>(&typed_.front())) {
            io.AddInputCharacter(*character);
            set_mods(io, 0);
            has_text = true;
            continue;
        }
        const Key key = std::get<Key>(typed_.front());
        const bool is_command =
            (key.mods & GLFW_MOD_CONTROL) != 0 || key.code == GLFW_KEY_ENTER || key.code == GLFW_KEY_ESCAPE;
        if (io.WantTextInput && !is_command && key.code < GLFW_KEY_ESCAPE) {
            continue;
        }
        if (has_text) {
            break;
        }
        typed_.pop_front();
        io.KeysDown[key.code] = true;
        set_mods(io, key.mods);
        frames_until_next_key_ = is_command ? frames_to_settle : 1;
        wake();
        return is_command || !io.WantTextInput ? key : Key{};
    }
    return {};
}

void Gui::wake() {
    frames_due_ = frames_to_settle + 1;
    awake_until_ = glfwGetTime() + seconds_to_fade;
}

bool Gui::needs_frame() const {
    return frames_due_ > 0 || !typed_.empty() || glfwGetTime() < awake_until_;
}

Input Gui::begin_frame(stillframe::Size screen) {
    if (std::exchange(screen_size_, screen) != screen) {
        wake();
    }
    frames_due_ = typed_.empty() ? std::max(frames_due_ - 1, 0) : frames_to_settle;
    painter_->new_frame();
    ImGui_ImplGlfw_NewFrame();
    // The window may have changed its size since the screen was acquired.
    ImGuiIO& io = ImGui::GetIO();
    io.DisplaySize = {static_cast<float>(screen.width) / io.DisplayFramebufferScale.x,
                      static_cast<float>(screen.height) / io.DisplayFramebufferScale.y};
    if (ImGui::IsMousePosValid()) {
        io.MousePos = {pointer_[0], pointer_[1]};
    }
    Input input{feed_keyboard(), std::exchange(dropped_, {}), glfwWindowShouldClose(window_) == GLFW_TRUE};
    glfwSetWindowShouldClose(window_, GLFW_FALSE);
    ImGui::NewFrame();
    return input;
}

void Gui::draw(const cli::Canvas& screen) const {
    ImGui::Render();
    painter_->draw(screen);
}

} // namespace view
