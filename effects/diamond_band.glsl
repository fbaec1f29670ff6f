// Diamond-shaped bands widen around a point, from the innermost outward, until they merge.

#include "lib/tiling.glsl"

uniform vec2 origin;    // = vec2(0.5, 0.5); the centre of the bands, in uv, 0 to 1
uniform int count;      // = 5; how many there are, 1 or more
uniform float stagger;  // = 0.55; the share of the run over which they start, 0 to 0.95
uniform float softness; // = 0.0; the width of their edges, in heights of the picture, 0 or more

vec4 transition(vec2 uv) {
    float place = dot(abs(fromOrigin(uv, origin)), DIAGONAL);
    return reveal(uv, stripes(place, dot(reachOf(origin), DIAGONAL), count, stagger, softness));
}
