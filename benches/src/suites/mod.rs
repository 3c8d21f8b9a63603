//! One module a suite, each with a `run` that takes the settings.

mod cpu;

use anyhow::Result;
use fmag_bench::Settings;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Suite {
    /// The SIMD engine against the reference and the core's FMA peak
    Cpu,
}

impl Suite {
    pub fn run(self, settings: &Settings) -> Result<()> {
        match self {
            Self::Cpu => cpu::run(settings),
        }
    }
}
