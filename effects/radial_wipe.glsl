// A hand sweeps around a point like a clock's.

#include "lib/heading.glsl"

uniform vec2 origin;    // = vec2(0.5, 0.5); the pivot (on the border, one hand fans out), in uv, 0 to 1
uniform float angle;    // = 90.0; where the hand starts, in degrees anticlockwise from the right
uniform int count;      // = 1; how many hands share the circle, 1 to 64
uniform bool clockwise; // = true; which way they turn
uniform float softness; // = 0.0; the width of their edges, in heights of the picture, 0 or more

vec4 transition(vec2 uv) {
    vec2 point = fromOrigin(uv, origin);
    vec2 inward = step(origin, vec2(0.0)) - step(1.0, origin);
    float borders = dot(inward, inward);
    bool fans = borders > 0.0;
    float circles = circlesOf(unrotate(point, fans ? inward : headingOf(angle))) * (clockwise ? -1.0 : 1.0);

    // Measuring from the middle of the swept wedge anti-aliases both of its sides.
    float hands = float(clamp(count, 1, 64));
    float fromMiddle = abs(fract(circles * hands - 0.5 * progress + 0.5) - 0.5) / hands;
    float span = 0.5 / (fans ? borders : hands);
    float place = fans ? circles + 0.5 * span : fromMiddle;
    float around = 2.0 * PI * length(point);
    return reveal(uv, sweep(place * around, span * around, edgeWidth(softness), progress));
}
