// The demo's two main loops. game.cpp has the calls to Stillframe.
#include "demo.hpp"

#include "game.hpp"
#include "interrupt.hpp"
#include "messages.hpp"
#include "window.hpp"

#include <algorithm>
#include <chrono>

namespace demo {
namespace {

constexpr stillframe::Format display_format = stillframe::Format::rgba8_srgb;

void finish_film(Game& game, const std::filesystem::path& folder) {
    game.finish_files();
    if (!game.film().over()) {
        cli::tell("Closed early, so the film in {} is incomplete.", folder.string());
        return;
    }
    game.film().remove_surplus_frames();
    cli::tell("Wrote before.png, {} transition frames{} to {}", game.film().transition_frames(),
              game.records_video() ? ", after.png and demo.mp4" : " and after.png", folder.string());
}

void run_headless(cli::Graphics& graphics, stillframe::Size size, const std::filesystem::path& folder) {
    graphics.check_size_option(size);
    const cli::Canvas screen = graphics.make_canvas({size, display_format});
    Game game(graphics, folder);
    while (!game.film().over()) {
        cli::throw_if_interrupted();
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

void run_in_window(cli::Graphics& graphics, cli::Window& window, const std::filesystem::path& folder) {
    using Clock = std::chrono::steady_clock;
    Game game(graphics, folder);
    bool film_finished = false;
    auto last_frame = Clock::now();
    while (handle_input(window, game)) {
        if (const auto screen = graphics.acquire()) {
            const auto now = Clock::now();
            game.run_frame(std::chrono::duration<double>(now - std::exchange(last_frame, now)).count(), *screen);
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

void run(const Options& options, const cli::GraphicsOptions& graphics_options) {
    cli::catch_interrupts();
    if (!options.headless) {
        constexpr std::uint32_t longest_window_side = 32767; // X11's.
        if (std::max(options.size.width, options.size.height) > longest_window_side) {
            throw std::runtime_error(std::format("--size {}x{} is too large for a window; add --headless",
                                                 options.size.width, options.size.height));
        }
        if (const auto window = cli::Window::open("Stillframe", options.size, graphics_options)) {
            const auto graphics = cli::Graphics::open(graphics_options, window.get(), display_format);
            graphics->check_size_option(options.size);
            run_in_window(*graphics, *window, options.folder);
            return;
        }
        cli::tell("No window can be opened here, so the demo runs headless.");
    }
    run_headless(*cli::Graphics::open(graphics_options), options.size, options.folder);
}

} // namespace demo
