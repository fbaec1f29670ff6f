// A gust crosses the picture and blows it away in streaks.

#include "lib/hash.glsl"
#include "lib/heading.glsl"

uniform float angle;     // = 0.0; where it heads, in degrees anticlockwise from the right
uniform int count;       // = 220; how many streaks fit across the picture's shorter side, 1 or more
uniform float amplitude; // = 0.4; how far they run ahead and lag, in heights of the picture, 0 or more
uniform float push;      // = 0.5; how much they drag the old picture along, 0 to 1
uniform float softness;  // = 0.15; the length of their tails, in heights of the picture, 0 or more
uniform int seed;        // = 0; picks the pattern

const float STREAKS_IN_GUST = 11.0;

// From -1 to 1, for two streaks side by side. Neighbours share a gust.
vec2 lagsOf(float streak) {
    vec2 streaks = streak + vec2(0.0, 1.0);
    float gust = floor((streak + 0.5) / STREAKS_IN_GUST);
    vec2 gusts = mix(vec2(cellRandom(vec2(gust, 1.0), seed)), vec2(cellRandom(vec2(gust + 1.0, 1.0), seed)),
                     streaks / STREAKS_IN_GUST - gust);
    vec2 own = vec2(cellRandom(vec2(streaks.x, 0.0), seed), cellRandom(vec2(streaks.y, 0.0), seed));
    return 2.0 * mix(own, gusts, 0.4) - 1.0;
}

vec4 transition(vec2 uv) {
    vec2 heading = headingOf(angle);
    vec2 place = placeAlong(uv, heading);
    float span = spanAlong(heading);
    float edge = edgeWidth(softness);
    float stray = strayOf(amplitude, span);

    float size = cellSize(count, 1.5);
    float streak = floor(place.y / size);
    float seam = ramp(0.5 + (place.y - (streak + 0.5) * size) / sharpEdge());
    vec2 places = place.x + stray * lagsOf(streak);
    float share = mix(sweep(places.x, span, edge, progress), sweep(places.y, span, edge, progress), seam);

    // The drag sets in some way ahead of the streaks. It has no seams, which could not be anti-aliased.
    float ahead = mix(places.x, places.y, place.y / size - streak) - progress * (span + edge);
    float near = clamp(1.0 - ahead / (stray + 1e-6), 0.0, 2.0);
    vec2 shift = heading * (0.25 * clamp(push, 0.0, 1.0) * stray * near * near);
    return mix(getFromColor(uv - toUv(shift)), getToColor(uv), share);
}
