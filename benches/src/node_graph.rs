//! The work of an engine that compiles an artist's node graph in the middle of a frame.

use anyhow::Result;
use fastrand::Rng;
use fmag_ir::{FunctionBuilder, Module, Options, Program, Signature, compile};

use crate::measure::{once, percentile};

const INSTRUCTIONS: usize = 256;
const GRAPHS: u64 = 21;

/// Builds and compiles a graph of `nodes` nodes. Each reads the one before and a recent one.
fn build(seed: u64, nodes: usize) -> Result<Program> {
    let mut rng = Rng::with_seed(seed);
    let mut f = FunctionBuilder::new(Signature::scalars("main", 3, 1))?;
    let mut values = f.inputs();
    for _ in 0..nodes {
        let latest = values[values.len() - 1];
        let mut recent = || values[values.len() - 1 - rng.usize(1..values.len().min(12))];
        let (other, third) = (recent(), recent());
        let constant = f.constant(rng.f32() * 4.0 - 2.0);
        values.push(match rng.u8(..10) {
            0 => f.add(latest, other),
            1 => f.sub(other, latest),
            2 => f.mul(latest, other),
            3 => f.mul(latest, constant),
            4 => f.add(latest, constant),
            5 => f.min(latest, other),
            6 => f.max(latest, other),
            7 => f.select(latest, other, third),
            _ => f.fma(latest, constant, other),
        }?);
    }
    f.ret(&values[values.len() - 1..])?;
    let mut module = Module::new();
    module.add(f.finish()?);
    Ok(compile(&module, "main", &Options::default())?.program)
}

/// The seconds from a new builder to bytecode of at least 256 instructions: the median over some
/// graphs of each one's median over `rounds` runs.
pub fn seconds_to_bytecode(rounds: usize) -> Result<f64> {
    let mut medians = Vec::new();
    for seed in 0..GRAPHS {
        let mut nodes = INSTRUCTIONS / 2;
        while build(seed, nodes)?.code().len() < INSTRUCTIONS {
            nodes += 2;
        }
        let run = |_| once(|| build(seed, nodes).map(|program| program.to_bytes()));
        medians.push(percentile(&Vec::from_iter((0..rounds).map(run)), 50));
    }
    Ok(percentile(&medians, 50))
}
