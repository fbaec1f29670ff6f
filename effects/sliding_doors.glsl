// The halves of the new picture slide in from opposite sides and meet in the middle.

#include "lib/heading.glsl"

uniform float angle;    // = 0.0; where one door faces, in degrees anticlockwise from the right
uniform float shadow;   // = 0.6; how much the doors darken the old picture beside them, 0 to 1
uniform float softness; // = 0.0; the width of their edges, in heights of the picture, 0 or more

const float SHADOW_WIDTH = 0.14;

// The light that is left at `away` from a door.
float lightAt(float away) {
    float near = max(1.0 - max(away, 0.0) / (SHADOW_WIDTH * min(ratio, 1.0)), 0.0);
    return 1.0 - clamp(shadow, 0.0, 1.0) * ramp(8.0 * progress) * near * near * near;
}

vec4 transition(vec2 uv) {
    vec2 heading = headingOf(angle);
    float place = dot(toScreen(uv - 0.5), heading);
    float edge = edgeWidth(softness);
    float reach = 0.5 * spanAlong(heading);
    float gap = (1.0 - progress) * (reach + edge);

    // Slanted doors still run along the two borders that their edge joins, so each stays filled by the picture.
    vec2 slope = toScreen(heading);
    vec2 rail = abs(slope.x) > abs(slope.y) ? vec2(1.0, 0.0) : vec2(0.0, 1.0);
    // A soft edge dissolves in place, where a shift would tear the picture along the seam.
    vec2 shift = rail * (sign(place) * max(gap - edge, 0.0) / dot(slope, rail));

    vec4 behind = getFromColor(uv);
    behind.rgb *= lightAt(gap - place) * lightAt(gap + place);
    return mix(getToColor(uv - shift), behind, sweep(abs(place), reach, edge, 1.0 - progress));
}
