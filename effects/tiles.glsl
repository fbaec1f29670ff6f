// Squares of the new picture grow in a wave that spreads from a point.

#include "lib/tiling.glsl"

uniform vec2 origin;    // = vec2(0.5, 0.5); where the wave starts, in uv, 0 to 1
uniform int count;      // = 9; how many squares fit across the picture's shorter side, 1 or more
uniform float stagger;  // = 0.6; the share of the run over which they start, 0 to 0.95
uniform float softness; // = 0.0; the width of their edges, in heights of the picture, 0 or more

vec4 transition(vec2 uv) {
    float size = cellSize(count, SMALLEST_TILE);
    Tile tile = squareAt(fromOrigin(uv, origin), size);
    return reveal(uv, acrossSeam(tile, grown(tile, softness, rippleTimes(tile, origin, size, stagger))));
}
