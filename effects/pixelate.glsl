// The picture coarsens into a mosaic, whose squares change over and sharpen into the new one.

#include "lib/hash.glsl"

uniform int count;     // = 18; rows of squares at the coarsest, 1 to 1000
uniform vec2 origin;   // = vec2(0.5, 0.5); the point that the squares grow from, in uv
uniform float scatter; // = 0.2; 0 fades all squares together, and 1 changes each at a moment of its own
uniform int seed;      // = 0; picks another pattern

vec4 transition(vec2 uv) {
    float coarse = 1.0 - abs(2.0 * progress - 1.0);
    coarse *= 0.6 + coarse * (1.2 - 0.8 * coarse);
    // Squares are whole pixels, so they are all alike and their edges are sharp.
    float largest = max(1.0 / (_pixel.y * float(clamp(count, 1, 1000))), 1.0);
    vec2 square = floor(mix(1.0, largest, coarse) + 0.5) * _pixel;
    vec2 anchor = floor(clamp(origin, 0.0, 1.0) / _pixel + 0.25) * _pixel;
    vec2 cell = floor((uv - anchor) / square);
    vec2 source = anchor + (cell + 0.5) * square;
    // A square that the border cuts may have its centre outside the picture.
    source = clamp(source, 0.5 * _pixel, 1.0 - 0.5 * _pixel);

    float random = 0.5 + 0.5 * signedRandoms(uint(seed * 15485863 + int(cell.x) * 7919 + int(cell.y) * 104729)).x;
    float delay = 0.48 * clamp(scatter, 0.0, 1.0);
    float changed = smoothstep(0.0, 0.5 - delay, progress - 0.25 - delay * random);
    return mix(getFromColor(source), getToColor(source), changed);
}
