//! Generated programs. `FMAG_SEEDS=100000` tries more of them.

use fmag_bytecode::Program;
use fmag_lang::Options;
use fmag_program_tests::Sample;
use fmag_vm::{Engine, Reference, Simd, same_bits};

pub fn samples(default: u64) -> impl Iterator<Item = (u64, Sample)> {
    let seeds = std::env::var("FMAG_SEEDS").map_or(default, |seeds| seeds.parse().unwrap());
    (0..seeds).map(|seed| (seed, Sample::new(seed)))
}

#[test]
fn builds_agree_with_the_meaning_of_the_source() {
    let (mut exact, mut total) = (0, 0);
    for (seed, sample) in samples(150) {
        if let Err(difference) = sample.compare() {
            panic!("seed {seed}:\n{difference}");
        }
        (exact, total) = (exact + sample.exact_rows(), total + sample.rows.len());
    }
    assert!(
        exact * 2 > total,
        "only {exact} of {total} rows were pinned down"
    );
}

#[test]
fn gradients_agree_with_differences_of_the_meaning() {
    let compare = |(seed, sample): (u64, Sample)| {
        let outcome = sample.compare_slopes(&mut fastrand::Rng::with_seed(seed));
        outcome.unwrap_or_else(|difference| panic!("seed {seed}:\n{difference}"))
    };
    let compared: usize = samples(60).map(compare).sum();
    assert!(compared > 30, "only {compared} slopes were compared");
}

fn assert_same_bits(seed: u64, program: &Program, engine: &dyn Engine, rows: &[Vec<f32>]) {
    let run = |engine: &dyn Engine| {
        let mut outputs = vec![0.0; rows.len() * program.outputs()];
        engine.run(&rows.concat(), &mut outputs).unwrap();
        outputs
    };
    for (expected, found) in run(&Reference::new(program)).into_iter().zip(run(engine)) {
        assert!(
            same_bits(expected, found),
            "seed {seed}: {found:?}, not {expected:?}"
        );
    }
}

#[test]
fn the_simd_engine_gives_the_reference_bits() {
    for (seed, sample) in samples(60) {
        let program = sample.compile(Options::default()).unwrap();
        assert_same_bits(seed, &program, &Simd::new(&program), &sample.rows);
    }
}

#[cfg(feature = "gpu")]
#[test]
fn the_gpu_engine_gives_the_reference_bits() {
    let Some(gpu) = fmag_gpu::Gpu::for_tests() else {
        return;
    };
    for (seed, mut sample) in samples(60) {
        let program = sample.compile(Options::default()).unwrap();
        // GPUs flush subnormals.
        sample.rows.retain(|row| {
            let mut registers = row.clone();
            registers.resize(program.registers(), 0.0);
            program.code().iter().all(|step| {
                step.execute(&mut registers);
                !registers[step.d.index()].is_subnormal()
            })
        });
        assert_same_bits(seed, &program, &gpu.engine(&program).unwrap(), &sample.rows);
    }
}

/// Nearly every way of saving two registers in this program explodes, and has to be given up early.
#[test]
fn a_program_that_is_hard_to_squeeze_keeps_its_values() {
    Sample::new(17_305_756_266_504_024_682).compare().unwrap();
}
