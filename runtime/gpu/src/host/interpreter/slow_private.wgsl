// Slow slots in the thread's private memory.

var<private> slow: array<Value, SLOW_SLOTS>;

fn load_slow(index: u32) -> Value {
    return slow[index];
}

fn store_slow(index: u32, value: Value) {
    slow[index] = value;
}
