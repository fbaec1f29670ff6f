// The picture cracks like glass around a point of impact, and its shards tumble and fall.

// Straight cracks cut the pane into sectors, and slanted ones cut each sector into one shard per ring. A shard flies
// out along its sector at a speed of its own, while its ring falls as a whole. So in each ring only the two sectors
// nearest to a pixel can cover it. A cheap pass lists the shards that are near enough, and a second one draws those.

#include "lib/hash.glsl"
#include "lib/screen.glsl"
#include "lib/sheet.glsl"
#include "lib/turns.glsl"

uniform vec2 origin; // = vec2(0.5, 0.55); the point of impact, in uv, 0 to 1
uniform int cracks;  // = 26; how many run outward from it, 12 to 27
uniform float force; // = 1.0; how hard the shards are thrown, 0 to 2
uniform float spin;  // = 1.0; how fast they tumble, 0 to 2
uniform float shine; // = 1.0; the strength of edge light and glints, 0 to 4
uniform int seed;    // = 0; picks the pattern

const int RINGS = 5;               // Up to six fit the integer of findCandidates.
const int MOST_SECTORS = 27;       // No more fit that of sectorBits.
const float CRACK_SCATTER = 0.6;   // How far a straight crack strays, in half sectors.
const float RING_SCATTER = 0.38;   // How far each end of a slanted crack strays, in rings.
const float CRACKED_AT = 0.13;     // The progress at which the first cracks reach the last corner.
const float FIRST_RELEASE = 0.12;  // The progress at which the innermost ring comes loose,
const float LAST_RELEASE = 0.40;   // and the outermost.
const float TIGHTEST_REACH = 0.47; // What Ring.reach comes down to, as a share of its start.
const float THICKNESS = 0.006;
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
    float spin;
    float shine;
    int key;
    float below; // From the impact to the picture's bottom and top.
    float above;
    vec2 center;
    vec2 halfSize; // The pane ends just outside the picture.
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
    pane.sectors = float(clamp(cracks, 12, MOST_SECTORS));
    pane.halfSector = PI / pane.sectors;
    pane.halfTurn = smallTurn(pane.halfSector);
    // Just inside the axis of the next sector.
    pane.lane = 1.97 * pane.halfSector;
    pane.impact = toScreen(clamp(origin, 0.0, 1.0));
    // The outermost cracks are chords, and have to clear the corners.
    pane.scale = farthestCorner(clamp(origin, 0.0, 1.0)) * (1.01 + 2.0 * pane.halfSector * pane.halfSector);
    pane.pixel = _pixel.y / pane.scale;
    pane.force = clamp(force, 0.0, 2.0);
    pane.spin = clamp(spin, 0.0, 2.0);
    pane.shine = clamp(shine, 0.0, 4.0);
    pane.key = seed * 256;
    pane.below = pane.impact.y / pane.scale;
    pane.above = (1.0 - pane.impact.y) / pane.scale;
    pane.center = (toScreen(vec2(0.5)) - pane.impact) / pane.scale;
    pane.halfSize = (toScreen(vec2(0.5)) + (0.008 + 2.0 * _pixel.y)) / pane.scale;
    return pane;
}

// Rings are narrow at the impact and widen outward.
vec2 ringRadii(vec2 rings) {
    vec2 share = rings * (1.0 / float(RINGS));
    return share * (0.27 + share * (0.38 + 0.35 * share));
}

Ring makeRing(Pane pane, float index) {
    float outer = index * (1.0 / float(RINGS - 1));
    float release = FIRST_RELEASE + (LAST_RELEASE - FIRST_RELEASE) * outer * outer;
    Ring ring;
    ring.age = max(progress - release, 0.0);
    float flight = ring.age * (1.0 / (1.0 - release));

    // The air slows the throw down to nothing by the end.
    float lastTravel = pane.force * (0.8 - 0.64 * outer);
    float lastZoom = pane.force * (0.05 + 1.75 * (1.0 - outer) * (1.0 - outer));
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
    ring.reach = widest * max(1.0 - 3.0 * ring.age, TIGHTEST_REACH);

    // Each ring falls just fast enough for nearly all of its shards to have left by the end.
    float highest = min(ring.middle, pane.above + 0.1) + lastTravel + 0.13;
    ring.fall = (pane.below + 0.75 * highest) * flight * flight;
    return ring;
}

