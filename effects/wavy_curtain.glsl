// A rippling edge crosses the picture like the hem of a curtain.

#include "lib/heading.glsl"

uniform float angle;     // = 0.0; where it heads, in degrees anticlockwise from the right
uniform int count;       // = 3; how many waves fit across the picture's shorter side, 1 or more
uniform float amplitude; // = 0.08; how far they swing, in heights of the picture, 0 or more
uniform float softness;  // = 0.0; the width of its edge, in heights of the picture, 0 or more

// A longer wave runs against the main one, so that no two folds are alike.
const vec2 WEIGHTS = vec2(0.65, 0.35);
const vec2 FREQUENCIES = vec2(1.0, 0.43);
const vec2 SPEEDS = vec2(1.5, -0.8);

vec4 transition(vec2 uv) {
    vec2 heading = headingOf(angle);
    vec2 place = placeAlong(uv, heading);
    float span = spanAlong(heading);

    vec2 frequencies = FREQUENCIES / cellSize(count, 12.0);
    vec2 phases = place.y * frequencies + progress * SPEEDS;
    vec2 first = headingAfter(phases.x);
    vec2 second = headingAfter(phases.y);
    vec2 swings = strayOf(amplitude, span) * WEIGHTS;
    float wave = dot(swings, vec2(first.y, second.y));
    float slope = 2.0 * PI * dot(swings * frequencies, vec2(first.x, second.x));

    // A steep edge is thinner than it is long in the direction of travel.
    float edge = max(edgeWidth(softness), sharpEdge() * length(vec2(1.0, slope)));
    return reveal(uv, sweep(place.x + wave, span, edge, progress));
}
