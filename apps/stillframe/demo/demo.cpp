// The demo's two main loops. game.cpp has the calls to Stillframe.
#include "demo.hpp"

#include "game.hpp"
#include "interrupt.hpp"
#include "window.hpp"

#include <fmt/core.h>

#include <chrono>

namespace demo {
namespace {

constexpr VkExtent2D first_size{960, 540};

void finish_film(Game& game, const std::filesystem::path& folder) {
    game.finish_files();
    if (game.film().over()) {
        fmt::print(stderr, "Wrote before.png, {} transition frames, after.png and demo.mp4 to {}\n",
                   game.film().transition_frames(), folder.string());
    } else {
        fmt::print(stderr, "Closed early, so the film in {} is incomplete.\n", folder.string());
    }
}

void run_headless(const host::Device& device, const std::filesystem::path& folder) {
    const host::Image target(device, {.extent = first_size, .format = VK_FORMAT_R8G8B8A8_SRGB});
    Game game(device, target.format, folder);
    game.resize(target, std::array{target.image_view()});
    while (!game.film().over()) {
        cli::throw_if_interrupted();
        host::Screen screen{.image = static_cast<const stillframe::vulkan::Image&>(target)};
        game.run_frame(1 / Film::fps, screen);
    }
    finish_film(game, folder);
}

/// Returns false once the user has had enough.
bool handle_input(cli::Window& window, Game& game) {
    cli::throw_if_interrupted();
    for (const int key : window.poll()) {
        switch (key) {
        case GLFW_KEY_SPACE: game.play_next_preset(); break;
        case GLFW_KEY_F12: game.take_screenshot(); break;
        case GLFW_KEY_ESCAPE: return false;
        default: break;
        }
    }
    return !window.close_requested();
}

void run_in_window(const host::Device& device, cli::Window& window, const std::filesystem::path& folder) {
    using Clock = std::chrono::steady_clock;
    host::Swapchain swapchain(device);
    Game game(device, swapchain.format(), folder);
    bool film_finished = false;
    auto last_frame = Clock::now();
    while (handle_input(window, game)) {
        if (const VkExtent2D size = window.framebuffer_size(); swapchain.stale(size)) {
            if (!swapchain.rebuild(size)) {
                continue;
            }
            game.resize(swapchain.description(), swapchain.views());
        }
        if (auto screen = swapchain.acquire()) {
            const auto now = Clock::now();
            game.run_frame(std::chrono::duration<double>(now - std::exchange(last_frame, now)).count(), *screen);
            swapchain.present(*screen);
        }
        if (!film_finished && game.files_written()) {
            finish_film(game, folder);
            film_finished = true;
        }
    }
    if (film_finished) {
        game.finish_files();
    } else {
        finish_film(game, folder);
    }
}

} // namespace

void run(const Options& options, const host::DeviceOptions& device_options) {
    cli::catch_interrupts();
    if (!options.headless) {
        if (const auto window = cli::Window::open("Stillframe", first_size)) {
            run_in_window(host::Device(window->adapt(device_options)), *window, options.folder);
            return;
        }
        fmt::print(stderr, "No window can be opened here, so the demo runs headless.\n");
    }
    run_headless(host::Device(device_options), options.folder);
}

} // namespace demo