// Three random bits for `signedSector`, of which the next sector's are one place up. The two ways round the circle
// agree. Each use has its own rows.
int sectorBits(Pane pane, int row, int signedSector) {
    uint circle = (hashBits(uint(pane.key + 255)) * uint(0x2545f491 + 0x061c8862 * row)) >> (32 - int(pane.sectors));
    uint repeated = circle | (circle << int(pane.sectors));
    return int(repeated >> (signedSector + (MOST_SECTORS + 1) / 2));
}

// From 0 to 1, for the sector of `bits` (x) and the next (y).
vec2 sectorRandoms(int bits) {
    return vec2(ivec2(bits) & ivec2(7, 14)) * (1.0 / vec2(7.0, 14.0));
}

float wrapSector(Pane pane, float sector) {
    return sector < 0.0 ? sector + pane.sectors : sector;
}

// How far the straight cracks before (x) and after (y) a sector stray, in sectors.
vec2 crackStrays(Pane pane, int signedSector) {
    return (sectorRandoms(sectorBits(pane, RINGS, signedSector)) - 0.5) * CRACK_SCATTER;
}

struct Search {
    int candidates; // Bit 2 * ring + n is set if the n-th of that ring's two sectors may cover the point.
    int firsts;     // The first of those sectors for each ring, in five bits each.
    int loose;      // Both bits of each ring that has begun to move.
};

// Gives the point's distance from the impact, and its angle in sectors, as that ring sees them.
vec2 searchRing(inout Search search, Pane pane, vec2 point, int index) {
    Ring ring = makeRing(pane, float(index));
    vec2 fallen = point + vec2(0.0, ring.fall);
    search.loose |= ring.age > 0.0 ? 3 << (2 * index) : 0;
    float range = length(fallen);
    float position = roughAngle(fallen) * (pane.sectors * (0.5 / PI));
    float first = floor(position);
    search.firsts |= (int(first) & 31) << (5 * index);

    // Until a ring moves, its radii alone bound its shards more tightly.
    float reach = (ring.age > 0.0 ? ring.reach : ring.halfWidth) + pane.pixel;
    float sectorAngle = ring.age > 0.0 ? 1.96 * pane.halfSector : 0.0;
    vec2 speeds = sectorRandoms(sectorBits(pane, index, int(first)));
    vec2 flown = (ring.middle + ring.drift) + ring.spread * speeds;
    vec2 zoomed = reach + (reach * ring.zoom) * speeds;
    // The squared distances between polar points, rounded down.
    vec2 aside = (position - first) - vec2(0.0, 1.0);
    vec2 gaps = (range - flown) * (range - flown) + (range * sectorAngle * sectorAngle) * flown * aside * aside;
    bvec2 isNear = lessThan(gaps, zoomed * zoomed);
    search.candidates |= (isNear.x ? 1 << (2 * index) : 0) | (isNear.y ? 2 << (2 * index) : 0);
    return vec2(range, position);
}

// Gives the fields of the same names in Search.
int findCandidates(Pane pane, vec2 point, out int firsts) {
    Search search = Search(0, 0, 0);
    // One call for each of the RINGS. OpenGL has no way to ask for a loop to be unrolled.
    searchRing(search, pane, point, 0);
    searchRing(search, pane, point, 1);
    searchRing(search, pane, point, 2);
    searchRing(search, pane, point, 3);
    vec2 polar = searchRing(search, pane, point, 4);
    float range = polar.x;
    float position = polar.y;
    firsts = search.firsts;
    // Rings that are still in place share their straight cracks with the last one, so one test picks the sector in all.
    float crack = floor(position) + 0.5 + crackStrays(pane, int(floor(position))).y;
    float pastCrack = (position - crack) * (2.0 * pane.halfSector);
    bool clear = (abs(pastCrack) - 0.004) * range > pane.pixel;
    return search.candidates & (clear ? search.loose | (pastCrack < 0.0 ? 0x555 : 0xaaa) : -1);
}

// The direction of a straight crack, seen from the sector on its `side`.
vec2 straightCrack(Pane pane, float stray, float side) {
    return rotate(vec2(1.0 - 0.5 * stray * stray, stray), pane.halfTurn * vec2(1.0, side));
}

