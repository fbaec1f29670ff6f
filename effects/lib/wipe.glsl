// A wipe gives each pixel a distance, and moves an anti-aliased edge along it. Lengths are in screen space.

#include "lib/screen.glsl"

const vec2 DIAGONAL = vec2(0.70710678);

// Like smoothstep(0.0, 1.0, x).
float ramp(float x) {
    x = clamp(x, 0.0, 1.0);
    return x * x * (3.0 - 2.0 * x);
}

// Hurries through both ends of a time, for shapes that change little area there.
float brisk(float time) {
    return 2.0 * time - ramp(time);
}

// Just wide enough to anti-alias.
float sharpEdge() {
    return 1.5 * _pixel.y;
}

// Past the upper limit any wipe looks like a fade.
float edgeWidth(float softness) {
    return clamp(softness, sharpEdge(), 100.0);
}

// How much of the new picture shows at `place`, from 0 to `span`. The edge lies wholly before that range at time 0,
// and wholly past it at time 1.
float sweep(float place, float span, float edge, float time) {
    return ramp((time * (span + edge) - place) / edge);
}

// The own time of a part, where parts start in their `order` from 0 to 1, over the share `stagger` of the run.
float staggered(float order, float stagger) {
    float delay = clamp(stagger, 0.0, 0.95);
    return clamp((progress - delay * clamp(order, 0.0, 1.0)) / (1.0 - delay), 0.0, 1.0);
}

// The length of which `count` fit across the picture's shorter side, but no less than `pixels`.
float cellSize(int count, float pixels) {
    return max(min(ratio, 1.0) / float(max(count, 1)), pixels * _pixel.y);
}

// An origin outside the picture is moved to its border, so that the wipe shows from the start.
vec2 fromOrigin(vec2 uv, vec2 origin) {
    return toScreen(uv - clamp(origin, 0.0, 1.0));
}

// From there to the farthest corner, on each axis.
vec2 reachOf(vec2 origin) {
    return toScreen(0.5 + abs(clamp(origin, 0.0, 1.0) - 0.5));
}

vec4 reveal(vec2 uv, float share) {
    return mix(getFromColor(uv), getToColor(uv), share);
}
