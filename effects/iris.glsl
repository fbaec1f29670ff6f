// A circle opens from a point and shows the new picture inside it.

#include "lib/screen.glsl"

uniform vec2 origin;    // = vec2(0.5, 0.5); the centre of the circle, in uv
uniform float softness; // = 0.0; the width of its edge, in heights of the picture

vec4 transition(vec2 uv) {
    float edge = max(softness, 1.5 * _pixel.y);
    // The edge starts wholly before the origin and ends wholly past the last corner.
    float outerRadius = progress * (farthestCorner(origin) + edge);
    float inside = smoothstep(0.0, edge, outerRadius - length(toScreen(uv - origin)));
    return mix(getFromColor(uv), getToColor(uv), inside);
}
