//! Derivatives of random functions, against the chain rule along the path that a run takes.

use fastrand::Rng;
use fmag_ir::{BuildError, Function, FunctionBuilder, Module, Signature, compile, evaluate};

use crate::properties::seeds;
use crate::random::Sample;
use crate::{STRICT, UNOPTIMIZED, run};

/// The derivative of each output of `main` by each input.
fn jacobian(main: &Function) -> Function {
    let (inputs, outputs) = (main.signature().inputs(), main.signature().outputs());
    let mut f =
        FunctionBuilder::new(Signature::scalars("slopes", inputs, inputs * outputs)).unwrap();
    let variables = Vec::from_iter(f.inputs().into_iter().map(|it| f.variable(it).unwrap()));
    let mut slopes = Vec::new();
    for value in f.call("main", &variables, outputs).unwrap() {
        slopes.extend(variables.iter().map(|&it| f.gradient(value, it).unwrap()));
    }
    f.ret(&slopes).unwrap();
    f.finish().unwrap()
}

#[test]
fn slopes_follow_the_path_taken() {
    let mut compared = 0;
    for seed in 0..seeds() {
        let rng = &mut Rng::with_seed(seed);
        let sample = Sample::new(rng);
        let main = sample.build();
        let mut module = Module::new();
        module.add(jacobian(&main));
        module.add(main.clone());
        let programs = [UNOPTIMIZED, STRICT].map(|it| compile(&module, "slopes", &it).unwrap());
        for _ in 0..8 {
            let inputs = sample.inputs(rng);
            let trace = sample.run(&inputs);
            if !trace.is_smooth || trace.is_ambiguous {
                continue;
            }
            let expected = trace.slopes.iter().flat_map(|it| &it[..inputs.len()]);
            let compiled = programs.iter().map(|it| run(&it.program, &inputs));
            for found in compiled.chain([evaluate(&module, "slopes", &inputs, &STRICT).unwrap()]) {
                let is_near =
                    |(&a, b): (&f32, &f64)| (f64::from(a) - b).abs() < 2e-3 * (1.0 + b.abs());
                assert!(
                    found.iter().zip(expected.clone()).all(is_near),
                    "seed {seed}: {inputs:?} should give {:?}, and gives {found:?}\n{main}",
                    trace.slopes
                );
            }
            compared += 1;
        }
    }
    assert!(compared > 2 * seeds(), "{compared}");
}

#[test]
fn gradients_nest_and_hold_at_a_constant() {
    // The second derivative of x^3 + 1e10 is 6x.
    let text = "fn main(x: 1) -> (1) {
        %1 = variable %0; %2 = mul %1, %1; %3 = fma %2, %1, 1e10
        %4 = gradient %3, %1; %5 = gradient %4, %1; return %5
    }";
    for (point, expected) in [("%0", 30.0), ("2.0", 12.0)] {
        let text = text.replace(';', "\n").replace("%0", point);
        let program = compile(&Module::parse(&text).unwrap(), "main", &STRICT).unwrap();
        assert_eq!(run(&program.program, &[5.0]), [expected]);
    }
}

#[test]
fn a_gradient_needs_a_variable() {
    let mut f = FunctionBuilder::new(Signature::scalars("main", 1, 1)).unwrap();
    let x = f.inputs()[0];
    assert_eq!(f.gradient(x, x), Err(BuildError::NotAVariable));
}
