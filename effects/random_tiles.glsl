// Squares of the new picture fade in, in a random order.

#include "lib/hash.glsl"
#include "lib/tiling.glsl"

uniform int count;     // = 9; how many squares fit across the picture's shorter side, 1 or more
uniform float stagger; // = 0.85; the share of the run over which they start, 0 to 0.95
uniform int seed;      // = 0; picks the order

float shareOf(vec2 center, float size) {
    float delay = waveStagger(stagger, min(ratio, 1.0) - size, 3.0 * size);
    return staggered(cellRandom(floor(center / size + 0.5), seed), delay);
}

vec4 transition(vec2 uv) {
    float size = cellSize(count, 2.0);
    Tile tile = squareAt(toScreen(uv) - 0.5 * size, size);
    return reveal(uv, acrossSeam(tile, vec2(shareOf(tile.center, size), shareOf(neighborOf(tile), size))));
}
