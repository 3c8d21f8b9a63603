#define GAIN 0.5
const float BIAS = 1;

float wave(float x, vec2 p) {
    return sin(x) * p.x;
}

fn main(vec2 uv) -> vec3 {
    float sum = wave(BIAS, uv);
    for (int i = 0; i < 4; i++) {
        sum += i * GAIN;
    }
    if (sum > 1) return vec3(1);
    sum++;
    return vec3(uv.st, lerp(0, 1, sum));
}
