// Every conversion of a read, as one pure function from a position in the result to the word that belongs there.
// It is GLSL ES 3.00, so that a compute shader and a fragment shader can both wrap it. The wrapper supplies:
//   the constants of render/conversion.hpp, as kEncoding, kPixelBytes and so on;
//   the PackUniforms of that file, as `job`;
//   vec4 fetchSample(ivec2 texel, int index) and uint fetchInteger(ivec2 texel); and srgb.glsl.

const int kUnorm8 = 0, kUnorm16 = 1, kFloat16 = 2, kFloat32 = 3, kRgb10a2 = 4, kRg11b10f = 5, kUnorm24 = 6;
const int kInteger = 7, kLuma = 8, kChromaPairs = 9, kChromaPlanes = 10;
const int kBgra = 1, kGrey = 2;
const int kSrgb = 1, kPq = 2, kBackToSrgb = 3;
const int kToBt709 = 1, kToBt2020 = 2;
const int kOpaque = 1, kUnpremultiply = 2, kUnpremultiplyLight = 3;
const int kUnscaled = 0, kNearest = 1, kTentByAlpha = 3;
const int kPerspective = 1, kOrthographic = 2;

const vec3 kLumaWeights = vec3(0.2126, 0.7152, 0.0722);
// Past a reduction of 30 to 1, the filter skips texels. That bounds the time of one pixel, and keeps the 16 pixels
// behind a word of I420 chroma under the 65,535 turns after which Mesa's software drivers end a shader's loops.
const int kMostTaps = 60;

// ST 2084, with 1.0 at 203 nits.
const float kPqM1 = 0.1593017578125, kPqM2 = 78.84375, kPqC1 = 0.8359375, kPqC2 = 18.8515625, kPqC3 = 18.6875;
const float kWhiteOfPeak = 0.0203;

vec3 pqDecode(vec3 code) {
    vec3 level = pow(clamp(code, 1e-10, 1.0), vec3(1.0 / kPqM2));
    return pow(max(level - kPqC1, 1e-10) / (kPqC2 - kPqC3 * level), vec3(1.0 / kPqM1)) / kWhiteOfPeak;
}

vec3 pqEncode(vec3 light) {
    vec3 level = pow(clamp(light * kWhiteOfPeak, 1e-30, 1.0), vec3(kPqM1));
    return pow((kPqC1 + kPqC2 * level) / (1.0 + kPqC3 * level), vec3(kPqM2));
}

// Leaves light below the knee alone, and bends the rest towards 1 without changing its hue.
vec3 rollOff(vec3 light) {
    const float knee = 0.5;
    float peak = max(max(light.r, light.g), max(light.b, knee));
    return light * (knee + (1.0 - knee) * (peak - knee) / (peak + 1.0 - 2.0 * knee)) / peak;
}

// NaN becomes 0, and infinity a number. Tests the bits, since compilers may assume that isnan is false.
vec4 tamed(vec4 color) {
    bvec4 nan = greaterThan(floatBitsToUint(color) & 0x7fffffffu, uvec4(0x7f800000u));
    return clamp(mix(color, vec4(0.0), nan), -1e30, 1e30);
}

ivec2 storedAt(ivec2 pixel) {
    return job.source.xy + ivec2(pixel.x, pixel.y * job.rows.x);
}

// One pixel of the source, in linear light if any curve applies.
vec4 sourcePixel(ivec2 pixel) {
    vec4 color = fetchSample(storedAt(pixel), 0);
    if (kSamples > 1) {
        for (int i = 1; i < kSamples; ++i) {
            color += fetchSample(storedAt(pixel), i);
        }
        color /= float(kSamples);
    }
    bool keepsFloats = (kEncoding == kFloat16 || kEncoding == kFloat32 || kEncoding == kRg11b10f) &&
                       kDecode == 0 && kEncode == 0 && kScaling <= kNearest;
    if (!keepsFloats) {
        color = tamed(color);
    }
    if (kOneChannel != 0) {
        color = vec4(color.rrr, 1.0);
    }
    if (kAlpha == kOpaque) {
        color.a = 1.0;
    } else if (kAlpha == kUnpremultiply) {
        color = color.a > 0.0 ? vec4(color.rgb / color.a, color.a) : vec4(0.0);
    } else if (kAlpha == kUnpremultiplyLight) {
        color = color.a > 0.0 ? vec4(_srgbEncode(_srgbDecode(color.rgb) / color.a), color.a) : vec4(0.0);
    }
    if (kDecode == kSrgb) {
        color.rgb = _srgbDecode(color.rgb);
    } else if (kDecode == kPq) {
        color.rgb = pqDecode(color.rgb);
    } else if (kDecode == kBackToSrgb) {
        color.rgb = _srgbEncode(color.rgb);
    }
    return color;
}

