const MASK = 0xFF;
const HUGE = 1e39;
const COUNT = 4u;
const BIG = 1_000;

fn twice(x: f32) -> f32 { return 2x; }
