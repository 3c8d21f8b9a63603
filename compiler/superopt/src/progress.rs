//! What a search tells of itself while it runs.

use std::fmt;

/// What a search is doing. It displays as one line.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Progress {
    /// The start is outside the tolerance, so the search must find its first sequence too.
    StartFails {
        /// Its inputs there. With one input, the second is `None`.
        inputs: (f32, Option<f32>),
        /// The reference's value there.
        expected: f64,
    },
    /// The exhaustive search begins on a length.
    Enumerating {
        /// The instructions in each sequence.
        length: usize,
        /// The distinct states that the last two instructions start from.
        states: usize,
    },
    /// The stochastic search, the evolution or both have finished a round.
    Walking {
        /// The rounds so far.
        rounds: u64,
        /// The length that it is trying for.
        target: usize,
        /// The least error at that length, as a multiple of the tolerance, if there is one.
        closest: Option<f64>,
    },
    /// A sequence shorter than any before has passed the samples.
    Found {
        /// Its instructions.
        length: usize,
    },
    /// A sequence is being verified.
    Verifying {
        /// The share that is done, from 0 to 1.
        done: f64,
    },
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::StartFails {
                inputs: (x, y),
                expected,
            } => {
                let y = y.map(|y| format!(", {y:?}")).unwrap_or_default();
                write!(
                    f,
                    "the start is outside the tolerance at {x:?}{y}, where the reference is {expected:?}"
                )
            }
            Self::Enumerating { length, states } => {
                write!(f, "exhaustive search: length {length}, {states} states")
            }
            Self::Walking {
                rounds,
                target,
                closest,
            } => {
                write!(f, "round {rounds}, trying for {target}")?;
                closest.map_or(Ok(()), |error| {
                    write!(f, ", closest at {error:.2} times the tolerance")
                })
            }
            Self::Found { length } => write!(f, "found a sequence of length {length}"),
            Self::Verifying { done } => write!(f, "verifying: {:.0}%", 100.0 * done),
        }
    }
}
