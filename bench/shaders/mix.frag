#version 450
// The least that a transition between two filtered textures can do.

layout(push_constant) uniform Mix { float progress; };
layout(binding = 0) uniform sampler2D from;
layout(binding = 1) uniform sampler2D to;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    color = mix(textureLod(from, uv, 0.0), textureLod(to, uv, 0.0), progress);
}
