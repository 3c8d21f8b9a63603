//! How soon a new program can run: compiled by us and uploaded, or compiled by the driver.

use std::fmt::Write;
use std::time::Instant;

use anyhow::Result;
use fmag_bench::measure::{best, percentile};
use fmag_bench::table::{duration, heading, marked};
use fmag_bench::{node_graph, row, workload};
use fmag_bytecode::{Operand, Program};
use fmag_gpu_tests::Kernel;

use super::bench::{Bench, Rows, wgsl_header};
use super::native::{Graph, Operation, Value};

pub fn run(bench: &Bench) -> Result<()> {
    let programs = Vec::from_iter((0..7).map(|seed| workload::random(seed, 16)));
    let rows = bench.rows(&programs[0]);
    let (mut driver, mut upload) = (Vec::new(), Vec::new());
    for program in &programs {
        driver.push(compile(bench, &rows, &as_graph(program)).1);
        upload.push(best(50, || bench.application.gpu.engine(program)));
        bench.application.submit(|_| Ok(()))?;
    }
    let [driver, upload] = [driver, upload].map(|times| percentile(&times, 50));
    let builder = node_graph::seconds_to_bytecode(200)?;
    heading(
        "A new program of 256 instructions",
        &[
            "Driver's pipeline",
            "Builder to bytecode",
            "Share (1/100)",
            "Making a GPU engine",
        ],
    );
    let share = marked(
        format!("1/{:.0}", driver / builder),
        driver / builder >= 100.0,
    );
    row!(duration(driver), duration(builder), share, duration(upload));
    Ok(())
}

/// A straight-line shader, and the seconds from its text to its pipeline.
pub fn compile(bench: &Bench, rows: &Rows, graph: &Graph) -> (Kernel, f64) {
    let show = |value| match value {
        Value::Input(index) => format!("inputs[{index}u * COLUMN + lane]"),
        Value::Node(index) => format!("v{index}"),
        Value::Uniform(index) => format!("uniforms[{}][{}]", index / 4, index % 4),
        // Drivers cancel the addend that rounds a number if they see it, and `id.z` is zero.
        Value::Constant(bits) if f32::from_bits(bits).abs() >= 4_194_304.0 => {
            format!("bitcast<f32>({bits}u ^ id.z)")
        }
        Value::Constant(bits) => format!("{:?}f", f32::from_bits(bits)),
    };
    let (mut text, vectors) = (wgsl_header(rows), uniforms(graph).len() / 4);
    _ = writeln!(
        text,
        "@group(0) @binding(2) var<uniform> uniforms: array<vec4f, {vectors}>;"
    );
    // Drivers keep what they have compiled, even between runs, so each text has a number of its own.
    let never = fastrand::u32(1 << 30..);
    text +=
        "@compute @workgroup_size(THREADS) fn main(@builtin(global_invocation_id) id: vec3u) {\n";
    _ = writeln!(
        text,
        "let lane = lane_of(id); _ = uniforms[0]; if lane == {never}u {{ return; }}"
    );
    for (index, node) in graph.nodes.iter().enumerate() {
        _ = writeln!(
            text,
            "let v{index} = {};",
            node.operation.spelling().spell(&node.operands.map(show))
        );
    }
    for (index, &output) in graph.outputs.iter().enumerate() {
        _ = writeln!(
            text,
            "outputs[{index}u * COLUMN + lane] = {};",
            show(output)
        );
    }
    text += "}";
    let start = Instant::now();
    // SAFETY: it has no loops, and its buffers fit the rows.
    let kernel = unsafe { bench.application.trusted_wgsl(&text) };
    (kernel, start.elapsed().as_secs_f64())
}

/// What a compiled shader binds after its inputs and outputs.
pub fn uniforms(graph: &Graph) -> Vec<f32> {
    let mut uniforms = graph.uniforms.clone();
    uniforms.resize(uniforms.len() / 4 * 4 + 4, 0.0);
    uniforms
}

/// The same program as operations.
fn as_graph(program: &Program) -> Graph {
    let mut graph = Graph::new(program.inputs());
    let mut r = Vec::from_iter((0..program.inputs()).map(Value::Input));
    r.resize(program.registers(), Value::ZERO);
    for step in program.code() {
        let [b, c, guard] = [step.b, step.c, step.guard].map(|operand| match operand {
            Operand::Register(register) => r[register.index()],
            Operand::Literal(value) => value.into(),
        });
        let value = graph.push(Operation::FMA, [r[step.a.index()], b, c]);
        r[step.d.index()] = graph.select(guard, value, r[step.d.index()]);
    }
    graph.finished(&r[..program.outputs()])
}