// A centre on the line between two texels takes the lower one in the picture, flipped or not.
ivec2 nearestSource(ivec2 pixel) {
    uvec2 centre = (uvec2(pixel) * 2u + 1u) * uvec2(job.source.zw) - uvec2(0, job.rows.z);
    return kScaling == kUnscaled ? pixel : ivec2(centre / (uvec2(job.result.xy) * 2u));
}

// A tent as wide as two result pixels, which is bilinear filtering when the picture grows.
vec4 filteredPixel(ivec2 pixel) {
    vec2 scale = vec2(job.source.zw) / vec2(job.result.xy);
    vec2 centre = (vec2(pixel) + 0.5) * scale - 0.5;
    vec2 radius = max(scale, 1.0);
    ivec2 first = max(ivec2(floor(centre - radius)) + 1, 0);
    ivec2 last = min(ivec2(ceil(centre + radius)) - 1, job.source.zw - 1);
    // An odd stride sees both colours of a one-pixel pattern.
    ivec2 stride = ((last - first) / kMostTaps + 1) | 1;
    vec4 sum = vec4(0.0);
    vec3 sumByAlpha = vec3(0.0);
    float total = 0.0;
    for (int y = first.y; y <= last.y; y += stride.y) {
        for (int x = first.x; x <= last.x; x += stride.x) {
            vec2 tent = max(1.0 - abs(vec2(x, y) - centre) / radius, 0.0);
            vec4 color = sourcePixel(ivec2(x, y));
            float weight = tent.x * tent.y;
            sum += color * weight;
            sumByAlpha += color.rgb * (color.a * weight);
            total += weight;
        }
    }
    return kScaling == kTentByAlpha && sum.a > 0.0 ? vec4(sumByAlpha / sum.a, sum.a / total) : sum / total;
}

// One pixel of the result, before it is rounded. Past the edge, the edge repeats.
vec4 resultPixel(ivec2 pixel) {
    pixel = min(pixel, job.result.xy - 1);
    vec4 color;
    if (kScaling > kNearest) {
        color = filteredPixel(pixel);
    } else {
        color = sourcePixel(nearestSource(pixel));
    }
    if (kDepth != 0) {
        float blended = job.depth.x * (1.0 - color.r) + job.depth.y * color.r;
        color.r = kDepth == kOrthographic ? blended : blended > 0.0 ? 1.0 / blended : uintBitsToFloat(0x7f800000u);
    }
    if (kGamut == kToBt709) {
        color.rgb *= mat3(1.660491, -0.587641, -0.072850, -0.124550, 1.132900, -0.008349, -0.018151, -0.100579, 1.118730);
    } else if (kGamut == kToBt2020) {
        color.rgb *= mat3(0.627404, 0.329283, 0.043313, 0.069097, 0.919540, 0.011362, 0.016391, 0.088013, 0.895595);
    }
    if (kRollOff != 0) {
        color.rgb = rollOff(color.rgb);
    }
    if (kEncode == kSrgb) {
        color.rgb = _srgbEncode(color.rgb);
    } else if (kEncode == kPq) {
        color.rgb = pqEncode(color.rgb);
    }
    return color;
}

uvec4 quantized(vec4 color, vec4 highest) {
    return uvec4(roundEven(clamp(color, 0.0, 1.0) * highest));
}

// Rounds the `dropped` lowest bits of each mantissa away, since packHalf2x16 may truncate.
vec4 rounded(vec4 color, uvec4 dropped) {
    uvec4 bits = floatBitsToUint(color);
    vec4 nearest = uintBitsToFloat((bits + (uvec4(1u) << dropped >> 1)) >> dropped << dropped);
    return mix(color, nearest, lessThan(bits & 0x7fffffffu, uvec4(floatBitsToUint(64512.0))));
}

// BT.709, limited range, from the average of the four pixels that share the sample.
uvec2 chroma(ivec2 block) {
    ivec2 corner = block * 2;
    vec3 color = (clamp(resultPixel(corner).rgb, 0.0, 1.0) + clamp(resultPixel(corner + ivec2(1, 0)).rgb, 0.0, 1.0) +
                  clamp(resultPixel(corner + ivec2(0, 1)).rgb, 0.0, 1.0) +
                  clamp(resultPixel(corner + 1).rgb, 0.0, 1.0)) * 0.25;
    vec2 difference = (color.br - dot(color, kLumaWeights)) / (2.0 - 2.0 * kLumaWeights.br);
    return uvec2(128.5 + 224.0 * difference);
}

