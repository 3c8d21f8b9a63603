//! The SIMD engine against the reference, the core's FMA peak, and itself on two threads.

mod peak;
mod uniforms;

use anyhow::Result;
use fmag_bench::measure::{once, percentile, race};
use fmag_bench::table::{at_least, figure, heading, marked};
use fmag_bench::workload::{self, Workload};
use fmag_bench::{Settings, row};
use fmag_bytecode::Program;
use fmag_vm::{Column, Engine, Reference, Simd};

/// A multiple of every kernel's tile.
const WHOLE_TILES: usize = 1344;

pub fn run(settings: &Settings) -> Result<()> {
    let mut programs = Vec::new();
    let workloads = Workload::all(settings)?;
    for workload in &workloads {
        programs.push((workload.name.clone(), workload.program.clone()));
    }
    for registers in [8, 64] {
        let name = format!("random, {registers} registers");
        programs.push((name, workload::random(1, registers)));
    }
    heading(
        &format!(
            "SIMD engine ({})",
            Simd::new(&programs[0].1).instruction_set()
        ),
        &[
            "Program",
            "Instructions",
            "Registers",
            "ns a row",
            "Over the reference (30x)",
            "Of the FMA peak (35%)",
            "In columns, ns a row",
            "In columns, of the peak (40%)",
            "Two threads (1.8x)",
        ],
    );
    for (name, program) in &programs {
        measure(settings, name, program);
    }
    uniforms::run(settings, &workloads)
}

/// Rows for an engine to run, and room for their results.
struct Job<E> {
    engine: E,
    rows: usize,
    inputs: Vec<f32>,
    outputs: Vec<f32>,
}

impl<E: Engine> Job<E> {
    fn new(engine: E, program: &Program, rows: usize) -> Self {
        Self {
            inputs: workload::inputs(program, rows),
            outputs: vec![0.0; rows * engine.shape().outputs],
            engine,
            rows,
        }
    }

    fn run(&mut self) {
        (self.engine.run(&self.inputs, &mut self.outputs)).expect("the rows fit the engine");
    }
}

/// The same rows as one array for each input and output, each starting on a cache line.
struct Columns {
    rows: usize,
    inputs: Vec<f32>,
    outputs: Vec<f32>,
}

impl Columns {
    const LINE: usize = 64;

    fn new<E: Engine>(job: &Job<E>) -> Self {
        let padded = |values: &[f32]| vec![0.0; values.len() + Self::LINE / size_of::<f32>()];
        let (mut inputs, width) = (padded(&job.inputs), job.engine.shape().inputs);
        let columns = (0..width).flat_map(|input| job.inputs[input..].iter().step_by(width));
        let places = Self::aligned(&mut inputs).iter_mut();
        places.zip(columns).for_each(|(to, from)| *to = *from);
        Self {
            rows: job.rows,
            inputs,
            outputs: padded(&job.outputs),
        }
    }

    fn aligned(values: &mut [f32]) -> &mut [f32] {
        let skipped = values.as_ptr().align_offset(Self::LINE);
        &mut values[skipped..]
    }

    fn run(&mut self, engine: &Simd, repeats: usize) {
        let inputs = Self::aligned(&mut self.inputs).chunks_exact(self.rows);
        let inputs = Vec::from_iter(inputs.map(Column::Values));
        let mut outputs =
            Vec::from_iter(Self::aligned(&mut self.outputs).chunks_exact_mut(self.rows));
        for _ in 0..repeats {
            engine
                .run_columns(&inputs, &mut outputs)
                .expect("the columns fit the engine");
        }
    }
}

fn measure(settings: &Settings, name: &str, program: &Program) {
    let length = program.code().len();
    let rows_for = |work: usize| work / length.max(16) + 1;
    let simd = |threads, rows: usize| {
        let engine = Simd::new(program).with_threads(threads);
        Job::new(engine, program, rows.next_multiple_of(WHOLE_TILES))
    };
    let mut reference = Job::new(Reference::new(program), program, rows_for(1 << 18));
    // A batch small enough to stay in cache, repeated until the vector units have woken.
    let mut cached = simd(1, rows_for(1 << 23).min(4 * WHOLE_TILES));
    let repeats = rows_for(1 << 24).div_ceil(cached.rows);
    let (set, mut fmas) = (cached.engine.instruction_set(), 0);
    let (engine, mut columns) = (cached.engine.clone(), Columns::new(&cached));
    let [slow, fast, in_columns, peak] = race(
        settings.size(200, 1),
        [
            &mut || reference.run(),
            &mut || (0..repeats).for_each(|_| cached.run()),
            &mut || columns.run(&engine, repeats),
            &mut || fmas = peak::spin(set, 200_000),
        ],
    );
    let large = rows_for(settings.size(1 << 29, 1 << 16)).min(1 << 23);
    let [mut one, mut two] = [1, 2].map(|threads| simd(threads, large));
    // On a shared host two cores are seldom idle at once, so best times would favour one thread.
    let speed_up = |_| once(|| one.run()) / once(|| two.run());
    let speed_ups = Vec::from_iter((0..settings.size(61, 1)).map(speed_up));
    let [row_time, column_time] =
        [fast, in_columns].map(|all| all / (repeats * cached.rows) as f64);
    let share = |row_time: f64, target: f64| {
        let percent = 100.0 * (length as f64 / row_time) / (fmas as f64 / peak);
        marked(format!("{percent:.0}%"), percent >= target)
    };
    row!(
        name,
        length,
        program.registers(),
        figure(row_time * 1e9),
        at_least(slow / reference.rows as f64 / row_time, 30.0),
        share(row_time, 35.0),
        figure(column_time * 1e9),
        share(column_time, 40.0),
        at_least(percentile(&speed_ups, 50), 1.8),
    );
}
