// The first half of the fragment wrapper of render/shaders/pack.glsl. programs.cpp defines the constants before it.

layout(std140) uniform StillframeBlock0 {
    ivec4 source;
    ivec4 result;
    ivec4 grid; // x and y are as for compute; z and w are the position of this tile.
    ivec4 rows;
    vec4 depth;
} job;

#if INTEGER
uniform highp usampler2D stillframeTexture0;
#else
uniform highp sampler2D stillframeTexture0;
#endif

layout(location = 0) out vec4 bytes;

// Multisampled sources have been resolved already.
vec4 fetchSample(ivec2 texel, int index) {
    return vec4(texelFetch(stillframeTexture0, texel, 0));
}

uint fetchInteger(ivec2 texel) {
    return uint(texelFetch(stillframeTexture0, texel, 0).r);
}

#ifndef GL_ES
// GLSL 3.30 has no packHalf2x16. Normal values have been rounded already.
uint halfBits(float value) {
    uint bits = floatBitsToUint(value);
    uint size = bits & 0x7fffffffu;
    uint normal = min((size - 0x38000000u) >> 13, 0x7c00u);
    uint tiny = uint(roundEven(min(abs(value), 1.0) * 16777216.0));
    return (bits >> 16 & 0x8000u) | (size > 0x7f800000u ? 0x7e00u : size < 0x38800000u ? tiny : normal);
}

#define packHalf2x16(pair) (halfBits((pair).x) | halfBits((pair).y) << 16)
#endif
