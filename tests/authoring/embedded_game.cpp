// Plays an effect of its own that was compiled at build time. It links the player, and no compiler.
#include "game_effects.hpp"

#include <stillframe/player.hpp>

int main() {
    stillframe::Player player;
    const auto run = player.play({.effect = game::ripple(), .settings = {{"rings", 6}}});
    return run && !player.tick(0.01).idle() ? 0 : 1;
}
