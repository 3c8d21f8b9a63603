//! The progress of a search, on stderr.

use std::time::{Duration, Instant};

use fmag_superopt::Progress;

use crate::terminal;

/// A terminal gets one line that is redrawn. A log gets each find, and a line now and then.
pub struct Reporter {
    line: terminal::Progress,
    is_watched: bool,
    started: Instant,
    logged: Instant,
}

impl Reporter {
    const LOG_INTERVAL: Duration = Duration::from_secs(5);

    pub fn start() -> Self {
        Self {
            line: terminal::Progress::start(),
            is_watched: terminal::is_watched(),
            started: Instant::now(),
            logged: Instant::now(),
        }
    }

    pub fn show(&mut self, progress: Progress) {
        let line = format!("{} s: {progress}", self.started.elapsed().as_secs());
        let is_find = matches!(progress, Progress::Found { .. });
        if let Progress::StartFails { .. } = progress {
            terminal::say(format_args!("note: {progress}"));
        } else if self.is_watched {
            self.line.show(line);
        } else if is_find || self.logged.elapsed() >= Self::LOG_INTERVAL {
            self.logged = Instant::now();
            terminal::say(line);
        }
    }
}
