#version 450

// Stroke in hud.hpp.
layout(location = 0) in vec4 ends;
layout(location = 1) in vec4 ink;
layout(location = 2) in vec4 shape;

layout(location = 0) flat out vec4 outEnds;
layout(location = 1) flat out vec4 outInk;
layout(location = 2) flat out float outRadius;
layout(location = 3) out vec2 pixel;

void main() {
    const vec2 corners[] = vec2[](vec2(0, 0), vec2(1, 0), vec2(0, 1), vec2(0, 1), vec2(1, 0), vec2(1, 1));
    float reach = shape.x + 1.0;
    pixel = mix(min(ends.xy, ends.zw) - reach, max(ends.xy, ends.zw) + reach, corners[gl_VertexIndex]);
    gl_Position = vec4(pixel / shape.zw * 2.0 - 1.0, 0.0, 1.0);
    outEnds = ends;
    outInk = ink;
    outRadius = shape.x;
}
