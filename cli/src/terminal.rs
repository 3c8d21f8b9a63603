//! Messages and progress on stderr.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

/// Prints a line. If stderr is closed, there is nobody to tell.
pub fn say(line: impl Display) {
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Whether a person is watching stderr.
pub fn is_watched() -> bool {
    io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// One line that is redrawn during a long run, and erased after it. Only a terminal gets it.
pub struct Progress {
    start: Instant,
    /// When the line may next be drawn. There is no such time off a terminal.
    next: Option<Instant>,
    is_drawn: bool,
}

impl Progress {
    /// A run that is over sooner shows nothing.
    const DELAY: Duration = Duration::from_millis(500);
    const INTERVAL: Duration = Duration::from_millis(100);
    const ERASE: &str = "\r\x1b[K";

    /// Starts the clock.
    pub fn start() -> Self {
        let start = Instant::now();
        Self {
            start,
            next: is_watched().then_some(start + Self::DELAY),
            is_drawn: false,
        }
    }

    /// Draws the line, unless it was drawn a moment ago.
    pub fn show(&mut self, line: impl Display) {
        let now = Instant::now();
        if self.next.is_some_and(|next| now >= next) {
            self.next = Some(now + Self::INTERVAL);
            self.is_drawn = true;
            let _ = io::stderr().write_all(format!("{}{line}", Self::ERASE).as_bytes());
        }
    }

    /// Shows how many `things` are done, and with a total how long the rest will take.
    pub fn count(&mut self, done: u64, total: Option<u64>, things: &str) {
        let rate = done as f64 / self.start.elapsed().as_secs_f64();
        match total.filter(|&total| total >= done.max(1)) {
            Some(total) => {
                let percent = u128::from(done) * 100 / u128::from(total);
                let left = ((total - done) as f64 / rate).ceil();
                self.show(format_args!(
                    "{done} of {total} {things} ({percent}%), {left} s left"
                ));
            }
            None => self.show(format_args!("{done} {things}, {rate:.0} a second")),
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.is_drawn {
            let _ = io::stderr().write_all(Self::ERASE.as_bytes());
        }
    }
}
