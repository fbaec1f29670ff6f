// The picture parts along a line, and the gap widens to both sides.

#include "lib/heading.glsl"

uniform vec2 origin;    // = vec2(0.5, 0.5); a point on the line, in uv, 0 to 1
uniform float angle;    // = 90.0; where one edge heads, in degrees anticlockwise from the right
uniform float softness; // = 0.0; the width of the edges, in heights of the picture, 0 or more

vec4 transition(vec2 uv) {
    vec2 heading = headingOf(angle);
    float place = abs(dot(fromOrigin(uv, origin), heading));
    return reveal(uv, sweep(place, reachAlong(origin, heading), edgeWidth(softness), progress));
}
