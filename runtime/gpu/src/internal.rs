//! What the benchmark needs to give its opcode interpreter the engine's own tuning.
//! It is not a stable interface.

use std::collections::HashMap;

use fmag_vm::Shape;

pub use crate::host::dataflow::{Dataflow, Node, Operation, Value};
use crate::host::interpreter::chains::Chained;
pub use crate::host::interpreter::chains::{Chain, Forms, LONGEST};
use crate::host::interpreter::{Interpreted, Interpreter};
use crate::host::pipeline::Pipeline;
use crate::{Batch, Gpu, GpuError, Mode};

/// The interpreter of chains, with other operations and forms.
pub struct Rival {
    forms: Forms,
    pipelines: HashMap<Interpreter, Pipeline>,
}

/// Code for a [`Rival`], on the device.
pub struct Loaded(Interpreted);

impl Rival {
    /// An interpreter for these forms, on one device.
    pub fn new(forms: Forms) -> Self {
        let pipelines = HashMap::new();
        Self { forms, pipelines }
    }

    /// Uploads some code.
    ///
    /// # Safety
    /// The operations' WGSL must be plain arithmetic, and `shape` must be that of `flow`.
    #[allow(unsafe_code, reason = "the shader is built without run-time checks")]
    pub unsafe fn load(
        &mut self,
        gpu: &Gpu,
        shape: Shape,
        flow: &Dataflow,
    ) -> Result<Loaded, GpuError> {
        let chained = Chained::new(&self.forms, flow);
        let interpreter =
            Interpreter::of_chains(chained.slow_slots().next_power_of_two().max(16) as u32);
        if !self.pipelines.contains_key(&interpreter) {
            let source = interpreter.source_with(&self.forms, gpu.window_steps());
            let pipeline = Pipeline::compile(gpu, Mode::Shared, &source)?;
            self.pipelines.insert(interpreter, pipeline);
        }
        let encoded = chained.encode(interpreter, gpu.window_steps());
        Interpreted::of(gpu, shape, encoded, self.pipelines[&interpreter].clone()).map(Loaded)
    }
}

impl Loaded {
    /// As [`GpuEngine::record`](crate::GpuEngine::record).
    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        batch: &Batch<'_>,
    ) -> Result<(), GpuError> {
        self.0.runnable().record(encoder, batch)
    }
}
