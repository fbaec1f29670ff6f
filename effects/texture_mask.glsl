// A grey picture gives the order in which the new picture appears: black first, white last.

#include "lib/wipe.glsl"

uniform sampler2D mask; // its red channel is used; without one, a lattice spreads from the centre
uniform bool stretch;   // = false; whether a mask of another shape is stretched to fit, or cropped
uniform float softness; // = 0.0; the width of the edge, as a share of the range from black to white, 0 or more

// An 8-bit mask moves in steps, which an edge of two levels hides.
const float SHARPEST = 2.0 / 255.0;
// A steeper change is a border between two areas of the mask, which must not show before either of them does.
const float STEEPEST = 0.05;
const float LATTICE_CELLS = 3.0;
const float WIDEST_GAP = 0.18; // The lattice's holes close at this distance from its lines, in cells.

// The level of the mask, and how much it changes from one pixel to the next.
vec2 maskAt(vec2 uv, vec2 size) {
    vec2 shown = vec2(ratio * size.y, size.x);
    shown = stretch ? vec2(1.0) : shown / max(shown.x, shown.y);
    vec2 place = 0.5 + (uv - 0.5) * shown;
    float level = texture2D(mask, place).r;
    vec2 beside = vec2(texture2D(mask, place + vec2(_pixel.x * shown.x, 0.0)).r,
                       texture2D(mask, place + vec2(0.0, _pixel.y * shown.y)).r);
    return vec2(clamp(level, 0.0, 1.0), min(length(beside - level), STEEPEST));
}

vec2 latticeAt(vec2 uv) {
    vec2 point = toScreen(uv - 0.5);
    float scale = LATTICE_CELLS / min(ratio, 1.0);
    // Rings around the corners and the centres of the cells overlap.
    vec2 cell = abs(fract(point * scale + 0.5) - 0.5);
    float rings = min(abs(length(cell) - 0.5), abs(length(cell - 0.5) - 0.5));
    float outward = min(dot(point, point) / (0.16 * (ratio * ratio + 1.0)), 1.0);
    float slope = 0.5 / WIDEST_GAP;
    return vec2(0.5 * outward + slope * min(rings, WIDEST_GAP), slope * scale * _pixel.y);
}

vec4 transition(vec2 uv) {
    vec2 size = vec2(textureSize(mask, 0));
    bool given = size.x * size.y > 1.0;
    vec2 level = given ? maskAt(uv, size) : latticeAt(uv);
    float edge = max(clamp(softness, SHARPEST, 100.0), 1.5 * level.y);
    return reveal(uv, sweep(level.x, 1.0, edge, given ? progress : brisk(progress)));
}
