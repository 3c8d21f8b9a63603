// An opcode interpreter with a program for each lane, built like the engine's: registers in
// workgroup memory, programs side by side, and, as suits it best, steps fetched four early.
//
// A step is three words, `PROGRAMS` apart: `b`, `c`, and
// `opcode | b is a register << 8 | c is a register << 9 | a << 16 | d << 24`.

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
    r[(words.z >> 24u) * THREADS + thread] = operate(words.z & 255u, a, b, c);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let lane = lane_of(id);
    for (var i = 0u; i < REGISTERS; i++) {
        r[i * THREADS + thread] = 0.0;
    }
    for (var i = 0u; i < 3u; i++) {
        r[i * THREADS + thread] = inputs[i * COLUMN + lane];
    }
    var at = indices[lane];
    let step = 3u * PROGRAMS;
    var next = array(fetch(at), fetch(at + step), fetch(at + 2u * step), fetch(at + 3u * step));
    // The last four steps are there only to be fetched.
    for (var left = arrayLength(&code) / step; left > 4u; left -= 4u) {
        let now = next;
        at += 4u * step;
        next = array(fetch(at), fetch(at + step), fetch(at + 2u * step), fetch(at + 3u * step));
        execute(now[0], thread);
        execute(now[1], thread);
        execute(now[2], thread);
        execute(now[3], thread);
    }
    outputs[lane] = r[thread];
}
