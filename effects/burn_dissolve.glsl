// The picture burns away like paper: it scorches, chars and glows ahead of a hole that spreads from a point.

#include "lib/noise.glsl"
#include "lib/hash.glsl"
#include "lib/sheet.glsl"
#include "lib/turns.glsl"

uniform vec2 origin;     // = vec2(0.4, 0.35); where it catches fire, in uv, 0 to 1
uniform float width;     // = 0.16; of the scorched band, in heights of the picture, 0.02 to 0.5
uniform float roughness; // = 1.0; how ragged the edge is, 0 to 2
uniform vec3 ember;      // = vec3(1.0, 0.27, 0.04); the colour of the glow, which whitens where it is hottest
uniform float sparks;    // = 1.0; how many fly off, 0 to 2
uniform int seed;        // = 0; picks the pattern

// One to a cell of a grid that rises and sways.
float spark(vec2 point, float sway, uint key) {
    const float CELLS = 22.0;
    vec2 grid = (point + vec2(0.025 * sway - 0.15 * progress, -0.7 * progress)) * vec2(CELLS, 0.6 * CELLS);
    vec2 cell = floor(grid);
    vec4 random = signedRandoms(key + uint(int(cell.x) * 7919 + int(cell.y) * 104729));
    vec2 offset = grid - cell - 0.5 - 0.3 * random.xy;
    float size = max(0.075 + 0.035 * random.z, CELLS * _pixel.y);
    float light = max(1.0 - dot(offset, offset) / (size * size), 0.0);
    return random.w > 1.0 - 0.6 * clamp(sparks, 0.0, 2.0) ? light * light : 0.0;
}

vec4 transition(vec2 uv) {
    vec2 point = fromOrigin(uv, origin);
    uint key = uint(seed) * 0x27d4eb2fu;
    // Each octave is turned, so that their grids do not line up.
    float lobes = smoothNoise(rotate(point, vec2(2.9, 1.5)) + 0.5, key);
    float bays = smoothNoise(rotate(point, vec2(3.8, 7.7)) + 0.7 * lobes, key + 1u);
    float nicks = smoothNoise(rotate(point, vec2(23.0, -9.0)) + 0.8 * bays, key + 2u);
    float fibres = smoothNoise(rotate(point, vec2(61.0, 70.0)) + nicks, key + 3u);

    // The band starts narrow, and the edge smooth, so that the fire catches at the origin.
    float grown = min(4.0 * progress, 1.0);
    float band = clamp(width, 0.02, 0.5) * (0.25 + 0.75 * grown);
    float rough = clamp(roughness, 0.0, 2.0) * grown * (2.0 - grown);
    float ragged = rough * (0.14 * lobes + 0.065 * bays + 0.025 * nicks + 0.006 * fibres);
    // The last of the paper goes quickly, wherever the noise has put it.
    float late = max(10.0 * progress - 9.0, 0.0);
    float front = mix(-0.02, length(reachOf(origin)), progress) + late * late * 0.24 * rough;
    float unburnt = length(point) + ragged - front;
    float ahead = unburnt / band;
    float alight = ramp(25.0 * min(progress, 1.0 - progress));

    vec4 paper = getFromColor(uv);
    float scorch = alight * ramp(1.5 - 1.3 * ahead + 0.12 * nicks + 0.06 * fibres);
    // Heat browns the paper and its ink alike.
    vec3 browned = mix(paper.rgb, vec3(0.62, 0.38, 0.15) * (0.25 + 0.75 * paper.g), scorch);
    float charred = alight * ramp(1.8 - 2.7 * ahead + 0.3 * nicks + 0.2 * bays + 0.2 * fibres);
    float crack = max(1.0 - 2.5 * abs(fibres + 0.4 * nicks), 0.0);
    paper.rgb = mix(browned, vec3(0.085, 0.07, 0.065) * (1.0 - 0.7 * crack), charred);

    vec4 color = getToColor(uv);
    float remaining = covered(unburnt / _pixel.y);
    color = mix(color, paper, mix(step(progress, 0.5), remaining, alight));

    // The edge glows unevenly, and the glow creeps into the char along its cracks.
    float fanned = 0.65 + 0.3 * nicks - 0.3 * bays;
    float nearness = 1.0 / (1.0 + abs(ahead) * mix(26.0, 15.0, remaining));
    float veins = crack * crack * bump(3.2 * ahead);
    float heat = fanned * (nearness * nearness * (1.6 + 3.6 * remaining) + 1.1 * veins * remaining);
    heat = heat * bump(0.9 * ahead) + 0.3 * fanned * bump(1.5 * ahead + 0.2) * (1.0 - 0.9 * remaining);
    heat += 3.0 * spark(point, bays, key) * bump(0.55 * ahead + 0.45);
    // Light that one channel cannot hold spills into the others.
    heat *= alight;
    vec3 light = min(heat * clamp(ember, 0.0, 1.0) + 0.12 * max(heat - 1.5, 0.0), 1.0);
    float veil = min(1.4 * heat, 1.0);
    return color * (1.0 - veil) + vec4(light, veil);
}
