// Slow slots in a buffer, which holds any number of them.

fn load_slow(index: u32) -> Value {
    return scratch[scratch_index(FAST_SLOTS + index)];
}

fn store_slow(index: u32, value: Value) {
    scratch[scratch_index(FAST_SLOTS + index)] = value;
}
