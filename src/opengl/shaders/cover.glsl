// One triangle that covers the viewport. A compatibility context draws nothing without attribute 0.

layout(location = 0) in vec2 corner;

void main() {
    gl_Position = vec4(corner, 0.0, 1.0);
}
