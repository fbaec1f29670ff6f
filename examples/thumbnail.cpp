// A save game with a thumbnail in it. The GPU scales the frame, and a worker encodes it to memory.
#include "game.hpp"

#include <stillframe/saver.hpp>
#include <stillframe/vulkan.hpp>

#include <fstream>
#include <future>

namespace {

namespace sf = stillframe;
using host::require; // Throws a call's error. The library itself never throws.

sf::ReadRequest thumbnail_request() {
    sf::ReadRequest request = sf::picture_request(sf::FileType::jpeg);
    request.size = {160, 0}; // The height keeps the proportions.
    return request;
}

/// A line of text, and then the JPEG. This blocks, so it stays off the frame thread.
void write_save_game(const std::filesystem::path& path, int progress, const sf::Pixels& thumbnail) {
    // The pixels are empty if the read failed, and a save without a picture beats no save.
    const auto jpeg = thumbnail ? require(sf::encode(thumbnail.view(), sf::FileType::jpeg)) : std::vector<std::byte>();
    std::ofstream file(path, std::ios::binary);
    file << "progress " << progress << ", thumbnail of " << jpeg.size() << " bytes\n";
    file.write(reinterpret_cast<const char*>(jpeg.data()), std::ssize(jpeg));
    if (!file.flush()) {
        throw std::runtime_error("cannot write " + path.string());
    }
}

void play(example::Game& game, const std::filesystem::path& folder) {
    std::future<void> saving; // Outlives the Gpu, whose destructor may fire the callback.
    sf::vulkan::Gpu gpu = require(sf::vulkan::attach(game.device.host()));
    require(gpu.warm_up_read(game.screen, thumbnail_request(), 1));

    while (game.running()) {
        sf::vulkan::Work work = gpu.record(game.render());
        if (game.reached_checkpoint()) {
            sf::ReadRequest request = thumbnail_request();
            // Fires a few frames from now, inside `submitted`. The pixels are a borrow, so moving them copies nothing.
            request.on_done = [&, progress = game.frame()](sf::ReadResult result) {
                saving = std::async(std::launch::async, write_save_game, folder / "checkpoint.sav", progress,
                                    std::move(result.pixels));
            };
            require(work.read(game.screen, std::move(request)));
        }
        require(work.submitted(game.submit()));
    }

    require(gpu.drain());
    saving.get();
}

} // namespace

int main(int argc, char** argv) {
    return example::run(argc, argv, play);
}
