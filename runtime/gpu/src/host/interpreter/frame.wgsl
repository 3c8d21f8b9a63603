// What every tuned interpreter shares. The host puts the constants and `dispatch.wgsl` before it,
// and after it the slow file and the steps of one mode.

// A record's fields. Its slots are those of the inputs, the outputs and the zeros.
const RECORD_START = 0u;
const RECORD_STEPS = 1u;
const RECORD_ZEROS = 2u;
const RECORD_SLOTS = 3u;

// A thread touches only its own column, so there are no barriers.
var<workgroup> fast: array<Value, FAST_SLOTS * THREADS>;
var<private> thread: u32;

fn load(slot: u32) -> Value {
    if HAS_SLOW && slot >= FAST_SLOTS {
        return load_slow(slot - FAST_SLOTS);
    }
    return fast[slot * THREADS + thread];
}

fn store(slot: u32, value: Value) {
    if HAS_SLOW && slot >= FAST_SLOTS {
        store_slow(slot - FAST_SLOTS, value);
    } else {
        fast[slot * THREADS + thread] = value;
    }
}

// Fills the register file, and returns the previous result.
fn begin(record: u32) -> Value {
    if dispatch.first_step > 0u {
        for (var slot = 0u; slot < dispatch.saved_slots; slot++) {
            store(slot, scratch[scratch_index(slot)]);
        }
        return scratch[lane];
    }
    let slots = record + RECORD_SLOTS;
    // Four loads wait together. Past the end they repeat the last input.
    for (var first = 0u; first < dispatch.inputs; first += 4u) {
        let i = min(first + vec4u(0u, 1u, 2u, 3u), vec4u(dispatch.inputs - 1u));
        let x = inputs[column_index(i.x)];
        let y = inputs[column_index(i.y)];
        let z = inputs[column_index(i.z)];
        let w = inputs[column_index(i.w)];
        store(table[slots + i.x], x);
        store(table[slots + i.y], y);
        store(table[slots + i.z], z);
        store(table[slots + i.w], w);
    }
    let zeros = slots + dispatch.inputs + dispatch.outputs;
    for (var i = 0u; i < table[record + RECORD_ZEROS]; i++) {
        store(table[zeros + i], Value());
    }
    return Value();
}

fn end(record: u32, previous: Value) {
    if dispatch.is_last == 0u {
        for (var slot = 0u; slot < dispatch.saved_slots; slot++) {
            scratch[scratch_index(slot)] = load(slot);
        }
        scratch[lane] = previous;
        return;
    }
    let slots = record + RECORD_SLOTS + dispatch.inputs;
    for (var i = 0u; i < dispatch.outputs; i++) {
        outputs[column_index(i)] = load(table[slots + i]);
    }
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) local: u32,
) {
    thread = local;
    // WGSL zeroes private memory for each thread, which takes as long as running a short program.
    // So a thread may get several lanes, one after another.
    for (var first = group.x * THREADS; first < dispatch.lanes; first += groups.x * THREADS) {
        lane = first + thread;
        if lane < dispatch.lanes {
            run();
        }
    }
}
