//! How to search, and what a search tells of itself while it runs.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// Which searches to run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strategy {
    /// The exhaustive search as far as it is quick, then the stochastic one if that may help.
    #[default]
    Auto,
    /// Every sequence of the candidate constants, shortest first.
    Exhaustive,
    /// Random changes to the start.
    Stochastic,
}

/// The settings of a search. Fill the fields that you leave alone from `Options::default()`.
#[derive(Clone)]
pub struct Options<'a> {
    /// Which searches to run.
    pub strategy: Strategy,
    /// Candidate constants, beside the start's own and 0, 1, -1, 2 and 0.5.
    pub constants: Vec<f32>,
    /// The most registers of a result. Without it, the exhaustive search has two beside the inputs.
    pub max_registers: Option<usize>,
    /// The seed of the stochastic search.
    pub seed: u64,
    /// Ends the stochastic search after this many rounds. The same seed and rounds give the same
    /// result with any number of threads.
    pub rounds: Option<u64>,
    /// The time for searching, 20 seconds by default.
    pub time_limit: Duration,
    /// The time for verifying. Without it, verification ends 30 seconds after the time limit. A
    /// sweep that is cut short counts as a sample.
    pub verify_limit: Option<Duration>,
    /// The number of threads; 0 means one for each core.
    pub threads: usize,
    /// Set this to end the search early with its best so far.
    pub stop: Option<&'a AtomicBool>,
    /// Called often, from any thread.
    pub progress: Option<&'a (dyn Fn(Progress) + Sync)>,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            strategy: Strategy::Auto,
            constants: Vec::new(),
            max_registers: None,
            seed: 0,
            rounds: None,
            time_limit: Duration::from_secs(20),
            verify_limit: None,
            threads: 0,
            stop: None,
            progress: None,
        }
    }
}

impl Options<'_> {
    pub(crate) fn is_stopped(&self) -> bool {
        self.stop.is_some_and(|stop| stop.load(Ordering::Relaxed))
    }

    pub(crate) fn report(&self, progress: Progress) {
        if let Some(callback) = self.progress {
            callback(progress);
        }
    }
}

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
    /// The stochastic search has finished a round.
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
                write!(f, "stochastic search: round {rounds}, trying for {target}")?;
                closest.map_or(Ok(()), |error| {
                    write!(f, ", closest at {error:.2} times the tolerance")
                })
            }
            Self::Found { length } => write!(f, "found a sequence of length {length}"),
            Self::Verifying { done } => write!(f, "verifying: {:.0}%", 100.0 * done),
        }
    }
}
