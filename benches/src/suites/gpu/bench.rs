//! A device, batches that stay on it, and timing.

use std::cell::{Cell, OnceCell};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use fmag_bench::{Settings, measure, workload};
use fmag_bytecode::Program;
use fmag_gpu::probe::meets_subnormal;
use fmag_gpu::wgpu::{self, Buffer, CommandEncoder};
use fmag_gpu::{Baking, Batch, GpuEngine};
use fmag_gpu_tests::{Application, Kernel, columns};
use fmag_vm::{evaluate, same_bits};

/// A batch repeats this many different rows.
pub const DISTINCT_ROWS: usize = 1024;

/// The threads in a rival's workgroup, and the most workgroups that it has along x.
pub const THREADS: usize = 64;
pub const GROUPS_IN_X: usize = 1 << 15;

pub struct Bench {
    pub application: Application,
    /// Whether to do little work: under `--quick`, and on a GPU that is emulated.
    pub is_brief: bool,
    /// Some fixed work, and its best time so far. It shows whether the clock has slowed.
    gauge: OnceCell<(GpuEngine, Rows, Cell<f64>)>,
}

/// A power of two of rows, in columns.
pub struct Rows {
    pub count: usize,
    /// The distinct rows, row after row.
    pub values: Vec<f32>,
    pub inputs: Buffer,
    pub outputs: Buffer,
    width: usize,
}

impl Rows {
    pub fn batch(&self) -> Batch<'_> {
        self.first(self.count)
    }

    /// A smaller batch in the same buffers, whose values are out of place.
    pub fn first(&self, count: usize) -> Batch<'_> {
        Batch::new(count, &self.inputs, &self.outputs)
    }
}

impl Bench {
    pub fn open(settings: &Settings) -> Result<Self> {
        let application = Application::open(|limits| limits)?;
        let adapter = application.gpu.device().adapter_info();
        println!("\n## {}, driver {}", adapter.name, adapter.driver_info);
        Ok(Self {
            is_brief: settings.quick || adapter.device_type == wgpu::DeviceType::Cpu,
            application,
            gauge: OnceCell::new(),
        })
    }

    /// An idle GPU slows its clock to a fifth, and takes up to a second of work to raise it again.
    fn warm_up(&self) -> Result<()> {
        let is_first = self.gauge.get().is_none();
        if is_first {
            let program = workload::random(0, 8);
            let engine = self.application.gpu.engine(&program)?;
            (self.gauge).get_or_init(|| (engine, self.rows(&program), Cell::new(f64::INFINITY)));
        }
        let (engine, rows, best) = self.gauge.get().expect("it was just set");
        let start = Instant::now();
        while start.elapsed() < Duration::from_secs(3) {
            let seconds = self.submit(8, |encoder| Ok(engine.record(encoder, &rows.batch())?))?;
            best.set(best.get().min(seconds));
            if !is_first && seconds < 1.03 * best.get() {
                break;
            }
        }
        Ok(())
    }

    /// The seconds that each of so many repeats takes in one submission.
    fn submit(
        &self,
        repeats: usize,
        record: impl Fn(&mut CommandEncoder) -> Result<()>,
    ) -> Result<f64> {
        let gpu = &self.application.gpu;
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        (0..repeats).try_for_each(|_| record(&mut encoder))?;
        let (commands, start) = (encoder.finish(), Instant::now());
        gpu.queue().submit([commands]);
        gpu.device().poll(wgpu::PollType::wait_indefinitely())?;
        Ok(start.elapsed().as_secs_f64() / repeats as f64)
    }

    /// 2^24 rows, or fewer if the program is long or wide.
    pub fn rows(&self, program: &Program) -> Rows {
        self.rows_of(program, workload::inputs(program, DISTINCT_ROWS))
    }

    /// The same, from these distinct rows.
    pub fn rows_of(&self, program: &Program, values: Vec<f32>) -> Rows {
        let widest = program.inputs().max(program.outputs());
        let fitting = self
            .application
            .gpu
            .device()
            .limits()
            .max_storage_buffer_binding_size;
        let most = ((1 << 35) / program.code().len().max(1)).min(fitting as usize / 4 / widest);
        let count = match self.is_brief {
            true => DISTINCT_ROWS,
            false => 1 << most.ilog2().min(24),
        };
        let columns = columns(&values, program.inputs());
        let repeated = |column: &[f32]| column.repeat(count / DISTINCT_ROWS);
        let inputs = Vec::from_iter(columns.chunks(DISTINCT_ROWS).map(repeated)).concat();
        Rows {
            count,
            values,
            inputs: self.application.buffer(&inputs),
            outputs: self
                .application
                .buffer(&vec![0.0_f32; count * program.outputs()]),
            width: program.outputs(),
        }
    }

    /// The seconds a row takes on the engine, whose results must be the reference's. With several
    /// programs, `indices` picks one for each distinct row.
    pub fn time_engine(&self, rows: &Rows, programs: &[Program], indices: &[u32]) -> Result<f64> {
        let engine = self.application.gpu.engine_per_lane(programs)?;
        let batch = rows.batch();
        let buffer = (programs.len() > 1).then(|| self.repeated(rows, indices));
        let batch = buffer
            .as_ref()
            .map_or(batch, |indices| batch.per_lane(indices));
        let seconds = self.time(rows, |encoder| Ok(engine.record(encoder, &batch)?))?;
        self.check_bits(rows, programs, indices)?;
        Ok(seconds)
    }

