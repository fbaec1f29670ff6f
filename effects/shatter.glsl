// The picture breaks and falls.

uniform vec2 origin; // = vec2(0.5, 0.5)
uniform int seed;    // = 0

vec4 transition(vec2 uv) {
    float strip = floor(uv.x * 12.0) + float(seed);
    float speed = 1.0 + fract(strip * 0.618) + abs(uv.x - origin.x);
    vec2 source = uv + vec2(0.0, speed * progress * progress);
    return source.y < 1.0 ? getFromColor(source) : getToColor(uv);
}
