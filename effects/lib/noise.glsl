// Smooth noise from integer arithmetic, which every GPU does alike.

// From -1 to 1, with about one hill or hollow to a unit.
float smoothNoise(vec2 point, uint key) {
    const uint COLUMN = 0x9e3779b1u;
    const uint ROW = 0x85ebca77u;
    vec2 cell = floor(point);
    uvec4 bits = uint(int(cell.x)) * COLUMN + uint(int(cell.y)) * ROW + key + uvec4(0u, COLUMN, ROW, COLUMN + ROW);
    vec4 corners = vec4(ivec4((bits ^ (bits >> 15)) * 0x2c1b3c6du));
    vec2 share = point - cell;
    share *= share * (3.0 - 2.0 * share);
    vec2 sides = corners.xy + (corners.zw - corners.xy) * share.y;
    return (sides.x + (sides.y - sides.x) * share.x) * (1.0 / 2147483648.0);
}
