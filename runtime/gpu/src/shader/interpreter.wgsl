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

@group(0) @binding(0) var<storage, read> code: array<vec4u>;
@group(0) @binding(1) var<storage, read> inputs: array<f32>;
@group(0) @binding(2) var<storage, read_write> outputs: array<f32>;
[per-lane]@group(0) @binding(3) var<storage, read> files: array<u32>;

const REGISTERS = $REGISTERSu;

[private]// The register file.
[workgroup]// The register file. Lanes that index a private array differently take turns, so it lies in
[workgroup]// workgroup memory. Each thread touches only its own column, and needs no barrier.
[private]var<private> r: array<f32, $LENGTH>;
[private]fn load(index: u32) -> f32 { return r[index]; }
[private]fn store(index: u32, value: f32) { r[index] = value; }
[workgroup]var<workgroup> r: array<f32, REGISTERS * 64u>;
[workgroup]var<private> thread: u32;
[workgroup]fn load(index: u32) -> f32 { return r[index * 64u + thread]; }
[workgroup]fn store(index: u32, value: f32) { r[index * 64u + thread] = value; }

// A register operand is the quiet NaN 0x7FC00000 | index. Test it as bits: compilers drop x != x.
fn operand(word: u32) -> f32 {
    let is_register = (word >> 16u) == 0x7FC0u;
    let value = load(select(0u, word & 0xFFFFu, is_register));
    return select(bitcast<f32>(word), value, is_register);
}

// Runs `count` instructions from code[first] on. Before it, put the inputs in registers 0 and up,
// and zero in all the others. After it, the outputs are in registers 0 and up.
fn exec(first: u32, count: u32) {
    for (var i = 0u; i < count; i++) {
        let words = code[first + i]; // b, c, guard, d | a << 16
        let d = words.w & 0xFFFFu;
        let value = fma(load(words.w >> 16u), operand(words.x), operand(words.y));
        store(d, select(load(d), value, operand(words.z) > 0.0));
    }
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
[workgroup]    thread = id.x % 64u;
    let row = id.y * groups.x * 64u + id.x;
    // The header is: magic, version, inputs, outputs; registers, instructions, metadata, CRC.
    let input_count = code[0].z;
    let output_count = code[0].w;
    if output_count == 0u || row >= arrayLength(&outputs) / output_count {
        return;
    }
[shared]    let file = 0u;
[per-lane]    let file = files[row];
    let sizes = code[file + 1u];
    if sizes.x > REGISTERS {
        var nan = 0x7FC00000u; // A constant may not be NaN.
        for (var i = 0u; i < output_count; i++) {
            outputs[row * output_count + i] = bitcast<f32>(nan);
        }
        return;
    }
    for (var i = 0u; i < input_count; i++) {
        store(i, inputs[row * input_count + i]);
    }
    for (var i = input_count; i < sizes.x; i++) {
        store(i, 0.0);
    }
    exec(file + 2u, sizes.y);
    for (var i = 0u; i < output_count; i++) {
        outputs[row * output_count + i] = load(i);
    }
}
