// Has one of everything that embedding has to carry.

#include "lib/screen.glsl"

uniform bool enabled; // = true; "café" \1
uniform vec3 tint;    // = vec3(0.1, -2.5e-7, 1234567.875)
uniform ivec2 steps;  // = ivec2(-3, 2147483647)
uniform sampler2D mask; // what shows

vec4 transition(vec2 uv) {
    return enabled ? vec4(tint, steps.x) * texture2D(mask, toScreen(uv)) : getFromColor(uv);
}
