// The plain interpreter: a branch-free loop over a private array, with the code in a storage
// buffer. `#version` and the constants are put before it.

layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Inputs { float inputs[]; };
layout(std430, binding = 1) writeonly buffer Outputs { float outputs[]; };
layout(std430, binding = 2) readonly buffer Code { uvec4 code[]; };

float r[REGISTERS];

float operand(uint word) {
    return mix(uintBitsToFloat(word), r[word & (REGISTERS - 1)], (word >> 16) == 0x7FC0u);
}

void main() {
    uint row = gl_GlobalInvocationID.y * gl_NumWorkGroups.x * 64u + gl_GlobalInvocationID.x;
    for (uint i = 0u; i < REGISTERS; i++) {
        r[i] = i < 3u ? inputs[i * ROWS + row] : 0.0;
    }
    for (uint i = 0u; i < uint(code.length()); i++) {
        uvec4 words = code[i];
        uint d = words.w & 0xFFFFu;
        float value = fma(r[words.w >> 16], operand(words.x), operand(words.y));
        r[d] = mix(r[d], value, operand(words.z) > 0.0);
    }
    outputs[row] = r[0];
}
