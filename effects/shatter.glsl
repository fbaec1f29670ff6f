// The picture cracks like glass around a point of impact, and its shards tumble and fall.

// Straight cracks cut the pane into sectors, and slanted ones cut each sector into one shard per ring. A shard flies
// out along its sector at a speed of its own, while its ring falls as a whole. So in each ring only the two sectors
// nearest to a pixel can cover it. A cheap pass lists the shards that are near enough, and a second one draws those.

#extension GL_EXT_control_flow_attributes : require

#include "lib/hash.glsl"
#include "lib/screen.glsl"
#include "lib/turns.glsl"

uniform vec2 origin; // = vec2(0.5, 0.55); the point of impact, in uv
uniform int cracks;  // = 25; how many run outward from it, 12 to 30
uniform float force; // = 1.0; how hard the shards are thrown, 0 to 2
uniform float spin;  // = 1.0; how fast they tumble, 0 to 2
uniform float shine; // = 1.0; the strength of edge light and glints
uniform int seed;    // = 0

const int RINGS = 6;               // No more fit the integer of findCandidates.
const float CRACK_SCATTER = 0.6;   // How far a straight crack strays, in half sectors.
const float RING_SCATTER = 0.44;   // How far each end of a slanted crack strays, in rings.
const float CRACKED_AT = 0.13;     // The progress at which the first cracks reach the last corner.
const float FIRST_RELEASE = 0.12;  // The progress at which the innermost ring comes loose,
const float LAST_RELEASE = 0.40;   // and the outermost.
const float TIGHTEST_REACH = 0.56; // What Ring.reach comes down to, as a share of its start.
const float THICKNESS = 0.006;
const vec2 LIGHT = vec2(-0.6, 0.8);
const vec3 LIGHT_COLOR = vec3(0.9, 0.97, 1.0);
const vec3 SIDE_COLOR = vec3(0.06, 0.17, 0.18);

// What all shards share. Positions are relative to the impact, and the outermost ring ends at 1.
struct Pane {
    vec2 impact; // In screen space.
    float scale; // From these units to screen space.
    float pixel;
    float sectors;
    float halfSector; // An angle.
    vec2 halfTurn;    // Its cosine and sine.
    float lane;       // The tangent of the angle from a sector's axis within which its shards are looked for.
    float force;
    float below; // From the impact to the picture's bottom and top.
    float above;
};

struct Ring {
    float age; // Progress since it came loose.
    float fall;
    float drift;     // How far its slowest shard has flown,
    float spread;    // and how much farther its fastest.
    float zoom;      // What its fastest shard gains in size by coming toward the viewer.
    float middle;    // The radius at which its shards start,
    float halfWidth; // give or take this.
    float reach;     // How far its flying shards may extend from their middle, before zoom.
};

// One shard at one pixel.
struct Hit {
    float depth;     // How far inside its outline the pixel is.
    float faceDepth; // The same, less the side of the glass, which shows where an edge is turned toward the viewer.
    vec2 outward;    // The normal of the nearest edge.
    vec2 source;     // The point of the unbroken pane that it shows.
    vec2 slope;      // The x and y of its normal.
    vec2 facet;      // The slight tilt that it gets from cracking.
};

// Turns by `angle` at first, and ever less toward two whole circles.
vec2 tumble(float angle) {
    float tangent = angle * 0.125;
    return doubled(doubled(vec2(1.0 - tangent * tangent, 2.0 * tangent) * (1.0 / (1.0 + tangent * tangent))));
}

Pane makePane() {
    Pane pane;
    pane.sectors = float(clamp(cracks, 12, 30));
    pane.halfSector = PI / pane.sectors;
    pane.halfTurn = smallTurn(pane.halfSector);
    // Just inside the axis of the next sector.
    pane.lane = 1.97 * pane.halfSector;
    pane.impact = toScreen(clamp(origin, 0.0, 1.0));
    // The outermost cracks are chords, and have to clear the corners.
    pane.scale = farthestCorner(clamp(origin, 0.0, 1.0)) * (1.01 + 2.0 * pane.halfSector * pane.halfSector);
    pane.pixel = _pixel.y / pane.scale;
    pane.force = clamp(force, 0.0, 2.0);
    pane.below = pane.impact.y / pane.scale;
    pane.above = (1.0 - pane.impact.y) / pane.scale;
    return pane;
}

