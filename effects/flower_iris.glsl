// A flower with round petals turns as it opens from a point.

#include "lib/heading.glsl"

uniform vec2 origin;    // = vec2(0.5, 0.5); the centre of the flower, in uv, 0 to 1
uniform int count;      // = 5; how many petals it has, 3 to 64
uniform float depth;    // = 1.0; how deeply they are parted, 0 to 1
uniform float angle;    // = 90.0; where one of them points at first, in degrees anticlockwise from the right
uniform float rotation; // = -60.0; how far it turns during the run, in degrees anticlockwise
uniform float softness; // = 0.0; the width of its edge, in heights of the picture, 0 or more

// Turns and mirrors `point` onto the upper half of a petal that points right.
vec2 ontoPetal(vec2 point, float petals) {
    float first = fract(angle / 360.0) + fract(progress * rotation / 360.0);
    float nearest = floor((roughAngle(point) * (0.5 / PI) - first) * petals + 0.5);
    vec2 turned = unrotate(point, headingAfter(first + nearest / petals));
    return vec2(turned.x, abs(turned.y));
}

vec4 transition(vec2 uv) {
    float petals = float(clamp(count, 3, 64));
    vec2 point = ontoPetal(fromOrigin(uv, origin), petals);
    float edge = edgeWidth(softness);
    float tip = progress * (length(reachOf(origin)) + edge);

    // Each petal is a disc. They merge into one by the end, so no notch is left in a corner.
    vec2 border = smallTurn(PI / petals);
    float parted = clamp(depth, 0.0, 1.0) * (1.0 - progress * progress * progress * progress);
    vec2 center = vec2(parted * tip / (1.0 + border.y), 0.0);
    float radius = tip - center.x;
    vec2 foot = center.x * border;
    vec2 notch = border * (foot.x + sqrt(max(radius * radius - foot.y * foot.y, 0.0)));

    bool facesRim = unrotate(point - center, notch - center).y <= 0.0 || dot(point, point) > dot(notch, notch);
    float inside = facesRim ? radius - distance(point, center) : distance(point, notch);
    return reveal(uv, ramp(inside / edge));
}
