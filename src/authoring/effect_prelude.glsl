// What an effect in the GL Transitions v1 format can rely on. It follows render/shaders/srgb.glsl and precedes the
// effect's source. The format reserves names that start with an underscore.

// Whether a texture gives linear light, and whether the target wants it. Effects see display-encoded values.
layout(constant_id = 0) const bool _encodeFrom = false;
layout(constant_id = 1) const bool _encodeTo = false;
layout(constant_id = 2) const bool _decodeOutput = false;
// The EndShape of render/seam.hpp. All but the first spare the shader reading its placement.
layout(constant_id = 3) const int _fromShape = 0;
layout(constant_id = 4) const int _toShape = 0;
const int _placed = 0, _onlyColor = 1, _topDownOpaque = 3, _bottomUp = 4, _bottomUpOpaque = 5;

// These mirror EndUniforms and DrawUniforms in render/seam.hpp. Binding 1 is the effect's parameter block.
struct _End {
    vec4 toTexture; // Scale and offset from uv to texture coordinates.
    vec4 texels;    // The lowest and highest texture coordinates that stay inside the picture.
    vec4 shown;     // The lowest and highest uv that show the picture.
    vec4 color;     // Shown everywhere else.
    vec4 alpha;     // x is 0 if the picture is opaque, whatever its alpha.
};

layout(std140, set = 0, binding = 0) uniform _Draw {
    vec4 toPosition; // Signs and offsets from the target's pixels to those of `_position`.
    vec4 frame; // Progress, ratio, and the size of one pixel in uv.
    _End from;
    _End to;
    vec4 topDown; // For each of the effect's own textures, 1 if its top row is stored first,
    vec4 opaque;  // and 1 if its alpha is to be ignored.
} _draw;

layout(set = 0, binding = 2) uniform sampler2D _from;
layout(set = 0, binding = 3) uniform sampler2D _to;
layout(location = 0) out vec4 _output;

float progress = _draw.frame.x;
float ratio = _draw.frame.y;
// Not part of the format: built-in effects use it to anti-alias.
// A swizzle would load progress too, and so keep a specialized draw from making this a constant.
vec2 _pixel = vec2(_draw.frame.z, _draw.frame.w);

// In pixels, from the bottom left of what is drawn. It is exact, so that a pixel on the very border between two cells
// falls the same way however the target's rows run.
vec2 _position() {
    return gl_FragCoord.xy * _draw.toPosition.xy + _draw.toPosition.zw;
}

// The uv of the centre of a pixel, or of the nearest one inside. An end that maps 1:1 needs no filtering there.
vec2 _centerOf(vec2 wholePixels) {
    return clamp((wholePixels + 0.5) * _pixel, 0.5 * _pixel, 1.0 - 0.5 * _pixel);
}

vec4 _sampleEnd(sampler2D picture, _End end, int shape, bool encode, vec2 uv) {
    if (shape == _onlyColor) {
        return end.color;
    }
    vec2 place = shape >= _bottomUp ? uv : vec2(uv.x, 1.0 - uv.y);
    if (shape == _placed) {
        place = clamp(uv * end.toTexture.xy + end.toTexture.zw, end.texels.xy, end.texels.zw);
    }
    vec4 color = textureLod(picture, place, 0.0);
    if (encode) {
        color.rgb = _srgbEncode(color.rgb);
    }
    if (shape != _placed) {
        return vec4(color.rgb, shape == _topDownOpaque || shape == _bottomUpOpaque ? 1.0 : color.a);
    }
    bool shown = all(greaterThanEqual(vec4(uv, end.shown.zw), vec4(end.shown.xy, uv)));
    return shown ? vec4(color.rgb, end.alpha.x > 0.0 ? color.a : 1.0) : end.color;
}

vec4 _sampleOwn(sampler2D picture, int index, vec2 uv) {
    vec4 color = textureLod(picture, vec2(uv.x, _draw.topDown[index] > 0.0 ? 1.0 - uv.y : uv.y), 0.0);
    return vec4(color.rgb, _draw.opaque[index] > 0.0 ? 1.0 : color.a);
}

vec4 getFromColor(vec2 uv) {
    return _sampleEnd(_from, _draw.from, _fromShape, _encodeFrom, uv);
}

vec4 getToColor(vec2 uv) {
    return _sampleEnd(_to, _draw.to, _toShape, _encodeTo, uv);
}