// Rings are narrow at the impact and widen outward.
vec2 ringRadii(vec2 rings) {
    vec2 share = rings * (1.0 / float(RINGS));
    return share * (0.27 + share * (0.38 + 0.35 * share));
}

Ring makeRing(Pane pane, float index) {
    float outer = index * (1.0 / float(RINGS - 1));
    float release = mix(FIRST_RELEASE, LAST_RELEASE, outer * outer);
    Ring ring;
    ring.age = max(progress - release, 0.0);
    float flight = ring.age * (1.0 / (1.0 - release));

    // The air slows the throw down to nothing by the end.
    float lastTravel = pane.force * mix(0.8, 0.16, outer);
    float lastZoom = pane.force * (0.1 + 1.9 * (1.0 - outer) * (1.0 - outer));
    float thrown = flight * (2.0 - flight);
    ring.drift = 0.2 * lastTravel * thrown;
    ring.spread = 0.8 * lastTravel * thrown;
    ring.zoom = lastZoom * thrown;

    vec2 limits = ringRadii(vec2(max(index - RING_SCATTER, 0.0), min(index + 1.0 + RING_SCATTER, float(RINGS))));
    // The inner crack is a chord, so it dips below its ends.
    limits.x *= 0.92;
    ring.middle = 0.5 * (limits.x + limits.y);
    ring.halfWidth = limits.y - ring.middle;
    // It starts wide enough for any shard. In flight it tightens, which saves much of the second pass's work.
    float widest = length(vec2(ring.halfWidth, limits.y * pane.halfSector * (1.0 + CRACK_SCATTER)));
    ring.reach = widest * max(1.0 - 2.2 * ring.age, TIGHTEST_REACH);

    // Each ring falls just fast enough for its highest shard to have left by the end.
    float lastReach = widest * TIGHTEST_REACH * (1.0 + lastZoom);
    float highest = min(ring.middle, pane.above + 0.5 * widest) + lastTravel + lastReach;
    ring.fall = (pane.below + highest) * flight * flight;
    return ring;
}

// From 0 to 1, for whole numbers: a very cheap hash, whose fractions of 256 are exact on every GPU. Each use has its
// own rows.
float scramble(float row, float sector) {
    float start = float((seed * 157) & 255) / 256.0 + row * (75.0 / 256.0);
    return fract(sector * (sector * (37.0 / 256.0) + (row * (58.0 / 256.0) + start)) + start);
}

float wrapSector(Pane pane, float sector) {
    return sector < 0.0 ? sector + pane.sectors : sector;
}

// Bit 2 * ring + n is set if the n-th of that ring's two sectors may cover `point`. `firsts` gets the first of those
// sectors for each ring, in five bits each.
int findCandidates(Pane pane, vec2 point, out int firsts) {
    int candidates = 0;
    firsts = 0;
    [[unroll]] for (int index = 0; index < RINGS; ++index) {
        Ring ring = makeRing(pane, float(index));
        vec2 fallen = point + vec2(0.0, ring.fall);
        float range = length(fallen);
        float position = roughAngle(fallen) * (pane.sectors * (0.5 / PI));
        float first = floor(position);
        firsts |= (int(first) & 31) << (5 * index);

        // Until a ring moves, its radii alone bound its shards more tightly.
        float reach = (ring.age > 0.0 ? ring.reach : ring.halfWidth) + pane.pixel;
        float sectorAngle = ring.age > 0.0 ? 1.96 * pane.halfSector : 0.0;
        [[unroll]] for (int n = 0; n < 2; ++n) {
            float speed = scramble(float(index), wrapSector(pane, first + float(n)));
            float flown = ring.middle + ring.drift + ring.spread * speed;
            float zoomed = reach + reach * ring.zoom * speed;
            // The squared distance between two polar points, rounded down.
            float aside = (position - first - float(n)) * sectorAngle;
            float gapSquared = (range - flown) * (range - flown) + range * flown * aside * aside;
            candidates |= gapSquared < zoomed * zoomed ? 1 << (2 * index + n) : 0;
        }
    }
    return candidates;
}

