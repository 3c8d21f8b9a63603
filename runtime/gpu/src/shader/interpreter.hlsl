// An FMAG interpreter for programs of up to $REGISTERS registers. The device must fuse mad():
// run `fmagc shader --self-test` on it at start-up. Compile it as cs_5_0 or later.
//
[shared]// t0  code     a .fmag file as it is, or at least its header and code
[per-lane]// t0  code     .fmag files as they are, each padded to a multiple of 16 bytes; they must
[per-lane]//              agree in their numbers of inputs and outputs
// t1  inputs   f32, row after row
// u2  outputs  f32, row after row; its size gives the number of rows
[per-lane]// t3  files    u32 for each row: the byte offset of its file in `code`, divided by 16
//
// Dispatch one group for every 64 rows, with 65,535 in x before any in y. A program with too many
// registers is not run, and its outputs are NaN. Validate files before you upload them.

StructuredBuffer<uint4> code : register(t0);
StructuredBuffer<float> inputs : register(t1);
RWStructuredBuffer<float> outputs : register(u2);
[per-lane]StructuredBuffer<uint> files : register(t3);

static const uint REGISTERS = $REGISTERSu;
// HLSL does not tell a shader how many groups there are.
static const uint GROUPS_IN_X = 65535u;

[private]// The register file.
[workgroup]// The register file. Lanes that index a private array differently take turns, so it lies in
[workgroup]// group memory. Each thread touches only its own column, and needs no barrier.
[private]static float r[$LENGTH];
[private]float load(uint index) { return r[index]; }
[private]void store(uint index, float value) { r[index] = value; }
[workgroup]groupshared float r[REGISTERS * 64u];
[workgroup]static uint thread;
[workgroup]float load(uint index) { return r[index * 64u + thread]; }
[workgroup]void store(uint index, float value) { r[index * 64u + thread] = value; }

// A register operand is the quiet NaN 0x7FC00000 | index. Test it as bits: compilers drop x != x.
float operand(uint word) {
    bool is_register = (word >> 16) == 0x7FC0u;
    float value = load(is_register ? word & 0xFFFFu : 0u);
    return is_register ? value : asfloat(word);
}

// Runs `count` instructions from code[first] on. Before it, put the inputs in registers 0 and up,
// and zero in all the others. After it, the outputs are in registers 0 and up.
void exec(uint first, uint count) {
    for (uint i = 0u; i < count; i++) {
        uint4 words = code[first + i]; // b, c, guard, d | a << 16
        uint d = words.w & 0xFFFFu;
        // HLSL's fma() takes only doubles. Do not add `precise`, which may split a mad().
        float value = mad(load(words.w >> 16), operand(words.x), operand(words.y));
        float fallback = load(d);
        store(d, operand(words.z) > 0.0 ? value : fallback);
    }
}

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
[workgroup]    thread = id.x % 64u;
    uint row = id.y * GROUPS_IN_X * 64u + id.x;
    // The header is: magic, version, inputs, outputs; registers, instructions, metadata, CRC.
    uint input_count = code[0].z;
    uint output_count = code[0].w;
    uint values, stride, i;
    outputs.GetDimensions(values, stride);
    if (output_count == 0u || row >= values / output_count) {
        return;
    }
[shared]    uint file = 0u;
[per-lane]    uint file = files[row];
    uint4 sizes = code[file + 1u];
    if (sizes.x > REGISTERS) {
        for (i = 0u; i < output_count; i++) {
            outputs[row * output_count + i] = asfloat(0x7FC00000u);
        }
        return;
    }
    for (i = 0u; i < input_count; i++) {
        store(i, inputs[row * input_count + i]);
    }
    for (i = input_count; i < sizes.x; i++) {
        store(i, 0.0);
    }
    exec(file + 2u, sizes.y);
    for (i = 0u; i < output_count; i++) {
        outputs[row * output_count + i] = load(i);
    }
}
