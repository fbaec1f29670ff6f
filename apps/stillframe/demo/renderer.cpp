#include "renderer.hpp"

#include "graphics/gl_graphics.hpp"
#include "graphics/vulkan_graphics.hpp"

#include <array>
#include <cstdint>

#include "demo_blur_x.h"
#include "demo_blur_y.h"
#include "demo_bright.h"
#include "demo_hud_fragment.h"
#include "demo_hud_vertex.h"
#include "demo_mesh.h"
#include "demo_screen.h"
#include "demo_shadow.h"
#include "demo_sky.h"
#include "demo_solid.h"
#include "demo_tonemap.h"
#include "demo_water.h"

namespace demo {

std::span<const Recipe> recipes() {
    static const auto all =
        std::to_array<Recipe>({{Layer::shadow_map, Geometry::meshes, demo_shadow, {}},
                               {Layer::light, Geometry::meshes, demo_mesh, demo_solid},
                               {Layer::light, Geometry::meshes, demo_mesh, demo_water},
                               {Layer::light, Geometry::cover, demo_screen, demo_sky},
                               {Layer::bloom, Geometry::cover, demo_screen, demo_bright},
                               {Layer::half_blurred, Geometry::cover, demo_screen, demo_blur_x},
                               {Layer::bloom, Geometry::cover, demo_screen, demo_blur_y},
                               {Layer::screen, Geometry::cover, demo_screen, demo_tonemap},
                               {Layer::screen, Geometry::strokes, demo_hud_vertex, demo_hud_fragment}});
    return all;
}

void Renderer::prepare_for(const cli::Canvas& screen) {
    if (!painter_) {
        auto* vulkan = dynamic_cast<cli::VulkanGraphics*>(&graphics_);
        painter_ = vulkan != nullptr ? make_painter(*vulkan, screen, vertices_)
                                     : make_painter(dynamic_cast<cli::GlGraphics&>(graphics_), screen, vertices_);
    }
    if (std::exchange(size_, screen.size) != screen.size) {
        painter_->resize(size_, {(size_.width + 3) / 4, (size_.height + 3) / 4});
    }
}

void Renderer::draw_scene(const Scene& scene, const cli::Canvas& screen) {
    constexpr Mesh covering_triangle{0, 3};
    prepare_for(screen);
    painter_->upload(scene);

    painter_->begin_pass(Layer::shadow_map, Layer::shadow_map, screen);
    draw_meshes(scene, Material::solid, Program::shadow);
    painter_->end_pass();

    painter_->begin_pass(Layer::light, Layer::shadow_map, screen);
    draw_meshes(scene, Material::solid, Program::solid);
    draw_meshes(scene, Material::shadowless, Program::solid);
    draw_meshes(scene, Material::water, Program::water);
    painter_->draw(Program::sky, covering_triangle, 0, 1);
    painter_->end_pass();

    const auto filter = [&](Program program, Layer source) {
        painter_->begin_pass(recipes()[static_cast<std::size_t>(program)].target, source, screen);
        painter_->draw(program, covering_triangle, 0, 1);
        painter_->end_pass();
    };
    filter(Program::bright, Layer::light);
    filter(Program::blur_x, Layer::bloom);
    filter(Program::blur_y, Layer::half_blurred);
    filter(Program::tonemap, Layer::light);
}

void Renderer::draw_hud(std::span<const Stroke> hud, const cli::Canvas& screen) {
    constexpr Mesh quad{0, 6};
    painter_->upload(hud);
    painter_->begin_pass(Layer::screen, Layer::light, screen);
    painter_->draw(Program::hud, quad, 0, static_cast<std::uint32_t>(hud.size()));
    painter_->end_pass();
}

void Renderer::draw_meshes(const Scene& scene, Material material, Program program) {
    for (const Scene::Batch& batch : scene.batches) {
        if (batch.material == material) {
            painter_->draw(program, batch.mesh, batch.first_instance, batch.instance_count);
        }
    }
}

} // namespace demo
