// Pausing: the frame becomes a blurred, dimmed backdrop, computed once. Saving takes its thumbnail from that backdrop.
// Quitting then closes an iris over the menu, and ends on black.
#include "game.hpp"

#include <stillframe/saver.hpp>
#include <stillframe/vulkan.hpp>

namespace {

namespace sf = stillframe;
using host::require; // Throws a call's error. The library itself never throws.

constexpr sf::FreezeOptions backdrop_look{.blur = 0.015F, .dim = 0.4F};

sf::ReadRequest as_thumbnail(sf::ReadRequest request) {
    request.size = {160, 90};
    return request;
}

void play(example::Game& game, const std::filesystem::path& folder) {
    sf::Saver saver;
    sf::Player player;
    sf::vulkan::Gpu gpu = require(sf::vulkan::attach(game.device.host()));
    // An iris opens from `from` to `to`, so played in reverse it closes on black.
    const sf::Preset close{.effect = sf::effects::iris(), .from = sf::Color{}, .to = sf::Live{}, .seconds = 0.5};
    const sf::ReadRequest png = sf::picture_request(sf::FileType::png);
    require(gpu.warm_up(close, game.screen));
    require(gpu.warm_up_read(game.screen, png));
    require(gpu.warm_up_still_read(game.screen, backdrop_look, as_thumbnail(sf::picture_request(sf::FileType::png))));

    sf::Still backdrop;
    for (bool quit = false; !quit;) {
        if (game.chose_quit()) {
            require(player.play(close, {.reverse = true, .on_covered = [&] { quit = true; }}));
        }
        const sf::Step step = player.tick(1.0 / 60); // Real time, which runs on while the game is paused.

        sf::vulkan::Work work = gpu.record(game.render());
        if (game.pressed_pause()) {
            backdrop = require(work.freeze(game.screen, backdrop_look));
            player.set_paused(true);
        }
        if (backdrop) {
            require(work.draw(backdrop, game.screen)); // The menu's own UI would follow.
        }
        if (game.chose_save()) {
            require(work.read(backdrop, as_thumbnail(saver.to(folder / "thumbnail.png"))));
        }
        require(work.draw(step, game.screen));

        // A few pictures, since this program has no window.
        if (const char* name = game.chose_save()    ? "paused.png"
                               : game.frame() == 35 ? "quitting.png"
                               : quit               ? "quit.png"
                                                    : nullptr) {
            require(work.read(game.screen, saver.to(folder / name)));
        }
        require(work.submitted(game.submit()));
    }
    require(gpu.drain());
    require(saver.wait());
}

} // namespace

int main(int argc, char** argv) {
    return example::run(argc, argv, play);
}
