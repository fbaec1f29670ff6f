// A cross opens from a point and pushes the four parts of the old picture out through the corners.

#include "lib/wipe.glsl"

uniform vec2 origin;    // = vec2(0.5, 0.5); the centre of the cross, in uv, 0 to 1
uniform float push;     // = 1.0; how much the parts move with its edge, 0 to 1
uniform float softness; // = 0.0; the width of its edge, in heights of the picture, 0 or more

vec4 transition(vec2 uv) {
    vec2 point = fromOrigin(uv, origin);
    vec2 reach = reachOf(origin);
    float edge = edgeWidth(softness);
    // The arms uncover most while they are long, so they start slowly.
    float time = progress * (0.25 + 0.75 * progress);
    float kept = (1.0 - sweep(abs(point.x), reach.x, edge, time)) * (1.0 - sweep(abs(point.y), reach.y, edge, time));
    // The parts move only once the cross hides the cuts between them.
    vec2 shift = clamp(push, 0.0, 1.0) * sign(point) * max(time * (reach + edge) - edge, 0.0);
    return mix(getToColor(uv), getFromColor(uv - toUv(shift)), kept);
}
