#version 450
#extension GL_GOOGLE_include_directive : require
#include "stage.glsl"

layout(set = 0, binding = 1) uniform sampler2D scene;
layout(set = 0, binding = 2) uniform sampler2D bloom;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    ivec2 pixel = ivec2(uv * vec2(textureSize(scene, 0)));
    vec3 light = texelFetch(scene, pixel, 0).rgb + stage.bloom * textureLod(bloom, uv, 0.0).rgb;
    float vignette = 1.0 - 0.6 * dot(uv - 0.5, uv - 0.5);
    light *= stage.exposure * vignette;
    // Bright colours bleed towards white, then a curve with a toe and a shoulder brings them under 1.
    light += 0.04 * max(light.r + light.g + light.b - 1.5, 0.0);
    vec3 raised = light * (light + 0.25);
    color = vec4(raised / (raised + 0.45 * light + 0.36), 1.0);
}
