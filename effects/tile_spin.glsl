// The picture splits into tiles that flip over in a wave, with the new picture on their backs.

// Each pixel's line of sight is traced against the four nearest tiles. Lengths are in tiles, from the picture's
// centre, and the axes are swapped where need be, so that tiles roll along x. z points at the viewer.

#extension GL_EXT_control_flow_attributes : require

#include "lib/hash.glsl"
#include "lib/heading.glsl"
#include "lib/sheet.glsl"
#include "lib/turns.glsl"

uniform int count;       // = 5; how many tiles fit across the picture's shorter side, 1 or more
uniform float angle;     // = 335.0; where the wave heads, in degrees anticlockwise from the right
uniform float stagger;   // = 0.6; the share of the run over which they start, 0 to 0.95
uniform float scatter;   // = 0.03; how far the order strays from an even wave toward chance, 0 to 1
uniform float shine;     // = 1.0; the strength of glints and edge light, 0 to 4
uniform vec4 background; // = vec4(0.02, 0.02, 0.05, 0.55); the colour that veils the pictures behind the tiles
uniform int seed;        // = 0; picks the pattern

const float THICKNESS = 0.07;
const float LIFT = 0.5;
// In longer sides of the picture. From any nearer, a line of sight could pass more than two tiles in a row.
const float EYE_DISTANCE = 0.75;

struct Board {
    vec2 size;
    vec2 wave; // A tile's place in the wave, from -0.5 to 0.5, is this times its centre.
    vec2 lamp;
    vec2 point; // Where the line of sight meets the board,
    vec2 slope; // and how it moves for each unit of height.
    vec2 pixel;
    float stagger;
};

struct Hit {
    float time; // The tile's own.
    float height;
    float coverage;
    float face;   // The share of the coverage that is not the tile's side.
    vec2 center;  // The tile's.
    vec2 onFace;  // From -0.5 to 0.5.
    vec2 normal;  // Its x and z.
    float turned; // 1 for the back.
};

Hit hitTile(Board board, vec2 cell) {
    Hit hit;
    hit.center = cell + 0.5 - 0.5 * board.size;
    float order = mix(0.5 + dot(hit.center, board.wave), cellRandom(cell, seed), clamp(scatter, 0.0, 1.0));
    float time = staggered(order, board.stagger);
    hit.time = time;
    float airborne = 4.0 * time * (1.0 - time);
    vec2 turn = doubled(smallTurn(0.5 * PI * (mix(time, ramp(time), 0.7) - 0.5)));
    // The trailing edge rises, and comes down ahead.
    vec2 normal = vec2(board.wave.x < 0.0 ? -turn.x : turn.x, -turn.y);

    // In the plane of x and z, the line of sight is a line and the tile is a rectangle.
    float facing = normal.y + board.slope.x * normal.x;
    hit.turned = facing < 0.0 ? 1.0 : 0.0;
    hit.normal = facing < 0.0 ? -normal : normal;
    facing = max(abs(facing), 1e-4);
    float halfWidth = 0.5 - 0.075 * airborne;
    float height = LIFT * airborne - 0.5 * THICKNESS;
    vec2 offset = board.point + board.slope * height - hit.center;
    float skew = 0.5 * THICKNESS * (hit.normal.x - board.slope.x * hit.normal.y);
    // A tile at rest overlaps its neighbours by a pixel, so that no seam shows.
    float overlap = max(1.0 - 20.0 * airborne, 0.0);
    float reach = halfWidth + 2.0 * overlap * board.pixel.x;
    float along = clamp((offset.x - skew) / facing, -reach, reach);
    float above = 0.5 * THICKNESS * hit.normal.y - along * hit.normal.x;
    // Each tile has some perspective of its own, since the eye is too far off to give it much.
    float aside = (offset.y + board.slope.y * above) * (1.0 + 0.25 * along * hit.normal.x);
    hit.onFace = vec2(along, aside) * (0.5 / halfWidth);

    vec2 perPixel = 1.0 / board.pixel;
    float underside = aside - board.slope.y * THICKNESS * hit.normal.y;
    vec2 solid = vec2(halfWidth * facing + abs(skew) - abs(offset.x), halfWidth - min(abs(aside), abs(underside)));
    vec2 face = vec2(halfWidth * facing - abs(offset.x - skew), halfWidth - abs(aside));
    solid = solid * perPixel + overlap;
    face = face * perPixel + overlap;
    bool onBoard = all(lessThan(abs(hit.center), 0.5 * board.size));
    hit.coverage = onBoard ? covered(solid.x) * covered(solid.y) : 0.0;
    hit.face = covered(face.x) * covered(face.y);
    hit.height = hit.coverage > 0.0 ? height + above + 0.01 * hit.face : -9.0;
    return hit;
}