// The bytes of one pixel, from the lowest of x up. More than kPixelBytes may be set.
uvec4 pixelBits(ivec2 pixel) {
    if (kEncoding == kInteger) {
        return uvec4(fetchInteger(storedAt(nearestSource(min(pixel, job.result.xy - 1)))));
    }
    if (kEncoding == kChromaPairs) {
        uvec2 pair = chroma(pixel);
        return uvec4(pair.x | pair.y << 8);
    }
    if (kEncoding == kChromaPlanes) {
        int planeRows = job.result.w / 2;
        bool second = pixel.y >= planeRows;
        uvec2 pair = chroma(ivec2(pixel.x, second ? pixel.y - planeRows : pixel.y));
        return uvec4(second ? pair.y : pair.x);
    }
    vec4 color = resultPixel(pixel);
    if (kEncoding == kLuma) {
        return uvec4(16.5 + 219.0 * dot(clamp(color.rgb, 0.0, 1.0), kLumaWeights));
    }
    if (kChannels == kBgra) {
        color = color.bgra;
    } else if (kChannels == kGrey) {
        color.r = dot(clamp(color.rgb, 0.0, 1.0), kLumaWeights);
    }
    if (kEncoding == kUnorm8) {
        uvec4 code = quantized(color, vec4(255.0));
        return uvec4(code.r | code.g << 8 | code.b << 16 | code.a << 24);
    }
    if (kEncoding == kUnorm16) {
        uvec4 code = quantized(color, vec4(65535.0));
        return uvec4(code.rb | code.ga << 16, 0u, 0u);
    }
    if (kEncoding == kFloat16) {
        color = rounded(color, uvec4(13u));
        return uvec4(packHalf2x16(color.rg), packHalf2x16(color.ba), 0u, 0u);
    }
    if (kEncoding == kRgb10a2) {
        uvec4 code = quantized(color, vec4(1023.0, 1023.0, 1023.0, 3.0));
        return uvec4(code.r | code.g << 10 | code.b << 20 | code.a << 30);
    }
    if (kEncoding == kRg11b10f) {
        // These are halves without the sign and the lowest bits.
        color = rounded(color, uvec4(17u, 17u, 18u, 18u));
        uint redGreen = packHalf2x16(color.rg);
        return uvec4((redGreen >> 4 & 0x7ffu) | (redGreen >> 20 & 0x7ffu) << 11 | (packHalf2x16(color.bb) >> 5 & 0x3ffu) << 22);
    }
    return kEncoding == kUnorm24 ? quantized(color, vec4(16777215.0)) : floatBitsToUint(color);
}

// Only for pixels of under four bytes.
uint smallPixel(ivec2 pixel) {
    return pixelBits(pixel).x & ((1u << uint(8 * (kPixelBytes & 3))) - 1u);
}

// `position` counts words across and rows down, in a grid that is job.grid.x wide.
uint packedWord(ivec2 position) {
    if (kPixelBytes >= 4) {
        int words = max(kPixelBytes / 4, 1);
        return pixelBits(ivec2(position.x / words, position.y))[position.x % words];
    }
    // The word's first byte, as a place in a row of the plane.
    int pitch = job.result.z;
    ivec2 place = ivec2(position.x * 4, position.y);
    if (kWholeWords == 0) {
        int address = (position.y * job.grid.x + position.x) * 4;
        place = ivec2(address % pitch, address / pitch);
    }
    // The bytes of its first pixel that belong to the word before.
    int skipped = place.x % kPixelBytes;
    place.x -= skipped;
    uint word = 0u;
    int filled = -skipped;
    // A row that ends in padding may end within a pixel, so the next row's first pixel can be the word's third.
    int pixels = kPixelBytes == 1 ? 4 : kPixelBytes == 3 && kWholeWords == 0 ? 3 : 2;
    for (int i = 0; i < pixels; ++i) {
        int bytes = kWholeWords != 0 ? kPixelBytes : min(kPixelBytes, pitch - place.x);
        uint bits = smallPixel(ivec2(place.x / kPixelBytes, place.y));
        if (kWholeWords == 0) {
            bits &= (1u << uint(8 * bytes)) - 1u;
        }
        word |= filled < 0 ? bits >> uint(-8 * filled) : filled < 4 ? bits << uint(8 * filled) : 0u;
        filled += bytes;
        place.x += bytes;
        if (kWholeWords == 0 && place.x == pitch) {
            place = ivec2(0, place.y + 1);
        }
    }
    return word;
}
