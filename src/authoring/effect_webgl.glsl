// What WebGL 1 gives an effect and Vulkan does not. It follows effect_prelude.glsl; dialect.cpp adds the prefix
// `_webgl_` to these names in the effect's source, and defines _READ_OWN_TEXTURES.

// A sampler is only a number, which folds away. That lets `from` and `to`, which may be colours or parts of an image,
// go wherever a sampler2D can.
struct _webgl_sampler2D {
    int index;
};

#define _DECLARE_TEXTURE(name, number) const _webgl_sampler2D name = _webgl_sampler2D(number);
_DECLARE_TEXTURE(from, -2)
_DECLARE_TEXTURE(to, -1)

// Textures are stored top row first, and uv points up.
#define _READ_TEXTURE(image, number) \
    if (picture.index == number) { return textureLod(image, vec2(uv.x, 1.0 - uv.y), 0.0); }

vec4 _webgl_texture2D(_webgl_sampler2D picture, vec2 uv) {
    _READ_OWN_TEXTURES
    return picture.index == from.index ? getFromColor(uv) : getToColor(uv);
}

// There are no mipmaps for the bias to choose from.
vec4 _webgl_texture2D(_webgl_sampler2D picture, vec2 uv, float bias) {
    return _webgl_texture2D(picture, uv);
}

#undef _READ_TEXTURE
#define _READ_TEXTURE(image, number) if (picture.index == number) { return textureSize(image, 0); }

// `from` and `to` count as being of the size that is drawn.
ivec2 _textureSize(_webgl_sampler2D picture) {
    _READ_OWN_TEXTURES
    return ivec2(1.0 / _pixel + 0.5);
}

// Not part of WebGL 1. As a macro, it leaves the name free for an effect's variables.
#define textureSize(picture, level) _textureSize(picture)

// From the bottom left of the rectangle that is drawn.
#define _webgl_gl_FragCoord vec4((gl_FragCoord.xy * _draw.toUv.xy + _draw.toUv.zw) / _pixel, 0.5, 1.0)
