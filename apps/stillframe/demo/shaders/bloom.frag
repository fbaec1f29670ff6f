#version 450
// Without BLUR, keeps the brightest light at a quarter of the size. With it, blurs along that axis.

layout(set = 0, binding = 1) uniform sampler2D source;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

vec3 at(vec2 texels) {
    return textureLod(source, uv + texels / vec2(textureSize(source, 0)), 0.0).rgb;
}

void main() {
#ifdef BLUR
    vec2 stride = vec2(0.0);
    stride.BLUR = 2.0;
    vec4 sum = vec4(0.0);
    for (float tap = -5.75; tap < 6.0; tap += 1.0) {
        // A sharp peak with long tails looks more like a lens than a Gaussian does.
        float weight = exp2(-0.7 * abs(tap));
        sum += vec4(at(stride * tap), 1.0) * weight;
    }
    color = sum / sum.a;
#else
    vec3 mean = 0.25 * (at(vec2(-1.0)) + at(vec2(1.0)) + at(vec2(-1.0, 1.0)) + at(vec2(1.0, -1.0)));
    float peak = max(mean.r, max(mean.g, mean.b));
    color = vec4(mean * clamp(peak - 0.6, 0.0, 12.0) / max(peak, 0.6), 1.0);
#endif
}
