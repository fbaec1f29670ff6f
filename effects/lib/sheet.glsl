// For effects that treat the picture as a lit object. Positions are in screen space, from the picture's centre.

// Toward the lamp, which is above and to the left.
const vec2 TO_LAMP = vec2(-0.6, 0.8);

vec2 heading(float degrees) { return vec2(cos(radians(degrees)), sin(radians(degrees))); }

vec2 halfSheet() {
    return vec2(0.5 * ratio, 0.5);
}

vec2 toSheet(vec2 uv) {
    return vec2((uv.x - 0.5) * ratio, uv.y - 0.5);
}

vec2 sheetToUv(vec2 point) {
    return vec2(point.x / ratio, point.y) + 0.5;
}

// Rises smoothly from 0 at 0 to 1 at 1.
float rise(float x) {
    x = clamp(x, 0.0, 1.0);
    return x * x * (3.0 - 2.0 * x);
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
