#version 450
// Stands in for a frame's rendering: arithmetic whose length the host sets.

layout(local_size_x = 64) in;
layout(push_constant) uniform Load { uint rounds; };
layout(binding = 0) writeonly buffer Results { uint results[]; };

void main() {
    uint state = gl_GlobalInvocationID.x;
    for (uint i = 0; i < rounds; ++i) {
        state = (state ^ state >> 15) * 0x2c1b3c6du + i;
    }
    results[gl_GlobalInvocationID.x] = state;
}
