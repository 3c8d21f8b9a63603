//! Timing. Machines drift, so compare only times that were taken together.

use std::hint::black_box;
use std::time::Instant;

/// The seconds that one call takes.
pub fn once<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    black_box(work());
    start.elapsed().as_secs_f64()
}

/// The seconds of the fastest of `rounds` calls.
pub fn best<T>(rounds: usize, mut work: impl FnMut() -> T) -> f64 {
    race(rounds, [&mut || drop(black_box(work()))])[0]
}

/// The seconds of each rival's fastest call. They take turns, so noise falls on all alike.
pub fn race<const N: usize>(rounds: usize, mut rivals: [&mut dyn FnMut(); N]) -> [f64; N] {
    let mut fastest = [f64::INFINITY; N];
    for _ in 0..rounds {
        for (fastest, rival) in fastest.iter_mut().zip(&mut rivals) {
            *fastest = fastest.min(once(rival));
        }
    }
    fastest
}

/// The sample that `percent` of them are at or below.
///
/// # Panics
/// Without samples.
pub fn percentile(samples: &[f64], percent: usize) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[(sorted.len() * percent).div_ceil(100).max(1) - 1]
}

/// The geometric mean, which is NaN without values.
pub fn geometric_mean(values: impl Iterator<Item = f64>) -> f64 {
    let logarithms = Vec::from_iter(values.map(f64::ln));
    (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp()
}
