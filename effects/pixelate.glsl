// The picture coarsens into a mosaic, which changes to the new one and sharpens again.

#include "lib/hash.glsl"
#include "lib/wipe.glsl"

uniform int count;     // = 18; how many squares fit across the picture's shorter side at the coarsest, 1 or more
uniform vec2 origin;   // = vec2(0.5, 0.5); the point that the squares grow from, in uv, 0 to 1
uniform float stagger; // = 0.15; the share of the run over which they start to change, 0 to 0.95
uniform int seed;      // = 0; picks the order

vec4 transition(vec2 uv) {
    float coarse = 1.0 - abs(2.0 * progress - 1.0);
    coarse *= 0.6 + coarse * (1.2 - 0.8 * coarse);
    // Squares are whole pixels, so they are all alike and their edges are sharp.
    float largest = cellSize(count, 6.0) / _pixel.y;
    float square = floor(mix(1.0, largest, coarse) + 0.5);
    vec2 anchor = floor(clamp(origin, 0.0, 1.0) / _pixel + 0.25);
    vec2 cell = floor((uv / _pixel - anchor) / square);
    vec2 source = _centerOf(anchor + cell * square + floor(0.5 * square));

    float changed = ramp(staggered(cellRandom(cell, seed), stagger));
    return mix(getFromColor(source), getToColor(source), changed);
}
