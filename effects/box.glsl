// A square opens from a point and shows the new picture inside it.

#include "lib/heading.glsl"

uniform vec2 origin;    // = vec2(0.5, 0.5); the centre of the square, in uv, 0 to 1
uniform float angle;    // = 0.0; its tilt, in degrees anticlockwise
uniform float softness; // = 0.0; the width of its edge, in heights of the picture, 0 or more

vec4 transition(vec2 uv) {
    vec2 heading = headingOf(angle);
    vec2 place = abs(unrotate(fromOrigin(uv, origin), heading));
    float span = max(reachAlong(origin, heading), reachAlong(origin, vec2(-heading.y, heading.x)));
    float edge = edgeWidth(softness);
    return reveal(uv, sweep(place.x, span, edge, progress) * sweep(place.y, span, edge, progress));
}
