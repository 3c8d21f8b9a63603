//! How to search.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::Progress;

/// Which searches to run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strategy {
    /// The exhaustive search as far as it is quick, then the others if they may help.
    #[default]
    Auto,
    /// Every sequence of the candidate constants, shortest first.
    Exhaustive,
    /// Random changes to the start.
    Stochastic,
    /// Breeds sequences of every length and fits their literals. For one input, with a tolerance.
    Evolution,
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
    /// The seed of the stochastic search and the evolution.
    pub seed: u64,
    /// Ends those searches after this many rounds. The same seed and rounds give the same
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
