// The cells of a honeycomb shrink away in a wave that spreads from a point.

#include "lib/tiling.glsl"

uniform vec2 origin;    // = vec2(0.5, 0.5); where the wave starts, in uv, 0 to 1
uniform int count;      // = 8; how many cells fit across the picture's shorter side, 1 or more
uniform float stagger;  // = 0.6; the share of the run over which they start, 0 to 0.95
uniform float softness; // = 0.0; the width of their edges, in heights of the picture, 0 or more

const vec2 SLANT = vec2(0.5, 0.8660254);

// The centres lie on two rectangular grids.
Tile hexagonAt(vec2 point, float size) {
    vec2 period = 2.0 * size * SLANT;
    vec2 even = (fract(point / period + 0.5) - 0.5) * period;
    vec2 odd = even - 0.5 * period * sideOf(even);
    vec2 offset = dot(even, even) < dot(odd, odd) ? even : odd;
    vec2 outward = sideOf(offset) * (dot(abs(offset), SLANT) > abs(offset.x) ? SLANT : vec2(1.0, 0.0));
    return Tile(point - offset, outward, 0.5 * size - dot(offset, outward), 0.5 * size);
}

vec4 transition(vec2 uv) {
    float size = cellSize(count, SMALLEST_TILE);
    Tile tile = hexagonAt(fromOrigin(uv, origin), size);
    return reveal(uv, acrossSeam(tile, shrunk(tile, softness, rippleTimes(tile, origin, size, stagger))));
}
