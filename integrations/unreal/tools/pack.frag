#version 450
#extension GL_GOOGLE_include_directive : require

// Unreal's wrapper of render/shaders/pack.glsl. It writes a buffer that is a texture, with a word in each pixel.
// FLOATS, 0 or 1, picks FLinearColor over FColor. The steps that are not constants here would need many permutations.

layout(std140, binding = 0) uniform Job {
    ivec4 source;
    ivec4 result;
    ivec4 grid;
    ivec4 rows;
    vec4 depth;
    ivec4 window; // The first word of the texture that this pass writes, how many it writes, and the words in a row.
    ivec4 steps;
} job;

const int kEncoding = FLOATS * 3, kPixelBytes = 4 + FLOATS * 12, kChannels = 1 - FLOATS;
const int kWholeWords = 1, kGamut = 0, kRollOff = 0, kScaling = 0, kDepth = 0, kSamples = 1;
#define kOneChannel job.steps.x
#define kDecode job.steps.y
#define kEncode job.steps.z
#define kAlpha job.steps.w

layout(binding = 2) uniform sampler2D source;
layout(location = 0) out vec4 bytes;

vec4 fetchSample(ivec2 texel, int index) {
    return texelFetch(source, texel, 0);
}

uint fetchInteger(ivec2 texel) {
    return 0u;
}

#include "render/shaders/srgb.glsl"
#include "render/shaders/pack.glsl"

void main() {
    uvec2 pixel = uvec2(gl_FragCoord.xy);
    // Before the first word, this wraps round.
    uint index = pixel.y * uint(job.window.z) + pixel.x - uint(job.window.x);
    if (index >= uint(job.window.y)) {
        discard;
    }
    uint width = uint(job.grid.x);
    uint word = packedWord(ivec2(index % width, index / width + uint(job.grid.z)));
    bytes = vec4(uvec4(word) >> uvec4(0u, 8u, 16u, 24u) & 0xffu) / 255.0;
}
