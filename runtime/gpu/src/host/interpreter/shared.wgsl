// One program on all lanes. Every branch depends on the code alone, so none diverges.

// This piece of the program.
@group(0) @binding(1) var<uniform> code: array<vec4u, WINDOW_STEPS>;

fn has(words: vec4u, flag: u32) -> bool {
    return (words.z & flag) != 0u;
}

// The operand that `flag` names if it is in the file, at `place`.
fn fetch(words: vec4u, flag: u32, place: u32, otherwise: Value) -> Value {
    var value = otherwise;
    if has(words, flag) {
        value = fast[place + thread];
    }
    if HAS_SLOW && has(words, flag << SLOW_SHIFT) {
        value = load_slow(place);
    }
    return value;
}

fn multiply_add(words: vec4u, previous: Value) -> Value {
    let b = fetch(words, B, words.x, Value(bitcast<f32>(words.x)));
    var c = fetch(words, C, words.y, Value(bitcast<f32>(words.y)));
    if HAS_SLOW && has(words, C_IS_PREVIOUS) {
        c = previous;
    }
    return fma(fetch(words, A, words.w >> 16u, previous), b, c);
}

fn execute(words: vec4u, previous: Value) -> Value {
    let d = words.w & 0xFFFFu;
    var result: Value;
    if has(words, GUARDED) {
        var guard: Value;
        var fallback: Value;
        if HAS_SLOW {
            guard = fetch(words, GUARD, words.z >> 16u, previous);
        } else {
            guard = fast[(words.z >> 16u) + thread];
        }
        if !HAS_SLOW || has(words, FALLBACK) {
            fallback = fast[d + thread];
        } else {
            fallback = load_slow(d);
        }
        result = select(fallback, multiply_add(words, previous), guard > Value());
    } else {
        result = multiply_add(words, previous);
    }
    if has(words, STORE) {
        fast[d + thread] = result;
    }
    if HAS_SLOW && has(words, STORE << SLOW_SHIFT) {
        store_slow(d, result);
    }
    return result;
}

fn run() {
    // The only record comes right after its own address.
    let record = 1u;
    var x = begin(record);
    // Each step is fetched while the one before it runs.
    var first = code[0];
    for (var i = 0u; i < dispatch.steps; i += 4u) {
        let second = code[i + 1u];
        x = execute(first, x);
        let third = code[i + 2u];
        x = execute(second, x);
        let fourth = code[i + 3u];
        x = execute(third, x);
        first = code[i + 4u];
        x = execute(fourth, x);
    }
    end(record, x);
}
