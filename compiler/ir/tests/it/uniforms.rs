//! Programs with uniforms, against the same functions without.

use fastrand::Rng;
use fmag_ir::{BuildError, FunctionBuilder, Leaf, Module, Options, Program, Signature, compile};

use crate::properties::seeds;
use crate::random::Sample;
use crate::{FAST, STRICT, UNOPTIMIZED, run_bound, same};

#[test]
fn bound_programs_keep_every_value() {
    let mut compared = 0;
    for seed in 0..seeds() {
        let rng = &mut Rng::with_seed(seed);
        let sample = Sample::new(rng);
        let uniforms = Vec::from_iter((0..sample.inputs(rng).len()).filter(|_| rng.bool()));
        let function = sample.build_with_uniforms(&uniforms);
        let module = Module::parse(&function.to_string()).unwrap();
        for options in [UNOPTIMIZED, STRICT, FAST] {
            let program = compile(&module, "main", &options).unwrap().program;
            assert_eq!(program.uniforms().len(), uniforms.len());
            for _ in 0..8 {
                let inputs = sample.inputs(rng);
                let trace = sample.run(&inputs);
                let is_settled = !trace.is_ambiguous && (trace.is_exact || !options.fast_math);
                if let Some(found) = run_bound(&program, &inputs, &uniforms).filter(|_| is_settled)
                {
                    let expected = &trace.outputs;
                    assert!(
                        same(&found, expected),
                        "seed {seed}: {inputs:?}\n{function}"
                    );
                    compared += 1;
                }
            }
        }
    }
    assert!(compared > 10 * seeds(), "{compared}");
}

/// `main(x, u, v)`, of which `u` and `v` are uniform.
fn with_two_uniforms(body: &str, options: Options) -> Program {
    let text = format!("fn main(x: 1, u: 1 uniform, v: 1 uniform) -> (1) {{; {body}; }}");
    let mut module = Module::with_math();
    let own = Module::parse(&text.replace(';', "\n")).unwrap();
    module.add(own.get("main").unwrap().clone());
    compile(&module, "main", &options).unwrap().program
}

#[test]
fn fast_math_groups_uniform_factors_and_addends() {
    let cases = [
        ("%3 = mul %1, %0 loose; %4 = mul %3, %2 loose", 30.0),
        ("%3 = add %1, %0 loose; %4 = sub %3, %2 loose", 0.0),
        ("%3 = sub %0, %1 loose; %4 = mul %3, %2 loose", -5.0),
        (
            "%5 = mul %0, %1 loose; %3 = mul %2, %0 loose; %4 = add %5, %3 loose",
            16.0,
        ),
    ];
    for (body, expected) in cases {
        let program = with_two_uniforms(&format!("{body}; return %4"), FAST);
        assert_eq!(program.code().len(), 1, "{body}");
        let found = run_bound(&program, &[2.0, 3.0, 5.0], &[1, 2]);
        assert_eq!(found, Some(vec![expected]), "{body}");
    }
}

#[test]
fn a_uniform_divisor_leaves_only_the_last_steps() {
    for (options, longest) in [(FAST, 1), (STRICT, 4)] {
        let program = with_two_uniforms("%3 = call div(%0, %1); return %3", options);
        assert!(program.code().len() <= longest, "{:?}", program.code());
        let found = run_bound(&program, &[6.0, 4.0, 0.0], &[1, 2]).unwrap();
        assert!((found[0] - 1.5).abs() < 3e-7);
    }
}

#[test]
fn the_setup_is_strict_in_a_fast_build() {
    let body = "%3 = call div(%1, %2); %4 = call sqrt(%3); %5 = mul %0, %4 loose; return %5";
    let [fast, strict] = [FAST, STRICT].map(|options| with_two_uniforms(body, options));
    assert_eq!(fast.setup(), strict.setup());
    assert_eq!(
        run_bound(&fast, &[1.0, 735.0, 15.0], &[1, 2]),
        Some(vec![7.0])
    );
}

#[test]
fn a_description_reaches_the_program_and_has_to_fit() {
    let mut f = FunctionBuilder::new(Signature::scalars("main", 2, 1)).unwrap();
    let gain = Leaf::new("gain", 1)
        .with_default(&[3.0])
        .with_doc("Loudness.");
    let (parameters, results) = (
        vec![gain.clone(), Leaf::new("x", 1)],
        vec![Leaf::new("y", 1)],
    );
    let refused = f.describe(parameters[1..].to_vec(), results.clone());
    assert_eq!(refused, Err(BuildError::DescriptionMismatch));
    assert_eq!(f.set_uniform(2), Err(BuildError::NoParameter(2)));
    f.describe(parameters, results.clone()).unwrap();
    f.set_uniform(0).unwrap();
    let product = f.mul(f.inputs()[0], f.inputs()[1]).unwrap();
    f.ret(&[product]).unwrap();
    let mut module = Module::new();
    module.add(f.finish().unwrap());
    let program = compile(&module, "main", &STRICT).unwrap().program;
    assert_eq!(program.uniforms(), [gain]);
    assert_eq!(program.interface().results, results);
    assert_eq!(crate::run(&program, &[2.0]), [6.0]);
}
