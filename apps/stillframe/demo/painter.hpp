// The few operations that the demo's renderer needs of a graphics API.
#pragma once

#include "graphics/graphics.hpp"
#include "hud.hpp"
#include "scene.hpp"

#include <span>

namespace cli {
class GlGraphics;
class VulkanGraphics;
} // namespace cli

namespace demo {

/// `light` is drawn multisampled and with depth. All but `shadow_map` and `screen` hold 16-bit floats.
enum class Layer : std::uint8_t { shadow_map, light, bloom, half_blurred, screen };
inline constexpr std::size_t own_layers = 4;
inline constexpr stillframe::Size shadow_size{1024, 1024};
inline constexpr int scene_samples = 4;

enum class Program : std::uint8_t { shadow, solid, water, sky, bright, blur_x, blur_y, tonemap, hud };

/// Meshes are culled, and have vertices and instances. Strokes are instances, and are blended.
enum class Geometry : std::uint8_t { cover, meshes, strokes };

/// The shaders are SPIR-V, with Vulkan's clip space.
struct Recipe {
    Layer target;
    Geometry geometry;
    std::span<const std::uint32_t> vertex_shader;
    std::span<const std::uint32_t> fragment_shader;

    std::uint32_t vertex_vectors() const { return geometry == Geometry::meshes ? vectors_in<Vertex> : 0; }
    std::uint32_t instance_vectors() const {
        return geometry == Geometry::meshes    ? vectors_in<Instance>
               : geometry == Geometry::strokes ? vectors_in<Stroke>
                                               : 0;
    }

    template <class Row>
    static constexpr std::uint32_t vectors_in = sizeof(Row) / sizeof(glm::vec4);
};

/// One for each Program, in order.
std::span<const Recipe> recipes();

/// It draws in the frame that its Graphics has begun.
class Painter {
public:
    Painter() = default;
    Painter(const Painter&) = delete;
    Painter& operator=(const Painter&) = delete;
    virtual ~Painter() = default;

    /// Call it before the frame's first pass.
    virtual void resize(stillframe::Size light, stillframe::Size bloom) = 0;
    /// Once a frame each, before the draws that use them.
    virtual void upload(const Scene& scene) = 0;
    virtual void upload(std::span<const Stroke> hud) = 0;

    /// Shaders find `source` at binding 1. If that is `light`, they find `bloom` at binding 2.
    virtual void begin_pass(Layer target, Layer source, const cli::Canvas& screen) = 0;
    virtual void draw(Program program, Mesh mesh, std::uint32_t first_instance, std::uint32_t instance_count) = 0;
    virtual void end_pass() = 0;
};

/// For screens with the format and origin of `screen`.
std::unique_ptr<Painter> make_painter(cli::VulkanGraphics& graphics, const cli::Canvas& screen,
                                      std::span<const Vertex> vertices);
std::unique_ptr<Painter> make_painter(cli::GlGraphics& graphics, const cli::Canvas& screen,
                                      std::span<const Vertex> vertices);

} // namespace demo
