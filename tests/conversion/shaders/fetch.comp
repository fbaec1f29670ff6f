#version 450

// Copies what the driver's sampler gives for the red of one row.
layout(binding = 0) uniform sampler2D source;
layout(binding = 1) writeonly buffer Result {
    float values[];
};

void main() {
    values[gl_GlobalInvocationID.x] = texelFetch(source, ivec2(gl_GlobalInvocationID.x, 0), 0).r;
}
