//! New values for a program's uniforms, against compiling it again.

use std::hint::black_box;

use anyhow::Result;
use fmag_bench::measure::race;
use fmag_bench::table::{at_least, duration, heading};
use fmag_bench::workload::{self, Workload};
use fmag_bench::{Settings, row};
use fmag_bytecode::Binding;
use fmag_lang::Options;
use fmag_vm::Simd;

pub fn run(settings: &Settings, workloads: &[Workload]) -> Result<()> {
    heading(
        "New values for the uniforms",
        &[
            "Program",
            "Setup instructions",
            "Slots",
            "Compiling",
            "New values",
            "Compiling over new values (100x)",
        ],
    );
    for Workload {
        name,
        source,
        program,
        ..
    } in workloads
    {
        if program.uniforms().is_empty() {
            continue;
        }
        let (mut binding, mut engine) = (Binding::new(program), Simd::new(program));
        let values = binding.values().to_vec();
        let options = Options::default().with_fast_math(true);
        // Binding does the same work whether or not a value has changed.
        let mut rebind = || {
            binding
                .set_all(black_box(&values))
                .expect("the values are in range");
            engine.bind(&binding).expect("the binding is the program's");
        };
        let mut compile = || drop(black_box(workload::compile(source, options)));
        let [compiling, binding] = race(settings.size(20, 1), [&mut compile, &mut rebind]);
        row!(
            name,
            program.setup_instructions(),
            program.slots().len(),
            duration(compiling),
            duration(binding),
            at_least(compiling / binding, 100.0),
        );
    }
    Ok(())
}
