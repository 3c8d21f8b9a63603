// An FMAG interpreter for programs of up to $REGISTERS registers. Compile it without fast math
// (-fno-fast-math), and run `fmagc shader --self-test` on it at start-up.
//
[shared]// buffer 0  code     a .fmag file as it is, or at least its header and code
[per-lane]// buffer 0  code     .fmag files as they are, each padded to a multiple of 16 bytes; they must
[per-lane]//                    agree in their numbers of inputs and outputs
// buffer 1  inputs   f32, row after row
// buffer 2  outputs  f32, row after row
[per-lane]// buffer 3  files    u32 for each row: the byte offset of its file in `code`, divided by 16
// buffer 4  rows     one u32: the number of rows
//
// Dispatch one threadgroup of 64 threads for every 64 rows, in x and then in y. A program with too
// many registers is not run, and its outputs are NaN. Validate files before you upload them.

#include <metal_stdlib>
using namespace metal;

constant uint REGISTERS = $REGISTERSu;

[private]// The register file.
[workgroup]// The register file. Lanes that index a private array differently take turns, so it lies in
[workgroup]// threadgroup memory. Each thread touches only its own column, and needs no barrier.
[private]typedef thread float* File;
[private]float load(File r, uint index) { return r[index]; }
[private]void store(File r, uint index, float value) { r[index] = value; }
[workgroup]typedef threadgroup float* File;
[workgroup]float load(File r, uint index) { return r[index * 64u]; }
[workgroup]void store(File r, uint index, float value) { r[index * 64u] = value; }

// A register operand is the quiet NaN 0x7FC00000 | index. Test it as bits: compilers drop x != x.
float operand(File r, uint word) {
    bool is_register = (word >> 16) == 0x7FC0u;
    float value = load(r, is_register ? word & 0xFFFFu : 0u);
    return is_register ? value : as_type<float>(word);
}

// Runs `count` instructions from code[first] on. Before it, put the inputs in registers 0 and up,
// and zero in all the others. After it, the outputs are in registers 0 and up.
void exec(File r, const device uint4* code, uint first, uint count) {
    for (uint i = 0u; i < count; i++) {
        uint4 words = code[first + i]; // b, c, guard, d | a << 16
        uint d = words.w & 0xFFFFu;
        float value = fma(load(r, words.w >> 16), operand(r, words.x), operand(r, words.y));
        float fallback = load(r, d);
        store(r, d, operand(r, words.z) > 0.0f ? value : fallback);
    }
}

kernel void fmag_interpreter(
    const device uint4* code [[buffer(0)]],
    const device float* inputs [[buffer(1)]],
    device float* outputs [[buffer(2)]],
[per-lane]    const device uint* files [[buffer(3)]],
    constant uint& rows [[buffer(4)]],
    uint2 id [[thread_position_in_grid]],
    uint2 threads [[threads_per_grid]]
) {
[private]    float r[$LENGTH];
[workgroup]    threadgroup float columns[REGISTERS * 64u];
[workgroup]    File r = columns + id.x % 64u;
    uint row = id.y * threads.x + id.x;
    // The header is: magic, version, inputs, outputs; registers, instructions, metadata, CRC.
    uint input_count = code[0].z;
    uint output_count = code[0].w;
    if (row >= rows) {
        return;
    }
[shared]    uint file = 0u;
[per-lane]    uint file = files[row];
    uint4 sizes = code[file + 1u];
    if (sizes.x > REGISTERS) {
        for (uint i = 0u; i < output_count; i++) {
            outputs[row * output_count + i] = as_type<float>(0x7FC00000u);
        }
        return;
    }
    for (uint i = 0u; i < input_count; i++) {
        store(r, i, inputs[row * input_count + i]);
    }
    for (uint i = input_count; i < sizes.x; i++) {
        store(r, i, 0.0f);
    }
    exec(r, code, file + 2u, sizes.y);
    for (uint i = 0u; i < output_count; i++) {
        outputs[row * output_count + i] = load(r, i);
    }
}
