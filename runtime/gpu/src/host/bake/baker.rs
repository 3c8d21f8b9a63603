//! The thread that compiles, and the cache of what it has compiled.
//!
//! It takes one piece at a time, always of the newest job that an engine still wants. It starts
//! with the first job and ends with the last.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::thread::JoinHandle;

use fmag_bytecode::Program;

use super::{Flow, trial};
use crate::host::device::lock;
use crate::host::pipeline::Pipeline;
use crate::shader::self_test;
use crate::{Gpu, GpuError, Mode};

/// The cache holds this many flows, and this many lines in all.
const CACHED_FLOWS: usize = 64;
const CACHED_LINES: usize = 1 << 18;

/// Shader compilers recurse, and expect the stack of a main thread.
const STACK_BYTES: usize = 16 << 20;

/// The shaders of one flow.
#[derive(Debug)]
pub struct Job {
    flow: Flow,
    /// A program of this flow, for the trial.
    program: Program,
    compiled: Mutex<Vec<Pipeline>>,
    pub outcome: OnceLock<Result<Vec<Pipeline>, GpuError>>,
}

impl Job {
    fn new(flow: Flow, program: &Program) -> Self {
        Self {
            flow,
            program: program.clone(),
            compiled: Mutex::default(),
            outcome: OnceLock::new(),
        }
    }

    /// Compiles the next piece, and after the last one holds the trial.
    fn advance(&self, gpu: &Gpu) -> Result<Option<Vec<Pipeline>>, GpuError> {
        let mut compiled = lock(&self.compiled);
        if compiled.len() < self.flow.pieces() {
            let source = self.flow.source(compiled.len());
            compiled.push(Pipeline::compile(gpu, Mode::Shared, &source)?);
        }
        if compiled.len() < self.flow.pieces() {
            return Ok(None);
        }
        trial::compare(gpu, &self.program, &compiled)?;
        Ok(Some(std::mem::take(&mut compiled)))
    }
}

#[derive(Debug, Default)]
pub struct Baker {
    jobs: Arc<Mutex<Jobs>>,
    thread: Mutex<Option<JoinHandle<()>>>,
}

#[derive(Debug, Default)]
struct Jobs {
    /// The newest is last. Only the engines keep them alive.
    waiting: Vec<Weak<Job>>,
    /// The most recently used is first.
    finished: VecDeque<Arc<Job>>,
    has_thread: bool,
    /// Whether the self-test has passed as a baked shader.
    fuses: bool,
}

impl Baker {
    /// The job of this flow, which is started unless it is under way or finished.
    pub fn request(&self, gpu: &Gpu, flow: Flow, program: &Program) -> Result<Arc<Job>, GpuError> {
        let mut jobs = lock(&self.jobs);
        if let Some(job) = jobs.finished.iter().find(|job| job.flow == flow).cloned() {
            jobs.remember(&job);
            return Ok(job);
        }
        let mut waiting = jobs.waiting.iter().filter_map(Weak::upgrade);
        let job = waiting.find(|job| job.flow == flow);
        let job = job.unwrap_or_else(|| Arc::new(Job::new(flow, program)));
        jobs.withdraw(&job);
        jobs.waiting.push(Arc::downgrade(&job));
        if !jobs.has_thread {
            let (gpu, shared) = (gpu.apart_from_baker(), self.jobs.clone());
            let thread = std::thread::Builder::new().name("fmag baker".into());
            let thread = thread
                .stack_size(STACK_BYTES)
                .spawn(move || work(&gpu, &shared));
            *lock(&self.thread) = Some(thread.map_err(GpuError::device)?);
            jobs.has_thread = true;
        }
        Ok(job)
    }
}

/// A driver may crash if the process exits while it compiles. No job is wanted any more, so this
/// waits for at most one piece.
impl Drop for Baker {
    fn drop(&mut self) {
        let thread = lock(&self.thread).take();
        let is_other = |it: &JoinHandle<()>| it.thread().id() != std::thread::current().id();
        _ = thread.filter(is_other).map(JoinHandle::join);
    }
}

impl Jobs {
    /// Takes a job off the list, with all that nobody wants.
    fn withdraw(&mut self, job: &Arc<Job>) {
        (self.waiting)
            .retain(|other| other.strong_count() > 0 && other.as_ptr() != Arc::as_ptr(job));
    }

    fn remember(&mut self, job: &Arc<Job>) {
        self.finished.retain(|other| !Arc::ptr_eq(other, job));
        self.finished.push_front(job.clone());
        let mut lines = 0;
        let fits = |job: &&Arc<Job>| {
            lines += job.flow.lines();
            lines <= CACHED_LINES
        };
        let fitting = self.finished.iter().take_while(fits).count();
        self.finished.truncate(fitting.clamp(1, CACHED_FLOWS));
    }
}

