//! Seeded inputs that include the places where routines tend to fail.

use fastrand::Rng;

use crate::Interval;

/// Rows of arguments, one from each interval: the hard places, and `count` random rows.
pub fn rows(domain: &[Interval], count: usize) -> Vec<f32> {
    let mut rng = Rng::with_seed(0x5EED);
    let landmarks: Vec<_> = domain.iter().map(|&it| landmarks(it)).collect();
    if let [only] = domain {
        let random = (0..count).map(|_| random(*only, &mut rng));
        return random.chain(landmarks.concat()).collect();
    }
    let columns = domain.iter().zip(&landmarks).cycle();
    let pick = |(&interval, landmarks): (_, &Vec<f32>)| match rng.u8(..4) {
        0 => landmarks[rng.usize(..landmarks.len())],
        _ => random(interval, &mut rng),
    };
    columns.take(count * domain.len()).map(pick).collect()
}

/// Uniform in value, uniform over the bit patterns, or of an everyday size.
fn random((low, high): Interval, rng: &mut Rng) -> f32 {
    let (first, last) = match rng.u8(..3) {
        0 => return from_rank(rng.i32(rank(low)..=rank(high))),
        1 if low < 8.0 && high > -8.0 => (low.max(-8.0), high.min(8.0)),
        _ => (low, high),
    };
    let (first, last) = (f64::from(first), f64::from(last));
    (first + (last - first) * rng.f64()) as f32
}

/// The ends, the edges and middles of binades, halves and quarter turns, each with its neighbors.
fn landmarks((low, high): Interval) -> Vec<f32> {
    let binades = (-126..=127).flat_map(|k| [1.0, 1.5, 2f64.sqrt()].map(|m| m * 2f64.powi(k)));
    let multiples = |step| (0..=300).map(move |n| f64::from(n) * step);
    let sizes = binades
        .chain(multiples(0.5))
        .chain(multiples(std::f64::consts::FRAC_PI_2));
    let centers = sizes.flat_map(|size| [size as f32, -size as f32]);
    let around = |center| (-2..=2).map(move |offset| from_rank(rank(center) + offset));
    let values = centers.chain([low, high]).flat_map(around);
    values.filter(|it| (low..=high).contains(it)).collect()
}

/// Numbers of every exponent and both signs, `per_binade` of each: the subnormals, 0 and the
/// infinities too.
pub fn every_exponent(per_binade: usize) -> Vec<f32> {
    let powers = std::iter::successors(Some(f32::from_bits(1)), |it| Some(it * 2.0));
    let binade = |power: f32| {
        let inner = (0..per_binade).map(move |at| power * (1.0 + at as f32 / per_binade as f32));
        inner.chain([(power * 2.0).next_down()])
    };
    let finite = powers.take_while(|it| it.is_finite()).flat_map(binade);
    let sizes = finite.chain([0.0, f32::INFINITY]);
    sizes.flat_map(|size| [size, -size]).collect()
}

/// The position of a value among all `f32`, with zero at 0.
pub fn rank(value: f32) -> i32 {
    let size = value.abs().to_bits().cast_signed();
    if value < 0.0 { -size } else { size }
}

/// The inverse of [`rank`].
pub fn from_rank(rank: i32) -> f32 {
    f32::from_bits(rank.unsigned_abs()).copysign(rank as f32)
}
