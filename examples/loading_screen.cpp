// A level that takes four seconds to load, on the game thread. The render thread keeps drawing the last step, which
// is the frozen frame, with a moving spinner over it. Then the still shatters into the new level.
#include "game.hpp"

#include <stillframe/saver.hpp>
#include <stillframe/vulkan.hpp>

#include <atomic>
#include <future>
#include <mutex>
#include <thread>

namespace {

namespace sf = stillframe;
using host::require; // Throws a call's error. The library itself never throws.
using namespace std::chrono_literals;

/// What the game thread hands to the render thread. A Step may be copied, kept and drawn again.
struct Mailbox {
    std::mutex mutex;
    sf::Step step;
    std::atomic<bool> loading = false;
};

void run_game_thread(const sf::Preset& preset, Mailbox& mailbox) {
    sf::Player player;
    const auto load_level = [&] {
        mailbox.loading = true;
        std::this_thread::sleep_for(4s);
        player.release();
    };
    require(player.change_scene(preset, {.on_covered = load_level}));
    auto last_tick = std::chrono::steady_clock::now();
    while (player.playing()) {
        // The tick after the load is four seconds long, but the player caps each step, so the effect is not skipped.
        const auto now = std::chrono::steady_clock::now();
        const sf::Step step = player.tick(std::chrono::duration<double>(now - std::exchange(last_tick, now)).count());
        std::unique_lock lock(mailbox.mutex);
        mailbox.step = step;
        mailbox.loading = false;
        lock.unlock();
        std::this_thread::sleep_for(16ms);
    }
}

void play(example::Game& game, const std::filesystem::path& folder) {
    sf::Saver saver;
    sf::vulkan::Gpu gpu = require(sf::vulkan::attach(game.device.host()));
    const sf::Preset shatter = sf::presets::shatter();
    require(gpu.warm_up(shatter, game.screen));
    require(gpu.warm_up_read(game.screen, sf::picture_request(sf::FileType::png)));

    Mailbox mailbox;
    auto game_thread = std::async(std::launch::async, run_game_thread, std::cref(shatter), std::ref(mailbox));
    bool saved_reveal = false;
    while (game_thread.wait_for(16ms) != std::future_status::ready) {
        std::unique_lock lock(mailbox.mutex);
        const sf::Step step = mailbox.step;
        const bool loading = mailbox.loading;
        lock.unlock();
        if (step.idle()) {
            continue; // This game renders only while there is something to show.
        }
        VkCommandBuffer commands = game.render();
        sf::vulkan::Work work = gpu.record(commands);
        require(work.draw(step, game.screen));
        if (loading) {
            game.draw_spinner(commands); // After the hook, so it is over the still and not in it.
        }
        // A few pictures, since this program has no window.
        if (loading && game.frame() % 9 == 0) {
            require(work.read(game.screen, saver.to(folder / ("loading_" + std::to_string(game.frame()) + ".png"))));
        } else if (step.progress() > 0.3F && !std::exchange(saved_reveal, true)) {
            require(work.read(game.screen, saver.to(folder / "revealing.png")));
        }
        require(work.submitted(game.submit()));
    }
    game_thread.get();
    require(gpu.drain());
    require(saver.wait());
}

} // namespace

int main(int argc, char** argv) {
    return example::run(argc, argv, play);
}
