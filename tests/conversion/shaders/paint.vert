#version 450

// The fourth number of the place is the mask of the samples to paint.
layout(location = 0) in vec4 place;
layout(location = 1) in vec4 values;

layout(location = 0) flat out vec4 paint;
layout(location = 1) flat out int samples;

void main() {
    gl_Position = vec4(place.xyz, 1.0);
    paint = values;
    samples = int(place.w);
}
