// Dots swell until they merge, in a wave that crosses the picture like a halftone.

#include "lib/heading.glsl"
#include "lib/tiling.glsl"

uniform float angle;    // = 0.0; where the wave heads, in degrees anticlockwise from the right
uniform int count;      // = 10; how many dots fit across the picture's shorter side, 1 or more
uniform float stagger;  // = 0.55; the share of the run over which they start, 0 to 0.95
uniform float softness; // = 0.0; the width of their edges, in heights of the picture, 0 or more

vec4 transition(vec2 uv) {
    vec2 heading = headingOf(angle);
    float size = cellSize(count, SMALLEST_TILE);
    vec2 place = placeAlong(uv, heading);
    // The first and last dots whose centres are in sight start and end with the run.
    float span = max(spanAlong(heading) - 2.0 * size, 1e-6);
    float delay = waveStagger(stagger, span, size);
    // A wider edge would reach past the four dots that are looked at.
    float edge = edgeWidth(min(softness, (1.0 - DIAGONAL.x) * size));

    // The grid lies diagonally to the heading.
    vec2 cell = fract(rotate(place, DIAGONAL) / size);
    float kept = 1.0;
    for (int corner = 0; corner < 4; ++corner) {
        vec2 offset = size * (cell - vec2(corner & 1, corner >> 1));
        float center = place.x - dot(offset, DIAGONAL);
        float time = brisk(staggered((center - size) / span, delay));
        kept *= 1.0 - sweep(length(offset), DIAGONAL.x * size, edge, time);
    }
    return reveal(uv, 1.0 - kept);
}