    /// The seconds a row takes once the program is baked, and the seconds that baking takes.
    pub fn time_baked(&self, rows: &Rows, program: &Program) -> Result<(f64, f64)> {
        let engine = self.application.gpu.engine(program)?;
        let bake_time = measure::once(|| {
            engine.bake();
            engine.wait_for_bake()
        });
        ensure!(engine.baking() == Baking::Done, "{:?}", engine.baking());
        let seconds = self.time(rows, |encoder| Ok(engine.record(encoder, &rows.batch())?))?;
        self.check_bits(rows, std::slice::from_ref(program), &[])?;
        Ok((seconds, bake_time))
    }

    /// A buffer with a value for every row, from those for the distinct ones.
    pub fn repeated(&self, rows: &Rows, values: &[u32]) -> Buffer {
        self.application
            .buffer(&values.repeat(rows.count / DISTINCT_ROWS))
    }

    /// The seconds a row takes on a rival, which binds the inputs, the outputs and then `others`.
    pub fn time_kernel(&self, rows: &Rows, kernel: &Kernel, others: &[&Buffer]) -> Result<f64> {
        let groups = rows.count / THREADS;
        let groups = [groups.min(GROUPS_IN_X), groups.div_ceil(GROUPS_IN_X)].map(|n| n as u32);
        let buffers = [&[&rows.inputs, &rows.outputs], others].concat();
        self.time(rows, |encoder| {
            self.application.dispatch(encoder, kernel, &buffers, groups);
            Ok(())
        })
    }

    /// The best of several submissions, each long enough to hide the cost of waiting for it.
    pub fn time(
        &self,
        rows: &Rows,
        record: impl Fn(&mut CommandEncoder) -> Result<()>,
    ) -> Result<f64> {
        const SUBMISSION_SECONDS: f64 = 0.03;
        let submit = |repeats| self.submit(repeats, &record);
        // Otherwise a shader that wrote nothing would pass for the one before it.
        self.application.submit(|encoder| {
            encoder.clear_buffer(&rows.outputs, 0, None);
            Ok(())
        })?;
        // Some drivers finish compiling at the first dispatch.
        submit(1)?;
        if !self.is_brief {
            self.warm_up()?;
        }
        let mut best = submit(1)?;
        let (start, mut rounds) = (Instant::now(), 0);
        while !self.is_brief && (rounds < 2 || start.elapsed() < Duration::from_millis(150)) {
            best = best.min(submit((SUBMISSION_SECONDS / best).ceil() as usize)?);
            rounds += 1;
        }
        Ok(best / rows.count as f64)
    }

    /// The outputs of the batch's last repeat of the distinct rows, row after row.
    pub fn results(&self, rows: &Rows) -> Result<Vec<f32>> {
        let mut results = vec![0.0; DISTINCT_ROWS * rows.width];
        for column in 0..rows.width {
            let first = (column + 1) * rows.count - DISTINCT_ROWS;
            let values = self.application.read(&rows.outputs, first, DISTINCT_ROWS)?;
            for (row, value) in results.chunks_mut(rows.width).zip(values) {
                row[column] = value;
            }
        }
        Ok(results)
    }

    /// Fails unless the outputs are the reference's, apart from flushed subnormals.
    pub fn check_bits(&self, rows: &Rows, programs: &[Program], indices: &[u32]) -> Result<()> {
        let (results, inputs) = (
            self.results(rows)?,
            rows.values.chunks(programs[0].inputs()),
        );
        for (row, (found, inputs)) in results.chunks(rows.width).zip(inputs).enumerate() {
            let program = &programs[indices.get(row).map_or(0, |&index| index as usize)];
            let expected = evaluate(program, inputs)?;
            let is_same = found.iter().zip(&expected).all(|(&a, &b)| same_bits(a, b));
            let is_fine = is_same || meets_subnormal(program, inputs);
            ensure!(
                is_fine,
                "row {row} is {found:?} on the GPU, not {expected:?}"
            );
        }
        Ok(())
    }

    /// Fails unless nine in ten outputs are near the expected ones. A rival rounds differently,
    /// which now and then flips a branch or a hash.
    pub fn check_near(&self, rows: &Rows, rival: &str, expected: &[f32]) -> Result<()> {
        let is_near = |&(found, &expected): &(f32, &f32)| {
            same_bits(found, expected) || (found - expected).abs() <= 1e-2 * expected.abs().max(1.0)
        };
        let near = self
            .results(rows)?
            .into_iter()
            .zip(expected)
            .filter(is_near)
            .count();
        let all = expected.len();
        ensure!(
            near * 10 >= all * 9,
            "only {near} of {all} outputs of {rival} are right"
        );
        Ok(())
    }
}

/// The start of a rival's WGSL: its buffers, and the lane of a thread.
pub fn wgsl_header(rows: &Rows) -> String {
    format!(
        "alias Value = f32;
        const THREADS = {THREADS}u;
        const COLUMN = {}u;
        @group(0) @binding(0) var<storage, read> inputs: array<Value>;
        @group(0) @binding(1) var<storage, read_write> outputs: array<Value>;
        fn lane_of(id: vec3u) -> u32 {{ return id.y * {GROUPS_IN_X}u * THREADS + id.x; }}\n",
        rows.count,
    )
}
