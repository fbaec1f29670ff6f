// The camera and the light of a scene. Mirrors Stage in scene.hpp.
layout(std140, set = 0, binding = 0) uniform Stage {
    mat4 toClip;
    mat4 toRay;
    mat4 toShadow;
    vec3 eye;
    float seconds;
    vec3 toSun;
    float fog;
    vec3 sun;
    float stars;
    vec3 zenith;
    float clouds;
    vec3 horizon;
    float exposure;
    vec3 haze;
    float bloom;
    vec4 lampPosition;
    vec4 lamp;
} stage;

// The sky without its details, for reflections and fog as well.
vec3 skyLight(vec3 ray) {
    float low = 1.0 - clamp(ray.y, 0.0, 1.0);
    low *= low;
    low *= low;
    float sunward = dot(ray, stage.toSun) * 0.5 + 0.5;
    sunward *= sunward;
    sunward *= sunward;
    return mix(stage.zenith, stage.horizon, low * low) + stage.haze * sunward * sunward * low;
}
