// The picture dissolves in drifts of mist and sand.

#include "lib/noise.glsl"
#include "lib/hash.glsl"
#include "lib/wipe.glsl"

uniform int count;      // = 4; about how many drifts fit across the picture's shorter side, 1 or more
uniform float grain;    // = 0.3; how much of it is sand rather than mist, 0 to 1
uniform float softness; // = 0.02; about the width of an edge, in heights of the picture, 0 or more
uniform int seed;       // = 0; picks the pattern

// Each octave is finer and turned, which hides the grid.
const mat2 OCTAVE = mat2(1.84, 1.38, -1.38, 1.84);
const float STEEPEST = 4.0; // About the greatest slope of the mist, in its range for each drift.
const float GRAINS_IN_HEIGHT = 1080.0;

// From -1 to 1.
float mistAt(vec2 point) {
    vec2 second = OCTAVE * point + 17.3;
    uint key = hashBits(uint(seed) + 1u);
    return 0.55 * smoothNoise(point, key) + 0.3 * smoothNoise(second, key) + 0.15 * smoothNoise(OCTAVE * second, key);
}

vec4 transition(vec2 uv) {
    float size = cellSize(count, 8.0);
    float mist = mistAt(mat2(0.96, -0.28, 0.28, 0.96) * toScreen(uv - 0.5) / size);
    // Noise gathers around 0. This spreads it out, so that the picture goes at an even pace.
    float spreading = inversesqrt(1.0 + 6.29 * mist * mist);
    mist = 0.5 + 1.35 * mist * spreading;

    // Grains are whole pixels, so they have no edges to smooth.
    float grainPixels = max(floor(1.0 / (_pixel.y * GRAINS_IN_HEIGHT) + 0.501), 1.0);
    float sand = cellRandom(floor(uv / (_pixel * grainPixels)), seed);
    float level = mix(mist, sand, clamp(grain, 0.0, 1.0));
    float edge = edgeWidth(max(softness, 0.0) + STEEPEST * spreading * spreading * spreading * sharpEdge());
    return reveal(uv, sweep(level * size, size, edge, brisk(progress)));
}
