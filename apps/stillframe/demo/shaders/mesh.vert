#version 450
#extension GL_GOOGLE_include_directive : require
#include "stage.glsl"

// Vertex and Instance in scene.hpp.
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 normal;
layout(location = 2) in vec4 paint;
layout(location = 3) in mat4 model;
layout(location = 7) in vec4 tint;
layout(location = 8) in vec4 glow;

#ifndef SHADOW
layout(location = 0) centroid out vec3 outPosition;
layout(location = 1) centroid out vec3 outNormal;
layout(location = 2) centroid out vec4 outSurface;
layout(location = 3) centroid out vec3 outGlow;
#endif

void main() {
    vec4 world = model * position;
#ifdef SHADOW
    gl_Position = stage.toShadow * world;
#else
    gl_Position = stage.toClip * world;
    outPosition = world.xyz;
    outNormal = mat3(model) * normal.xyz;
    outSurface = vec4(paint.rgb * tint.rgb, tint.a);
    outGlow = glow.rgb * paint.a;
#endif
}