vec2 uvOf(Board board, Hit hit, bool swapped) {
    vec2 uv = (hit.center + hit.onFace) / board.size + 0.5;
    return swapped ? uv.yx : uv;
}

vec4 drawOver(vec4 behind, Board board, Hit hit, vec4 color, bool glossy) {
    float tilt = hit.normal.x;
    float lean = min(4.0 * abs(tilt), 1.0);
    // Light falls off toward the edge that dips into the board.
    color.rgb *= 1.0 + 0.3 * tilt * board.lamp.x - 0.25 * (1.0 - hit.normal.y) - 0.6 * tilt * hit.onFace.x;
    float mirrored = 1.6 * tilt * sign(board.lamp.x) + 0.8 * dot(hit.onFace, board.lamp);
    vec2 bevel = clamp(abs(hit.onFace) * 40.0 - 19.0, 0.0, 1.0) * sign(hit.onFace);
    float gloss = 0.25 * bump(3.5 * (abs(mirrored) - 0.8)) + 0.02 + 0.35 * abs(dot(bevel, board.lamp));
    if (glossy) {
        color.rgb = glazed(color.rgb, vec3(0.92, 0.96, 1.0) * (clamp(shine, 0.0, 4.0) * lean * gloss));
    }

    float sideLight = lean * (0.12 - 0.1 * sign(tilt) * board.lamp.x + 0.2 * bump(2.0 * hit.onFace.y - tilt));
    vec4 side = vec4((1.0 - 0.45 * lean) * color.rgb + sideLight, color.a);
    return behind + (hit.coverage * (side - behind) + min(hit.face, hit.coverage) * (color - side));
}

vec4 transition(vec2 uv) {
    vec2 travel = headingOf(angle);
    bool swapped = abs(travel.y) > abs(travel.x);
    vec2 size = max(floor(toScreen(vec2(1.0)) / cellSize(count, 6.0) + 0.5), 1.0);

    Board board;
    board.size = swapped ? size.yx : size;
    board.lamp = swapped ? TO_LAMP.yx : TO_LAMP;
    travel = swapped ? travel.yx : travel;
    board.wave = travel / max(dot(abs(travel), board.size - 1.0), 1e-3);
    // With few tiles there is no wave to wait for.
    board.stagger = min(stagger, 1.0 - 1.0 / max(size.x, size.y));
    board.point = ((swapped ? uv.yx : uv) - 0.5) * board.size;
    board.slope = board.point * (-1.0 / (EYE_DISTANCE * max(max(size.x, size.y), 3.0)));
    board.pixel = (swapped ? _pixel.yx : _pixel) * board.size;

    vec2 place = board.point + board.slope * (0.8 * LIFT) + 0.5 * board.size - 0.5;
    vec2 firstCell = floor(place);
    Hit nearest = hitTile(board, firstCell);
    Hit next = Hit(0.0, -9.0, 0.0, 0.0, vec2(0.0), vec2(0.0), vec2(0.0), 0.0);
    vec4 times = vec4(nearest.time);
    [[unroll]] for (int corner = 1; corner < 4; ++corner) {
        Hit hit = hitTile(board, firstCell + vec2(corner & 1, corner >> 1));
        times[corner] = hit.time;
        if (hit.height > nearest.height) {
            next = nearest;
            nearest = hit;
        } else if (hit.height > next.height) {
            next = hit;
        }
    }

    // The floor shares its samples with the farther tile, since they show together only along that tile's edge.
    vec2 sides = mix(times.xy, times.zw, place.y - firstCell.y);
    float time = mix(sides.x, sides.y, place.x - firstCell.x);
    bool seesTwo = next.coverage > 0.0;
    vec4 farther = reveal(seesTwo ? uvOf(board, next, swapped) : uv, seesTwo ? next.turned : ramp(2.0 * time - 0.5));
    float veil = clamp(background.a, 0.0, 1.0) * min(6.0 * time * (1.0 - time), 1.0);
    // The farther tile shows for one pixel beside the nearer, where gloss would not be seen.
    vec4 color = drawOver(mix(farther, vec4(background.rgb, 1.0), veil), board, next, farther, false);
    return drawOver(color, board, nearest, reveal(uvOf(board, nearest, swapped), nearest.turned), true);
}
