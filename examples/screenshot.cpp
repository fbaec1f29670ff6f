// A screenshot key. The frame only records a read; the PNG is encoded and written on the Saver's thread.
#include "game.hpp"

#include <stillframe/saver.hpp>
#include <stillframe/vulkan.hpp>

namespace {

namespace sf = stillframe;
using host::require; // Throws a call's error. The library itself never throws.

/// Runs on the Saver's thread.
void announce(const sf::SaveResult& result) {
    if (result.outcome == sf::Outcome::done) {
        std::cout << "saved " << result.path << '\n';
    }
}

void play(example::Game& game, const std::filesystem::path& folder) {
    sf::vulkan::Gpu gpu = require(sf::vulkan::attach(game.device.host()));
    sf::Saver saver;
    const std::filesystem::path path = folder / "screenshot.png";

    // Compiles and allocates now, so that not even the first screenshot hitches.
    require(gpu.warm_up_read(game.screen, sf::picture_request(sf::FileType::png)));

    while (game.running()) {
        sf::vulkan::Work work = gpu.record(game.render());
        if (game.pressed_screenshot_key()) {
            // The automatic name adds the time, and a number if that is taken. A refusal reaches the Saver too.
            work.read(game.screen, saver.to(path, {.auto_name = true, .on_saved = announce}));
        }
        require(work.submitted(game.submit()));
    }

    // A screenshot of the last frame may still be on its way.
    require(gpu.drain());
    require(saver.wait());
}

} // namespace

int main(int argc, char** argv) {
    return example::run(argc, argv, play);
}
