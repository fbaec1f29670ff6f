#include "scene.hpp"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/noise.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

namespace demo {
namespace {

using glm::vec2;
using glm::vec3;
using glm::vec4;

constexpr float full_turn = 2 * std::numbers::pi_v<float>;
constexpr vec3 up{0, 1, 0};

glm::mat4 place(vec3 position, float scale = 1, float angle = 0, vec3 axis = up) {
    return glm::scale(glm::rotate(glm::translate(glm::mat4(1), position), angle, axis), vec3(scale));
}

vec3 on_circle(float angle, float radius, float height) {
    return {std::sin(angle) * radius, height, std::cos(angle) * radius};
}

/// From 0 to 1, and the same on every platform.
float scatter(int index, int channel) {
    auto bits = static_cast<std::uint32_t>(index * 16 + channel + 1) * 0x9e3779b1U;
    bits = (bits ^ bits >> 15U) * 0x85ebca77U;
    return static_cast<float>((bits ^ bits >> 13U) & 0xffffU) / 0xffff;
}

/// A point on the outline of a body of revolution, and the paint from there to the next one.
struct Station {
    float radius;
    float height;
    vec4 paint{1};
};

struct Lathe {
    int sides = 8;
    glm::mat4 model{1};
    /// Multiplies the paint of every other side.
    vec4 stripe{1};
    bool smooth = false;
};

/// Appends meshes to a vertex list.
class Modeller {
public:
    explicit Modeller(std::vector<Vertex>& vertices) : vertices_(vertices) {}

    void triangle(vec3 a, vec3 b, vec3 c, vec4 paint) {
        const vec3 area = glm::cross(b - a, c - a);
        if (glm::length(area) > 1e-7F) {
            for (const vec3 corner : {a, b, c}) {
                vertices_.push_back({{corner, 1}, {glm::normalize(area), 0}, paint});
            }
        }
    }

    /// The outline runs upwards on the outside.
    void lathe(const std::vector<Station>& outline, const Lathe& options) {
        for (std::size_t i = 0; i + 1 < outline.size(); ++i) {
            for (int side = 0; side < options.sides; ++side) {
                const std::array quad{turned(outline, i, side, options), turned(outline, i, side + 1, options),
                                      turned(outline, i + 1, side + 1, options), turned(outline, i + 1, side, options)};
                const vec4 paint = outline[i].paint * (side % 2 == 1 ? options.stripe : vec4(1));
                if (options.smooth) {
                    for (const std::size_t corner : {0, 1, 2, 0, 2, 3}) {
                        vertices_.push_back({quad.at(corner).position, quad.at(corner).normal, paint});
                    }
                } else {
                    triangle(quad[0].position, quad[1].position, quad[2].position, paint);
                    triangle(quad[0].position, quad[2].position, quad[3].position, paint);
                }
            }
        }
    }

    void add(const Vertex& vertex) { vertices_.push_back(vertex); }

    /// All that was added since the last call.
    Mesh finish() {
        const std::uint32_t first = std::exchange(finished_, static_cast<std::uint32_t>(vertices_.size()));
        return {first, finished_ - first};
    }

private:
    static Vertex turned(const std::vector<Station>& outline, std::size_t i, int side, const Lathe& options) {
        const float angle = full_turn * static_cast<float>(side) / static_cast<float>(options.sides);
        const Station& below = outline[i == 0 ? 0 : i - 1];
        const Station& above = outline[std::min(i + 1, outline.size() - 1)];
        const vec3 normal = on_circle(angle, above.height - below.height, below.radius - above.radius);
        return {options.model * vec4(on_circle(angle, outline[i].radius, outline[i].height), 1),
                options.model * vec4(glm::normalize(normal), 0),
                {}};
    }

