// Weights colours by alpha in linear light, as OpenEXR wants them.

uniform bool weighted; // = false; whether the encoded colours of `from` are weighted by alpha

vec4 transition(vec2 uv) {
    vec4 color = getFromColor(uv);
    vec3 straight = weighted && color.a > 0.0 ? min(color.rgb / color.a, 1.0) : color.rgb;
    return vec4(_srgbEncode(_srgbDecode(straight) * color.a), color.a);
}
