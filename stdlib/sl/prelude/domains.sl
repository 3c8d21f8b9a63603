// The `domain` facts of the routines: whether arguments have a value at all. Sizes at which a
// result only loses digits, overflows or underflows are left to the routine's own doc comment.

fn _is_positive(x: f32) -> bool {
    return x > 0;
}

fn _is_not_negative(x: f32) -> bool {
    return x >= 0;
}

fn _is_sine(x: f32) -> bool {
    return abs(x) <= 1;
}

fn _is_below_one(x: f32) -> bool {
    return abs(x) < 1;
}

fn _is_from_one(x: f32) -> bool {
    return x >= 1;
}

fn _has_divisor(_a: f32, b: f32) -> bool {
    return b != 0;
}

fn _has_power(x: f32, y: f32) -> bool {
    return x >= 0 || _is_constant(y) && abs(y) <= 256 && _round_small(y) == y;
}

// A larger angle has lost all of its digits.
fn _is_angle(x: f32) -> bool {
    return abs(x) <= (is_fast() ? 1e6 : 1e7);
}
