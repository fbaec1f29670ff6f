// Draws `from` as it is: stills, and the two ends of every transition.

vec4 transition(vec2 uv) {
    return getFromColor(uv);
}
