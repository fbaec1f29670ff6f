// What WebGL 1 gives an effect and Vulkan does not. It follows effect_prelude.glsl; dialect.cpp adds the prefix
// `_webgl_` to these names in the effect's source, and defines _READ_OWN_TEXTURES.

// A sampler is only a number, which folds away. That lets `from` and `to`, which may be colours or parts of an image,
// go wherever a sampler2D can.
struct _webgl_sampler2D {
    int _index;
};

#define _DECLARE_TEXTURE(name, number) const _webgl_sampler2D name = _webgl_sampler2D(number);
_DECLARE_TEXTURE(from, -2)
_DECLARE_TEXTURE(to, -1)

#define _READ_TEXTURE(image, number) \
    if (picture._index == number) { return _sampleOwn(image, number, uv); }

vec4 _webgl_texture2D(_webgl_sampler2D picture, vec2 uv) {
    _READ_OWN_TEXTURES
    return picture._index == from._index ? getFromColor(uv) : getToColor(uv);
}

// There are no mipmaps for the bias to choose from.
vec4 _webgl_texture2D(_webgl_sampler2D picture, vec2 uv, float bias) {
    return _webgl_texture2D(picture, uv);
}

#undef _READ_TEXTURE
#define _READ_TEXTURE(image, number) if (picture._index == number) { return textureSize(image, 0); }

// `from` and `to` count as being of the size that is drawn.
ivec2 _textureSize(_webgl_sampler2D picture) {
    _READ_OWN_TEXTURES
    return ivec2(1.0 / _pixel + 0.5);
}

#undef _READ_TEXTURE

// Not part of WebGL 1. As a macro, it leaves the name free for an effect's variables.
#define textureSize(picture, level) _textureSize(picture)

vec4 _webgl_texture2DProj(_webgl_sampler2D picture, vec3 place) {
    return _webgl_texture2D(picture, place.xy / place.z);
}

vec4 _webgl_texture2DProj(_webgl_sampler2D picture, vec4 place) {
    return _webgl_texture2D(picture, place.xy / place.w);
}

vec4 _webgl_texture2DProj(_webgl_sampler2D picture, vec3 place, float bias) {
    return _webgl_texture2DProj(picture, place);
}

vec4 _webgl_texture2DProj(_webgl_sampler2D picture, vec4 place, float bias) {
    return _webgl_texture2DProj(picture, place);
}

// Not part of WebGL 1 either. An effect that declares one of these names has it renamed.
vec4 texture(_webgl_sampler2D picture, vec2 uv) {
    return _webgl_texture2D(picture, uv);
}

vec4 texture(_webgl_sampler2D picture, vec2 uv, float bias) {
    return _webgl_texture2D(picture, uv);
}

vec4 textureLod(_webgl_sampler2D picture, vec2 uv, float level) {
    return _webgl_texture2D(picture, uv);
}

vec4 textureGrad(_webgl_sampler2D picture, vec2 uv, vec2 across, vec2 up) {
    return _webgl_texture2D(picture, uv);
}

vec4 texelFetch(_webgl_sampler2D picture, ivec2 texel, int level) {
    return _webgl_texture2D(picture, (vec2(texel) + 0.5) / vec2(_textureSize(picture)));
}

// y points up, whichever way the target's rows run.
#define _UPWARD _draw.toPosition.y
#define dFdy(value) (dFdy(value) * _UPWARD)
#define dFdyFine(value) (dFdyFine(value) * _UPWARD)
#define dFdyCoarse(value) (dFdyCoarse(value) * _UPWARD)

// Desktop browsers ignore these, so effects are not tested with the 16 bits that Vulkan may give them.
#define _webgl_lowp highp
#define _webgl_mediump highp

// From the bottom left of the rectangle that is drawn.
#define _webgl_gl_FragCoord vec4(_position(), 0.5, 1.0)
