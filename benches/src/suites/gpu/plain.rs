//! Random programs on each size of interpreter, against the plain GLSL interpreter.

use anyhow::Result;
use fmag_bench::table::{at_least, figure, heading};
use fmag_bench::{row, workload};
use fmag_bytecode::{Instruction, Program};
use fmag_gpu::shader::Language;
use fmag_gpu_tests::glslang;

use super::bench::{Bench, DISTINCT_ROWS, Rows};

/// Registers, and the least speed-up over the plain interpreter.
const TARGETS: [(usize, f64); 4] = [(8, 7.0), (16, 1.9), (32, 1.4), (64, 1.6)];

/// Times are summed over several programs, so that no lucky one decides.
const SEEDS: [u64; 3] = [1, 2, 3];

pub fn run(bench: &Bench) -> Result<()> {
    let rows = bench.rows(&workload::random(0, 8));
    heading(
        "Programs of 256 random instructions, 10^9 lane-instructions a second",
        &[
            "Registers",
            "Tuned",
            "Plain GLSL",
            "Ratio",
            "Target",
            "64 programs, one for each lane",
        ],
    );
    for (registers, target) in TARGETS {
        let (mut tuned, mut plain, mut length) = (0.0, Some(0.0), 0);
        for seed in SEEDS {
            let programs = [workload::random(seed, registers)];
            tuned += bench.time_engine(&rows, &programs, &[])?;
            plain = (plain.zip(time_plain(bench, &rows, &programs)?)).map(|(sum, one)| sum + one);
            length += programs[0].code().len();
        }
        let rate = |seconds: f64| figure(length as f64 / seconds / 1e9);
        let (plain, ratio) = match plain {
            Some(plain) => (rate(plain), at_least(plain / tuned, target)),
            None => ("needs glslang and Vulkan".to_owned(), String::new()),
        };
        let per_lane = rate(time_per_lane(bench, &rows, registers)? * SEEDS.len() as f64);
        row!(
            registers,
            rate(tuned),
            plain,
            ratio,
            format!("{target}x"),
            per_lane
        );
    }
    Ok(())
}

fn time_per_lane(bench: &Bench, rows: &Rows, registers: usize) -> Result<f64> {
    let programs = Vec::from_iter((0..64).map(|seed| workload::random(seed, registers)));
    let rng = &mut fastrand::Rng::with_seed(1);
    let indices = Vec::from_iter((0..DISTINCT_ROWS).map(|_| rng.u32(..64)));
    bench.time_engine(rows, &programs, &indices)
}

fn time_plain(bench: &Bench, rows: &Rows, programs: &[Program; 1]) -> Result<Option<f64>> {
    let source = format!(
        "#version 450\n#define REGISTERS {}\n#define ROWS {}u\n{}",
        programs[0].registers(),
        rows.count,
        include_str!("plain.comp"),
    );
    // SAFETY: the program is valid and has the shader's registers, and the buffers fit the rows.
    let build = |words: Vec<u32>| unsafe { bench.application.spirv(&words, 3) };
    let Some(kernel) = glslang(Language::Glsl, &source)?.and_then(build) else {
        return Ok(None);
    };
    let code = Vec::from_iter(programs[0].code().iter().map(Instruction::encode));
    let seconds = bench.time_kernel(rows, &kernel, &[&bench.application.buffer(&code)])?;
    bench.check_bits(rows, programs, &[])?;
    Ok(Some(seconds))
}