fn work(gpu: &Gpu, jobs: &Mutex<Jobs>) {
    let next = || {
        let mut jobs = lock(jobs);
        let job = jobs.waiting.iter().rev().find_map(Weak::upgrade);
        jobs.has_thread = job.is_some();
        job
    };
    while let Some(job) = next() {
        let advance = || check_fusing(gpu, jobs).and_then(|()| job.advance(gpu));
        let panicked = |_| Err(GpuError::device("the shader compiler panicked"));
        let outcome = catch_unwind(AssertUnwindSafe(advance)).unwrap_or_else(panicked);
        if let Some(outcome) = outcome.transpose() {
            let mut jobs = lock(jobs);
            jobs.withdraw(&job);
            jobs.remember(&job);
            job.outcome.get_or_init(|| outcome);
        }
    }
}

/// A program's own trial shows no missing fusion where its literals happen to multiply exactly,
/// and the next program of that flow has other ones.
fn check_fusing(gpu: &Gpu, jobs: &Mutex<Jobs>) -> Result<(), GpuError> {
    if !lock(jobs).fuses {
        let program = self_test();
        let (flow, ..) = Flow::new(&program, gpu.window_steps());
        Job::new(flow, &program).advance(gpu)?;
        lock(jobs).fuses = true;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use fmag_vm::random::{self, Size};
    use fmag_vm::{Engine, evaluate};

    use super::*;
    use crate::Baking;

    /// The tests' device, with a baker that no other test uses.
    fn gpu() -> Option<Gpu> {
        Gpu::for_tests().map(Gpu::apart_from_baker)
    }

    fn program(seed: u64, instructions: usize) -> Program {
        let size = Size {
            inputs: 2,
            outputs: 1,
            registers: 8,
            instructions,
        };
        random::program(seed, size)
    }

    fn job(gpu: &Gpu, program: &Program) -> Arc<Job> {
        Arc::new(Job::new(Flow::new(program, gpu.window_steps()).0, program))
    }

    #[test]
    fn an_engine_that_does_not_ask_starts_no_thread() {
        let Some(gpu) = gpu() else { return };
        let engine = gpu.engine(&program(1, 20)).unwrap();
        engine.run(&[0.5, 0.25], &mut [0.0]).unwrap();
        assert_eq!(engine.wait_for_bake(), Baking::Off);
        assert!(lock(&gpu.baker.thread).is_none());
    }

    #[test]
    fn the_newest_program_goes_first_and_a_dropped_one_is_abandoned() {
        let Some(gpu) = gpu() else { return };
        let [stale, new] = [300_000, 20].map(|length| gpu.engine(&program(2, length)).unwrap());
        stale.bake();
        new.bake();
        assert_eq!(new.wait_for_bake(), Baking::Done);
        stale.run(&[0.5, 0.25], &mut [0.0]).unwrap();
        assert_eq!(stale.baking(), Baking::Compiling);
        drop(stale);
        lock(&gpu.baker.thread).take().unwrap().join().unwrap();
        assert_eq!(lock(&gpu.baker.jobs).finished.len(), 1);
    }

    #[test]
    fn a_shader_that_differs_is_reported_and_not_used() {
        let Some(gpu) = gpu() else { return };
        let program = program(3, 40);
        let job = job(&gpu, &program);
        let source = job.flow.source(0).replace("> Value()", "< Value()");
        lock(&job.compiled).push(Pipeline::compile(&gpu, Mode::Shared, &source).unwrap());
        lock(&gpu.baker.jobs).waiting.push(Arc::downgrade(&job));
        let (engine, mut outputs) = (gpu.engine(&program).unwrap(), [0.0]);
        engine.bake();
        let differs = GpuError::BakedDiffers {
            adapter: gpu.name(),
        };
        assert_eq!(engine.wait_for_bake(), Baking::Failed(differs));
        engine.run(&[0.5, 0.25], &mut outputs).unwrap();
        assert_eq!(outputs[..], evaluate(&program, &[0.5, 0.25]).unwrap());
    }

    #[test]
    fn a_shader_that_does_not_compile_is_an_error() {
        let Some(gpu) = gpu() else { return };
        let source = job(&gpu, &program(4, 5)).flow.source(0) + "?";
        let refusal = Pipeline::compile(&gpu, Mode::Shared, &source);
        assert!(matches!(refusal, Err(GpuError::Device(_))));
    }

    #[test]
    fn the_cache_forgets_what_was_used_longest_ago() {
        let Some(gpu) = gpu() else { return };
        let (mut jobs, favourite) = (Jobs::default(), job(&gpu, &program(0, 9)));
        for seed in 1..100 {
            jobs.remember(&favourite);
            jobs.remember(&job(&gpu, &program(seed, 9)));
        }
        assert_eq!(jobs.finished.len(), CACHED_FLOWS);
        assert!(Arc::ptr_eq(&jobs.finished[1], &favourite));
        for seed in 0..3 {
            jobs.remember(&job(&gpu, &program(seed, CACHED_LINES * 2 / 5)));
        }
        assert_eq!(jobs.finished.len(), 2);
    }
}
