//! Baking: a program compiled into straight-line shaders, which take over from the interpreter.

mod baker;
mod flow;
mod trial;

use std::sync::Arc;

use fmag_bytecode::{Binding, Program};
use fmag_vm::Shape;

use super::upload::{Runnable, Upload};
use super::{Gpu, GpuError};
pub use baker::Baker;
use baker::Job;
use flow::{Flow, Literals};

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

/// A program's literals on the device.
#[derive(Debug)]
struct Constants {
    upload: Upload,
    bindable: Vec<(usize, usize)>,
}

impl Constants {
    fn new(gpu: &Gpu, program: &Program, mut literals: Literals) -> Result<Self, GpuError> {
        if !literals.bindable.is_empty() {
            let start = Binding::new(program);
            for &(word, result) in &literals.bindable {
                literals.words[word] = start.literals()[result].to_bits();
            }
        }
        let shape = Shape::of(program);
        Ok(Self {
            // A binding cannot be empty, so there is a table that nothing reads.
            upload: Upload::new(gpu, shape, literals.layout, literals.words, &[0])?,
            bindable: literals.bindable,
        })
    }

    fn bind(&mut self, literals: &[f32]) {
        for &(word, result) in &self.bindable {
            self.upload.edit()[word] = literals[result].to_bits();
        }
    }
}

/// One engine's literals, and the shaders that all programs of its flow share.
#[derive(Debug)]
pub struct Baked {
    // This goes first: if `constants` has the last `Gpu`, dropping it waits for the baker to stop.
    job: Arc<Job>,
    constants: Constants,
}

impl Baked {
    pub fn start(gpu: &Gpu, program: &Program) -> Result<Self, GpuError> {
        let (flow, literals) = Flow::new(program, gpu.window_steps());
        Ok(Self {
            constants: Constants::new(gpu, program, literals)?,
            job: gpu.baker.request(gpu, flow, program)?,
        })
    }

    /// `literals` are the results of the program's setup.
    pub fn bind(&mut self, literals: &[f32]) {
        self.constants.bind(literals);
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
            upload: &self.constants.upload,
            pipelines: self.job.outcome.get()?.as_ref().ok()?,
        })
    }
}