// How far from the impact a shard's inner and outer cracks meet the two sides of its sector.
vec4 slantedCracks(Pane pane, int ring, float sector) {
    // Each crack takes the next four bits of its sector's hash, so the shards on both sides of it agree.
    int bits = int(hashBits(uint(pane.key + 224 + int(sector))) >> (4 * ring));
    vec4 stray = vec4(ivec4(bits) & ivec4(15, 60, 240, 960)) * (2.0 / vec4(15.0, 60.0, 240.0, 960.0)) - 1.0;
    // Ends that stray as far as they may nearly meet the next crack, which makes triangles.
    vec2 scatter = vec2(ring == 0 ? 0.0 : RING_SCATTER, ring == RINGS - 1 ? 0.0 : RING_SCATTER);
    stray *= (1.5 - 0.5 * stray * stray) * scatter.xxyy;
    // The innermost crack is not quite a point, since every edge needs a direction.
    return vec4(ringRadii(float(ring) + 0.002 + stray.xy), ringRadii(float(ring) + 1.002 + stray.zw));
}

float largest(vec4 v) {
    return max(max(v.x, v.y), max(v.z, v.w));
}

// The direction of the nearest of four edges (xy), and how far to its left the origin is (z).
vec3 nearestEdge(vec4 cornersX, vec4 cornersY, float winding) {
    vec4 edgesX = cornersX.zxwy - cornersX;
    vec4 edgesY = cornersY.zxwy - cornersY;
    vec4 scales = winding * inversesqrt(edgesX * edgesX + edgesY * edgesY + 1e-18);
    vec4 depths = (edgesY * cornersX - edgesX * cornersY) * scales;
    edgesX *= scales;
    edgesY *= scales;
    vec3 first = depths.x < depths.y ? vec3(edgesX.x, edgesY.x, depths.x) : vec3(edgesX.y, edgesY.y, depths.y);
    vec3 second = depths.z < depths.w ? vec3(edgesX.z, edgesY.z, depths.z) : vec3(edgesX.w, edgesY.w, depths.w);
    return first.z < second.z ? first : second;
}

