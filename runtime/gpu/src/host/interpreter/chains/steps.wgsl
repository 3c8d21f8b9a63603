// One program on all lanes, a chain at a time. The host adds `execute`, with the code of each form.

// This piece of the program.
@group(0) @binding(1) var<uniform> code: array<vec4u, WINDOW_STEPS>;

// Where the next step is, and its first words, which are fetched while the one before it runs.
var<private> at: u32;
var<private> next: vec4u;

fn advance(vectors: u32) {
    at += vectors;
    next = code[at];
}

fn operand(is_slow: u32, place: u32) -> Value {
    var value: Value;
    if is_slow != 0u {
        value = load_slow(place);
    } else {
        value = fast[place + thread];
    }
    return value;
}

fn run() {
    // The only record comes right after its own address.
    let record = 1u;
    var x = begin(record);
    at = 0u;
    next = code[0];
    if dispatch.steps > 0u {
        loop {
            let head = next.z;
            x = execute(next, x);
            if (head & STORE_FAST) != 0u {
                fast[(head >> 16u) + thread] = x;
            }
            if (head & STORE_SLOW) != 0u {
                store_slow(head >> 16u, x);
            }
            if at >= dispatch.steps {
                break;
            }
        }
    }
    end(record, x);
}
