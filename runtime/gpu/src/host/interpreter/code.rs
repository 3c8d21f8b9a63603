//! Programs on the device, for an interpreter.

use fmag_bytecode::Program;
use fmag_vm::Shape;
use fmag_vm::plan::Step;

use super::Interpreter;
use super::encoding::{self, Encoded};
use crate::host::pipeline::Pipeline;
use crate::host::upload::{Layout, Runnable, Upload};
use crate::{Gpu, GpuError, Mode};

#[derive(Debug)]
pub struct Interpreted {
    interpreter: Interpreter,
    pipeline: Pipeline,
    upload: Upload,
    bindable: Vec<Vec<(usize, Step)>>,
}

impl Interpreted {
    pub fn new(gpu: &Gpu, programs: &[Program], mode: Mode) -> Result<Self, GpuError> {
        let shape = Shape::of_all(programs)?;
        let encoded = Encoded::new(programs, mode, gpu.window_steps());
        let pipeline = gpu.pipeline(encoded.interpreter)?;
        Self::of(gpu, shape, encoded, pipeline)
    }

    /// `pipeline` is that of the interpreter that the code is for.
    pub fn of(
        gpu: &Gpu,
        shape: Shape,
        encoded: Encoded,
        pipeline: Pipeline,
    ) -> Result<Self, GpuError> {
        let layout = layout(&encoded);
        Ok(Self {
            interpreter: encoded.interpreter,
            pipeline,
            upload: Upload::new(gpu, shape, layout, encoded.code, &encoded.table)?,
            bindable: encoded.bindable,
        })
    }

    /// `literals` are the results of that program's setup.
    pub fn bind(&mut self, program: usize, literals: &[f32]) {
        self.upload.bind(literals);
        let stride = self.upload.layout.stride;
        for (place, step) in &self.bindable[program] {
            let code = &mut self.upload.edit()[*place..];
            encoding::write(code, stride, &step.bound(literals), self.interpreter);
        }
    }

    pub fn runnable(&self) -> Runnable<'_> {
        Runnable {
            upload: &self.upload,
            pipelines: std::slice::from_ref(&self.pipeline),
        }
    }
}

fn layout(encoded: &Encoded) -> Layout {
    let (interpreter, slots) = (encoded.interpreter, encoded.slots as usize);
    let needs_scratch = encoded.pieces.len() > 1 || interpreter.lives_in_scratch();
    Layout {
        mode: interpreter.mode,
        rows_per_lane: interpreter.rows_per_lane(),
        turns: interpreter.turns(encoded.pieces[0].steps),
        pieces: encoded.pieces.clone(),
        scratch_columns: if needs_scratch { slots + 1 } else { 0 },
        stride: encoded.stride,
        saved_slots: match interpreter.lives_in_scratch() {
            true => slots.min(interpreter.fast_slots as usize),
            false => slots,
        },
    }
}
