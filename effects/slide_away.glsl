// The picture lifts off like a card, casts a shadow, and slides away.

#include "lib/heading.glsl"
#include "lib/sheet.glsl"
#include "lib/turns.glsl"

uniform float angle;  // = 180.0; where it heads, in degrees anticlockwise from the right
uniform float lift;   // = 1.0; how far it comes away, shrinking and leaning as it does, 0 to 2
uniform float twist;  // = 9.0; how far it has turned when it leaves, in degrees anticlockwise, -45 to 45
uniform float shadow; // = 0.65; how dark its shadow is, 0 to 1
uniform float shine;  // = 1.0; the strength of the light on its rim and face, 0 to 4

struct Card {
    vec2 center;
    vec2 turn;
    vec2 lean; // How fast it nears the viewer along x and y, as a share of the distance.
    float size;
    float rounding;
};

// The point of the card that shows at `point` (xy), and how far inside its outline that is on screen (z).
vec3 findOnCard(Card card, vec2 point) {
    vec2 offset = point - card.center;
    float size = card.size * max(1.0 + dot(offset, card.lean), 0.1);
    vec2 onCard = unrotate(offset, card.turn) * (1.0 / size);
    float inside = card.rounding - outsideBox(abs(onCard) - halfSheet() + card.rounding);
    return vec3(onCard, inside * size);
}

// How far the card has to go to be out of sight: until one of its sides, or of the screen's, lies between the two.
float wayOut(Card card, vec2 travel) {
    vec2 turned = abs(card.turn.x) * halfSheet() + abs(card.turn.y) * halfSheet().yx;
    vec4 gaps = vec4(halfSheet() + card.size * turned, card.size * halfSheet() + turned) + _pixel.y;
    vec4 rates = abs(vec4(travel, unrotate(travel, card.turn))) / gaps;
    return 1.0 / max(max(rates.x, rates.y), max(rates.z, rates.w));
}

vec4 transition(vec2 uv) {
    vec2 travel = headingOf(angle);
    float unit = min(ratio, 1.0);
    float height = clamp(lift, 0.0, 2.0) * ramp(3.0 * progress);
    // It draws back a little before it goes.
    float slid = progress * progress * (progress * (3.0 - 1.6 * progress) - 0.4);

    Card card;
    card.size = 1.0 - 0.11 * height;
    card.rounding = 0.025 * unit * height;
    card.turn = smallTurn(radians(clamp(twist, -45.0, 45.0)) * slid);
    card.lean = travel * (0.9 * height * progress * (1.0 - progress) / spanAlong(travel));
    card.center = travel * wayOut(card, travel) * slid;

    vec2 point = toSheet(uv);
    float blur = unit * (0.015 + 0.075 * height);
    float shade = ramp(0.55 + findOnCard(card, point + 0.4 * blur * TO_LAMP).z * (0.5 / blur));
    // What lies beneath starts in the card's shade, and comes into the light.
    float dark = clamp(shadow, 0.0, 1.0) * ramp(10.0 * (1.0 - progress));
    vec4 color = getToColor(uv);
    color.rgb *= (1.0 - dark * shade) * (1.0 - 0.55 * dark * (1.0 - ramp(1.2 * progress)));

    vec3 onCard = findOnCard(card, point);
    vec4 face = getFromColor(sheetToUv(onCard.xy));
    float towardLamp = dot(onCard.xy, TO_LAMP) / dot(halfSheet(), abs(TO_LAMP));
    float rim = covered((0.002 * unit - onCard.z) / _pixel.y + 0.5) * (0.4 + 0.3 * towardLamp);
    float sheen = 0.13 * bump(1.8 * (towardLamp - 1.5 + 3.2 * progress));
    face.rgb = glazed(face.rgb, vec3((rim + sheen) * clamp(shine, 0.0, 4.0) * ramp(6.0 * progress)));
    return mix(color, face, covered(onCard.z / _pixel.y));
}
