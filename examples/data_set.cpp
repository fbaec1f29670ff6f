// A data set: colour as PNG and distance as EXR, of every frame. It loses none, so the game waits for a slow disk.
#include "game.hpp"

#include <stillframe/saver.hpp>
#include <stillframe/vulkan.hpp>

#include <array>

namespace {

namespace sf = stillframe;
using host::require; // Throws a call's error. The library itself never throws.

void play(example::Game& game, const std::filesystem::path& folder) {
    sf::Saver saver({.workers = 2});
    // Pixels count against the cap until they are encoded, so it also bounds the Saver's backlog.
    sf::vulkan::Gpu gpu = require(sf::vulkan::attach(game.device.host(), {.memory_cap = 16 << 20}));

    // The tag comes back with the result, and here it names the file. Empty pixels, after a failure, fail the save.
    const auto save_as = [&](const char* suffix) {
        return [&, suffix](sf::ReadResult result) {
            saver.save(std::move(result.pixels), folder / (std::to_string(result.tag) + suffix),
                       {.encoding = {.exr_depth = true}});
        };
    };

    while (game.running()) {
        const auto sample = static_cast<std::uint64_t>(game.frame());
        sf::vulkan::Work work = gpu.record(game.render());

        // A group is accepted whole or not at all, and arrives in order. Add members for more cameras.
        std::array group{
            sf::GroupRead{game.screen,
                          {.output = sf::Output::rgb8,
                           .overflow = sf::Overflow::wait, // The first member's serves for all.
                           .tag = sample,
                           .on_done = save_as("_color.png")}},
            sf::GroupRead{game.depth,
                          {.output = sf::Output::linear_depth,
                           .projection = {example::Game::near_plane, example::Game::far_plane},
                           .tag = sample,
                           .on_done = save_as("_depth.exr")}},
        };
        require(work.read(group));
        require(work.submitted(game.submit()));
    }

    require(gpu.drain());
    require(saver.wait());
    std::cout << "saved " << saver.counters().saved << " files\n";
}

} // namespace

int main(int argc, char** argv) {
    return example::run(argc, argv, play);
}
