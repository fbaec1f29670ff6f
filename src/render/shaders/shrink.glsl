// Draws `from` much smaller, averaging a grid of filtered taps over each pixel so that fine detail does not alias.

uniform ivec2 taps; // = ivec2(1)

vec4 transition(vec2 uv) {
    vec4 sum = vec4(0.0);
    for (int y = 0; y < taps.y; ++y) {
        for (int x = 0; x < taps.x; ++x) {
            sum += getFromColor(uv + ((vec2(x, y) + 0.5) / vec2(taps) - 0.5) * _pixel);
        }
    }
    return sum / float(taps.x * taps.y);
}
