//! Test inputs: a mix that covers every scale, and the places where sequences tend to go wrong.

use fastrand::Rng;

use crate::Problem;

/// The inputs of one test. With one input, the second is unused.
pub use fmag_fit::cases::Input;

/// The position of `value` among all f32, with -0 at -1 and +0 at 0.
pub fn ordinal(value: f32) -> i32 {
    flip_negative(value.to_bits().cast_signed())
}

#[inline(always)]
pub fn from_ordinal(ordinal: i32) -> f32 {
    f32::from_bits(flip_negative(ordinal).cast_unsigned())
}

#[inline(always)]
fn flip_negative(bits: i32) -> i32 {
    bits ^ (bits >> 31 & i32::MAX)
}

/// The finite f32 that is `steps` places after `value`, or `value` if there is none.
pub fn nudge(value: f32, steps: i32) -> f32 {
    let moved = from_ordinal(ordinal(value).wrapping_add(steps));
    if moved.is_finite() { moved } else { value }
}

/// The values that one input can take.
pub struct Axis {
    low: f32,
    high: f32,
    /// Zeros, extremes, binade edges, ties and the function's own constants, with their neighbours.
    pub edges: Vec<f32>,
    /// The few of them that most often matter.
    landmarks: Vec<f32>,
}

impl Axis {
    fn new((low, high): (f32, f32), literals: &[f32]) -> Self {
        // A range that ends at a zero admits both zeros.
        let low = if low == 0.0 { -0.0 } else { low };
        let high = if high == 0.0 { 0.0 } else { high };
        let around = |centres: &[f32]| {
            let signed = centres.iter().flat_map(|&centre| [centre, -centre]);
            let mut values: Vec<f32> = signed
                .flat_map(|centre| (-2..=2).map(move |steps| nudge(centre, steps)))
                .filter(|value| (low..=high).contains(value))
                .collect();
            values.sort_by(f32::total_cmp);
            values.dedup_by_key(|value| value.to_bits());
            values
        };
        let mut centres = vec![0.0, 0.5, 1.0, low, high];
        centres.extend(literals.iter().take(64));
        let landmarks = around(&centres);
        centres.extend((1..255).map(|exponent| f32::from_bits(exponent << 23)));
        centres.extend((0..23).map(|bit| f32::from_bits(1 << bit)));
        centres.extend((1..16u8).map(|halves| f32::from(halves) / 2.0));
        Self {
            low,
            high,
            edges: around(&centres),
            landmarks,
        }
    }

    /// The ordinals of the least and the greatest value.
    pub fn ordinals(&self) -> (i32, i32) {
        (ordinal(self.low), ordinal(self.high))
    }

    pub fn ends(&self) -> [f32; 2] {
        [self.low, self.high]
    }

    fn contains(&self, value: f32) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// A value with no special place. Most are of modest size, where most functions do their work.
    fn ordinary(&self, rng: &mut Rng) -> f32 {
        let (low, high) = (f64::from(self.low), f64::from(self.high));
        let scaled = |rng: &mut Rng, exponents| {
            let size = f32::from_bits(rng.u32(exponents) << 23);
            (rng.f64() * 2.0 - 1.0) as f32 * size
        };
        let value = match rng.u32(..8) {
            0 => f32::NAN,
            1 => scaled(rng, 127 - 24..127 + 26),
            2 | 3 if high - low < 1e6 => (low + rng.f64() * (high - low)) as f32,
            _ => scaled(rng, 127..127 + 4),
        };
        if self.contains(value) {
            value
        } else if high - low < 1e6 && rng.bool() {
            ((low + rng.f64() * (high - low)) as f32).clamp(self.low, self.high)
        } else {
            let (first, last) = self.ordinals();
            from_ordinal(rng.i32(first..=last))
        }
    }

    fn draw(&self, rng: &mut Rng) -> f32 {
        let special = match rng.u32(..16) {
            0 => self.edges[rng.usize(..self.edges.len())],
            1 => self.landmarks[rng.usize(..self.landmarks.len())],
            2 => nudge((self.ordinary(rng) * 2.0).round() / 2.0, rng.i32(-1..=1)),
            _ => return self.ordinary(rng),
        };
        if self.contains(special) {
            special
        } else {
            self.ordinary(rng)
        }
    }
}

/// Draws inputs from a problem's domain.
pub struct Sampler {
    pub axes: Vec<Axis>,
}

impl Sampler {
    pub fn new(problem: &Problem) -> Self {
        let literals = problem.literals();
        let ranges = problem.ranges().into_iter();
        Self {
            axes: ranges.map(|range| Axis::new(range, &literals)).collect(),
        }
    }

    pub fn ordinary(&self, rng: &mut Rng) -> Input {
        self.each(|axis| axis.ordinary(rng))
    }

    /// An ordinary or a special input. Some pairs are equal or opposite, or nearly so.
    pub fn draw(&self, rng: &mut Rng) -> Input {
        let [x, y] = self.each(|axis| axis.draw(rng));
        if let Some(second) = self.axes.get(1)
            && rng.u32(..8) == 0
        {
            let close = nudge(if rng.bool() { x } else { -x }, rng.i32(-1..=1));
            if second.contains(close) {
                return [x, close];
            }
        }
        [x, y]
    }

    pub fn each(&self, mut value: impl FnMut(&Axis) -> f32) -> Input {
        [value(&self.axes[0]), self.axes.get(1).map_or(0.0, value)]
    }
}
