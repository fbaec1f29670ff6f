// Random numbers from integer arithmetic, which every GPU does alike.

uint hashBits(uint key) {
    key *= 0x9e3779b1u;
    key = (key ^ (key >> 15)) * 0x2c1b3c6du;
    return key ^ (key >> 16);
}

// Four numbers from -1 to 1, in 256 steps.
vec4 signedRandoms(uint key) {
    ivec4 bytes = ivec4((uvec4(hashBits(key)) >> uvec4(24, 16, 8, 0)) & 255u);
    return vec4(bytes) / 127.5 - 1.0;
}

// From 0 to 1. `cell` holds whole numbers.
float cellRandom(vec2 cell, int seed) {
    uvec3 key = uvec3(ivec3(ivec2(cell), seed));
    return float(int(hashBits(key.x + key.y * 0x3c6ef35fu + key.z * 0x6a09e667u) >> 16)) / 65535.0;
}