// The direction of a straight crack, seen from the sector on its `side`.
vec2 straightCrack(Pane pane, float crack, float side) {
    float stray = (scramble(float(RINGS), wrapSector(pane, crack)) - 0.5) * (2.0 * CRACK_SCATTER * pane.halfSector);
    return rotate(vec2(1.0 - 0.5 * stray * stray, stray), pane.halfTurn * vec2(1.0, side));
}

// How far from the impact a slanted crack meets the two sides of its sector.
vec2 slantedCrack(int ring, float sector) {
    float scatter = ring == 0 || ring == RINGS ? 0.0 : RING_SCATTER;
    vec2 stray = vec2(scramble(float(ring + 8), sector), scramble(float(ring + 17), sector)) - 0.5;
    // Ends that stray as far as they may nearly meet the next crack, which makes triangles.
    return ringRadii(float(ring) + clamp(1.4 * stray, -scatter, scatter));
}

float largest(vec4 v) {
    return max(max(v.x, v.y), max(v.z, v.w));
}

// Keeps the nearer of the hit's edge and another. `outward` need not be of unit length, if `inside` is scaled alike.
void clipToEdge(inout Hit hit, vec2 outward, float inside) {
    float scale = inversesqrt(dot(outward, outward));
    float faceDepth = (inside + THICKNESS * min(dot(outward, hit.slope), 0.0)) * scale;
    hit.outward = faceDepth < hit.faceDepth ? outward * scale : hit.outward;
    hit.faceDepth = min(hit.faceDepth, faceDepth);
    hit.depth = min(hit.depth, inside * scale);
}

// `signedSector` runs both ways from the x axis.
Hit hitShard(Pane pane, vec2 point, int index, float signedSector) {
    // The outline, in a frame whose x axis runs along the sector.
    float sector = wrapSector(pane, signedSector);
    vec2 right = straightCrack(pane, signedSector, -1.0);
    vec2 left = straightCrack(pane, signedSector + 1.0, 1.0);
    vec4 radii = vec4(slantedCrack(index, sector), slantedCrack(index + 1, sector));
    float pivot = 0.5 * (min(radii.x, radii.y) + max(radii.z, radii.w));
    vec4 cornersX = radii * vec4(right.x, left.x, right.x, left.x) - pivot;
    vec4 cornersY = radii * vec4(right.y, left.y, right.y, left.y);

    // It tilts about a line in its plane, and twists about the line of sight.
    Ring ring = makeRing(pane, float(index));
    vec4 motion = signedRandoms(uint(seed * 256 + index * 32 + int(sector)));
    float whirl = clamp(spin, 0.0, 2.0) * ring.age * min(0.3 + 3.0 * ring.age, 1.0) * (1.0 - 0.12 * float(index));
    vec2 tilt = tumble(whirl * (15.0 + 8.0 * motion.x));
    vec2 twist = tumble(whirl * 11.0 * motion.y);
    vec2 downhill = normalize(motion.zw);
    vec2 sloping = rotate(downhill, twist);
    float facing = tilt.x < 0.0 ? -1.0 : 1.0;
    float squash = max(abs(tilt.x), 0.02);
    vec2 xAxis = twist + (facing * squash - 1.0) * downhill.x * sloping;
    vec2 yAxis = vec2(-twist.y, twist.x) + (facing * squash - 1.0) * downhill.y * sloping;

    // A shard that would outgrow its reach or leave its lane recedes instead, so the search never clips one.
    float speed = scramble(float(index), sector);
    float centring = min(7.0 * ring.age, 1.0);
    float flown = mix(pivot, ring.middle, centring) + ring.drift + ring.spread * speed;
    float room = ring.reach - abs(pivot - ring.middle) * (1.0 - centring);
    float fit = room * inversesqrt(largest(cornersX * cornersX + cornersY * cornersY));
    float size = (1.0 + ring.zoom * speed) * max(min(fit, 1.0), 1.0 - 8.0 * ring.age);
    vec4 along = cornersX * xAxis.x + cornersY * yAxis.x;
    vec4 across = cornersX * xAxis.y + cornersY * yAxis.y;
    size = min(size, pane.lane * flown / max(largest(abs(across) - pane.lane * along), 1e-6));

    vec2 axis = doubled(doubled(smallTurn(0.5 * pane.halfSector * signedSector)));
    vec2 offset = unrotate(point + vec2(0.0, ring.fall), axis) - vec2(flown, 0.0);
    mat2 normalsToScreen = mat2(yAxis.y, -yAxis.x, -xAxis.y, xAxis.x) * (facing / (size * squash));
    vec2 local = offset * normalsToScreen + vec2(pivot, 0.0);

    Hit hit = Hit(1e9, 1e9, vec2(0.0), rotate(local, axis), sloping * (tilt.y * facing), motion.xy);
    // The pane ends just outside the picture.
    vec2 fromCentre = hit.source * pane.scale + pane.impact - toScreen(vec2(0.5));
    vec2 inside = toScreen(vec2(0.5)) + (0.008 + 2.0 * _pixel.y) - abs(fromCentre);
    vec2 sides = vec2(fromCentre.x < 0.0 ? -1.0 : 1.0, fromCentre.y < 0.0 ? -1.0 : 1.0);
    vec2 border = inside.x < inside.y ? vec2(sides.x, 0.0) : vec2(0.0, sides.y);
    clipToEdge(hit, normalsToScreen * unrotate(border, axis), min(inside.x, inside.y) * (1.0 / pane.scale));
    vec2 innerSide = vec2(cornersY.x - cornersY.y - 1e-7, cornersX.y - cornersX.x);
    vec2 outerSide = vec2(cornersY.w - cornersY.z, cornersX.z - cornersX.w);
    clipToEdge(hit, normalsToScreen * vec2(right.y, -right.x), unrotate(local, right).y);
    clipToEdge(hit, normalsToScreen * vec2(-left.y, left.x), -unrotate(local, left).y);
    clipToEdge(hit, normalsToScreen * innerSide, dot(innerSide, radii.x * right - local));
    clipToEdge(hit, normalsToScreen * outerSide, dot(outerSide, radii.z * right - local));

    hit.outward = rotate(hit.outward, axis);
    hit.slope = rotate(hit.slope, axis);
    return hit;
}

