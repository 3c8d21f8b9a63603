//! The SIMD engine beside Fidget's VM and JIT, on one thread.
//!
//! The arguments are the number of rounds, then pairs of a `.vm` model and its `.fmag` file.

// Shared by path: as a dependency, the benchmark would bring a second build of the compiler.
#[allow(dead_code)]
#[path = "../../src/measure.rs"]
mod measure;
#[allow(dead_code)]
#[path = "../../src/table.rs"]
mod table;

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use fidget::eval::Function;
use fidget::jit::JitShape;
use fidget::shape::{EzShape, Shape};
use fidget::vm::VmShape;
use fmag_bytecode::Program;
use fmag_vm::{Column, Engine, Simd, random};

use table::{at_least, figure, heading, times};

const ROWS: usize = 6144;

/// Fidget's speed depends on the length of its slices, so it gets the best of these.
const SLICES: [usize; 4] = [64, 256, 1024, ROWS];

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (rounds, files) = arguments.split_first().context("no arguments")?;
    let columns = [
        "Model",
        "FMAG",
        "Fidget VM",
        "Fidget JIT",
        "Over the VM (6x)",
        "Over the JIT",
    ];
    heading("Beside Fidget, ns a row", &columns);
    for [model, program] in files.as_chunks().0 {
        let program = Program::from_bytes(&fs::read(program)?)?;
        compare(rounds.parse()?, Path::new(model), &program)?;
    }
    Ok(())
}

fn compare(rounds: usize, model: &Path, program: &Program) -> Result<()> {
    let (context, root) = fidget::Context::from_text(File::open(model)?)?;
    let (vm, jit) = (
        VmShape::new(&context, root)?,
        JitShape::new(&context, root)?,
    );
    let rows = random::inputs(1, 3 * ROWS);
    let axes: [Vec<f32>; 3] =
        [0, 1, 2].map(|axis| rows[axis..].iter().step_by(3).copied().collect());
    let columns = axes.each_ref().map(|axis| Column::Values(axis));
    let engine = Simd::new(program).with_threads(1);
    let [mut ours, mut by_vm, mut by_jit] = [(); 3].map(|()| vec![0.0; ROWS]);
    let mut fastest = [f64::INFINITY; 3];
    for slice in SLICES {
        let seconds = measure::race(
            rounds,
            [
                &mut || {
                    engine
                        .run_columns(&columns, &mut [&mut ours])
                        .expect("they fit")
                },
                &mut runner(&vm, &axes, slice, &mut by_vm),
                &mut runner(&jit, &axes, slice, &mut by_jit),
            ],
        );
        fastest = std::array::from_fn(|i| fastest[i].min(seconds[i]));
    }
    let name = model.file_stem().unwrap_or_default().display();
    let is_close = |(ours, theirs): (&f32, &f32)| (ours - theirs).abs() < 1e-4;
    let agree = |theirs: &[f32]| ours.iter().zip(theirs).all(is_close);
    ensure!(
        agree(&by_vm) && agree(&by_jit),
        "the values of {name} differ"
    );
    let [ours, vm, jit] = fastest.map(|seconds| seconds / ROWS as f64 * 1e9);
    row!(
        name,
        figure(ours),
        figure(vm),
        figure(jit),
        at_least(vm / ours, 6.0),
        times(jit / ours)
    );
    Ok(())
}

/// Evaluates all the rows, a slice at a time.
fn runner<F: Function>(
    shape: &Shape<F>,
    [x, y, z]: &[Vec<f32>; 3],
    slice: usize,
    outputs: &mut [f32],
) -> impl FnMut() {
    let (mut evaluator, tape) = (
        Shape::<F>::new_float_slice_eval(),
        shape.ez_float_slice_tape(),
    );
    move || {
        for (index, outputs) in outputs.chunks_mut(slice).enumerate() {
            let [x, y, z] = [x, y, z].map(|axis| &axis[index * slice..][..slice]);
            outputs.copy_from_slice(evaluator.eval(&tape, x, y, z).expect("the slices match"));
        }
    }
}
