// What the demo's renderer draws. Colours are linear light, and y is up.
#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace demo {

struct Vertex {
    glm::vec4 position;
    glm::vec4 normal;
    glm::vec4 paint; ///< Albedo, and the share of the instance's glow.
};

struct Instance {
    glm::mat4 model{1};
    glm::vec4 tint{1, 1, 1, 0}; ///< Multiplies the albedo. The last component is 0 for matte, 1 for a mirror.
    glm::vec4 glow{0};
};

/// A run of triangles in World::vertices.
struct Mesh {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
};

/// Mirrors shaders/stage.glsl.
struct Stage {
    glm::mat4 to_clip;
    glm::mat4 to_ray;
    glm::mat4 to_shadow;
    glm::vec3 eye;
    float seconds;
    glm::vec3 to_sun;
    float fog;
    glm::vec3 sun;
    float stars;
    glm::vec3 zenith;
    float clouds;
    glm::vec3 horizon;
    float exposure;
    glm::vec3 haze; ///< Brightens the sky around the sun.
    float bloom;
    glm::vec4 lamp_position;
    glm::vec4 lamp;
};

enum class Material : std::uint8_t { solid, shadowless, water };

/// One moment of a level.
struct Scene {
    struct Batch {
        Mesh mesh;
        Material material;
        std::uint32_t first_instance;
        std::uint32_t instance_count;
    };

    Stage stage{};
    std::vector<Batch> batches;
    std::vector<Instance> instances;

    void add(Mesh mesh, const Instance& instance, Material material = Material::solid);
    /// Fills in the stage's matrices, from its `eye` and `to_sun`.
    void look_at(glm::vec3 target, float aspect);
};

enum class Level : std::uint8_t { island, reactor };

/// The two levels, made from formulas.
class World {
public:
    World();

    std::span<const Vertex> vertices() const { return vertices_; }
    Scene scene(Level level, double seconds, float aspect) const;

private:
    Scene island(float seconds, float aspect) const;
    Scene reactor(float seconds, float aspect) const;

    std::vector<Vertex> vertices_;
    Mesh land_, sea_, lighthouse_, balloon_, boat_, column_, ring_, orb_, crystal_;
};

} // namespace demo
