// A turn is the cosine and sine of an angle. The approximations are far cheaper than GLSL's own on a software driver.

const float PI = 3.14159265;

vec2 rotate(vec2 v, vec2 turn) {
    return vec2(v.x * turn.x - v.y * turn.y, v.x * turn.y + v.y * turn.x);
}

vec2 unrotate(vec2 v, vec2 turn) {
    return rotate(v, vec2(turn.x, -turn.y));
}

vec2 doubled(vec2 turn) {
    return vec2(turn.x * turn.x - turn.y * turn.y, 2.0 * turn.x * turn.y);
}

// Taylor series, good to 0.000001 up to one radian.
vec2 smallTurn(float angle) {
    float square = angle * angle;
    vec2 sum = vec2(1.0 / 40320.0, 1.0 / 362880.0) * square - vec2(1.0 / 720.0, 1.0 / 5040.0);
    sum = (sum * square + vec2(1.0 / 24.0, 1.0 / 120.0)) * square - vec2(1.0 / 2.0, 1.0 / 6.0);
    return (sum * square + 1.0) * vec2(1.0, angle);
}

// From -PI to PI, good to 0.002.
float roughAngle(vec2 v) {
    float slope = (abs(v.x) - abs(v.y)) / (abs(v.x) + abs(v.y) + 1e-9);
    float square = slope * slope;
    float angle = 0.25 * PI - slope * (0.995354 + square * (0.079331 * square - 0.288679));
    angle = v.x < 0.0 ? PI - angle : angle;
    return v.y < 0.0 ? -angle : angle;
}
