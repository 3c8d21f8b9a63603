//! One module a suite, each with a `run` that takes the settings.

mod compiler;
mod cpu;
mod editor;
mod fidget;
#[cfg(feature = "gpu")]
pub mod gpu;
mod models;
mod playground;

use anyhow::Result;
use fmag_bench::Settings;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Suite {
    /// The models against an f64 evaluation, on every engine
    Models,
    /// The SIMD engine against the reference and the core's FMA peak
    Cpu,
    /// The compiler against glslang and naga, in process, and on growing sources
    Compiler,
    /// The language server after an edit, against the same work from cold
    Editor,
    /// The playground's compiler, which it builds first, against the native one
    Playground,
    /// The SIMD engine against Fidget's VM and JIT, which it builds first
    Fidget,
    /// The GPU engine against plain and opcode interpreters, and compiled shaders
    #[cfg(feature = "gpu")]
    Gpu,
}

impl Suite {
    pub fn run(self, settings: &Settings) -> Result<()> {
        match self {
            Self::Models => models::run(settings),
            Self::Cpu => cpu::run(settings),
            Self::Compiler => compiler::run(settings),
            Self::Editor => editor::run(settings),
            Self::Playground => playground::run(settings),
            Self::Fidget => fidget::run(settings),
            #[cfg(feature = "gpu")]
            Self::Gpu => gpu::run(settings),
        }
    }
}
