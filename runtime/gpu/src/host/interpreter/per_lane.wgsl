// A program for each lane. Lanes differ in every field, so a step selects instead of branching.

@group(0) @binding(1) var<storage, read> code: array<vec4u>;
@group(0) @binding(6) var<storage, read> indices: array<u32>;

fn operand(word: u32, is_slot: bool) -> f32 {
    return select(bitcast<f32>(word), load(select(0u, word, is_slot)), is_slot);
}

fn execute(words: vec4u) {
    let b = operand(words.x, has(words, B));
    let c = operand(words.y, has(words, C));
    let result = fma(load(words.w >> 16u), b, c);
    let is_taken = (load(words.z >> 16u) > 0.0) | !has(words, GUARDED);
    // Not storing is cheaper than loading the fallback.
    if is_taken & has(words, STORE) {
        store(words.w & 0xFFFFu, result);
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
    let stride = dispatch.stride;
    let all_steps = table[record + RECORD_STEPS];
    let done = min(dispatch.first_step, all_steps);
    let steps = min(dispatch.steps, all_steps - done);
    var at = table[record + RECORD_START] + done * stride;
    // Each step is fetched while the one before it runs.
    var first = code[at];
    for (var i = 0u; i < steps; i += 4u) {
        let second = code[at + stride];
        execute(first);
        let third = code[at + 2u * stride];
        execute(second);
        let fourth = code[at + 3u * stride];
        execute(third);
        at += 4u * stride;
        first = code[at];
        execute(fourth);
    }
    end(record, 0.0);
}
