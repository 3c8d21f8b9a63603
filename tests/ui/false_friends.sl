fn main(x: f32, n: f32) -> f32 {
    let left = --n;
    let fine = - -n + (x - -n);
    if x != x { return n-- - 1; }
    return left + fine;
}
