// For effects that treat the picture as a lit object. Positions are in screen space, from the picture's centre.

#include "lib/wipe.glsl"

// Toward the lamp, which is above and to the left.
const vec2 TO_LAMP = vec2(-0.6, 0.8);

vec2 halfSheet() {
    return toScreen(vec2(0.5));
}

vec2 toSheet(vec2 uv) {
    return toScreen(uv - 0.5);
}

vec2 sheetToUv(vec2 point) {
    return toUv(point) + 0.5;
}

// How far a point is outside a box, given how far it is beyond the box's sides on each axis. Negative inside.
float outsideBox(vec2 beyond) {
    return length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0);
}

// Rises from 0 at -1 and 1 to 1 at 0.
float bump(float x) {
    float fall = max(1.0 - x * x, 0.0);
    return fall * fall;
}

// How much of a pixel a shape covers, if the pixel's centre is that many pixels inside its edge.
float covered(float pixelsInside) {
    return clamp(pixelsInside + 0.5, 0.0, 1.0);
}

// Adds light, but gently where the colour is bright already.
vec3 glazed(vec3 color, vec3 light) {
    return color + light * max(1.0 - 0.7 * color, 0.0);
}
