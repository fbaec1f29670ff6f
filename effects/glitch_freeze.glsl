// The picture breaks up like a failing video signal, and its blocks resolve into the new one.

// The damage moves pixels about but adds almost no light, and each block changes over only once, so nothing flashes.

#include "lib/hash.glsl"
#include "lib/wipe.glsl"

uniform int count;      // = 14; how many rows of blocks fit across the picture's shorter side, 1 or more
uniform float strength; // = 1.0; how far blocks and lines are thrown, 0 to 3
uniform float split;    // = 1.0; how far the colour channels part, 0 to 3
uniform int jolts;      // = 16; how many times the damage changes, 1 to 60
uniform int seed;       // = 0; picks the pattern

const float LINES = 216.0;

// The picture's rows are cut into blocks of a length that differs from row to row.
vec4 blockRandoms(vec2 place, int key) {
    int rowKey = key + int(floor(place.y)) * 7919;
    float stretch = signedRandoms(uint(rowKey)).x;
    return signedRandoms(uint(rowKey + 104729 * int(floor(place.x * (0.37 + 0.25 * stretch) + 5.0 * stretch))));
}

vec4 transition(vec2 uv) {
    float damage = min(6.0 * progress * (1.0 - progress), 1.0);
    int jolt = seed * 15485863 + int(progress * float(clamp(jolts, 1, 60))) * 1299709;
    vec4 whole = signedRandoms(uint(jolt + 1));
    float throwing = clamp(strength, 0.0, 3.0) * damage;
    vec2 grid = toScreen(vec2(1.0 / cellSize(count, 2.0)));

    // A tear drags the lines above it sideways, and each of those shakes by itself.
    float line = floor(uv.y * LINES);
    float lineRandom = signedRandoms(uint(jolt + 31 * int(line))).x;
    float torn = max(1.0 - 9.0 * fract(line * (1.5 / LINES) + whole.x), 0.0);
    vec2 shift = vec2(torn * torn * 0.12 * whole.y + 0.025 * lineRandom * torn, 0.0);

    // Thick slabs slip sideways, and thin blocks jump both ways.
    vec4 slab = signedRandoms(uint(jolt + 613 * int(uv.y * grid.y * (0.55 + 0.25 * whole.z) + whole.w + 3.0)));
    float slipped = slab.x > 1.0 - 0.9 * damage ? 1.0 : 0.0;
    vec4 block = blockRandoms(uv * grid * vec2(1.0, 2.0), jolt);
    float jumped = block.x > 1.0 - 0.4 * damage ? 1.0 : 0.0;
    shift.x += slipped * (0.09 * slab.y + 0.004 * lineRandom * slab.w);
    shift += jumped * vec2(0.1, 0.05) * block.yz;
    vec2 source = uv + throwing * shift;

    // The blocks that change over keep their places throughout. Some channels go a moment before the others.
    vec4 patchRandoms = blockRandoms(vec2(source.x, uv.y) * grid, seed * 32452843 + 5);
    float due = 0.53 + 0.38 * patchRandoms.x + 0.02 * patchRandoms.y * block.w;
    vec2 changed = step(due + vec2(0.035, -0.035) * patchRandoms.z, vec2(progress));

    // Some blocks lose their detail, and smear into streaks.
    vec2 coarse = grid * vec2(block.w > 0.5 ? 0.5 : 5.0, 8.0);
    source = jumped * block.w * throwing > 0.1 ? (floor(source * coarse) + 0.5) / coarse : source;

    float parting = 0.004 + 0.002 * whole.z + 0.012 * slipped * slab.z + 0.012 * jumped + 0.01 * torn;
    vec2 apart = clamp(split, 0.0, 3.0) * damage * vec2(parting / ratio, 0.002 * whole.w);
    vec2 ahead = vec2(fract(source.x + apart.x), source.y + apart.y);
    vec2 behind = vec2(fract(source.x - apart.x), source.y - apart.y);
    vec4 first = mix(getFromColor(ahead), getToColor(ahead), changed.x);
    vec4 second = mix(getFromColor(behind), getToColor(behind), changed.y);
    // Red parts from cyan, or in some slabs magenta from green.
    vec4 color = vec4(first.r, second.g, slab.w > 0.4 ? first.b : second.b, 0.5 * (first.a + second.a));

    // Alternate lines are lighter and darker, if there are enough pixels to show them.
    float scanline = (4.0 * fract(0.5 * line) - 1.0) * clamp(1.0 / (LINES * _pixel.y) - 2.0, 0.0, 1.0);
    color.rgb *= 1.0 + min(throwing, 1.0) * (0.06 * scanline + 0.25 * torn * lineRandom);
    return color;
}
