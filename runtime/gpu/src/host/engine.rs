//! The GPU engine: on an application's buffers, or on slices that it copies there and back.

use std::sync::OnceLock;

use fmag_bytecode::Program;
use fmag_vm::{Engine, RunError, Shape};

use super::error::catching;
use super::transfer::{self, Runnable};
use super::upload::Upload;
use super::{Batch, Gpu, GpuError};
use crate::Mode;

/// Programs on a [`Gpu`]. To swap a program, make another engine: that is only an upload.
#[derive(Debug)]
pub struct GpuEngine {
    gpu: Gpu,
    shape: Shape,
    /// The first program, for all lanes.
    shared: Upload,
    /// All the programs. With only one, it waits for a batch that has indices.
    per_lane: OnceLock<Upload>,
    first: Program,
}

impl GpuEngine {
    pub(super) fn new(gpu: &Gpu, programs: &[Program]) -> Result<Self, GpuError> {
        let shape = Shape::of_all(programs)?;
        catching(gpu.device(), || {
            Ok(Self {
                gpu: gpu.clone(),
                shape,
                shared: Upload::new(gpu, &programs[..1], Mode::Shared)?,
                per_lane: match programs {
                    [_] => OnceLock::new(),
                    _ => Upload::new(gpu, programs, Mode::PerLane)?.into(),
                },
                first: programs[0].clone(),
            })
        })
    }

    /// Adds a compute pass that runs `batch` to `encoder`. Nothing waits and nothing is read back.
    /// A batch that is refused adds nothing.
    ///
    /// ```
    /// use fmag_gpu::{Batch, Gpu, GpuError, wgpu};
    ///
    /// /// One frame of a particle system, whose state stays on the device.
    /// fn step(
    ///     gpu: &Gpu,
    ///     program: &fmag_bytecode::Program,
    ///     particles: usize,
    ///     [old, new]: [&wgpu::Buffer; 2],
    /// ) -> Result<(), GpuError> {
    ///     let mut encoder = gpu.device().create_command_encoder(&Default::default());
    ///     gpu.engine(program)?.record(&mut encoder, &Batch::new(particles, old, new))?;
    ///     gpu.queue().submit([encoder.finish()]);
    ///     Ok(())
    /// }
    /// ```
    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        batch: &Batch<'_>,
    ) -> Result<(), GpuError> {
        catching(self.gpu.device(), || {
            let upload = self.upload(batch.indices.is_some())?;
            upload.record(encoder, batch)
        })
    }

    fn upload(&self, is_per_lane: bool) -> Result<&Upload, GpuError> {
        match self.per_lane.get() {
            _ if !is_per_lane => Ok(&self.shared),
            Some(upload) => Ok(upload),
            None => {
                let programs = std::slice::from_ref(&self.first);
                let upload = Upload::new(&self.gpu, programs, Mode::PerLane)?;
                Ok(self.per_lane.get_or_init(|| upload))
            }
        }
    }

    fn run_rows(
        &self,
        indices: Option<&[u32]>,
        inputs: &[f32],
        outputs: &mut [f32],
    ) -> Result<(), GpuError> {
        transfer::run(self.upload(indices.is_some())?, indices, inputs, outputs)
    }
}

impl Engine for GpuEngine {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn run(&self, inputs: &[f32], outputs: &mut [f32]) -> Result<(), RunError> {
        self.shape.rows(inputs, outputs)?;
        Ok(self.run_rows(None, inputs, outputs)?)
    }

    fn run_per_lane(
        &self,
        indices: &[u32],
        inputs: &[f32],
        outputs: &mut [f32],
    ) -> Result<(), RunError> {
        self.shape.rows_per_lane(indices, inputs, outputs)?;
        let indices = (self.shape.programs > 1).then_some(indices);
        Ok(self.run_rows(indices, inputs, outputs)?)
    }
}
