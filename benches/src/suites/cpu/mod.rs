//! The SIMD engine against the reference, the core's FMA peak, and itself on two threads.

mod peak;

use anyhow::Result;
use fmag_bench::measure::{once, percentile, race};
use fmag_bench::table::{at_least, figure, heading, marked};
use fmag_bench::workload::{self, Workload};
use fmag_bench::{Settings, row};
use fmag_bytecode::Program;
use fmag_vm::{Engine, Reference, Simd};

/// A multiple of every kernel's tile.
const WHOLE_TILES: usize = 1344;

pub fn run(settings: &Settings) -> Result<()> {
    let mut programs = Vec::new();
    for workload in Workload::all(settings)? {
        programs.push((workload.name, workload.program));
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
            "Two threads (1.8x)",
        ],
    );
    for (name, program) in &programs {
        measure(settings, name, program);
    }
    Ok(())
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
    let [slow, fast, peak] = race(
        settings.size(200, 1),
        [
            &mut || reference.run(),
            &mut || (0..repeats).for_each(|_| cached.run()),
            &mut || fmas = peak::spin(set, 200_000),
        ],
    );
    let large = rows_for(settings.size(1 << 29, 1 << 16)).min(1 << 23);
    let [mut one, mut two] = [1, 2].map(|threads| simd(threads, large));
    // On a shared host two cores are seldom idle at once, so best times would favour one thread.
    let speed_up = |_| once(|| one.run()) / once(|| two.run());
    let speed_ups = Vec::from_iter((0..settings.size(61, 1)).map(speed_up));
    let row_time = fast / (repeats * cached.rows) as f64;
    let percent = 100.0 * (length as f64 / row_time) / (fmas as f64 / peak);
    row!(
        name,
        length,
        program.registers(),
        figure(row_time * 1e9),
        at_least(slow / reference.rows as f64 / row_time, 30.0),
        marked(format!("{percent:.0}%"), percent >= 35.0),
        at_least(percentile(&speed_ups, 50), 1.8),
    );
}
