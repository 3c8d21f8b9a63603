// An opcode interpreter with a program for each lane, built like the engine's: registers in
// workgroup memory, programs side by side, and, as suits it best, steps fetched four early.
//
// A program's words are `PROGRAMS` apart: its steps' count, its outputs' registers, and three for
// each step: `b`, `c` and `opcode | b is a register << 8 | c is one << 9 | stores << 10 | a << 16 |
// d << 24`. The host adds `operate`, for the opcodes from `SELECTED` on.

@group(0) @binding(2) var<storage, read> code: array<u32>;
@group(0) @binding(3) var<storage, read> indices: array<u32>;

var<workgroup> r: array<f32, REGISTERS * THREADS>;

fn operand(word: u32, is_register: bool, thread: u32) -> f32 {
    let value = r[select(0u, word, is_register) * THREADS + thread];
    return select(bitcast<f32>(word), value, is_register);
}

fn fetch(at: u32) -> vec3u {
    return vec3u(code[at], code[at + PROGRAMS], code[at + 2u * PROGRAMS]);
}

fn execute(words: vec3u, thread: u32) {
    let a = r[((words.z >> 16u) & 255u) * THREADS + thread];
    let b = operand(words.x, (words.z & 256u) != 0u, thread);
    let c = operand(words.y, (words.z & 512u) != 0u, thread);
    let opcode = words.z & 255u;
    var x = fma(a, b, c);
    if SELECTED > 1u {
        x = select(x, select(c, b, a > 0.0), opcode == 1u);
        x = select(x, min(a, b), opcode == 2u);
        x = select(x, max(a, b), opcode == 3u);
    }
    if opcode >= SELECTED {
        x = operate(opcode, a, b, c);
    }
    if (words.z & 1024u) != 0u {
        r[(words.z >> 24u) * THREADS + thread] = x;
    }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let lane = lane_of(id);
    for (var i = 0u; i < INPUTS; i++) {
        r[i * THREADS + thread] = inputs[i * COLUMN + lane];
    }
    let program = indices[lane];
    var at = program + (1u + OUTPUTS) * PROGRAMS;
    let step = 3u * PROGRAMS;
    var next = array(fetch(at), fetch(at + step), fetch(at + 2u * step), fetch(at + 3u * step));
    for (var left = code[program]; left > 0u; left -= 4u) {
        let now = next;
        at += 4u * step;
        next = array(fetch(at), fetch(at + step), fetch(at + 2u * step), fetch(at + 3u * step));
        execute(now[0], thread);
        execute(now[1], thread);
        execute(now[2], thread);
        execute(now[3], thread);
    }
    for (var i = 0u; i < OUTPUTS; i++) {
        outputs[i * COLUMN + lane] = r[code[program + (1u + i) * PROGRAMS] * THREADS + thread];
    }
}
