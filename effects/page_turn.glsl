// The picture curls up like a page, from a corner or an edge, and is turned away.

// The page lies flat up to the fold, wraps half-way round a cone that rests on the fold, and runs back over itself.

#include "lib/heading.glsl"
#include "lib/sheet.glsl"
#include "lib/turns.glsl"

uniform float angle;        // = 150.0; where the fold heads, in degrees anticlockwise from the right
uniform float radius;       // = 0.14; of the curl, in shorter sides of the picture, 0.01 to 0.3
uniform vec3 paper;         // = vec3(0.95, 0.93, 0.88); the colour of the page's back
uniform float translucency; // = 0.2; how much of the picture shows on the back, 0 to 1
uniform float shadow;       // = 0.6; how dark the curl's shadow is, 0 to 1
uniform float shine;        // = 1.0; the strength of the highlight, 0 to 4

// Its frame has x across the fold, toward the lifted side, and y along it.
struct Curl {
    vec2 across;
    float fold;   // Where the fold is along `across`.
    float radius; // At the middle of the picture.
    float taper;  // The radius gained per unit along the fold.
};

// What a line of sight meets.
struct Layers {
    vec2 front; // The points of the flat page that its two layers show.
    vec2 back;
    float sine; // Of the angle through which the paper has risen: 0 where it is flat, and 1 at the curl's outline.
    float cosine;
    float sag; // From 0 to 1 as the flap sinks on its way back, which bows its edges and shades it.
    float insideOutline;
};

Curl makeCurl() {
    // As in a book, a page that is lifted by a corner curls widest there, and its fold swings toward the spine.
    vec2 travel = headingOf(angle);
    float slant = doubled(doubled(travel)).y;
    Curl curl;
    curl.across = -rotate(travel, smallTurn(-0.22 * slant * progress));
    curl.radius = clamp(radius, 0.01, 0.3) * min(ratio, 1.0) * ramp(0.25 + 1.6 * progress);
    curl.taper = 0.55 * slant * curl.radius * inversesqrt(dot(halfSheet(), halfSheet()));
    // The fold starts at the nearest corner, and ends when the curl's outline has passed the last one.
    float first = dot(abs(curl.across), halfSheet());
    float last = dot(abs(rotate(vec2(1.0, -curl.taper), curl.across)), halfSheet()) + curl.radius + _pixel.y;
    curl.fold = mix(first, -last, progress);
    return curl;
}

// Unrolling a cone swings the paper about its apex. `arc` is how far the paper goes, in radii.
vec2 unroll(Curl curl, vec2 place, float curlRadius, float arc) {
    float swing = curl.taper * arc;
    vec2 moved = place + curlRadius * arc * vec2(1.0 - swing * swing * (1.0 / 6.0), -0.5 * swing);
    moved += place.x * vec2(-0.5 * swing * swing, -swing);
    return rotate(moved + vec2(curl.fold, 0.0), curl.across);
}

// Good to 0.0001 from 0 to 1, and exact at both.
float arcSine(float x) {
    return 0.5 * PI - sqrt(1.0 - x) * (0.5 * PI + x * (x * (0.0788 - 0.0216 * x) - 0.2138));
}

Layers findLayers(Curl curl, vec2 point) {
    vec2 place = unrotate(point, curl.across) - vec2(curl.fold, 0.0);
    float curlRadius = max(curl.radius + curl.taper * place.y, 1e-4);
    Layers layers;
    layers.insideOutline = curlRadius - place.x;
    layers.sine = clamp(place.x / curlRadius, 0.0, 1.0);
    layers.cosine = sqrt(1.0 - layers.sine * layers.sine);
    float overhang = max(-place.x, 0.0);
    layers.sag = overhang / (overhang + 2.5 * curlRadius);
    float risen = arcSine(layers.sine);
    // Higher paper is nearer to the viewer, so it looks wider.
    vec2 heights = curlRadius * vec2(1.0 - layers.cosine, 1.0 + layers.cosine - 1.5 * layers.sag * layers.sag);
    vec2 width = 1.0 - 0.3 * heights;
    layers.front = unroll(curl, vec2(place.x, place.y * width.x), curlRadius, risen - layers.sine);
    layers.back = unroll(curl, vec2(abs(place.x), place.y * width.y), curlRadius, PI - risen - layers.sine);
    return layers;
}

// How much of a pixel a layer covers. `pixel` is the pixel's extent on the flat page.
float coverage(vec2 onPage, vec2 pixel) {
    vec2 inside = (halfSheet() - abs(onPage)) / pixel;
    return covered(inside.x) * covered(inside.y);
}

float blurredPage(vec2 onPage, float blur) {
    vec2 inside = (halfSheet() - abs(onPage)) * (0.5 / blur) + 0.6;
    return ramp(inside.x) * ramp(inside.y);
}

// The shadows of the back layer (x), and of both (y). The paper is taken to be creased rather than curled, since
// the curl's foreshortening would sharpen them.
vec2 findShadows(Curl curl, vec2 point) {
    vec2 place = unrotate(point + 0.15 * curl.radius * TO_LAMP, curl.across) - vec2(curl.fold, 0.0);
    float curlRadius = max(curl.radius + curl.taper * place.y, 1e-4);
    float outward = max(place.x / curlRadius, 0.0);
    vec2 back = unroll(curl, vec2(abs(place.x), place.y), curlRadius, PI - 2.0 * outward);
    float beyond = clamp((2.9 - outward) * (1.0 / 2.3), 0.0, 1.0);
    float backShadow = blurredPage(back, 0.9 * curlRadius);
    float frontShadow = blurredPage(point, 0.2 * curlRadius + 1e-3);
    return vec2(backShadow, max(backShadow, frontShadow)) * beyond * beyond;
}

vec4 transition(vec2 uv) {
    Curl curl = makeCurl();
    vec2 point = toSheet(uv);
    Layers layers = findLayers(curl, point);
    float sine = layers.sine;
    float cosine = layers.cosine;

    vec2 alongAcross = curl.across * curl.across;
    vec2 pixel = _pixel.y * sqrt(alongAcross / max(cosine * cosine, _pixel.y / curl.radius) + alongAcross.yx);
    pixel = sine > 0.0 ? pixel : vec2(_pixel.y);
    float outline = covered(layers.insideOutline / _pixel.y);
    vec2 shadows = findShadows(curl, point) * clamp(shadow, 0.0, 1.0) * ramp(16.0 * min(progress, 1.0 - progress));

    vec4 color = getToColor(uv);
    color.rgb *= 1.0 - shadows.y;

    vec4 front = getFromColor(sheetToUv(layers.front));
    front.rgb *= (1.0 - shadows.x) * (1.0 - 0.45 * sine * sine);
    color = mix(color, front, outline * coverage(layers.front, pixel));

    float fromLamp = sine - layers.sag - 0.15 - 0.12 * dot(curl.across, TO_LAMP);
    float light = 0.52 + 0.4 * cosine - 0.16 * layers.sag * layers.sag + 0.1 * bump(1.1 * fromLamp);
    vec4 back = getFromColor(sheetToUv(layers.back));
    back.rgb = mix(paper, back.rgb, clamp(translucency, 0.0, 1.0)) * light;
    back.rgb = glazed(back.rgb, vec3(0.22 * clamp(shine, 0.0, 4.0) * bump(2.6 * (fromLamp - 0.1))));
    return mix(color, back, outline * coverage(layers.back, pixel));
}
