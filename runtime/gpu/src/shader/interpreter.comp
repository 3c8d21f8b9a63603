#version 450
// An FMAG interpreter for programs of up to $REGISTERS registers. The device must fuse fma():
// run `fmagc shader --self-test` on it at start-up.
//
[shared]// binding 0  code     a .fmag file as it is, or at least its header and code
[per-lane]// binding 0  code     .fmag files as they are, each padded to a multiple of 16 bytes; they must
[per-lane]//                     agree in their numbers of inputs and outputs
// binding 1  inputs   f32, row after row
// binding 2  outputs  f32, row after row; its size gives the number of rows
[per-lane]// binding 3  files    u32 for each row: the byte offset of its file in `code`, divided by 16
//
// Dispatch one workgroup for every 64 rows, in x and then in y. A program with too many
// registers is not run, and its outputs are NaN. Validate files before you upload them.

layout(local_size_x = 64) in;

layout(std430, binding = 0) readonly buffer Code { uvec4 code[]; };
layout(std430, binding = 1) readonly buffer Inputs { float inputs[]; };
layout(std430, binding = 2) buffer Outputs { float outputs[]; };
[per-lane]layout(std430, binding = 3) readonly buffer Files { uint files[]; };

const uint REGISTERS = $REGISTERSu;

[private]// The register file.
[workgroup]// The register file. Lanes that index a private array differently take turns, so it lies in
[workgroup]// workgroup memory. Each thread touches only its own column, and needs no barrier.
[private]float r[$LENGTH];
[private]float load(uint index) { return r[index]; }
[private]void store(uint index, float value) { r[index] = value; }
[workgroup]shared float r[REGISTERS * 64u];
[workgroup]float load(uint index) { return r[index * 64u + gl_LocalInvocationIndex]; }
[workgroup]void store(uint index, float value) { r[index * 64u + gl_LocalInvocationIndex] = value; }

// A register operand is the quiet NaN 0x7FC00000 | index. Test it as bits: compilers drop x != x.
float operand(uint word) {
    bool is_register = (word >> 16) == 0x7FC0u;
    float value = load(is_register ? word & 0xFFFFu : 0u);
    return is_register ? value : uintBitsToFloat(word);
}

// Runs `count` instructions from code[first] on. Before it, put the inputs in registers 0 and up,
// and zero in all the others. After it, the outputs are in registers 0 and up.
void exec(uint first, uint count) {
    for (uint i = 0u; i < count; i++) {
        uvec4 words = code[first + i]; // b, c, guard, d | a << 16
        uint d = words.w & 0xFFFFu;
        precise float value = fma(load(words.w >> 16), operand(words.x), operand(words.y));
        float fallback = load(d);
        store(d, operand(words.z) > 0.0 ? value : fallback);
    }
}

void main() {
    uint row = gl_GlobalInvocationID.y * gl_NumWorkGroups.x * 64u + gl_GlobalInvocationID.x;
    // The header is: magic, version, inputs, outputs; registers, instructions, metadata, CRC.
    uint input_count = code[0].z;
    uint output_count = code[0].w;
    if (output_count == 0u || row >= uint(outputs.length()) / output_count) {
        return;
    }
[shared]    uint file = 0u;
[per-lane]    uint file = files[row];
    uvec4 sizes = code[file + 1u];
    if (sizes.x > REGISTERS) {
        for (uint i = 0u; i < output_count; i++) {
            outputs[row * output_count + i] = uintBitsToFloat(0x7FC00000u);
        }
        return;
    }
    for (uint i = 0u; i < input_count; i++) {
        store(i, inputs[row * input_count + i]);
    }
    for (uint i = input_count; i < sizes.x; i++) {
        store(i, 0.0);
    }
    exec(file + 2u, sizes.y);
    for (uint i = 0u; i < output_count; i++) {
        outputs[row * output_count + i] = load(i);
    }
}
