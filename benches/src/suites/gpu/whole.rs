//! The examples, effects and models, against the same source run with the GPU's own divide, root
//! and sine: by an opcode interpreter, and as a compiled shader.

use anyhow::{Context, Result};
use fmag_bench::table::{at_least, duration, figure, heading, times};
use fmag_bench::workload::Workload;
use fmag_bench::{measure, row};
use fmag_gpu::internal::{Forms, Rival};
use fmag_vm::Shape;

use super::bench::{Bench, Rows};
use super::native::{Graph, Operation};
use super::{compiling, profile};

/// A shorter program spends its time moving its rows, however it is run.
const SHORTEST_WORTH_BAKING: usize = 100;

/// The seconds a row takes.
#[derive(Clone, Copy)]
struct Rivals {
    opcodes: f64,
    compiled: f64,
    /// A driver may rearrange what it can see, which a hash does not survive.
    compiles_right: bool,
    compile_time: f64,
}

pub fn run(bench: &Bench, programs: &[(Workload, Graph)]) -> Result<()> {
    let operations = Vec::from_iter(Operation::all().map(Operation::spelling));
    let exact = programs.iter().filter(|(it, _)| it.tolerance.is_none());
    let flows = Vec::from_iter(exact.map(|(_, graph)| graph.dataflow()));
    let forms = Forms::new(&operations, profile::choose(&operations, &flows, &[]));
    let mut interpreter = Rival::new(forms);
    heading(
        "Whole programs, in ps a row; a ratio below 1 is a loss",
        &[
            "Program",
            "Instructions",
            "Opcodes",
            "Interpreted",
            "Baked",
            "Opcode interpreter",
            "Compiled",
            "Interpreted over opcodes",
            "Baked over opcodes (2x)",
            "Time to bake",
            "Time to compile",
        ],
    );
    // For each source, the ratios as it is written and with the tolerance.
    let (mut ratios, mut last) = (Vec::<[(f64, Option<f64>); 2]>::new(), None);
    for (workload, graph) in programs {
        let context = || format!("cannot measure {}", workload.title());
        let (program, rows) = (&workload.program, bench.rows(&workload.program));
        let programs = std::slice::from_ref(program);
        let interpreted = bench
            .time_engine(&rows, programs, &[])
            .with_context(context)?;
        // A build with a tolerance comes right after the one without, and has its rivals.
        let rivals = match last.filter(|_| workload.tolerance.is_some()) {
            Some(rivals) => rivals,
            None => time_rivals(bench, &rows, workload, graph, &mut interpreter)
                .with_context(context)?,
        };
        last = Some(rivals);
        let (baked, bake_time) = bench.time_baked(&rows, program).with_context(context)?;
        let is_long = program.code().len() > SHORTEST_WORTH_BAKING;
        let [over_interpreted, over_baked] = [interpreted, baked].map(|it| rivals.opcodes / it);
        let pair = (over_interpreted, is_long.then_some(over_baked));
        match ratios.last_mut().filter(|_| workload.tolerance.is_some()) {
            Some([_, tolerant]) => *tolerant = pair,
            None => ratios.push([pair; 2]),
        }
        row!(
            workload.title(),
            program.code().len(),
            graph.nodes.len(),
            figure(interpreted * 1e12),
            figure(baked * 1e12),
            figure(rivals.opcodes * 1e12),
            figure(rivals.compiled * 1e12)
                + if rivals.compiles_right {
                    ""
                } else {
                    " (other values)"
                },
            times(over_interpreted),
            at_least(over_baked, if is_long { 2.0 } else { 0.0 }),
            duration(bake_time),
            duration(rivals.compile_time),
        );
    }
    heading(
        "Geometric means over the opcode interpreter",
        &[
            "Build",
            "Interpreted (1x)",
            "Baked, above 100 instructions (4x)",
        ],
    );
    for (index, build) in ["As written", "With the tolerance"].into_iter().enumerate() {
        let interpreted = measure::geometric_mean(ratios.iter().map(|it| it[index].0));
        let baked = measure::geometric_mean(ratios.iter().filter_map(|it| it[index].1));
        row!(build, at_least(interpreted, 1.0), at_least(baked, 4.0));
    }
    Ok(())
}

/// The engine's results must be in `rows`.
fn time_rivals(
    bench: &Bench,
    rows: &Rows,
    workload: &Workload,
    graph: &Graph,
    interpreter: &mut Rival,
) -> Result<Rivals> {
    let (expected, shape) = (bench.results(rows)?, Shape::of(&workload.program));
    // SAFETY: the operations are arithmetic, and the graph has the program's inputs and outputs.
    let code = unsafe { interpreter.load(&bench.application.gpu, shape, &graph.dataflow()) }?;
    let opcodes = bench.time(rows, |encoder| Ok(code.record(encoder, &rows.batch())?))?;
    bench.check_near(rows, "the opcode interpreter", &expected)?;

    let (kernel, compile_time) = compiling::compile(bench, rows, graph);
    let uniforms = bench.application.buffer(&compiling::uniforms(graph));
    Ok(Rivals {
        opcodes,
        compiled: bench.time_kernel(rows, &kernel, &[&uniforms])?,
        compiles_right: bench
            .check_near(rows, "the compiled shader", &expected)
            .is_ok(),
        compile_time,
    })
}
