// Stillframe in an SFML 2.5 game, which changes level behind a frozen frame and takes screenshots. Escape quits.
// It needs no pushGLStates or resetGLStates: the GL state that SFML has cached is put back after each call.
#include "common/failure.hpp"

#include <stillframe/opengl.hpp>
#include <stillframe/saver.hpp>

#include <SFML/Graphics.hpp>

#include <algorithm>
#include <filesystem>
#include <iostream>

namespace {

using host::require; // Throws a call's error. The library itself never throws.

class Game {
public:
    Game() {
        window.setFramerateLimit(60);
        sf::Image atlas;
        atlas.create(3, 1, {255, 102, 0});
        atlas.setPixel(1, 0, {255, 255, 255, 128});
        atlas_.loadFromImage(atlas);
    }

    /// It leaves the window open, since closing that would destroy the context before the Gpu.
    bool running() {
        for (sf::Event event{}; window.pollEvent(event);) {
            if (event.type == sf::Event::Closed ||
                (event.type == sf::Event::KeyPressed && event.key.code == sf::Keyboard::Escape)) {
                return false;
            }
        }
        return true;
    }

    void draw_level(int frame) {
        window.clear(level == 1 ? sf::Color(51, 102, 153) : sf::Color(51, 153, 51));
        draw_sprite(0, {static_cast<float>(2 * std::min(frame, 90)), 160}, {40, 30});
    }

    void draw_hud() { draw_sprite(1, {0, 0}, {320, 10}); }

    sf::RenderWindow window{{320, 200}, "Stillframe in SFML", sf::Style::Close, sf::ContextSettings(0, 0, 0, 3, 3)};
    int level = 1;

private:
    void draw_sprite(int tile, sf::Vector2f position, sf::Vector2f size) {
        sf::Sprite sprite(atlas_, {tile, 0, 1, 1});
        sprite.setPosition(position);
        sprite.setScale(size);
        window.draw(sprite);
    }

    sf::Texture atlas_;
};

void play(Game& game, const std::filesystem::path& folder) {
    const auto loader = [](const char* name) { return reinterpret_cast<void*>(sf::Context::getFunction(name)); };
    stillframe::opengl::Gpu gpu = require(stillframe::opengl::attach({.get_proc_address = loader}));
    stillframe::Player player;
    stillframe::Saver saver;
    const stillframe::opengl::Image screen{.size = {game.window.getSize().x, game.window.getSize().y}};
    const stillframe::Preset iris = stillframe::presets::iris();
    require(gpu.warm_up(iris, screen));

    for (int frame = 0; game.running(); ++frame) {
        if (frame == 10) {
            require(player.change_scene(iris, {.on_covered = [&] { game.level = 2; }}));
        } else if (frame == 30) {
            player.release(); // The level has loaded.
        }
        const stillframe::Step step = player.tick(1.0 / 60);

        game.draw_level(frame);
        stillframe::opengl::Work work = gpu.record();
        require(work.draw(step, screen));
        game.draw_hud();
        if (frame % 10 == 0 && frame <= 90) {
            work.read(screen, saver.to(folder / (std::to_string(frame) + ".png")));
        }
        game.window.display();
        require(work.submitted());
    }
    require(gpu.drain());
    require(saver.wait());
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 2) {
        std::cerr << "usage: example-sfml OUTPUT_FOLDER\n";
        return 2;
    }
    try {
        std::filesystem::create_directories(argv[1]);
        Game game;
        play(game, argv[1]);
        return 0;
    } catch (const std::exception& failure) {
        std::cerr << failure.what() << '\n';
        return 1;
    }
}
