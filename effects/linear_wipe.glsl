// A straight edge crosses the picture.

#include "lib/heading.glsl"

uniform float angle;    // = 0.0; where it heads, in degrees anticlockwise from the right
uniform float softness; // = 0.0; the width of its edge, in heights of the picture, 0 or more

vec4 transition(vec2 uv) {
    vec2 heading = headingOf(angle);
    return reveal(uv, sweep(placeAlong(uv, heading).x, spanAlong(heading), edgeWidth(softness), progress));
}