// What the shards in front have made of a pixel. Their sides are painted, so only one face needs the picture.
struct Stack {
    float uncovered;
    float sideShare;
    float sideLight;
    float bestShare; // That of `face`.
    Hit face;
};

// From 0 to 1 as the cracks reach the nearest edge (x) and free the face (y). Each shard has its own pace; straight
// cracks run ahead, and the slanted ones follow.
vec2 cracked(Hit hit) {
    float range = length(hit.source);
    vec2 lag = vec2(0.5 * abs(dot(hit.outward, hit.source)), 0.4 * range);
    return clamp(8.0 * (progress * (1.0 / CRACKED_AT) - range * (1.0 + 0.25 * hit.facet.x) - lag), 0.0, 1.0);
}

float triangleWave(float x) {
    return abs(2.0 * fract(x) - 1.0);
}

void addBehind(inout Stack stack, Pane pane, Hit hit, float coverage) {
    // Shares add up, rather than multiply, so that nothing leaks through the unbroken pane.
    float share = clamp(coverage, 0.0, stack.uncovered);
    float lineWidth = max(0.0008, 0.6 * pane.pixel);
    float side = clamp((lineWidth - hit.faceDepth) * (1.0 / pane.pixel) + 0.5, 0.0, 1.0);
    float lit = dot(hit.outward, LIGHT);
    float ripple = triangleWave(9.0 * dot(hit.source, hit.facet) + 2.0 * hit.slope.x);
    stack.sideLight += share * side * (0.45 + 0.25 * lit + 0.5 * lit * lit) * (0.5 + ripple);
    stack.sideShare += share * side;
    stack.uncovered -= share;
    if (share * (1.001 - side) > stack.bestShare) {
        stack.bestShare = share * (1.001 - side);
        stack.face = hit;
    }
}

Stack stackShards(Pane pane, vec2 point) {
    int firsts;
    int candidates = findCandidates(pane, point, firsts);
    Stack stack = Stack(1.0, 0.0, 0.0, 0.0, Hit(0.0, 0.0, vec2(0.0), vec2(0.0), vec2(0.0), vec2(0.0)));
    // Inner rings are in front. The test comes last because software drivers run the whole body once after it fails.
    do {
        int lowest = candidates & -candidates;
        candidates ^= lowest;
        int bit = max((floatBitsToInt(float(lowest)) >> 23) - 127, 0);
        int index = bit >> 1;
        int first = (firsts << (27 - 5 * index)) >> 27;
        Hit hit = hitShard(pane, point, index, float(first + (bit & 1)));
        addBehind(stack, pane, hit, lowest == 0 ? 0.0 : hit.depth * (1.0 / pane.pixel) + 0.5);
    } while (candidates != 0 && stack.uncovered > 0.0);
    // At the impact more than two sectors share a pixel, which would leak before anything has moved.
    stack.uncovered *= clamp(200.0 * (progress - FIRST_RELEASE), 0.0, 1.0);
    return stack;
}

