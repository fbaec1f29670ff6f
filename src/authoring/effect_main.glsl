// It follows the effect's source, which may give the parameter of `transition` any qualifiers.

void main() {
    _output = transition(gl_FragCoord.xy * _draw.toUv.xy + _draw.toUv.zw);
    if (_decodeOutput) {
        _output.rgb = _srgbDecode(_output.rgb);
    }
}
