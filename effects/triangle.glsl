// Triangles shrink away in a wave that spreads from a point.

#include "lib/tiling.glsl"

uniform vec2 origin;    // = vec2(0.5, 0.5); where the wave starts, in uv, 0 to 1
uniform int count;      // = 6; how many triangles fit across the picture's shorter side, 1 or more
uniform float stagger;  // = 0.6; the share of the run over which they start, 0 to 0.95
uniform float softness; // = 0.0; the width of their edges, in heights of the picture, 0 or more

// From each side of an upright triangle toward the opposite corner.
const vec2 UP = vec2(0.0, 1.0);
const vec2 LEFT = vec2(-0.8660254, -0.5);
const vec2 RIGHT = vec2(0.8660254, -0.5);

Tile triangleAt(vec2 point, float height) {
    // Two families of lines make rhombuses, each of an upright triangle and an inverted one.
    vec2 rhombus = fract(vec2(dot(point, UP), dot(point, LEFT)) / height + 1.0 / 3.0);
    float upright = rhombus.x + rhombus.y < 1.0 ? 1.0 : -1.0;
    rhombus = 0.5 + upright * (rhombus - 0.5);
    vec3 depths = height * vec3(rhombus, 1.0 - rhombus.x - rhombus.y);
    vec2 offset = upright * (2.0 / 3.0) * (depths.x * UP + depths.y * LEFT + depths.z * RIGHT);
    vec2 inward = depths.x < min(depths.y, depths.z) ? UP : depths.y < depths.z ? LEFT : RIGHT;
    return Tile(point - offset, -upright * inward, min(depths.x, min(depths.y, depths.z)), height / 3.0);
}

vec4 transition(vec2 uv) {
    float size = cellSize(count, SMALLEST_TILE);
    Tile tile = triangleAt(fromOrigin(uv, origin), size);
    return reveal(uv, acrossSeam(tile, shrunk(tile, softness, rippleTimes(tile, origin, size, stagger))));
}
