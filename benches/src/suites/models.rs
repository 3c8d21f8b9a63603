//! The models' sizes, and their values on every engine. A wrong value fails the run.

use anyhow::{Result, ensure};
use fmag_bench::model::Model;
use fmag_bench::table::heading;
use fmag_bench::{Settings, row, workload};
use fmag_bytecode::Program;
use fmag_lang::Options;
use fmag_vm::{Engine, InstructionSet, Reference, Simd, same_bits};

const TOLERANCE: f64 = 2e-5;

pub fn run(settings: &Settings) -> Result<()> {
    let models = settings.models()?;
    if models.is_empty() {
        eprintln!("skipped the models suite: it needs `--models`");
        return Ok(());
    }
    let columns = [
        "Model",
        "Build",
        "Instructions",
        "Registers",
        "Largest error (2e-5)",
        "The reference's bits on",
    ];
    heading("Models", &columns);
    for model in &models {
        let fast = Options::default().with_fast_math(true);
        for (build, has_ranges, options) in [
            ("default", false, Options::default()),
            ("ranges, fast math", true, fast),
            ("also 16 registers", true, fast.with_max_registers(Some(16))),
        ] {
            let program = workload::compile(&model.source(has_ranges), options)?;
            let (error, engines) = check(model, &program, settings.size(20_000, 100))?;
            let (length, registers) = (program.code().len(), program.registers());
            row!(
                model.name,
                build,
                length,
                registers,
                format!("{error:.1e}"),
                engines.join(", ")
            );
        }
    }
    Ok(())
}

/// The largest distance from the f64 value, and the names of the engines that were compared.
fn check(model: &Model, program: &Program, rows: usize) -> Result<(f64, Vec<String>)> {
    let inputs = workload::inputs(program, rows);
    let results = |engine: &dyn Engine| {
        let mut outputs = vec![0.0; rows];
        engine.run(&inputs, &mut outputs).map(|()| outputs)
    };
    let expected = results(&Reference::new(program))?;
    let mut largest: f64 = 0.0;
    for (&point, &value) in inputs.as_chunks().0.iter().zip(&expected) {
        let error = (f64::from(value) - model.evaluate(point)).abs();
        ensure!(
            error <= TOLERANCE,
            "{} is off by {error:e} at {point:?}",
            model.name
        );
        largest = largest.max(error);
    }
    let mut names = Vec::new();
    for (name, engine) in engines(program)? {
        let is_same = |(found, &expected)| same_bits(found, expected);
        let agrees = results(&*engine)?.into_iter().zip(&expected).all(is_same);
        ensure!(agrees, "{} differs on {name}", model.name);
        names.push(name);
    }
    Ok((largest, names))
}

fn engines(program: &Program) -> Result<Vec<(String, Box<dyn Engine>)>> {
    let mut engines: Vec<(String, Box<dyn Engine>)> = Vec::new();
    for set in InstructionSet::available() {
        let engine = Simd::new(program).with_instruction_set(set);
        engines.extend(engine.map(|engine| (set.to_string(), Box::new(engine) as _)));
    }
    #[cfg(feature = "gpu")]
    if let Ok(gpu) = fmag_gpu::Gpu::new() {
        engines.push((gpu.name(), Box::new(gpu.engine(program)?)));
    }
    Ok(engines)
}
