uniform float count; // = 8.0

vec4 transition(vec2 uv) {
    return fract(uv.x * count) < progress ? getToColor(uv) : getFromColor(uv);
}