// `signedSector` runs both ways from the x axis.
Hit hitShard(Pane pane, vec2 point, int index, float signedSector) {
    // The outline, in a frame whose x axis runs along the sector.
    float sector = wrapSector(pane, signedSector);
    vec2 strays = crackStrays(pane, int(signedSector)) * (2.0 * pane.halfSector);
    vec2 right = straightCrack(pane, strays.x, -1.0);
    vec2 left = straightCrack(pane, strays.y, 1.0);
    vec4 radii = slantedCracks(pane, index, sector);
    float pivot = 0.5 * (min(radii.x, radii.y) + max(radii.z, radii.w));
    vec4 cornersX = radii * vec4(right.x, left.x, right.x, left.x) - pivot;
    vec4 cornersY = radii * vec4(right.y, left.y, right.y, left.y);

    // It tilts about a line in its plane, and twists about the line of sight.
    Ring ring = makeRing(pane, float(index));
    vec4 motion = signedRandoms(uint(pane.key + index * 32 + int(sector)));
    float whirl = pane.spin * ring.age * min(0.3 + 3.0 * ring.age, 1.0) * (1.0 - 0.12 * float(index));
    vec2 tilt = tumble(whirl * (15.0 + 8.0 * motion.x));
    vec2 twist = tumble(whirl * 11.0 * motion.y);
    vec2 downhill = normalize(motion.zw);
    vec2 sloping = rotate(downhill, twist);
    float facing = tilt.x < 0.0 ? -1.0 : 1.0;
    float squash = max(abs(tilt.x), 0.02);
    vec2 xAxis = twist + (facing * squash - 1.0) * downhill.x * sloping;
    vec2 yAxis = vec2(-twist.y, twist.x) + (facing * squash - 1.0) * downhill.y * sloping;

    // A shard that would outgrow its reach or leave its lane recedes instead, so the search never clips one.
    float speed = sectorRandoms(sectorBits(pane, index, int(signedSector))).x;
    float offCenter = (pivot - ring.middle) * max(1.0 - 7.0 * ring.age, 0.0);
    float flown = ring.middle + offCenter + ring.drift + ring.spread * speed;
    float room = ring.reach - abs(offCenter);
    float fit = room * inversesqrt(largest(cornersX * cornersX + cornersY * cornersY));
    float size = (1.0 + ring.zoom * speed) * max(min(fit, 1.0), 1.0 - 8.0 * ring.age);
    vec4 along = cornersX * xAxis.x + cornersY * yAxis.x;
    vec4 across = cornersX * xAxis.y + cornersY * yAxis.y;
    size = min(size, pane.lane * flown / max(largest(abs(across) - pane.lane * along), 1e-6));

    vec2 axis = doubled(doubled(smallTurn(0.5 * pane.halfSector * signedSector)));
    vec2 offset = (unrotate(point + vec2(0.0, ring.fall), axis) - vec2(flown, 0.0)) * (1.0 / size);
    vec2 local = vec2(-unrotate(offset, yAxis).y, unrotate(offset, xAxis).y) * (facing / squash);
    vec3 edge = nearestEdge(along - offset.x, across - offset.y, facing);

    Hit hit;
    hit.source = rotate(local + vec2(pivot, 0.0), axis);
    hit.outward = rotate(vec2(edge.y, -edge.x), axis);
    hit.slope = rotate(sloping * (tilt.y * facing), axis);
    hit.facet = motion.xy;
    vec2 inside = pane.halfSize - abs(hit.source - pane.center);
    hit.depth = size * min(edge.z, min(inside.x, inside.y) * (0.3 + 0.7 * squash));
    hit.faceDepth = hit.depth + THICKNESS * min(dot(hit.outward, hit.slope), 0.0);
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
    // Shares add up, rather than multiply, so that nothing leaks through the unbroken pane. Any shard that is still
    // in sight at the end fades.
    float share = clamp(coverage, 0.0, stack.uncovered) * clamp(25.0 * (0.995 - progress), 0.0, 1.0);
    float lineWidth = max(0.0008, 0.6 * pane.pixel);
    float side = clamp((lineWidth - hit.faceDepth) * (1.0 / pane.pixel) + 0.5, 0.0, 1.0);
    float lit = dot(hit.outward, TO_LAMP);
    float ripple = triangleWave(9.0 * dot(hit.source, hit.facet) + 2.0 * hit.slope.x);
    stack.sideLight += share * side * (0.45 + lit * (0.25 + 0.5 * lit)) * (0.5 + ripple);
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

vec4 shadeFace(Pane pane, Hit face, vec2 point) {
    vec2 facet = face.facet * cracked(face).y;
    vec4 color = getFromColor(toUv(pane.impact + (face.source + 0.005 * facet) * pane.scale));

    vec2 slope = face.slope + 0.15 * facet;
    float grazing = dot(face.slope, face.slope);
    color.rgb *= 1.0 + 0.5 * dot(slope, TO_LAMP) - 0.15 * grazing;

    // The reflections of a wide lamp and a narrow one sweep across a face as it turns.
    float mirrored = dot(slope + 1.3 * point, TO_LAMP) + 0.6 * dot(face.source, facet);
    float streaks = 0.45 * bump(3.0 * (mirrored - 0.5)) + 0.6 * bump(14.0 * (abs(mirrored) - 0.42));
    float bevel = cracked(face).x * bump(0.4 + 60.0 * max(face.faceDepth, 0.0));
    float sheen = streaks * min(3.0 * dot(slope, slope), 1.0) + 0.12 * grazing * grazing * grazing + 0.2 * bevel;
    color.rgb = glazed(color.rgb, pane.shine * sheen * LIGHT_COLOR);
    return color;
}

// Twinkling splinters that burst from the impact: one to a cell of a grid that swells and falls.
float dust(Pane pane, vec2 point) {
    float age = max(progress - FIRST_RELEASE, 0.0);
    float spacing = 0.006 + (0.03 + 0.1 * pane.force) * age * (2.0 - age);
    vec2 grid = (point + vec2(0.0, 1.1 * age * age)) * (1.0 / spacing);
    vec2 cell = floor(grid);
    vec4 random = signedRandoms(uint(seed * 1024 + int(cell.x) * 7919 + int(cell.y) * 104729));
    vec2 offset = abs(grid - cell - 0.5 - 0.35 * random.xy) * spacing;
    // A splinter narrows and dims as it turns.
    float twinkle = triangleWave(9.0 * age + random.z);
    float radius = min(0.0025 + 0.0015 * random.z, 0.1 * spacing);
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
    float sideLight = clamp(sidesShown * pane.shine * stack.sideLight, 0.0, sideShare);
    vec4 color = vec4(sideShare * SIDE_COLOR + sideLight * (LIGHT_COLOR - SIDE_COLOR), sideShare);
    color += (1.0 - stack.uncovered - sideShare) * shadeFace(pane, stack.face, point);
    color += stack.uncovered * getToColor(uv);

    float flash = min(50.0 * progress, 1.0) * bump(5.0 * progress) * 0.0015 / (0.0015 + dot(point, point));
    return mix(color, vec4(LIGHT_COLOR, 1.0), clamp(pane.shine * max(0.8 * flash, dust(pane, point)), 0.0, 1.0));
}
