// The picture collapses to a bright line and then to a dot, like an old television that is switched off.

#include "lib/sheet.glsl"

uniform vec2 origin;    // = vec2(0.5, 0.5); where the dot ends up, in uv, 0 to 1
uniform vec3 phosphor;  // = vec3(0.45, 0.68, 1.0); the colour of the glow
uniform float glow;     // = 1.0; its strength, 0 to 3
uniform float blackout; // = 1.0; how dark the new picture stays until the dot fades, 0 to 1

const float LINE_AT = 0.58; // The progress at which the picture has become a line,
const float DOT_AT = 0.78;  // and a dot.

vec4 transition(vec2 uv) {
    float flattened = ramp(progress * (1.0 / LINE_AT));
    float shortened = ramp((progress - 0.85 * LINE_AT) * (1.0 / (DOT_AT - 0.85 * LINE_AT)));
    float fading = clamp((progress - DOT_AT) * (1.0 / (1.0 - DOT_AT)), 0.0, 1.0);
    float unit = min(ratio, 1.0);

    // As the tube's field fails the picture widens a little, and its ends cave in before its middle.
    vec2 scale = vec2((1.0 + 0.12 * flattened) * (1.0 - shortened), 1.0 - flattened);
    scale *= 1.0 - 0.3 * vec2(shortened, flattened);
    vec2 point = toSheet(uv) - toSheet(clamp(origin, 0.0, 1.0)) * (1.0 - min(scale, 1.0));
    float along = min(abs(point.x) / (halfSheet().x * scale.x + 1e-4), 1.0);
    float taper = 1.0 - 0.8 * along * along * min(8.0 * scale.x, 1.0);
    float beam = max(unit * (0.006 + 0.008 * shortened) * taper, _pixel.y) * flattened * (1.0 - fading * fading);
    scale.y *= 1.0 - 0.75 * flattened * along * along;
    vec2 halfSize = halfSheet() * scale;
    float outside = outsideBox(abs(point) - halfSize);

    // Two samples, since many rows of the picture fall on each pixel.
    vec2 perUnit = 0.5 / (halfSize + 1e-6);
    vec2 source = 0.5 + point * perUnit;
    vec2 apart = vec2(0.0, 0.25 * _pixel.y * max(perUnit.y - 1.0, 0.0));
    vec4 picture = 0.5 * (getFromColor(source - apart) + getFromColor(source + apart));
    // The same light falls on ever less of the screen.
    float crowded = flattened * flattened;
    picture.rgb = mix(glazed(picture.rgb, picture.rgb * (1.5 * crowded)), vec3(1.0), crowded * crowded * crowded);

    float dark = clamp(blackout, 0.0, 1.0) * ramp(2.8 * (1.0 - progress));
    vec4 color = mix(getToColor(uv), vec4(0.0, 0.0, 0.0, 1.0), dark);
    float afterglow = 1.0 - fading * fading;
    color = mix(color, picture, covered((beam - outside) / _pixel.y) * ramp(4.0 * (1.0 - fading)));

    float away = max(outside, 0.0) / unit;
    float bloom = 1.0 / (1.0 + 30.0 * away);
    float halo = flattened * (0.85 * crowded * bloom * bloom + 0.36 / (1.0 + 30.0 * away * away)) * covered(outside / _pixel.y);
    // The dot flares into a star as it forms.
    vec2 arms = abs(point) * (1.0 / unit);
    vec2 rays = max(1.0 - arms * vec2(1.1, 2.6), 0.0);
    vec2 thin = 1.0 / (1.0 + arms.yx * arms.yx * 30000.0);
    float star = dot(rays * rays * rays, thin) + 0.9 / (1.0 + 400.0 * dot(arms, arms));
    star *= bump(6.5 * (progress - DOT_AT));
    vec3 light = clamp(glow, 0.0, 3.0) * (halo * afterglow * afterglow + star) * phosphor;
    color.rgb += min(light, 1.0) * max(1.0 - color.rgb, 0.0);
    return color;
}
