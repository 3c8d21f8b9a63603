//! How soon a new program can run: compiled by us and uploaded, or compiled by the driver.

use std::fmt::Write;
use std::time::Instant;

use anyhow::Result;
use fmag_bench::measure::{best, percentile};
use fmag_bench::table::{duration, heading, marked};
use fmag_bench::{row, workload};
use fmag_bytecode::{Operand, Program};
use fmag_gpu_tests::Kernel;
use fmag_ir::{FunctionBuilder, Module, Options};

use super::bench::{Bench, Rows, wgsl_header};
use super::native::{Graph, Operation, Value};

pub fn run(bench: &Bench) -> Result<()> {
    let programs = Vec::from_iter((0..7).map(|seed| workload::random(seed, 16)));
    let rows = bench.rows(&programs[0]);
    let (mut driver, mut builder, mut upload) = (Vec::new(), Vec::new(), Vec::new());
    for program in &programs {
        driver.push(compile(bench, &rows, &as_graph(program)).1);
        let built = build(program)?;
        builder.push(best(50, || build(program)));
        upload.push(best(50, || bench.application.gpu.engine(&built)));
        bench.application.submit(|_| Ok(()))?;
    }
    let [driver, builder, upload] = [driver, builder, upload].map(|times| percentile(&times, 50));
    heading(
        "A new program of 256 random instructions",
        &["Driver's pipeline", "Builder to bytecode", "Share (1/100)", "Making a GPU engine"],
    );
    let share = marked(format!("1/{:.0}", driver / builder), driver / builder >= 100.0);
    row!(duration(driver), duration(builder), share, duration(upload));
    Ok(())
}

/// A straight-line shader, and the seconds from its text to its pipeline.
pub fn compile(bench: &Bench, rows: &Rows, graph: &Graph) -> (Kernel, f64) {
    let show = |value| match value {
        Value::Input(index) => format!("inputs[{index}u * COLUMN + lane]"),
        Value::Node(index) => format!("v{index}"),
        // Drivers cancel the addend that rounds a number if they see it, and `id.z` is zero.
        Value::Constant(bits) if f32::from_bits(bits).abs() >= 4_194_304.0 => {
            format!("bitcast<f32>({bits}u ^ id.z)")
        }
        Value::Constant(bits) => format!("{:?}f", f32::from_bits(bits)),
    };
    let mut text = wgsl_header(rows, 1);
    // Drivers keep what they have compiled, even between runs, so each text has a number of its own.
    let never = fastrand::u32(1 << 30..);
    text += "@compute @workgroup_size(THREADS) fn main(@builtin(global_invocation_id) id: vec3u) {\n";
    _ = writeln!(text, "let lane = lane_of(id); if lane == {never}u {{ return; }}");
    for (index, node) in graph.nodes.iter().enumerate() {
        _ = writeln!(text, "let v{index} = {};", node.operation.wgsl(node.operands.map(show)));
    }
    for (index, &output) in graph.outputs.iter().enumerate() {
        _ = writeln!(text, "outputs[{index}u * COLUMN + lane] = {};", show(output));
    }
    text += "}";
    let start = Instant::now();
    // SAFETY: it has no loops, and its buffers fit the rows.
    let kernel = unsafe { bench.application.trusted_wgsl(&text) };
    (kernel, start.elapsed().as_secs_f64())
}

/// The same program as operations.
fn as_graph(program: &Program) -> Graph {
    let mut graph = Graph::new(program.inputs());
    let inputs = Vec::from_iter((0..program.inputs()).map(Value::Input));
    let outputs = replay(program, inputs, |step| match step {
        Replayed::Literal(value) => Value::from(value),
        Replayed::Fmag([a, b, c, fallback, guard]) => {
            let value = graph.push(Operation::FMA, [a, b, c]);
            graph.select(guard, value, fallback)
        }
    });
    graph.finished(&outputs)
}

/// The same program, through the builder and all the passes.
fn build(program: &Program) -> Result<Program> {
    let mut builder = FunctionBuilder::new(program.signature().clone())?;
    let outputs = replay(program, builder.inputs(), |step| match step {
        Replayed::Literal(value) => builder.constant(value),
        Replayed::Fmag([a, b, c, fallback, guard]) => {
            (builder.fmag(a, b, c, fallback, guard)).expect("the values are this builder's")
        }
    });
    builder.ret(&outputs)?;
    let mut module = Module::new();
    module.add(builder.finish()?);
    Ok(fmag_ir::compile(&module, program.name(), &Options::default())?.program)
}

enum Replayed<V> {
    Literal(f32),
    Fmag([V; 5]),
}

/// Runs a program on values that `make` makes, and returns its outputs.
fn replay<V: Copy>(program: &Program, mut r: Vec<V>, mut make: impl FnMut(Replayed<V>) -> V) -> Vec<V> {
    r.resize(program.registers(), make(Replayed::Literal(0.0)));
    for step in program.code() {
        let [b, c, guard] = [step.b, step.c, step.guard].map(|operand| match operand {
            Operand::Register(register) => r[register.index()],
            Operand::Literal(value) => make(Replayed::Literal(value)),
        });
        let (a, d) = (step.a.index(), step.d.index());
        r[d] = make(Replayed::Fmag([r[a], b, c, r[d], guard]));
    }
    r.truncate(program.outputs());
    r
}
