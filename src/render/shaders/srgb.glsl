// The sRGB curve, mirrored about zero and unclamped, so that HDR and wide-gamut values survive a round trip.

vec3 _srgbEncode(vec3 light) {
    vec3 size = abs(light);
    return sign(light) * mix(1.055 * pow(size, vec3(1.0 / 2.4)) - 0.055, size * 12.92, lessThan(size, vec3(0.0031308)));
}

vec3 _srgbDecode(vec3 code) {
    vec3 size = abs(code);
    return sign(code) * mix(pow((size + 0.055) / 1.055, vec3(2.4)), size / 12.92, lessThan(size, vec3(0.04045)));
}
