#version 300 es
#extension GL_GOOGLE_include_directive : require

// A fragment wrapper of the pack shader that is only ever compiled, so that the shader stays GLSL ES 3.00.

precision highp float;
precision highp int;

const int kEncoding = 0, kPixelBytes = 3, kWholeWords = 0, kChannels = 0, kOneChannel = 0, kDecode = 0, kGamut = 0;
const int kRollOff = 0, kEncode = 0, kAlpha = 0, kScaling = 0, kDepth = 0, kSamples = 1;

layout(std140) uniform Job {
    ivec4 source;
    ivec4 result;
    ivec4 grid;
    ivec4 rows;
    vec4 depth;
} job;

uniform highp sampler2D colors;
uniform highp usampler2D integers;

layout(location = 0) out uint word;

vec4 fetchSample(ivec2 texel, int index) {
    return texelFetch(colors, texel, 0);
}

uint fetchInteger(ivec2 texel) {
    return texelFetch(integers, texel, 0).r;
}

#include "render/shaders/srgb.glsl"
#include "render/shaders/pack.glsl"

void main() {
    word = packedWord(ivec2(gl_FragCoord.xy));
}
