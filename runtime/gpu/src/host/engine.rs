//! The GPU engine: on an application's buffers, or on slices that it copies there and back.

use std::sync::OnceLock;

use fmag_bytecode::{BindError, Binding, Program, Setup};
use fmag_vm::{Engine, RunError, Shape};

use super::bake::{Baked, Baking};
use super::error::catching;
use super::interpreter::Interpreted;
use super::upload::Runnable;
use super::{Batch, Gpu, GpuError, transfer};
use crate::Mode;

/// Programs on a [`Gpu`]. To swap a program, make another engine: that is only an upload.
#[derive(Debug)]
pub struct GpuEngine {
    gpu: Gpu,
    shape: Shape,
    /// The first program, for all lanes.
    shared: Interpreted,
    /// All the programs. With only one, it waits for a batch that has indices.
    per_lane: OnceLock<Interpreted>,
    /// The first program as a shader of its own, once that is asked for.
    baked: OnceLock<Result<Baked, GpuError>>,
    first: Program,
    /// The results of the first program's setup, once it has been bound.
    literals: Option<Vec<f32>>,
    setups: Vec<Option<Setup>>,
}

impl GpuEngine {
    pub(super) fn new(gpu: &Gpu, programs: &[Program]) -> Result<Self, GpuError> {
        let shape = Shape::of_all(programs)?;
        catching(gpu.device(), || {
            Ok(Self {
                gpu: gpu.clone(),
                shape,
                shared: Interpreted::new(gpu, &programs[..1], Mode::Shared)?,
                per_lane: match programs {
                    [_] => OnceLock::new(),
                    _ => Interpreted::new(gpu, programs, Mode::PerLane)?.into(),
                },
                baked: OnceLock::new(),
                first: programs[0].clone(),
                literals: None,
                setups: programs.iter().map(|it| it.setup().cloned()).collect(),
            })
        })
    }

    /// Gives the first program new values for its uniforms, which start as [`Binding::new`] has
    /// them. Nothing is planned or compiled again: the next batch uploads the changed code. A batch
    /// that is already recorded keeps its values, even if it has not been submitted.
    pub fn bind(&mut self, binding: &Binding) -> Result<(), BindError> {
        self.bind_lane(0, binding)
    }

    /// As [`Self::bind`], for the rows that pick program `index`.
    pub fn bind_lane(&mut self, index: usize, binding: &Binding) -> Result<(), BindError> {
        let programs = self.setups.len();
        let setup = self.setups.get(index);
        let setup = setup.ok_or(BindError::NoSuchProgram { index, programs })?;
        if binding.setup() != setup.as_ref() {
            return Err(BindError::OtherProgram);
        }
        let literals = binding.literals();
        if let Some(per_lane) = self.per_lane.get_mut() {
            per_lane.bind(index, literals);
        }
        if index == 0 {
            self.shared.bind(0, literals);
            if let Some(Ok(baked)) = self.baked.get_mut() {
                baked.bind(literals);
            }
            self.literals = Some(literals.to_vec());
        }
        Ok(())
    }

    /// Starts to compile the first program into a shader of its own, on another thread, and returns
    /// at once. The engine interprets until that shader has given the interpreter's bits in a trial,
    /// and then uses it for every batch without indices.
    ///
    /// A program that differs from a recent one only in its constants is baked already. Dropping the
    /// engine abandons the work. The thread submits to the queue and polls the device, so wgpu may
    /// run an application's callbacks on it.
    ///
    /// ```
    /// use fmag_gpu::{Baking, Gpu};
    /// use fmag_vm::Engine;
    ///
    /// # let Some(gpu) = Gpu::for_tests() else { return Ok(()) };
    /// let program = fmag_bytecode::assemble(".def double, 1, 1\n%r0 = fmag %r0, 2.0, 0.0, 1.0");
    /// let (engine, mut outputs) = (gpu.engine(&program.unwrap())?, [0.0]);
    /// engine.bake();
    /// engine.run(&[1.5], &mut outputs)?;
    /// if let Baking::Failed(error) = engine.baking() {
    ///     eprintln!("still interpreting: {error}");
    /// }
    /// # assert_eq!((outputs, engine.wait_for_bake()), ([3.0], Baking::Done));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn bake(&self) {
        self.baked.get_or_init(|| {
            let mut baked = catching(self.gpu.device(), || Baked::start(&self.gpu, &self.first))?;
            self.literals.iter().for_each(|it| baked.bind(it));
            Ok(baked)
        });
    }

    /// How far [`Self::bake`] has come.
    pub fn baking(&self) -> Baking {
        match self.baked.get() {
            None => Baking::Off,
            Some(Ok(baked)) => baked.progress(),
            Some(Err(error)) => Baking::Failed(error.clone()),
        }
    }

    /// Waits until [`Self::baking`] is not [`Baking::Compiling`], as a loading screen might.
    pub fn wait_for_bake(&self) -> Baking {
        if let Some(Ok(baked)) = self.baked.get() {
            baked.wait();
        }
        self.baking()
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
            self.code(batch.indices.is_some())?.record(encoder, batch)
        })
    }

    fn code(&self, is_per_lane: bool) -> Result<Runnable<'_>, GpuError> {
        if !is_per_lane {
            let baked = self.baked.get().and_then(|it| it.as_ref().ok()?.runnable());
            return Ok(baked.unwrap_or(self.shared.runnable()));
        }
        if let Some(code) = self.per_lane.get() {
            return Ok(code.runnable());
        }
        let programs = std::slice::from_ref(&self.first);
        let mut code = Interpreted::new(&self.gpu, programs, Mode::PerLane)?;
        self.literals.iter().for_each(|it| code.bind(0, it));
        Ok(self.per_lane.get_or_init(|| code).runnable())
    }

    fn run_rows(
        &self,
        indices: Option<&[u32]>,
        inputs: &[f32],
        outputs: &mut [f32],
    ) -> Result<(), GpuError> {
        transfer::run(self.code(indices.is_some())?, indices, inputs, outputs)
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
