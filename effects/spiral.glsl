// The arms of a turning spiral widen, from its centre outward, until they merge.

#include "lib/heading.glsl"

uniform vec2 origin;    // = vec2(0.5, 0.5); the centre of the spiral, in uv, 0 to 1
uniform int count;      // = 3; how many arms it has, 1 to 32
uniform float twist;    // = 600.0; how far each winds on its way out, in degrees anticlockwise, -3600 to 3600
uniform float angle;    // = 0.0; where one of them starts, in degrees anticlockwise from the right
uniform float rotation; // = -240.0; how far it turns during the run, in degrees anticlockwise
uniform float softness; // = 0.0; the width of its edge, in heights of the picture, 0 or more

const float STAGGER = 0.45;
const float LAST_TO_START = 0.8; // The corners beyond this share of the reach are too small to wait for.

vec4 transition(vec2 uv) {
    vec2 point = fromOrigin(uv, origin);
    float reach = length(reachOf(origin));
    float range = max(length(point), 1e-6);
    float arms = float(clamp(count, 1, 32));
    float winding = clamp(twist / 360.0, -10.0, 10.0) / reach;
    float start = fract(angle / 360.0) + fract(progress * rotation / 360.0);
    float fromArm = abs(2.0 * fract(arms * (circlesOf(point) - start - winding * range) + 0.5) - 1.0);

    float lastRange = LAST_TO_START * reach;
    float time = staggered(range * range / (lastRange * lastRange), STAGGER);

    // About the distance over which `fromArm`, less the time, changes by 1.
    float outward = 2.0 * arms * abs(winding) + STAGGER / ((1.0 - STAGGER) * lastRange);
    float span = 1.0 / length(vec2(outward, arms / (PI * range)));
    return reveal(uv, sweep(fromArm * span, span, edgeWidth(softness), time));
}
