//! New values for an engine's uniforms.

use fmag_bytecode::{BindError, Binding, Program, assemble};
use fmag_gpu::{Baking, Batch, Gpu};
use fmag_gpu_tests::Application;
use fmag_vm::{Engine, random};

use crate::{UNWRITTEN, assert_matches, size};

/// Gives each copy of the program its own values, twice over. The expected results come from the
/// plain programs that binding makes, which no engine has planned.
#[track_caller]
fn check(gpu: &Gpu, plain: &Program, seed: u64, copies: usize, bakes: bool) {
    const ROWS: usize = 21;
    let program = random::with_uniforms(seed, plain);
    let mut engine = gpu.engine_per_lane(&vec![program.clone(); copies]).unwrap();
    let mut bindings = vec![Binding::new(&program); copies];
    let indices = Vec::from_iter((0..ROWS).map(|row| (row % copies) as u32));
    let inputs = random::wild_inputs(seed, ROWS * program.inputs());
    for round in 0..3 {
        if bakes && round == seed % 2 {
            engine.bake();
            assert_eq!(engine.wait_for_bake(), Baking::Done);
        }
        let bound = Vec::from_iter(bindings.iter().map(|it| it.program().clone()));
        let mut outputs = vec![UNWRITTEN; ROWS * program.outputs()];
        engine.run(&inputs, &mut outputs).unwrap();
        assert_matches(&bound, None, &inputs, &outputs);
        (engine.run_per_lane(&indices, &inputs, &mut outputs)).unwrap();
        assert_matches(&bound, Some(&indices), &inputs, &outputs);
        for (index, binding) in bindings.iter_mut().enumerate() {
            let values = random::wild_inputs(seed * 16 + round * 4 + index as u64, 4);
            binding.set("u", &values).unwrap();
            engine.bind_lane(index, binding).unwrap();
        }
    }
}

#[test]
fn a_bound_engine_gives_the_bits_of_the_bound_program() {
    let Some(gpu) = Gpu::for_tests() else { return };
    for seed in 0..120 {
        let registers = [5, 14][seed as usize / 2 % 2];
        let plain = random::wild_program(seed, size([3, registers, registers, 4 * registers]));
        check(gpu, &plain, seed, 1 + seed as usize % 3, seed < 8);
    }
    check(gpu, &random::program(1, size([3, 2, 9, 5000])), 1, 2, false);
}

#[test]
fn a_recorded_batch_keeps_its_values() {
    if Gpu::for_tests().is_none() {
        return;
    }
    let application = Application::open(|limits| limits).unwrap();
    let text = ".def amplify, 1, 1\n.uniform gain, 1, 0, 10\n%r0 = fmag %r0, %s0, -0, 1";
    let program = assemble(text).unwrap();
    let (inputs, indices) = (
        application.buffer(&[2.0_f32; 4]),
        application.buffer(&[0; 4]),
    );
    for (bakes, is_per_lane) in [(false, false), (true, false), (false, true)] {
        let mut engine = application.gpu.engine(&program).unwrap();
        if bakes {
            engine.bake();
            assert_eq!(engine.wait_for_bake(), Baking::Done);
        }
        let outputs = [(); 2].map(|()| application.buffer(&[UNWRITTEN; 4]));
        let mut binding = Binding::new(&program);
        let frame = |encoder: &mut _| {
            for (gain, outputs) in [3.0, 5.0].into_iter().zip(&outputs) {
                binding.set("gain", &[gain])?;
                engine.bind(&binding)?;
                let batch = Batch::new(4, &inputs, outputs);
                let per_lane = is_per_lane.then(|| batch.per_lane(&indices));
                engine.record(encoder, &per_lane.unwrap_or(batch))?;
            }
            Ok(())
        };
        application.submit(frame).unwrap();
        let found = outputs.map(|it| application.read(&it, 0, 1).unwrap()[0]);
        assert_eq!(found, [6.0, 10.0]);
    }
}

#[test]
fn the_binding_of_another_program_is_refused() {
    let Some(gpu) = Gpu::for_tests() else { return };
    let plain = random::program(1, size([3, 2, 8, 30]));
    let [own, other] = [1, 2].map(|seed| random::with_uniforms(seed, &plain));
    let mut engine = gpu.engine(&own).unwrap();
    for binding in [&other, &plain].map(Binding::new) {
        assert_eq!(engine.bind(&binding), Err(BindError::OtherProgram));
    }
    let (index, programs) = (1, 1);
    let missing = Err(BindError::NoSuchProgram { index, programs });
    assert_eq!(engine.bind_lane(1, &Binding::new(&own)), missing);
}
