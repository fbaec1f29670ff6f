#version 450

// TEXEL is the type of the colour attachment, if there is one.
layout(location = 0) flat in vec4 paint;
layout(location = 1) flat in int samples;

#ifdef TEXEL
layout(location = 0) out TEXEL color;
#endif

void main() {
#ifdef TEXEL
    color = TEXEL(paint);
#endif
    gl_SampleMask[0] = samples;
}
