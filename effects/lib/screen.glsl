// Screen space: uv stretched so that circles are round. The picture is 1 high and `ratio` wide.

vec2 toScreen(vec2 uv) {
    return vec2(uv.x * ratio, uv.y);
}

vec2 toUv(vec2 point) {
    return vec2(point.x / ratio, point.y);
}

// In screen space, from `uv` to the corner that is farthest from it.
float farthestCorner(vec2 uv) {
    return length(toScreen(max(uv, 1.0 - uv)));
}
