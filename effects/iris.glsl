// A circle opens from a point and shows the new picture inside it.

#include "lib/wipe.glsl"

uniform vec2 origin;    // = vec2(0.5, 0.5); the centre of the circle, in uv, 0 to 1
uniform float softness; // = 0.0; the width of its edge, in heights of the picture, 0 or more

vec4 transition(vec2 uv) {
    return reveal(uv, sweep(length(fromOrigin(uv, origin)), length(reachOf(origin)), edgeWidth(softness), progress));
}
