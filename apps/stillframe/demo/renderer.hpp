// The demo's stand-in for a game's renderer. Nothing in it calls Stillframe.
#pragma once

#include "painter.hpp"

namespace demo {

/// Draws a shadow map, a multisampled HDR scene and its bloom, and tonemaps them onto the screen. Its calls belong in a
/// frame of `graphics`. Screens may differ in size, but not in format.
class Renderer {
public:
    /// `vertices` must live until the first draw.
    Renderer(cli::Graphics& graphics, std::span<const Vertex> vertices) : graphics_(graphics), vertices_(vertices) {}

    void draw_scene(const Scene& scene, const cli::Canvas& screen);
    /// After `draw_scene`.
    void draw_hud(std::span<const Stroke> hud, const cli::Canvas& screen);

private:
    void prepare_for(const cli::Canvas& screen);
    void draw_meshes(const Scene& scene, Material material, Program program);

    cli::Graphics& graphics_;
    std::span<const Vertex> vertices_;
    std::unique_ptr<Painter> painter_;
    stillframe::Size size_;
};

} // namespace demo
