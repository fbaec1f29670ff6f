// It follows the effect's source, which may give the parameter of `transition` any qualifiers.

void main() {
    _output = transition(_position() * _pixel);
    if (_decodeOutput) {
        _output.rgb = _srgbDecode(_output.rgb);
    }
}
