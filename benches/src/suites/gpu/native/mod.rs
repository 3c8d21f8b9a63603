//! Programs as a GPU would run them without FMAG: with its own divide, root, sine and so on.

mod graph;
mod operation;
mod schedule;

use anyhow::{Context, Result, anyhow};
use fmag_bench::workload::Workload;
use fmag_bytecode::Binding;
use fmag_ir::internal::native::{self, Edges};
use fmag_lang::Database;

pub use graph::{Graph, Value};
pub use operation::Operation;

/// The IR that `fmagc export` prints, with the uniforms' work hoisted as FMAG's is.
pub fn graph(workload: &Workload) -> Result<Graph> {
    let mut db = Database::without_files();
    let file = db.set_text("main.sl", &workload.source);
    let entry = file.entry(&db, None);
    let entry = entry.map_err(|error| anyhow!(error.message))?;
    let (module, symbol) = entry.module(&db).ok().context("it does not compile")?;
    let options = fmag_ir::Options::default().with_fast_math(true);
    let exported = native::lower(&module, symbol, &options, Edges::Ignored)?;

    let mut graph = Graph::new(workload.program.inputs());
    let binding = Binding::new(&workload.program);
    let uniforms = Vec::from_iter(binding.values().iter().map(|&it| graph.uniform(it)));
    let mut results = Vec::new();
    let value = |results: &[Value], value| match value {
        native::Value::Input(index) => Value::Input(index),
        native::Value::Uniform(index) => uniforms[index],
        native::Value::Node(index) => results[index],
        native::Value::Constant(bits) => Value::Constant(bits),
    };
    for node in &exported.nodes {
        let name = node.operation.name();
        let operation = Operation::named(name).with_context(|| format!("no opcode for {name}"))?;
        let [a, b, c] = node.operands.map(|it| value(&results, it));
        results.push(match operation {
            Operation::FMA => graph.fma(a, b, c),
            Operation::SELECT => graph.select(a, b, c),
            Operation::DIV => graph.divide(a, b),
            _ => graph.push(operation, [a, b, c]),
        });
    }
    let outputs = exported.outputs.iter().map(|&it| value(&results, it));
    Ok(graph.finished(&Vec::from_iter(outputs)))
}
