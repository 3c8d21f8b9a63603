//! Baking: a program compiled into straight-line shaders, which take over from the interpreter.

mod baker;
mod flow;
mod trial;

use std::sync::Arc;

use fmag_bytecode::Program;
use fmag_vm::Shape;

use super::upload::{Runnable, Upload};
use super::{Gpu, GpuError};
pub use baker::Baker;
use baker::Job;
use flow::Flow;

/// How far [`GpuEngine::bake`](super::GpuEngine::bake) has come.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Baking {
    /// It was not called.
    Off,
    /// The engine interprets meanwhile.
    Compiling,
    /// The engine runs the baked shader.
    Done,
    /// The shader did not compile, or gave other results. The engine goes on interpreting.
    Failed(GpuError),
}

/// A program's flow, and its literals on the device.
fn split(gpu: &Gpu, program: &Program) -> Result<(Flow, Upload), GpuError> {
    let (flow, layout, code) = Flow::new(program, gpu.window_steps());
    // A binding cannot be empty, so there is a table that nothing reads.
    let literals = Upload::new(gpu, Shape::of(program), layout, code.start(program), &[0])?;
    Ok((flow, literals))
}

/// One engine's literals, and the shaders that all programs of its flow share.
#[derive(Debug)]
pub struct Baked {
    // This goes first: if `literals` has the last `Gpu`, dropping it waits for the baker to stop.
    job: Arc<Job>,
    literals: Upload,
}

impl Baked {
    pub fn start(gpu: &Gpu, program: &Program) -> Result<Self, GpuError> {
        let (flow, literals) = split(gpu, program)?;
        Ok(Self {
            literals,
            job: gpu.baker.request(gpu, flow, program)?,
        })
    }

    /// `literals` are the results of the program's setup.
    pub fn bind(&mut self, literals: &[f32]) {
        self.literals.bind(literals);
    }

    pub fn progress(&self) -> Baking {
        match self.job.outcome.get() {
            None => Baking::Compiling,
            Some(Ok(_)) => Baking::Done,
            Some(Err(error)) => Baking::Failed(error.clone()),
        }
    }

    pub fn wait(&self) {
        self.job.outcome.wait();
    }

    /// `None` until the shaders have passed their trial. It takes no lock.
    pub fn runnable(&self) -> Option<Runnable<'_>> {
        Some(Runnable {
            upload: &self.literals,
            pipelines: self.job.outcome.get()?.as_ref().ok()?,
        })
    }
}
