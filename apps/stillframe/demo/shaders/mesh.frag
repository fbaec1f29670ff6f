#version 450
#extension GL_GOOGLE_include_directive : require
#include "stage.glsl"

layout(set = 0, binding = 1) uniform sampler2DShadow shadowMap;

// Centroid, because extrapolating across a thin triangle makes sparks.
layout(location = 0) centroid in vec3 position;
layout(location = 1) centroid in vec3 meshNormal;
layout(location = 2) centroid in vec4 surface; // Albedo, and how much of a mirror it is.
layout(location = 3) centroid in vec3 glow;
layout(location = 0) out vec4 color;

#ifdef WATER
vec2 wave(vec2 direction, float speed) {
    return direction * sin(dot(position.xz, direction) + stage.seconds * speed) / length(direction);
}

vec3 surfaceNormal(float range) {
    vec2 slope = wave(vec2(0.35, 0.8), 1.1) + 0.8 * wave(vec2(-0.9, 1.3), 1.6);
    slope += 0.7 * sin(position.zx * vec2(4.3, 1.9) + slope.yx * 2.1 + stage.seconds * 2.2).yx;
    // Far waves are smaller than a pixel.
    slope *= 0.06 / (1.0 + range * range * 0.0003);
    return normalize(vec3(slope.x, 1.0, slope.y));
}
#else
vec3 surfaceNormal(float range) {
    return normalize(meshNormal);
}
#endif

float sunlit(vec3 normal) {
    vec3 inShadowMap = (stage.toShadow * vec4(position + normal * 0.09, 1.0)).xyz;
    return textureLod(shadowMap, vec3(inShadowMap.xy * 0.5 + 0.5, min(inShadowMap.z - 0.001, 1.0)), 0.0);
}

void main() {
    float range = distance(position, stage.eye);
    vec3 ray = (position - stage.eye) / range;
    vec3 normal = surfaceNormal(range);
    vec3 mirrored = reflect(ray, normal);
    vec3 sun = stage.sun * sunlit(normal);

    vec3 toLamp = stage.lampPosition.xyz - position;
    vec3 lamp = stage.lamp.rgb / (1.0 + dot(toLamp, toLamp));
    toLamp = normalize(toLamp);

    vec3 diffuse = mix(stage.horizon * 0.3, stage.zenith * 1.2 + stage.horizon * 0.25, normal.y * 0.5 + 0.5) +
                   sun * max(dot(normal, stage.toSun), 0.0) + lamp * max(dot(normal, toLamp), 0.0);

    // Schlick's approximations, of a highlight and of the Fresnel term.
    vec2 aim = max(vec2(dot(mirrored, stage.toSun), dot(mirrored, toLamp)), 0.0);
    const vec2 tightness = vec2(900.0, 40.0);
    vec2 highlight = aim / (tightness - (tightness - 1.0) * aim);
    highlight *= highlight;
    float grazing = 1.0 - max(dot(normal, -ray), 0.0);
    grazing *= grazing;
    float mirror = mix(surface.a * surface.a, min(surface.a * 4.0, 1.0), grazing * grazing);
    vec3 reflection = skyLight(mirrored) + sun * highlight.x * 7.0 + lamp * highlight.y * 14.0;

    vec3 light = mix(surface.rgb * diffuse, reflection, mirror) + glow;
    float thickness = range * stage.fog;
    color = vec4(mix(skyLight(ray), light, exp2(-thickness * thickness)), 1.0);
}
