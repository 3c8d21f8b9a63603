//! Compiles a node graph through the builder and runs it on a million particles.
//!
//! `cargo run --release -p fmag-node-graph [GRAPH.json]`

mod graph;

use std::time::Instant;

use anyhow::{Context, Result};
use fmag_ir::Program;
use fmag_vm::{Engine, Simd};

use graph::Graph;

const PARTICLES: usize = 1_000_000;
const SWIRL: &str = include_str!("../swirl.json");

fn main() -> Result<()> {
    let json = match std::env::args().nth(1) {
        Some(path) => {
            std::fs::read_to_string(&path).with_context(|| format!("cannot read {path}"))?
        }
        None => SWIRL.to_owned(),
    };
    let program = compile(&json)?;
    let (instructions, registers) = (program.code().len(), program.registers());
    println!(
        "{}: {instructions} instructions, {registers} registers",
        program.name()
    );

    let particles = scatter(&program);
    let started = Instant::now();
    let moved = run(&program, &particles)?;
    println!("{PARTICLES} particles in {:.1?}", started.elapsed());
    let (before, after) = (&particles[..program.inputs()], &moved[..program.outputs()]);
    println!("the first: {before:?} -> {after:?}");
    Ok(())
}

fn compile(json: &str) -> Result<Program> {
    serde_json::from_str::<Graph>(json)?.compile()
}

/// One row for each particle, spread evenly over the ranges of the inputs.
fn scatter(program: &Program) -> Vec<f32> {
    let mut rows = Vec::with_capacity(PARTICLES * program.inputs());
    for particle in 1..=PARTICLES {
        for (index, parameter) in program.signature().parameters.iter().enumerate() {
            let (low, high) = parameter.range.unwrap_or((-1.0, 1.0));
            let share = (particle as f64 * (index as f64 + 1.3).sqrt()).fract() as f32;
            rows.push((low * (1.0 - share) + high * share).clamp(low, high));
        }
    }
    rows
}

fn run(program: &Program, particles: &[f32]) -> Result<Vec<f32>> {
    let mut moved = vec![0.0; PARTICLES * program.outputs()];
    Simd::new(program).run(particles, &mut moved)?;
    Ok(moved)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_million_particles_move_as_the_formula_says() {
        let program = compile(SWIRL).unwrap();
        let particles = scatter(&program);
        let moved = run(&program, &particles).unwrap();
        for (particle, found) in particles.as_chunks::<3>().0.iter().zip(moved.chunks(2)) {
            let [x, y, age] = particle.map(f64::from);
            let spin = (3.0 * age).sin() / (1.0 + x * x + y * y);
            for (expected, &found) in [x - y * spin, y + x * spin].into_iter().zip(found) {
                assert!((f64::from(found) - expected).abs() < 1e-5, "{particle:?}");
            }
        }
    }

    #[test]
    fn faults_in_a_graph_are_named() {
        let error = |old, new| compile(&SWIRL.replace(old, new)).unwrap_err().to_string();
        assert!(error(r#""sin""#, r#""sine""#).contains("`sine`"));
        assert!(error(r#"["phase"]"#, r#"["spin"]"#).contains("`spin` is not"));
        assert!(error(r#"["phase"]"#, "[]").contains("`sin` has 1 inputs"));
    }

    #[test]
    fn the_builder_and_an_engine_need_no_front_end() {
        let mut cargo = std::process::Command::new(env!("CARGO"));
        let output = cargo
            .args([
                "tree",
                "--offline",
                "--prefix=none",
                "-p",
                "fmag-node-graph",
            ])
            .output();
        let tree = String::from_utf8(output.unwrap().stdout).unwrap();
        let has = |name: &str| tree.lines().any(|line| line.starts_with(name));
        assert!(
            has("fmag-ir") && !has("salsa") && !has("tokio") && !has("chumsky"),
            "{tree}"
        );
    }
}
