#version 450

layout(location = 0) flat in vec4 ends;
layout(location = 1) flat in vec4 ink;
layout(location = 2) flat in float radius;
layout(location = 3) in vec2 pixel;
layout(location = 0) out vec4 color;

void main() {
    vec2 offset = pixel - ends.xy;
    vec2 line = ends.zw - ends.xy;
    float along = clamp(dot(offset, line) / max(dot(line, line), 1e-6), 0.0, 1.0);
    float coverage = clamp(radius + 0.5 - distance(offset, line * along), 0.0, 1.0);
    color = vec4(ink.rgb, 1.0) * ink.a * coverage;
}
