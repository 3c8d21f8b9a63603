//! The literals that the searches try.

use crate::{Options, Problem};

/// The first three are also the favourites of mutations.
const DEFAULT_CONSTANTS: [f32; 5] = [0.0, 1.0, -1.0, 2.0, 0.5];
/// Each constant makes the exhaustive search much slower, so it takes only so many from the start.
const CONSTANTS_FROM_START: usize = 8;

pub fn candidate_constants(problem: &Problem, options: &Options) -> Vec<f32> {
    let mut constants = DEFAULT_CONSTANTS.to_vec();
    let mut add = |constant: f32| {
        let is_new = !constants.contains(&constant);
        constants.extend(is_new.then_some(constant));
        is_new
    };
    options
        .constants
        .iter()
        .for_each(|&constant| _ = add(constant));
    let own = problem
        .literals()
        .into_iter()
        .flat_map(|size| [size, -size]);
    own.filter(|&constant| add(constant))
        .take(CONSTANTS_FROM_START)
        .for_each(drop);
    constants
}
