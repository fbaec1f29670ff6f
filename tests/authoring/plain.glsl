// Has neither parameters nor textures.

vec4 transition(vec2 uv) {
    return getToColor(uv);
}
