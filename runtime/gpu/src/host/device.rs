//! A device, and what its engines share.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use fmag_bytecode::Program;

use super::bake::Baker;
use super::error::catching;
use super::interpreter::Interpreter;
use super::pipeline::Pipeline;
use super::probe::Trial;
use super::{GpuEngine, GpuError, adapter};
use crate::Mode;

/// A device that is known to compute as the machine does. Clones share its pipelines.
///
/// ```
/// use fmag_gpu::Gpu;
/// use fmag_vm::Engine;
///
/// let program = fmag_bytecode::assemble(".def double, 1, 1\n%r0 = fmag %r0, 2.0, 0.0, 1.0");
/// match Gpu::new() {
///     Ok(gpu) => {
///         let mut outputs = [0.0; 3];
///         gpu.engine(&program.unwrap())?.run(&[1.0, 2.0, 3.0], &mut outputs)?;
///         assert_eq!(outputs, [2.0, 4.0, 6.0]);
///     }
///     Err(error) => eprintln!("{error}"),
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Gpu {
    shared: Arc<Shared>,
    pub(super) baker: Arc<Baker>,
}

#[derive(Debug)]
struct Shared {
    device: wgpu::Device,
    queue: wgpu::Queue,
    limits: wgpu::Limits,
    /// Each pipeline that has been built and has passed its trial.
    pipelines: Mutex<HashMap<Interpreter, Pipeline>>,
    scratch: Mutex<Option<wgpu::Buffer>>,
}

impl Gpu {
    /// Opens the best adapter that fuses multiply and add.
    ///
    /// The environment's `WGPU_BACKEND` and `WGPU_ADAPTER_NAME` narrow the choice.
    pub fn new() -> Result<Self, GpuError> {
        adapter::find(Self::admit)
    }

    /// Uses an application's device, which needs no features and only wgpu's default limits.
    /// It waits for two small dispatches, to see that the device fuses.
    pub fn with_device(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self, GpuError> {
        let gpu = Self::unchecked(device.clone(), queue.clone());
        gpu.admit().map(|()| gpu)
    }

    fn admit(&self) -> Result<(), GpuError> {
        let smallest = Interpreter::fitting(Mode::Shared, 0);
        self.pipeline(smallest).map(drop)
    }

    pub(super) fn unchecked(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let shared = Arc::new(Shared {
            limits: device.limits(),
            device,
            queue,
            pipelines: Mutex::default(),
            scratch: Mutex::default(),
        });
        let baker = Arc::default();
        Self { shared, baker }
    }

    /// The same device for the baker's thread, which must not keep its own baker alive.
    pub(super) fn apart_from_baker(&self) -> Self {
        Self {
            shared: self.shared.clone(),
            baker: Arc::default(),
        }
    }

    /// One device for all of a process's tests. Without one it says that the test is skipped, or
    /// panics if `FMAG_REQUIRE_GPU` is 1.
    #[doc(hidden)]
    pub fn for_tests() -> Option<&'static Self> {
        use std::io::Write;
        static GPU: OnceLock<Result<Gpu, GpuError>> = OnceLock::new();
        let report = |error: &&GpuError| {
            let is_required = std::env::var_os("FMAG_REQUIRE_GPU").is_some_and(|v| v == "1");
            assert!(!is_required, "FMAG_REQUIRE_GPU is set, but {error}");
            let thread = std::thread::current();
            let test = thread.name().unwrap_or("a GPU test");
            // The test harness hides `eprintln!`, but not this.
            _ = writeln!(std::io::stderr(), "skipped {test}: {error}");
        };
        GPU.get_or_init(Self::new).as_ref().inspect_err(report).ok()
    }

    /// The device.
    pub fn device(&self) -> &wgpu::Device {
        &self.shared.device
    }

