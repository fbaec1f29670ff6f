// Wipes in which each tile has a time of its own. A pair of times or shares holds the tile's, and then that of its
// nearest neighbour, which anti-aliases the seam between them.

#include "lib/wipe.glsl"

// In pixels. Anything smaller would be all edge.
const float SMALLEST_TILE = 6.0;

// The regular tile that holds a pixel.
struct Tile {
    vec2 center;
    vec2 outward; // The normal of the side that is nearest to the pixel,
    float depth;  // and how far away that is.
    float radius; // From the centre to any side.
};

vec2 neighborOf(Tile tile) {
    return tile.center + 2.0 * tile.radius * tile.outward;
}

// Unlike sign(), never 0.
vec2 sideOf(vec2 v) {
    return vec2(v.x < 0.0 ? -1.0 : 1.0, v.y < 0.0 ? -1.0 : 1.0);
}

Tile squareAt(vec2 point, float size) {
    // Pixels lie exactly on sides and diagonals, where each device's rounding would otherwise choose.
    vec2 nudged = point + _pixel.y * vec2(0.011, 0.004);
    vec2 center = size * floor(nudged / size + 0.5);
    vec2 offset = nudged - center;
    vec2 outward = sideOf(offset) * (abs(offset.x) > abs(offset.y) ? vec2(1.0, 0.0) : vec2(0.0, 1.0));
    return Tile(center, outward, 0.5 * size - dot(point - center, outward), 0.5 * size);
}

// With few tiles there is no wave to wait for, so they all take the whole run.
float waveStagger(float stagger, float span, float size) {
    return min(stagger, span / size);
}

// The times in a wave that spreads from a tile at the origin.
vec2 rippleTimes(Tile tile, vec2 origin, float size, float stagger) {
    // The last tiles whose centres are in sight end with the run.
    float span = max(length(reachOf(origin)) - size, 1e-6);
    float delay = waveStagger(stagger, span, size);
    // The wave slows as it widens, and so reaches tiles at an even rate.
    vec2 orders = vec2(dot(tile.center, tile.center), dot(neighborOf(tile), neighborOf(tile))) / (span * span);
    return vec2(staggered(orders.x, delay), staggered(orders.y, delay));
}

float acrossSeam(Tile tile, vec2 shares) {
    return mix(shares.x, shares.y, ramp(0.5 - tile.depth / sharpEdge()));
}

// The share of a smaller copy of the tile, about its centre.
vec2 scaled(Tile tile, float softness, vec2 scales) {
    float edge = edgeWidth(min(softness, 2.0 * tile.radius));
    float place = tile.radius - tile.depth;
    return vec2(sweep(place, tile.radius, edge, scales.x), sweep(place, tile.radius, edge, scales.y));
}

// The new picture grows from the centre, fastest while it has little area to show for it.
vec2 grown(Tile tile, float softness, vec2 times) {
    return scaled(tile, softness, times * (1.5 - 0.5 * times));
}

// The old picture shrinks into the centre.
vec2 shrunk(Tile tile, float softness, vec2 times) {
    return 1.0 - grown(tile, softness, 1.0 - times);
}

// Cuts the range from 0 to `span` into stripes, which widen from their middles in turn.
float stripes(float place, float span, int count, float stagger, float softness) {
    float last = max(min(float(count), floor(span / (SMALLEST_TILE * _pixel.y) + 0.01)), 1.0) - 1.0;
    float size = span / (last + 1.0);
    float index = clamp(floor(place / size), 0.0, last);
    vec2 offset = vec2(place - (index + 0.5) * size, 0.0);
    Tile stripe = Tile(vec2(0.0), sideOf(offset), 0.5 * size - abs(offset.x), 0.5 * size);
    vec2 orders = vec2(index, index + stripe.outward.x) / max(last, 1.0);
    float delay = min(stagger, last / (last + 1.0));
    return acrossSeam(stripe, scaled(stripe, softness, vec2(staggered(orders.x, delay), staggered(orders.y, delay))));
}
