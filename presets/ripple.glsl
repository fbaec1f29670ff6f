// Rings spread from the centre, and the new picture follows them.

uniform int rings;   // = 4; how many are on their way at once
uniform float depth; // = 0.02; how far they bend the picture, in uv
uniform vec3 glint;  // = vec3(1.0); the colour of their crests

vec4 transition(vec2 uv) {
    const float trail = 0.5;
    vec2 offset = (uv - 0.5) * vec2(ratio, 1.0);
    float front = progress * (0.5 * length(vec2(ratio, 1.0)) + trail);
    float passed = clamp((front - length(offset)) / trail, 0.0, 1.0);
    float wave = sin(6.2831853 * float(rings) * passed) * 4.0 * passed * (1.0 - passed);

    vec2 bent = uv + depth * wave * offset / max(length(offset), 0.001);
    vec4 color = mix(getFromColor(bent), getToColor(bent), smoothstep(0.0, 1.0, passed));
    return vec4(mix(color.rgb, glint, 0.15 * max(wave, 0.0)), color.a);
}
