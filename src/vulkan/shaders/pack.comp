#version 450
#extension GL_GOOGLE_include_directive : require

// The compute wrapper of render/shaders/pack.glsl. MULTISAMPLED and INTEGER, each 0 or 1, pick the sampler's type.

layout(local_size_x = 32, local_size_y = 4) in;

layout(constant_id = 0) const int kEncoding = 0;
layout(constant_id = 1) const int kPixelBytes = 4;
layout(constant_id = 2) const int kWholeWords = 1;
layout(constant_id = 3) const int kChannels = 0;
layout(constant_id = 4) const int kOneChannel = 0;
layout(constant_id = 5) const int kDecode = 0;
layout(constant_id = 6) const int kGamut = 0;
layout(constant_id = 7) const int kRollOff = 0;
layout(constant_id = 8) const int kEncode = 0;
layout(constant_id = 9) const int kAlpha = 0;
layout(constant_id = 10) const int kScaling = 0;
layout(constant_id = 11) const int kDepth = 0;
layout(constant_id = 12) const int kSamples = 1;

// Sharing its start-up over several rows halves the time of an invocation on a software driver.
layout(constant_id = 15) const int kRowsEach = 1;

struct Job {
    ivec4 source;
    ivec4 result;
    ivec4 grid;
    ivec4 rows;
    vec4 depth;
};

layout(push_constant) uniform Pushed {
    Job pushed;
};

Job job = pushed;

#if MULTISAMPLED && INTEGER
layout(binding = 0) uniform usampler2DMS source;
#elif MULTISAMPLED
layout(binding = 0) uniform sampler2DMS source;
#elif INTEGER
layout(binding = 0) uniform usampler2D source;
#else
layout(binding = 0) uniform sampler2D source;
#endif

layout(binding = 1, std430) writeonly buffer Result {
    uint words[];
};

vec4 fetchSample(ivec2 texel, int index) {
    return vec4(texelFetch(source, texel, index * MULTISAMPLED));
}

uint fetchInteger(ivec2 texel) {
    return uint(texelFetch(source, texel, 0).r);
}

#include "render/shaders/srgb.glsl"
#include "render/shaders/pack.glsl"

void main() {
    ivec2 place = ivec2(gl_GlobalInvocationID.xy) * ivec2(1, kRowsEach);
    for (int i = 0; i < kRowsEach; ++i, ++place.y) {
        ivec2 position = ivec2(place.x, place.y + job.grid.z);
        if (all(lessThan(place, job.grid.xy)) && position.y * job.grid.x + position.x < job.rows.y) {
            words[job.grid.w + place.y * job.grid.x + place.x] = packedWord(position);
        }
    }
}
