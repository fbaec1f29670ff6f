// Wipes that have a direction. A heading is a unit vector; angles run anticlockwise from the right.

#include "lib/turns.glsl"
#include "lib/wipe.glsl"

// Good to 0.00001, where GLSL's own sine and cosine may be off by 0.0005: half a pixel at 1080p.
vec2 headingAfter(float circles) {
    return -doubled(doubled(smallTurn((fract(circles) - 0.5) * (0.5 * PI))));
}

vec2 headingOf(float angle) {
    return headingAfter(angle / 360.0);
}

// The angle of `v` in whole circles, from -0.5 to 0.5.
float circlesOf(vec2 v) {
    return atan(v.y, abs(v.x) < 1e-9 ? 1e-9 : v.x) * (0.5 / PI);
}

// From the first corner that a straight edge meets to the last.
float spanAlong(vec2 heading) {
    return dot(abs(heading), toScreen(vec2(1.0)));
}

// x runs along the heading, from 0 to spanAlong. y runs across it, from the middle of the picture.
vec2 placeAlong(vec2 uv, vec2 heading) {
    return unrotate(toScreen(uv - 0.5), heading) + vec2(0.5 * spanAlong(heading), 0.0);
}

// From the origin to the farthest corner, along the heading or against it.
float reachAlong(vec2 origin, vec2 heading) {
    return 0.5 * spanAlong(heading) + abs(dot(fromOrigin(vec2(0.5), origin), heading));
}

// How far an uneven edge may stray now. It is straight at both ends of the run, and never moves backward for this.
float strayOf(float amplitude, float span) {
    return clamp(amplitude, 0.0, 0.25 * span) * 4.0 * progress * (1.0 - progress);
}