// Rises from 0 at -1 and 1 to 1 at 0.
float bump(float x) {
    float fall = max(1.0 - x * x, 0.0);
    return fall * fall;
}

vec4 shadeFace(Pane pane, Hit face, vec2 point) {
    vec2 facet = face.facet * cracked(face).y;
    vec4 color = getFromColor(toUv(pane.impact + (face.source + 0.005 * facet) * pane.scale));

    vec2 slope = face.slope + 0.15 * facet;
    float grazing = dot(face.slope, face.slope);
    color.rgb *= 1.0 + 0.5 * dot(slope, LIGHT) - 0.15 * grazing;

    // The reflections of a wide lamp and a narrow one sweep across a face as it turns.
    float mirrored = dot(slope + 1.3 * point, LIGHT) + 0.6 * dot(face.source, facet);
    float streaks = 0.45 * bump(3.0 * (mirrored - 0.5)) + 0.6 * bump(14.0 * (abs(mirrored) - 0.42));
    float bevel = cracked(face).x * bump(0.4 + 60.0 * max(face.faceDepth, 0.0));
    float sheen = streaks * min(3.0 * dot(slope, slope), 1.0) + 0.12 * grazing * grazing * grazing + 0.2 * bevel;
    // Reflected light adds to the picture, but gently where that is bright already.
    color.rgb += max(shine, 0.0) * sheen * LIGHT_COLOR * max(1.0 - 0.6 * color.rgb, 0.0);
    return color;
}

// Twinkling splinters that burst from the impact: one to a cell of a grid that swells and falls.
float dust(Pane pane, vec2 point) {
    float age = max(progress - FIRST_RELEASE, 0.0);
    float cellSize = 0.006 + (0.03 + 0.1 * pane.force) * age * (2.0 - age);
    vec2 grid = (point + vec2(0.0, 1.1 * age * age)) * (1.0 / cellSize);
    vec2 cell = floor(grid);
    vec4 random = signedRandoms(uint(seed * 1024 + int(cell.x) * 7919 + int(cell.y) * 104729));
    vec2 offset = abs(grid - cell - 0.5 - 0.35 * random.xy) * cellSize;
    // A splinter narrows and dims as it turns.
    float twinkle = triangleWave(9.0 * age + random.z);
    float radius = min(0.0025 + 0.0015 * random.z, 0.1 * cellSize);
    float coverage = clamp((radius - offset.x * (2.0 - twinkle) - offset.y) * (0.5 / pane.pixel) + 0.25, 0.0, 1.0);
    float life = clamp(min(30.0 * progress, 3.4 - 4.0 * progress), 0.0, 1.0);
    return dot(cell, cell) < 60.0 + 55.0 * random.w ? coverage * life * (0.4 + 0.6 * twinkle) : 0.0;
}

vec4 transition(vec2 uv) {
    Pane pane = makePane();
    vec2 point = (toScreen(uv) - pane.impact) * (1.0 / pane.scale);
    Stack stack = stackShards(pane, point);

    float sidesShown = cracked(stack.face).x;
    float sideShare = sidesShown * stack.sideShare;
    float sideLight = clamp(sidesShown * shine * stack.sideLight, 0.0, sideShare);
    vec4 color = vec4(sideShare * SIDE_COLOR + sideLight * (LIGHT_COLOR - SIDE_COLOR), sideShare);
    color += (1.0 - stack.uncovered - sideShare) * shadeFace(pane, stack.face, point);
    color += stack.uncovered * getToColor(uv);

    float flash = min(50.0 * progress, 1.0) * bump(5.0 * progress) * 0.0015 / (0.0015 + dot(point, point));
    return mix(color, vec4(LIGHT_COLOR, 1.0), clamp(shine * max(0.8 * flash, dust(pane, point)), 0.0, 1.0));
}
