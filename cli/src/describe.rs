//! The facts about a program that several commands print.

use fmag_bytecode::{Estimates, Program};
use fmag_table::number::show;
use serde_json::{Value, json};

pub fn type_name(width: u32) -> String {
    match width {
        1 => "f32".to_owned(),
        _ => format!("f32x{width}"),
    }
}

pub fn parameter_types(program: &Program) -> impl Iterator<Item = String> {
    let parameters = program.signature().parameters.iter();
    parameters.map(|parameter| type_name(parameter.width))
}

/// `shade(f32x2, f32)`, as `--entry` takes it.
pub fn signature(name: &str, types: impl Iterator<Item = String>) -> String {
    format!("{name}({})", Vec::from_iter(types).join(", "))
}

pub fn estimates_as_json(estimates: Estimates) -> Value {
    json!({
        "latency_cycles": estimates.latency_cycles,
        "occupancy_warps": estimates.occupancy_warps,
        "interpreter_registers": estimates.interpreter_registers,
        "measured_slowdown": estimates.slowdown.map(short),
    })
}

/// The f64 that prints as the f32 does: 0.1, not 0.10000000149.
pub fn short(value: f32) -> f64 {
    show(value).parse().unwrap_or(value.into())
}
