// A rectangle grows from one corner of the picture to the opposite one.

#include "lib/wipe.glsl"

uniform vec2 origin;     // = vec2(0.0, 1.0); it starts in the corner nearest to this, in uv, 0 to 1
uniform float roundness; // = 0.5; how round its leading corner is, 0 to 1
uniform float softness;  // = 0.0; the width of its edge, in heights of the picture, 0 or more

vec4 transition(vec2 uv) {
    float edge = edgeWidth(softness);
    // It uncovers little while it is small, so it starts quickly.
    float time = progress * (1.75 - 0.75 * progress);
    vec2 size = time * (toScreen(vec2(1.0)) + edge);
    // It is sharp again by the end, to fill the last corner.
    float radius = clamp(roundness, 0.0, 1.0) * min(size.x, size.y) * (1.0 - time);
    vec2 beyond = abs(fromOrigin(uv, step(0.5, origin))) - size + radius;
    float inside = radius - length(max(beyond, 0.0)) - min(max(beyond.x, beyond.y), 0.0);
    return reveal(uv, ramp(inside / edge));
}
