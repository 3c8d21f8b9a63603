//! Choosing an engine.

use std::num::NonZeroU16;

use anyhow::Result;
use clap::{Args, ValueEnum};
use fmag_bytecode::Program;
use fmag_vm::{Engine, Reference, Simd};

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// The definition of the machine, one element at a time
    Reference,
    /// Tiles of elements on all cores
    Simd,
    /// A GPU that fuses: interpreted at first, and compiled for a long job
    Gpu,
}

#[derive(Args)]
#[command(next_help_heading = "Engine options")]
pub struct EngineOptions {
    /// What runs the program [default: simd, but reference for one element]
    #[arg(long, value_enum)]
    engine: Option<Kind>,

    /// Threads for the SIMD engine [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroU16>,
}

impl EngineOptions {
    /// Whether the command line names an engine.
    pub fn is_chosen(&self) -> bool {
        self.engine.is_some()
    }

    /// Makes the programs ready to run.
    pub fn start(&self, programs: &[Program]) -> Result<Box<dyn Engine>> {
        Ok(match (self.engine.unwrap_or(Kind::Simd), self.threads) {
            (Kind::Reference, _) => Box::new(Reference::per_lane(programs)?),
            (Kind::Simd, None) => Box::new(Simd::per_lane(programs)?),
            (Kind::Simd, Some(threads)) => {
                Box::new(Simd::per_lane(programs)?.with_threads(threads.get().into()))
            }
            (Kind::Gpu, _) => gpu(programs)?,
        })
    }
}

#[cfg(feature = "gpu")]
fn gpu(programs: &[Program]) -> Result<Box<dyn Engine>> {
    let gpu = fmag_gpu::Gpu::new()?;
    Ok(Box::new(crate::baking::BakingEngine::new(gpu, programs)?))
}

#[cfg(not(feature = "gpu"))]
fn gpu(_: &[Program]) -> Result<Box<dyn Engine>> {
    anyhow::bail!("{WITHOUT_GPU}, or use `--engine simd`")
}

#[cfg(not(feature = "gpu"))]
pub const WITHOUT_GPU: &str =
    "this fmagc was built without its `gpu` feature; install it again with the default features";
