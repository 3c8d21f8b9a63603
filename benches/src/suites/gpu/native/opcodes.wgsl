// An opcode interpreter with all of the engine's tuning: four rows a thread, fast and slow slots,
// the previous result at hand, and code in uniform buffers that is fetched early.
//
// A step is `b`, `c`, `flags | opcode << 16`, `d | a << 16`. The host adds `main`.

var<workgroup> fast: array<Value, FAST_SLOTS * THREADS>;
var<private> slow: array<Value, SLOW_SLOTS>;
var<private> thread: u32;

fn fetch(words: vec4u, flag: u32, place: u32, otherwise: Value) -> Value {
    var value = otherwise;
    if (words.z & flag) != 0u {
        value = fast[place + thread];
    }
    if HAS_SLOW && (words.z & (flag << SLOW_SHIFT)) != 0u {
        value = slow[place];
    }
    return value;
}

fn execute(words: vec4u, previous: Value) -> Value {
    let a = fetch(words, A, words.w >> 16u, previous);
    let b = fetch(words, B, words.x, Value(bitcast<f32>(words.x)));
    var c = fetch(words, C, words.y, Value(bitcast<f32>(words.y)));
    if HAS_SLOW && (words.z & C_IS_PREVIOUS) != 0u {
        c = previous;
    }
    // A switch is a tree of branches, so the commonest operations come before it.
    let opcode = words.z >> 16u;
    var x: Value;
    if opcode == 0u {
        x = fma(a, b, c);
    } else if opcode == MIN || opcode == MAX {
        x = select(max(a, b), min(a, b), opcode == MIN);
    } else {
        let is_swapped = (words.z & SWAPPED) != 0u;
        x = operate(opcode, select(a, b, is_swapped), select(b, a, is_swapped), c);
    }
    if (words.z & STORE) != 0u {
        fast[(words.w & 0xFFFFu) + thread] = x;
    }
    if HAS_SLOW && (words.z & (STORE << SLOW_SHIFT)) != 0u {
        slow[words.w & 0xFFFFu] = x;
    }
    return x;
}
