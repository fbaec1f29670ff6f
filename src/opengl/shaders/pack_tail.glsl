// The second half of the fragment wrapper. A word goes out as RGBA8, the one format that every GL can read back.

void main() {
    uint word = packedWord(ivec2(gl_FragCoord.xy) + job.grid.zw);
    bytes = vec4(uvec4(word) >> uvec4(0u, 8u, 16u, 24u) & 0xffu) / 255.0;
}