    /// The device's queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.shared.queue
    }

    /// The adapter's name.
    pub fn name(&self) -> String {
        self.device().adapter_info().name
    }

    /// Uploads one program. The first program of each size also builds its interpreter's pipeline
    /// and waits for a check of its results, unless [`Self::prepare`] has.
    pub fn engine(&self, program: &Program) -> Result<GpuEngine, GpuError> {
        self.engine_per_lane(std::slice::from_ref(program))
    }

    /// Uploads several programs, of which each row picks one.
    pub fn engine_per_lane(&self, programs: &[Program]) -> Result<GpuEngine, GpuError> {
        GpuEngine::new(self, programs)
    }

    /// Builds and checks now every pipeline that programs of up to `registers` registers can need, so that
    /// swapping them later builds none.
    pub fn prepare(&self, registers: usize, mode: Mode) -> Result<(), GpuError> {
        if mode == Mode::PerLane {
            // A batch without indices runs the first program on all lanes.
            self.prepare(registers, Mode::Shared)?;
        }
        let largest = |has_chains| {
            let kind = Interpreter::all(mode).filter(|it| it.has_chains == has_chains);
            let mut capacities = kind.map(Interpreter::capacity);
            capacities.find(|&it| it >= registers).unwrap_or(usize::MAX)
        };
        Interpreter::all(mode)
            .filter(|interpreter| interpreter.capacity() <= largest(interpreter.has_chains))
            .try_for_each(|interpreter| self.pipeline(interpreter).map(drop))
    }

    /// How many pipelines have been built.
    pub fn pipelines_built(&self) -> usize {
        lock(&self.shared.pipelines).len()
    }

    pub(super) fn pipeline(&self, interpreter: Interpreter) -> Result<Pipeline, GpuError> {
        if let Some(built) = lock(&self.shared.pipelines).get(&interpreter) {
            return Ok(built.clone());
        }
        let trial = self.trial(interpreter)?;
        trial.admit()?;
        lock(&self.shared.pipelines).insert(interpreter, trial.pipeline.clone());
        Ok(trial.pipeline)
    }

    pub(super) fn trial(&self, interpreter: Interpreter) -> Result<Trial<'_>, GpuError> {
        let built = lock(&self.shared.pipelines).get(&interpreter).cloned();
        let source = || interpreter.source(self.window_steps());
        Ok(Trial {
            gpu: self,
            interpreter,
            pipeline: match built {
                Some(pipeline) => pipeline,
                None => Pipeline::compile(self, interpreter.mode, &source())?,
            },
        })
    }

    pub(super) fn limits(&self) -> &wgpu::Limits {
        &self.shared.limits
    }

    /// The steps that a uniform buffer holds.
    pub(crate) fn window_steps(&self) -> usize {
        let bytes = self.limits().max_uniform_buffer_binding_size.min(1 << 16);
        bytes as usize / size_of::<[u32; 4]>()
    }

    /// The most bytes in one storage binding. The shaders' indices are 32 bits wide.
    pub(super) fn largest_binding(&self) -> u64 {
        let limits = self.limits();
        let bytes = limits.max_storage_buffer_binding_size;
        bytes.min(limits.max_buffer_size).min(u32::MAX.into())
    }

    pub(super) fn check_size(&self, what: &'static str, bytes: u64) -> Result<(), GpuError> {
        match self.largest_binding() {
            limit if bytes > limit => Err(GpuError::TooLarge { what, bytes, limit }),
            _ => Ok(()),
        }
    }

    pub(super) fn buffer(
        &self,
        size: u64,
        usage: wgpu::BufferUsages,
    ) -> Result<wgpu::Buffer, GpuError> {
        let descriptor = wgpu::BufferDescriptor {
            label: Some("fmag"),
            size,
            usage,
            mapped_at_creation: false,
        };
        catching(self.device(), || {
            Ok(self.device().create_buffer(&descriptor))
        })
    }

    /// A buffer of at least `size` bytes that starts with `contents`, from the next submission on.
    pub(super) fn buffer_with(
        &self,
        contents: &[u8],
        size: u64,
        usage: wgpu::BufferUsages,
    ) -> Result<wgpu::Buffer, GpuError> {
        let size = size.max(contents.len() as u64);
        let buffer = self.buffer(size, usage | wgpu::BufferUsages::COPY_DST)?;
        self.queue().write_buffer(&buffer, 0, contents);
        Ok(buffer)
    }

    /// A buffer of at least `size` bytes. All batches share it, since a queue runs them in turn.
    pub(super) fn scratch(&self, size: u64) -> Result<wgpu::Buffer, GpuError> {
        let mut scratch = lock(&self.shared.scratch);
        if let Some(buffer) = scratch.as_ref().filter(|buffer| buffer.size() >= size) {
            return Ok(buffer.clone());
        }
        let buffer = self.buffer(size, wgpu::BufferUsages::STORAGE)?;
        Ok(scratch.insert(buffer).clone())
    }
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
