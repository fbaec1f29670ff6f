// Slats of the new picture widen one after another, like a Venetian blind that closes.

#include "lib/heading.glsl"
#include "lib/tiling.glsl"

uniform float angle;    // = 270.0; where the wave heads, in degrees anticlockwise from the right
uniform int count;      // = 10; how many slats there are, 1 or more
uniform float stagger;  // = 0.4; the share of the run over which they start, 0 to 0.95
uniform float softness; // = 0.0; the width of their edges, in heights of the picture, 0 or more

vec4 transition(vec2 uv) {
    vec2 heading = headingOf(angle);
    return reveal(uv, stripes(placeAlong(uv, heading).x, spanAlong(heading), count, stagger, softness));
}
