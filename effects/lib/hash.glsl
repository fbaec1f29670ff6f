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
