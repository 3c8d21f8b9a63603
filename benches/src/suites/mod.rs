//! One module a suite, each with a `run` that takes the settings.

mod compiler;
mod cpu;
mod editor;

use anyhow::Result;
use fmag_bench::Settings;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Suite {
    /// The SIMD engine against the reference and the core's FMA peak
    Cpu,
    /// The compiler against glslang and naga, in process, and on growing sources
    Compiler,
    /// The language server after an edit, against the same work from cold
    Editor,
}

impl Suite {
    pub fn run(self, settings: &Settings) -> Result<()> {
        match self {
            Self::Cpu => cpu::run(settings),
            Self::Compiler => compiler::run(settings),
            Self::Editor => editor::run(settings),
        }
    }
}
