//! Seeded properties of random functions. `FMAG_SEEDS=1000000` tries more of them.

use fastrand::Rng;
use fmag_ir::{
    CompileError, Compiled, Function, FunctionBuilder, Module, Options, Pass, Signature, Site,
    Value, compile, dump, evaluate,
};

use crate::random::{Sample, Trace};
use crate::{FAST, STRICT, UNOPTIMIZED, run, run_bound, same};

pub fn seeds() -> u64 {
    std::env::var("FMAG_SEEDS").map_or(3000, |seeds| seeds.parse().unwrap())
}

/// Compiles each sample, and hands `check` the result with some inputs and their traces.
fn for_samples(options: Options, check: impl Fn(&Module, &Compiled, &[f32], &Trace) -> bool) {
    for seed in 0..seeds() {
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
    for_samples(STRICT.with_max_registers(Some(5)), keeps_values);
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
    for seed in 0..seeds() {
        let mut module = Module::new();
        module.add(Sample::new(&mut Rng::with_seed(seed)).build());
        let text = module.get("main").unwrap().to_string();
        let read = Module::parse(&text).unwrap();
        let [before, after] = [module, read].map(|it| compile(&it, "main", &STRICT).unwrap());
        assert_eq!(before.program, after.program, "seed {seed}:\n{text}");
    }
}

/// A function that calls `callee` on two sets of inputs, and chooses by one more input.
fn either_call(callee: &Function) -> Function {
    let (inputs, outputs) = (callee.signature().inputs(), callee.signature().outputs());
    let signature = Signature::scalars("either", 2 * inputs + 1, outputs);
    let mut f = FunctionBuilder::new(signature).unwrap();
    let arguments = f.inputs();
    let [first, second] = [0, inputs].map(|start| {
        f.call("main", &arguments[start..][..inputs], outputs)
            .unwrap()
    });
    let choose = |(then, otherwise)| f.select(then, otherwise, arguments[2 * inputs]).unwrap();
    let results = Vec::from_iter(first.into_iter().zip(second).map(choose));
    f.ret(&results).unwrap();
    f.finish().unwrap()
}

#[test]
fn sinking_keeps_every_value() {
    let mut shortened = 0;
    for seed in 0..seeds() {
        let rng = &mut Rng::with_seed(seed);
        let sample = Sample::new(rng);
        let mut module = Module::new();
        module.add(either_call(&sample.build()));
        module.add(sample.build());
        let length = |pass| {
            dump(&module, "either", &STRICT, pass)
                .unwrap()
                .lines()
                .count()
        };
        shortened += u64::from(length(Pass::Sink) < length(Pass::FastMath));
        let program = compile(&module, "either", &STRICT).unwrap().program;
        for guard in [1.0, -1.0, f32::NAN, 0.5] {
            let [first, second] = [(); 2].map(|()| sample.inputs(rng));
            let trace = sample.run(if guard > 0.0 { &first } else { &second });
            let found = run(&program, &[first, second, vec![guard]].concat());
            assert!(
                trace.is_ambiguous || same(&found, &trace.outputs),
                "seed {seed}"
            );
        }
    }
    assert!(shortened > seeds() / 10, "{shortened}");
}

/// A tree of sums and products on three inputs, with constants that round and that nearly cancel.
fn loose_tree(f: &mut FunctionBuilder, rng: &mut Rng, depth: u32) -> Value {
    const CONSTANTS: [f32; 12] = [
        1.0,
        2.0,
        3.0,
        10.0,
        0.5,
        0.1,
        0.3,
        0.7,
        1.0 / 3.0,
        1.0 / 7.0,
        255.0,
        4095.0,
    ];
    if depth == 0 {
        return f.inputs()[rng.usize(..3)];
    }
    let left = loose_tree(f, rng, depth - 1);
    let right = match rng.u8(..8) {
        0 => left,
        1 | 2 => {
            let depth = rng.u32(..depth);
            loose_tree(f, rng, depth)
        }
        _ => f.constant(CONSTANTS[rng.usize(..CONSTANTS.len())]),
    };
    let zero = f.constant(0.0);
    match rng.u8(..10) {
        0 => f.add(left, right),
        1 | 2 => f.sub(left, right),
        3 | 4 => f.sub(right, left),
        5 => f.max(left, zero),
        6 => f.abs(left),
        _ => f.mul(left, right),
    }
    .unwrap()
}

#[test]
fn rearranged_values_stay_inside_their_ranges() {
    const ENDS: [f32; 8] = [-1.0, 0.0, 0.1, 0.3, 1.0, 3.0, 7.0, 10.0];
    for seed in 0..10 * seeds() {
        let rng = &mut Rng::with_seed(seed);
        let mut signature = Signature::scalars("main", 3, 1);
        let ranges = [(); 3].map(|()| {
            let low = rng.usize(..ENDS.len() - 1);
            (ENDS[low], ENDS[rng.usize(low + 1..ENDS.len())])
        });
        for (parameter, range) in signature.parameters.iter_mut().zip(ranges) {
            parameter.range = Some(range);
        }
        let mut f = FunctionBuilder::new(signature).unwrap();
        let uniforms = Vec::from_iter((0..3).filter(|_| seed % 2 == 1 && rng.bool()));
        uniforms.iter().for_each(|&it| f.set_uniform(it).unwrap());
        let depth = rng.u32(1..7);
        let result = loose_tree(&mut f, rng, depth);
        f.set_site(Site(1));
        f.observe(&[result]).unwrap();
        f.ret(&[result]).unwrap();
        let function = f.finish().unwrap();
        let mut module = Module::new();
        module.add(function.clone());
        let compiled = compile(&module, "main", &FAST).unwrap();
        let range = compiled.observed(Site(1)).unwrap()[0];
        for _ in 0..24 {
            let inputs = ranges.map(|(low, high)| ENDS[rng.usize(..ENDS.len())].clamp(low, high));
            let Some(&[value]) = run_bound(&compiled.program, &inputs, &uniforms).as_deref() else {
                continue;
            };
            assert!(
                range.low <= value && value <= range.high || value.is_nan() && range.may_be_nan,
                "seed {seed}: {inputs:?} gives {value:?}, outside {range:?}\n{function}"
            );
        }
    }
}
