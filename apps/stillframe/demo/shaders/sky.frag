#version 450
#extension GL_GOOGLE_include_directive : require
#include "stage.glsl"

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

// At most one star in each cell of a grid.
float starlight(vec2 place) {
    uvec2 cell = uvec2(ivec2(floor(place)));
    uint bits = (cell.x * 0x2c1b3c6du) ^ (cell.y * 0x297a2d39u);
    bits = (bits ^ (bits >> 15)) * 0x2c1b3c6du;
    vec3 random = vec3(uvec3(bits >> 8, bits >> 16, bits >> 24) & 255u) / 255.0;
    vec2 offset = fract(place) - 0.2 - 0.6 * random.xy;
    float brightness = random.z * random.z;
    return max(1.0 - dot(offset, offset) * 70.0, 0.0) * brightness * brightness * brightness;
}

// Thin streaks on a flat ceiling.
float cloudCover(vec3 ray) {
    vec2 place = ray.xz / (ray.y + 0.12) * vec2(1.1, 2.6) + stage.seconds * 0.03;
    vec2 warp = sin(place.yx * vec2(1.3, 1.7) + vec2(0.5, 2.0));
    vec2 bands = sin(place * vec2(0.9, 1.4) + warp * 1.2);
    float wisps = sin(place.y * 5.3 + place.x * 2.9 + warp.x * 3.0 + bands.y * 2.0);
    return smoothstep(0.1, 1.3, bands.x * 0.45 + bands.y * 0.6 + wisps * 0.2) * smoothstep(0.0, 0.1, ray.y);
}

void main() {
    vec3 ray = normalize((stage.toRay * vec4(uv * 2.0 - 1.0, 1.0, 1.0)).xyz);
    float offSun = distance(ray, stage.toSun);
    float halo = 1.0 / (1.0 + offSun * offSun * 260.0);
    vec3 light = skyLight(ray) + stage.sun * (0.3 * halo + 7.0 * (1.0 - smoothstep(0.026, 0.029, offSun)));
    light += stage.stars * starlight(ray.xy / (1.0 + abs(ray.z)) * 190.0) * smoothstep(0.0, 0.12, ray.y);
    vec3 cloud = stage.horizon * 0.9 + stage.haze * (0.1 + 1.5 / (1.0 + offSun * offSun * 9.0));
    color = vec4(mix(light, cloud, stage.clouds * cloudCover(vec3(ray.x, max(ray.y, 0.0), ray.z))), 1.0);
}
