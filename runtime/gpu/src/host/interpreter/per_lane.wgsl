// A program for each lane. Lanes differ in every field, so a step selects instead of branching.

@group(0) @binding(1) var<storage, read> code: array<u32>;
@group(0) @binding(6) var<storage, read> indices: array<u32>;

// Lanes fetch from all over, so single words cost fewer cache lines than whole steps would.
fn fetch(at: u32) -> vec4u {
    let stride = dispatch.stride;
    var words = vec4u(code[at], code[at + stride], code[at + 2u * stride], 0u);
    if HAS_SLOW {
        words.w = code[at + 3u * stride];
    }
    return words;
}

fn has(words: vec4u, flag: u32) -> bool {
    return (words.z & flag) != 0u;
}

fn slot_in(words: vec4u, byte: u32) -> u32 {
    return ((words.z >> (8u * byte)) & 0xFFu) | (((words.w >> (8u * byte)) & 0xFFu) << 8u);
}

fn operand(word: u32, is_slot: bool) -> f32 {
    return select(bitcast<f32>(word), load(select(0u, word, is_slot)), is_slot);
}

fn execute(words: vec4u) {
    let b = operand(words.x, has(words, B));
    let c = operand(words.y, has(words, C));
    let result = fma(load(slot_in(words, 2u)), b, c);
    let guard = load(slot_in(words, 1u));
    let high = select(guard, result, has(words, MAX));
    let low = select(select(0.0, result, has(words, MIN)), guard, has(words, MAX));
    // The condition needs the result, so a driver cannot move the loads into a diverging branch.
    if ((high > low) | !has(words, GUARDED)) & has(words, STORE) {
        store(slot_in(words, 3u), result);
    }
}

fn run() {
    let program = indices[dispatch.first_lane + lane];
    if program >= dispatch.programs {
        var nan = 0x7FC00000u; // A constant may not be NaN.
        for (var i = 0u; i < dispatch.outputs; i++) {
            outputs[column_index(i)] = bitcast<f32>(nan);
        }
        return;
    }
    let record = table[program];
    _ = begin(record);
    let step = 4u * dispatch.stride;
    let all_steps = table[record + RECORD_STEPS];
    let done = min(dispatch.first_step, all_steps);
    let steps = min(dispatch.steps, all_steps - done);
    var at = table[record + RECORD_START] + done * step;
    for (var i = 0u; i < steps; i += 4u) {
        execute(fetch(at));
        execute(fetch(at + step));
        execute(fetch(at + 2u * step));
        execute(fetch(at + 3u * step));
        at += 4u * step;
    }
    end(record, 0.0);
}
