// One direction of a Gaussian blur of `from`, which also dims it.

uniform vec2 sigma; // = vec2(0.0) in pixels; one component is 0
uniform float gain; // = 1.0

vec4 transition(vec2 uv) {
    float width = max(sigma.x + sigma.y, 0.01);
    int reach = int(3.0 * width + 0.5);
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int i = -reach; i <= reach; ++i) {
        float away = float(i) / width;
        float weight = exp(-0.5 * away * away);
        sum += weight * getFromColor(uv + away * sigma * _pixel);
        total += weight;
    }
    return vec4(sum.rgb * gain, sum.a) / total;
}
