// Uses the player, an effect of its own and each back end. It has no device, so the back ends must refuse it.
#ifdef _WIN32
#include <windows.h> // First, so that its macros meet the headers.
#endif

#include "game_effects.hpp"

#include <stillframe/player.hpp>
#include <stillframe/vulkan.hpp>
#ifdef GAME_HAS_OPENGL
#include <stillframe/opengl.hpp>
#endif

#include <cstdio>

int main() {
    stillframe::Player player;
    const auto run = player.play({.effect = game::stripes(), .settings = {{"count", 6}}});
    std::printf("plays: %s\n", run && !player.tick(0.01).idle() ? "yes" : "no");
    std::printf("vulkan: %s\n", stillframe::vulkan::attach({}).error().message());
#ifdef GAME_HAS_OPENGL
    std::printf("opengl: %s\n", stillframe::opengl::attach({}).error().message());
    std::printf("glsl: %s\n", game::stripes()->glsl.empty() ? "no" : "yes");
#endif
}
