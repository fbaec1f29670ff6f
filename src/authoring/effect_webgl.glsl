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

#define _webgl_GL_ES 1
// Desktop browsers ignore these, so effects are not tested with the 16 bits that Vulkan may give them.
#define _webgl_lowp highp
#define _webgl_mediump highp

// From the bottom left of the rectangle that is drawn.
#define _webgl_gl_FragCoord vec4((gl_FragCoord.xy * _draw.toUv.xy + _draw.toUv.zw) / _pixel, 0.5, 1.0)