    std::vector<Vertex>& vertices_;
    std::uint32_t finished_ = 0;
};

/// Part of a circle as an outline, anticlockwise from its lowest point.
std::vector<Station> arc(float center, float radius, float turns, int steps) {
    std::vector<Station> outline;
    for (int step = 0; step <= steps; ++step) {
        const float angle = full_turn * turns * static_cast<float>(step) / static_cast<float>(steps);
        outline.push_back({center + radius * std::sin(angle), -radius * std::cos(angle)});
    }
    return outline;
}

// The island.

constexpr vec2 cape{5.2F, 2.2F};
constexpr float cape_height = 1.7F;

float mound(vec2 point, vec2 center, float radius) {
    const vec2 offset = (point - center) / radius;
    return std::exp(-glm::dot(offset, offset));
}

float ground_height(vec2 point) {
    const float peaks = 4.3F * mound(point, {-3.6F, -1.6F}, 2.3F) + 2.3F * mound(point, {-0.4F, -2.6F}, 1.9F);
    const float rough = glm::simplex(point * 0.3F) * 0.4F + glm::simplex(point * 0.9F) * (0.1F + 0.09F * peaks);
    const float hills = -1.7F + 3.3F * mound(point * vec2(0.8F, 1), {-1.2F, 0}, 6.4F) + peaks + rough;
    return glm::mix(hills, cape_height, std::min(1.5F * mound(point, cape, 1.6F), 1.0F));
}

vec4 ground_paint(float height, float flatness) {
    if (height < 0.3F) {
        return {0.8F, 0.6F, 0.34F, 0};
    }
    if (flatness < 0.7F || height > 3.4F) {
        return {0.34F, 0.27F, 0.27F, 0};
    }
    return glm::mix(vec4(0.3F, 0.42F, 0.06F, 0), vec4(0.11F, 0.27F, 0.07F, 0), std::min(height / 2.5F, 1.0F));
}

/// Calls `visit` with the corners of each triangle of a square grid around the origin.
template <class Visit>
void for_each_triangle(int reach, Visit visit) {
    for (int row = -reach; row < reach; ++row) {
        for (int column = -reach; column < reach; ++column) {
            const vec2 corner(column, row);
            visit(std::array{corner, corner + vec2(0, 1), corner + vec2(1, 1)});
            visit(std::array{corner, corner + vec2(1, 1), corner + vec2(1, 0)});
        }
    }
}

void plant_pines(Modeller& modeller) {
    for (int i = 0; i < 420; ++i) {
        const vec2 spot = vec2(scatter(i, 0), scatter(i, 1)) * vec2(20, 14) - vec2(11, 7);
        const float height = ground_height(spot);
        if (height > 0.45F && height < 2.6F && glm::distance(spot, cape) > 2.4F && glm::simplex(spot * 0.35F) > -0.3F) {
            const vec4 needles = glm::mix(vec4(0.03F, 0.17F, 0.07F, 0), vec4(0.17F, 0.3F, 0.04F, 0), scatter(i, 2));
            modeller.lathe({{0.06F, -0.2F, {0.15F, 0.07F, 0.03F, 0}},
                            {0.06F, 0.2F, needles},
                            {0.38F, 0.2F, needles},
                            {0.14F, 0.65F, needles},
                            {0.27F, 0.62F, needles},
                            {0, 1.25F}},
                           {.sides = 5, .model = place({spot.x, height, spot.y}, 0.6F + 0.5F * scatter(i, 3), spot.x)});
        }
    }
}

Mesh model_land(Modeller& modeller) {
    for_each_triangle(24, [&](const std::array<vec2, 3>& cells) {
        std::array<vec3, 3> corners{};
        std::ranges::transform(cells, corners.begin(), [](vec2 cell) {
            const vec2 point = 0.5F * cell + 0.14F * vec2(glm::simplex(cell), glm::simplex(cell + 40.0F));
            return vec3(point.x, ground_height(point), point.y);
        });
        const auto [a, b, c] = corners;
        if (std::max({a.y, b.y, c.y}) > 0) {
            const float flatness = glm::normalize(glm::cross(b - a, c - a)).y;
            modeller.triangle(a, b, c, ground_paint((a.y + b.y + c.y) / 3, flatness));
        }
    });
    plant_pines(modeller);
    return modeller.finish();
}

Mesh model_sea(Modeller& modeller) {
    constexpr int reach = 22;
    for_each_triangle(reach, [&](const std::array<vec2, 3>& cells) {
        for (const vec2 cell : cells) {
            // The outermost cells stretch to the horizon.
            const vec2 point = cell * (std::max(std::abs(cell.x), std::abs(cell.y)) < reach ? 0.7F : 30.0F);
            const float shallow = 1 - glm::smoothstep(0.0F, 1.3F, -ground_height(point));
            const vec3 paint = glm::mix(vec3(0.005F, 0.09F, 0.2F), vec3(0.1F, 0.75F, 0.62F), shallow * shallow);
            modeller.add({{point.x, 0, point.y, 1}, {up, 0}, {paint, 0}});
        }
    });
    return modeller.finish();
}

Mesh model_lighthouse(Modeller& modeller) {
    constexpr vec4 white{0.9F, 0.87F, 0.82F, 0};
    constexpr vec4 red{0.75F, 0.05F, 0.04F, 0};
    constexpr vec4 iron{0.05F, 0.05F, 0.07F, 0};
    modeller.lathe({{0.8F, -0.2F, white},
                    {0.76F, 0.25F, white},
                    {0.6F, 0.25F, red},
                    {0.55F, 0.9F, white},
                    {0.5F, 1.55F, red},
                    {0.45F, 2.2F, white},
                    {0.4F, 2.85F, iron},
                    {0.6F, 2.95F, iron},
                    {0.6F, 3.1F, iron},
                    {0.3F, 3.1F, vec4(1)},
                    {0.3F, 3.55F, red},
                    {0.48F, 3.55F, red},
                    {0, 4.1F}},
                   {.sides = 14});
    return modeller.finish();
}

Mesh model_balloon(Modeller& modeller) {
    std::vector<Station> envelope = arc(0, 1, 0.5F, 10);
    envelope.erase(envelope.begin(), envelope.begin() + 3);
    envelope.insert(envelope.begin(), {0.2F, -1.35F});
    modeller.lathe(envelope, {.sides = 16, .stripe = {0.95F, 0.14F, 0.1F, 1}});
    constexpr vec4 wicker{0.2F, 0.09F, 0.04F, 0};
    modeller.lathe(
        {{0, -1.8F, wicker}, {0.15F, -1.8F, wicker}, {0.19F, -1.58F, wicker}, {0.02F, -1.58F, wicker}, {0.02F, -1.3F}},
        {.sides = 6});
    return modeller.finish();
}

Mesh model_boat(Modeller& modeller) {
    constexpr vec4 hull{0.5F, 0.1F, 0.05F, 0};
    modeller.lathe({{0.7F, -0.05F, hull}, {1, 0.22F, {0.7F, 0.5F, 0.3F, 0}}, {0, 0.22F}},
                   {.model = glm::scale(glm::mat4(1), {0.3F, 1, 0.9F})});
    constexpr vec4 canvas{0.95F, 0.9F, 0.8F, 1};
    for (const vec3 clew : {vec3(0.2F, 0.36F, -0.85F), vec3(0.1F, 0.3F, 0.9F)}) {
        const vec3 tack{0, 0.36F, 0.06F * clew.z};
        const vec3 head{0, 1.9F - 0.2F * clew.z, 0.03F * clew.z};
        modeller.triangle(tack, clew, head, canvas);
        modeller.triangle(clew, tack, head, canvas);
    }
    return modeller.finish();
}

// The reactor.

Mesh model_column(Modeller& modeller) {
    constexpr vec4 dark{1, 1, 1, 0};
    modeller.lathe({{0.95F, -1, dark}, {0.95F, -0.03F, vec4(1)}, {0.87F, 0, dark}, {0, 0}}, {.sides = 6});
    return modeller.finish();
}

Mesh model_ring(Modeller& modeller) {
    constexpr vec4 metal{1, 1, 1, 0};
    modeller.lathe({{0.96F, -0.05F, metal},
                    {1, -0.05F, metal},
                    {1.012F, -0.01F, vec4(1)},
                    {1.012F, 0.01F, metal},
                    {1, 0.05F, metal},
                    {0.96F, 0.05F, metal},
                    {0.96F, -0.05F}},
                   {.sides = 56, .smooth = true});
    return modeller.finish();
}

Mesh model_sphere(Modeller& modeller, int steps, const Lathe& options) {
    modeller.lathe(arc(0, 1, 0.5F, steps), options);
    return modeller.finish();
}

constexpr vec3 cyan{0.03F, 0.75F, 1};
constexpr vec3 magenta{1, 0.04F, 0.5F};

} // namespace

void Scene::add(Mesh mesh, const Instance& instance, Material material) {
    if (batches.empty() || batches.back().mesh.first != mesh.first || batches.back().material != material) {
        batches.push_back({mesh, material, static_cast<std::uint32_t>(instances.size()), 0});
    }
    ++batches.back().instance_count;
    instances.push_back(instance);
}

void Scene::look_at(vec3 target, float aspect) {
    // Vulkan's y points down.
    const glm::mat4 flip = glm::scale(glm::mat4(1), {1, -1, 1});
    const glm::mat4 lens = flip * glm::perspectiveRH_ZO(0.68F, aspect, 3.0F, 1000.0F);
    const glm::mat4 view = glm::lookAt(stage.eye, target, up);
    stage.to_clip = lens * view;
    stage.to_ray = glm::inverse(lens * glm::mat4(glm::mat3(view)));
    stage.to_shadow =
        flip * glm::orthoRH_ZO(-14.0F, 14.0F, -9.0F, 9.0F, -30.0F, 40.0F) * glm::lookAt(stage.to_sun, vec3(0), up);
}

World::World() {
    Modeller modeller(vertices_);
    land_ = model_land(modeller);
    sea_ = model_sea(modeller);
    lighthouse_ = model_lighthouse(modeller);
    balloon_ = model_balloon(modeller);
    boat_ = model_boat(modeller);
    column_ = model_column(modeller);
    ring_ = model_ring(modeller);
    orb_ = model_sphere(modeller, 14, {.sides = 28, .smooth = true});
    crystal_ = model_sphere(modeller, 2, {.sides = 4, .stripe = {1, 1, 1, 0.35F}});
}

Scene World::scene(Level level, double seconds, float aspect) const {
    const auto time = static_cast<float>(seconds);
    return level == Level::island ? island(time, aspect) : reactor(time, aspect);
}

Scene World::island(float seconds, float aspect) const {
    const vec3 lantern{cape.x, cape_height + 3.3F, cape.y};
    Scene scene{.stage = {.eye = on_circle(0.25F * std::sin(seconds * 0.25F), 23, 5),
                          .seconds = seconds,
                          .to_sun = glm::normalize(vec3(0.34F, 0.085F, -0.93F)),
                          .fog = 0.0035F,
                          .sun = {4.2F, 2, 0.7F},
                          .zenith = {0.04F, 0.17F, 0.52F},
                          .clouds = 0.7F,
                          .horizon = {1, 0.36F, 0.24F},
                          .exposure = 1,
                          .haze = {0.8F, 0.27F, 0},
                          .bloom = 0.35F,
                          // Stands in for the light that the sky behind the camera would give.
                          .lamp_position = {70, 32, 30, 1},
                          .lamp = vec4(2.2F, 1.3F, 0.65F, 0) * 7000.0F}};
    scene.look_at({0.4F, 2.9F, 0}, aspect);
    scene.add(land_, {});
    scene.add(lighthouse_, {.model = place(lantern - 3.3F * up), .glow = {9, 6, 2, 0}});

    const std::array<std::pair<vec3, vec3>, 4> balloons{{{{-8.2F, 6.8F, 3}, {1, 0.9F, 0.75F}},
                                                         {{1.6F, 8.4F, -5}, {1, 0.62F, 0.08F}},
                                                         {{-13.5F, 10, -22}, {0.2F, 0.75F, 0.9F}},
                                                         {{8, 16, -34}, {1, 0.9F, 0.75F}}}};
    for (const auto& [home, silk] : balloons) {
        const vec3 drift{std::sin(seconds * 0.2F + home.z), 0.35F * std::sin(seconds * 0.7F + home.x), 0};
        scene.add(
            balloon_,
            {.model = place(home + drift, 1.1F, seconds * 0.15F), .tint = {silk, 0}, .glow = {0.12F, 0.03F, 0, 0}},
            Material::shadowless);
    }
    for (const float start : {-0.42F, 0.75F, 3.6F}) {
        const float course = start + seconds * 0.05F;
        const glm::mat4 afloat = place(on_circle(course, 10.8F, 0), 0.75F, course + full_turn / 4);
        scene.add(boat_, {.model = glm::rotate(afloat, 0.1F * std::sin(seconds * 1.7F + start), {0, 0, 1}),
                          .glow = {0.3F, 0.17F, 0.08F, 0}});
    }
    scene.add(sea_, {.tint = {1, 1, 1, 0.22F}}, Material::water);
    return scene;
}

Scene World::reactor(float seconds, float aspect) const {
    const vec3 core{0, 4.6F + 0.2F * std::sin(seconds * 1.3F), 0};
    Scene scene{.stage = {.eye = on_circle(0.3F * std::sin(seconds * 0.3F - 0.5F), 19, 7),
                          .seconds = seconds,
                          .to_sun = glm::normalize(vec3(-0.8F, 0.3F, -0.5F)),
                          .fog = 0.027F,
                          .sun = {0.02F, 0.03F, 0.06F},
                          .stars = 2.5F,
                          .zenith = {0.001F, 0.002F, 0.012F},
                          .clouds = 0.25F,
                          .horizon = {0.04F, 0.008F, 0.11F},
                          .exposure = 1.2F,
                          .haze = {0, 0.025F, 0.07F},
                          .bloom = 0.8F,
                          .lamp_position = {core, 1},
                          .lamp = {4, 26, 48, 0}}};
    scene.look_at({0, 3.6F, 0}, aspect);
    scene.add(orb_, {.model = place(core, 1.05F), .tint = {0, 0, 0, 0}, .glow = {0.6F, 5, 9, 0}}, Material::shadowless);
    for (const float ring : {0.0F, 1.0F, 2.0F}) {
        const glm::mat4 gimbal = place(core, 1.9F + 0.75F * ring, seconds * (0.5F - 0.4F * ring) + ring * 2.1F);
        scene.add(ring_, {.model = glm::rotate(gimbal, 0.9F + ring * 0.5F + seconds * 0.45F, {1, 0, 0}),
                          .tint = {0.5F, 0.55F, 0.7F, 0.45F},
                          .glow = {magenta * 6.0F, 0}});
    }
    for (int i = 0; i < 36; ++i) {
        const float angle = full_turn * scatter(i, 0) + seconds * (0.1F + 0.2F * scatter(i, 1));
        const glm::mat4 adrift = place(on_circle(angle, 5 + 7 * scatter(i, 2), 2.5F + 5.5F * scatter(i, 3)),
                                       0.06F + 0.14F * scatter(i, 4), seconds + angle);
        scene.add(crystal_, {.model = glm::scale(adrift, {1, 2, 1}), .glow = {(i % 3 == 0 ? magenta : cyan) * 2.5F, 0}},
                  Material::shadowless);
    }
    constexpr float girth = 1.3F;
    // From near to far, so that the depth test spares the hidden sides.
    for (int row = 4; row > -14; --row) {
        const int reach = 7 - row / 2;
        for (int column = -reach; column <= reach; ++column) {
            const vec2 spot = vec2(column * 2 + (row & 1), row) * vec2(std::numbers::sqrt3_v<float> / 2, 1.5F) * girth;
            const float range = glm::length(spot);
            const float crest = 0.5F + 0.5F * std::sin(range * 0.62F - seconds * 2.2F);
            const float tower = scatter(row * 100 + column, 0);
            const float skyline = std::pow(tower, 6.0F) * glm::smoothstep(6.0F, 30.0F, range - spot.y * 0.6F) * 3.4F;
            const vec3 neon = glm::mix(cyan, magenta, glm::smoothstep(3.0F, 15.0F, range));
            const float top = crest * 0.7F + tower * 0.2F + skyline;
            scene.add(column_,
                      {.model = glm::scale(place({spot.x, top - 0.8F, spot.y}), {girth, top + 0.15F, girth}),
                       .tint = {0.04F, 0.045F, 0.1F, 0.12F},
                       .glow = {neon * (0.3F + 3.0F * crest * crest * crest), 0}},
                      Material::shadowless);
        }
    }
    return scene;
}

} // namespace demo
