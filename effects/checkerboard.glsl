// Every other square grows until the two pictures form a checkerboard, and then the rest shrink away.

#include "lib/heading.glsl"
#include "lib/tiling.glsl"

uniform int count;      // = 6; how many squares fit across the picture's shorter side, 1 or more
uniform float angle;    // = 0.0; the tilt of the board, in degrees anticlockwise
uniform float softness; // = 0.0; the width of their edges, in heights of the picture, 0 or more

vec4 transition(vec2 uv) {
    float size = cellSize(count, SMALLEST_TILE);
    // Whole squares fill the shorter side, whether the count is odd or even.
    float shift = (max(count, 1) & 1) == 0 ? 0.5 * size : 0.0;
    Tile tile = squareAt(unrotate(toScreen(uv - 0.5), headingOf(angle)) + shift, size);
    vec2 sizes = grown(tile, softness, min(2.0 * vec2(progress, 1.0 - progress), 1.0));
    vec2 shares = vec2(sizes.x, 1.0 - sizes.y);
    bool leads = fract(0.5 * (tile.center.x + tile.center.y) / size + 0.25) < 0.5;
    return reveal(uv, acrossSeam(tile, leads ? shares : shares.yx));
}
