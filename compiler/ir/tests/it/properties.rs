//! Seeded properties of random functions. `FMAG_SEEDS=1000000` tries more of them.

use fastrand::Rng;
use fmag_ir::{CompileError, Compiled, Module, Options, compile, evaluate};

use crate::random::{Sample, Trace};
use crate::{FAST, STRICT, UNOPTIMIZED, run, same};

/// Compiles each sample, and hands `check` the result with some inputs and their traces.
fn for_samples(options: Options, check: impl Fn(&Module, &Compiled, &[f32], &Trace) -> bool) {
    let seeds = std::env::var("FMAG_SEEDS").map_or(3000, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        let mut rng = Rng::with_seed(seed);
        let sample = Sample::new(&mut rng);
        let function = sample.build();
        let mut module = Module::new();
        module.add(function.clone());
        let compiled = match compile(&module, "main", &options) {
            Ok(compiled) => compiled,
            Err(CompileError::TooManyRegisters { fewest, .. }) => *fewest,
            Err(error) => panic!("seed {seed}: {error}\n{function}"),
        };
        for _ in 0..16 {
            let inputs = sample.inputs(&mut rng);
            let trace = sample.run(&inputs);
            assert!(
                trace.is_ambiguous || check(&module, &compiled, &inputs, &trace),
                "seed {seed}: {inputs:?} should give {:?}, and gives {:?}\n{function}{}",
                trace.outputs,
                run(&compiled.program, &inputs),
                fmag_bytecode::disassemble(&compiled.program),
            );
        }
    }
}

fn keeps_values(_: &Module, compiled: &Compiled, inputs: &[f32], trace: &Trace) -> bool {
    same(&run(&compiled.program, inputs), &trace.outputs)
}

#[test]
fn unoptimized_code_keeps_every_value() {
    for_samples(UNOPTIMIZED, keeps_values);
}

#[test]
fn optimized_code_keeps_every_value() {
    for_samples(STRICT, keeps_values);
}

#[test]
fn recomputation_keeps_every_value() {
    let max_registers = Some(5);
    for_samples(
        Options {
            max_registers,
            ..STRICT
        },
        keeps_values,
    );
}

#[test]
fn fast_math_changes_nothing_where_nothing_rounds() {
    for_samples(FAST, |module, compiled, inputs, trace| {
        !trace.is_exact || keeps_values(module, compiled, inputs, trace)
    });
}

#[test]
fn evaluation_agrees() {
    for_samples(UNOPTIMIZED, |module, _, inputs, trace| {
        same(
            &evaluate(module, "main", inputs, &STRICT).unwrap(),
            &trace.outputs,
        )
    });
}

#[test]
fn values_stay_inside_their_ranges() {
    for options in [STRICT, FAST] {
        for_samples(options, |_, compiled, _, trace| {
            trace.assigned.iter().all(|&(site, value)| {
                let range = compiled.observed(site).map(|ranges| ranges[0]);
                let is_inside = range.is_some_and(|range| range.contains(value));
                if !is_inside {
                    eprintln!("{value:?} at {site:?} is outside {range:?}");
                }
                is_inside
            })
        });
    }
}

#[test]
fn printed_functions_read_back() {
    for_samples(STRICT, |module, compiled, inputs, _| {
        let read = Module::parse(&module.get("main").unwrap().to_string()).unwrap();
        inputs[0] != 1.0 || compile(&read, "main", &STRICT).unwrap().program == compiled.program
    });
}
