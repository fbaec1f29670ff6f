// A minimap on the CPU, refreshed slowly: a little of it crosses the bus in each frame, and the game polls for the
// rest.
#include "game.hpp"

#include <stillframe/encode.hpp>
#include <stillframe/vulkan.hpp>

#include <optional>

namespace {

namespace sf = stillframe;
using host::require; // Throws a call's error. The library itself never throws.

/// 256 KiB of RGBA8. With no callback, the result waits to be taken.
sf::ReadRequest minimap_request() {
    return {.size = {256, 256}};
}

void play(example::Game& game, const std::filesystem::path& folder) {
    // So a refresh is spread over eight frames. Its slices all come from one snapshot, and never tear.
    sf::vulkan::Gpu gpu = require(sf::vulkan::attach(game.device.host(), {.frame_budget = 32 << 10}));
    require(gpu.warm_up_read(game.map, minimap_request(), 2)); // One that is shown, and one on its way.

    sf::Pixels minimap;
    std::optional<sf::Read> refresh;
    while (game.running()) {
        if (refresh) {
            std::cout << "refreshing: " << static_cast<int>(100 * refresh->progress()) << "%\n";
            if (std::optional<sf::ReadResult> result = refresh->take()) {
                if (result->outcome == sf::Outcome::done) {
                    minimap = std::move(result->pixels); // Also gives the old one's memory back to the pool.
                    std::cout << "frame " << game.frame() << " shows frame " << minimap.stamp().frame << '\n';
                }
                refresh.reset();
            }
        }

        sf::vulkan::Work work = gpu.record(game.render());
        if (!refresh) {
            refresh = require(work.read(game.map, minimap_request()));
        }
        require(work.submitted(game.submit())); // Sends this frame's slice.
    }

    require(sf::write_picture(minimap.view(), folder / "minimap.png"));
}

} // namespace

int main(int argc, char** argv) {
    return example::run(argc, argv, play);
}
