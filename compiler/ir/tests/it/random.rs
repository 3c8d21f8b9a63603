//! Random functions with any acyclic control flow, and an interpreter for them that shares nothing
//! with the compiler.

use fastrand::Rng;
use fmag_ir::{Block, Function, FunctionBuilder, Parameter, Signature, Site, Value};

const VARIABLES: usize = 5;
const CONSTANTS: [f32; 14] = [
    0.0, 0.0, 1.0, 1.0, -1.0, 2.0, 0.5, -0.25, 3.0, 0.1, -7.3, 4.0, 1.5, -2.0,
];
const EXTREMES: [f32; 6] = [3e38, -3e38, 1e-38, 1e-30, f32::INFINITY, f32::NEG_INFINITY];
const OPERATIONS: [&str; 27] = [
    "add", "add", "sub", "sub", "mul", "mul", "mul", "neg", "neg", "abs", "min", "max", "fma",
    "fmag", "select", "select", "less", "less", "at least", "equal", "unequal", "not", "and", "or",
    "copy", "scale", "square",
];

#[derive(Clone, Copy, Debug)]
enum Operand {
    Variable(usize),
    Constant(f32),
}

#[derive(Debug)]
struct Assignment {
    target: usize,
    operation: &'static str,
    operands: [Operand; 5],
}

#[derive(Debug)]
enum Exit {
    Jump(usize),
    Branch(usize, usize, usize),
    Return(Vec<Operand>),
}

/// Blocks of assignments to a few variables.
#[derive(Debug)]
pub struct Sample {
    signature: Signature,
    blocks: Vec<(Vec<Assignment>, Exit)>,
}

pub type Slopes = [f64; 4];

/// What one run of a sample did.
pub struct Trace {
    pub outputs: Vec<f32>,
    /// The site and the value of each assignment.
    pub assigned: Vec<(Site, f32)>,
    /// Whether a minimum or maximum met a NaN, so that the outputs are not determined.
    pub is_ambiguous: bool,
    /// Whether every value was a small multiple of 1/64, so that any rearrangement is exact.
    pub is_exact: bool,
    /// The derivative of each output by each input.
    pub slopes: Vec<Slopes>,
    /// Whether the path met no kink, and only moderate values and slopes.
    pub is_smooth: bool,
}

fn site(block: usize, position: usize) -> Site {
    Site((block * 100 + position) as u32)
}

impl Sample {
    pub fn new(rng: &mut Rng) -> Self {
        let has_extremes = rng.u8(..4) == 0;
        let operand = |rng: &mut Rng| match rng.u8(..20) {
            0 if has_extremes => Operand::Constant(rng.choice(EXTREMES).unwrap()),
            0..5 => Operand::Constant(rng.choice(CONSTANTS).unwrap()),
            _ => Operand::Variable(rng.usize(..VARIABLES)),
        };
        let mut signature = Signature::scalars("main", rng.usize(1..=4), rng.usize(1..=4));
        for parameter in &mut signature.parameters {
            let low = rng.choice([-4.0, -1.0, 0.0, 0.5, 1.0]).unwrap();
            parameter.range = rng
                .bool()
                .then_some((low, low + rng.choice([1.0, 2.0, 8.0]).unwrap()));
        }
        let count = rng.choice([1, 1, 2, 4, 6, 10, 16]).unwrap();
        let is_chain = rng.u8(..3) == 0;
        let blocks = (0..count).map(|block| {
            let assignments = (0..rng.usize(..=(30 / count).max(4))).map(|_| Assignment {
                target: rng.usize(..VARIABLES),
                operation: rng.choice(OPERATIONS).unwrap(),
                operands: std::array::from_fn(|_| operand(rng)),
            });
            let assignments = assignments.collect();
            let later = |rng: &mut Rng| match is_chain && rng.u8(..4) > 0 {
                true => count - 1,
                false => rng.usize(block + 1..count.min(block + 5)),
            };
            let exit = match rng.u8(..12) {
                roll if roll == 0 || block + 1 == count => {
                    Exit::Return((0..signature.outputs()).map(|_| operand(rng)).collect())
                }
                1 | 2 => Exit::Jump(later(rng)),
                3..7 => Exit::Branch(rng.usize(..VARIABLES), block + 1, later(rng)),
                _ => Exit::Branch(rng.usize(..VARIABLES), later(rng), block + 1),
            };
            (assignments, exit)
        });
        let blocks = blocks.collect();
        Self { signature, blocks }
    }

    pub fn inputs(&self, rng: &mut Rng) -> Vec<f32> {
        let input = |parameter: &Parameter| match (parameter.range, rng.u8(..8)) {
            (Some((low, high)), 0..5) => low + (high - low) * f32::from(rng.u8(..=4)) / 4.0,
            (Some((low, high)), _) => low + (high - low) * rng.f32(),
            (None, 0) => rng
                .choice([
                    f32::NAN,
                    1e-45,
                    f32::MAX,
                    f32::from_bits(rng.clone().u32(..)),
                ])
                .unwrap(),
            (None, 1) => rng.choice(EXTREMES).unwrap(),
            (None, 2..6) => f32::from(rng.i8(-6..=6)) / 2.0,
            (None, _) => rng.f32() * 8.0 - 4.0,
        };
        self.signature.parameters.iter().map(input).collect()
    }

    pub fn run(&self, inputs: &[f32]) -> Trace {
        let mut variables: [f32; VARIABLES] = std::array::from_fn(|i| inputs[i % inputs.len()]);
        let is_short = |value: f32| {
            value.abs() < 64.0
                && (value * 64.0).fract() == 0.0
                && (value == 0.0 || value.abs() > 0.01)
        };
        let mut trace = Trace {
            outputs: Vec::new(),
            assigned: Vec::new(),
            is_ambiguous: false,
            is_exact: inputs.iter().all(|&input| is_short(input)),
            slopes: Vec::new(),
            is_smooth: inputs.iter().all(|input| input.abs() < 1e3),
        };
        let mut slopes: [Slopes; VARIABLES] =
            std::array::from_fn(|i| std::array::from_fn(|by| f64::from(by == i % inputs.len())));
        let slopes_of = |slopes: &[Slopes], operand| match operand {
            Operand::Variable(index) => slopes[index],
            Operand::Constant(_) => [0.0; 4],
        };
        let read = |variables: &[f32], operand| match operand {
            Operand::Variable(index) => variables[index],
            Operand::Constant(value) => value,
        };
        let mut block = 0;
        loop {
            let (assignments, exit) = &self.blocks[block];
            for (position, assignment) in assignments.iter().enumerate() {
                let operands = assignment.operands.map(|operand| read(&variables, operand));
                let value = apply(assignment.operation, operands);
                trace.is_ambiguous |= matches!(assignment.operation, "min" | "max")
                    && (operands[0].is_nan() || operands[1].is_nan());
                trace.is_exact &= is_short(value) && operands[..2].iter().all(|&v| is_short(v));
                trace.assigned.push((site(block, position), value));
                variables[assignment.target] = value;

                let partials = partials(assignment.operation, operands.map(f64::from));
                let inner = assignment.operands.map(|it| slopes_of(&slopes, it));
                let chained = |by| (0..5).map(|i| partials[i] * inner[i][by]).sum::<f64>();
                slopes[assignment.target] = std::array::from_fn(chained);
                let mut numbers = (partials.into_iter())
                    .chain(slopes[assignment.target])
                    .chain([value.into()]);
                trace.is_smooth &= numbers.all(|it| it.abs() < 1e3);
            }
            block = match *exit {
                Exit::Jump(target) => target,
                Exit::Branch(guard, then, _) if variables[guard] > 0.0 => then,
                Exit::Branch(_, _, otherwise) => otherwise,
                Exit::Return(ref results) => {
                    trace.outputs = results
                        .iter()
                        .map(|&result| read(&variables, result))
                        .collect();
                    trace.slopes = results.iter().map(|&it| slopes_of(&slopes, it)).collect();
                    return trace;
                }
            };
        }
    }

    pub fn build(&self) -> Function {
        self.build_with_uniforms(&[])
    }

    pub fn build_with_uniforms(&self, uniforms: &[usize]) -> Function {
        let mut f = FunctionBuilder::new(self.signature.clone()).unwrap();
        uniforms.iter().for_each(|&it| f.set_uniform(it).unwrap());
        let inputs = f.inputs();
        let mut labels = vec![f.current_block()];
        labels.resize_with(self.blocks.len(), || f.new_block());
        let mut arriving: Vec<Vec<(Block, [Value; VARIABLES])>> = vec![Vec::new(); labels.len()];
        for (block, (assignments, exit)) in self.blocks.iter().enumerate() {
            f.switch_to(labels[block]).unwrap();
            let mut variables = std::array::from_fn(|variable| match &arriving[block][..] {
                [] => inputs[variable % inputs.len()],
                edges => {
                    let pairs = edges.iter().map(|(from, values)| (*from, values[variable]));
                    f.phi(&pairs.collect::<Vec<_>>()).unwrap()
                }
            });
            let read = |f: &mut FunctionBuilder, variables: &[Value], operand| match operand {
                Operand::Variable(index) => variables[index],
                Operand::Constant(value) => f.constant(value),
            };
            for (position, assignment) in assignments.iter().enumerate() {
                f.set_site(site(block, position));
                let operands = assignment
                    .operands
                    .map(|operand| read(&mut f, &variables, operand));
                variables[assignment.target] =
                    build(&mut f, assignment.operation, operands).unwrap();
                f.observe(&[variables[assignment.target]]).unwrap();
            }
            let mut targets = match *exit {
                Exit::Jump(target) => f.jump(labels[target]).map(|()| vec![target]),
                Exit::Branch(guard, then, otherwise) => f
                    .branch(variables[guard], labels[then], labels[otherwise])
                    .map(|()| vec![then, otherwise]),
                Exit::Return(ref results) => {
                    let results = results
                        .iter()
                        .map(|&result| read(&mut f, &variables, result));
                    let results: Vec<_> = results.collect();
                    f.ret(&results).map(|()| Vec::new())
                }
            }
            .unwrap();
            targets.dedup();
            for target in targets {
                arriving[target].push((labels[block], variables));
            }
        }
        f.finish().unwrap()
    }
}

fn apply(operation: &str, [a, b, c, d, e]: [f32; 5]) -> f32 {
    let differ = a.partial_cmp(&b).is_some_and(std::cmp::Ordering::is_ne);
    match operation {
        "add" => a + b,
        "sub" => a - b,
        "mul" => a * b,
        "neg" => -a,
        "abs" => a.abs(),
        "min" => a.min(b),
        "max" => a.max(b),
        "fma" => a.mul_add(b, c),
        "fmag" => {
            if e > 0.0 {
                a.mul_add(b, c)
            } else {
                d
            }
        }
        "select" => {
            if c > 0.0 {
                a
            } else {
                b
            }
        }
        "less" => f32::from(a < b),
        "at least" => 1.0 - f32::from(a < b),
        "equal" => f32::from(!differ),
        "unequal" => f32::from(differ),
        "not" => 1.0 - f32::from(a > 0.0),
        "and" => f32::from(a > 0.0 && b > 0.0),
        "or" => f32::from(a > 0.0 || b > 0.0),
        "copy" => a,
        "scale" => a * 2.0 - 1.0,
        "square" => a * a,
        _ => unreachable!("{operation}"),
    }
}

/// The derivative of an operation by each operand, which is NaN at a kink.
fn partials(operation: &str, [a, b, c, _, e]: [f64; 5]) -> [f64; 5] {
    let of_two = |first, second| [first, second, 0.0, 0.0, 0.0];
    let either = |is_first: bool| of_two(is_first.into(), (!is_first).into());
    match operation {
        "min" | "max" if a == b => of_two(f64::NAN, f64::NAN),
        "abs" if a == 0.0 => of_two(f64::NAN, 0.0),
        "add" => of_two(1.0, 1.0),
        "sub" => of_two(1.0, -1.0),
        "mul" => of_two(b, a),
        "neg" => of_two(-1.0, 0.0),
        "abs" => of_two(a.signum(), 0.0),
        "min" => either(a < b),
        "max" => either(a > b),
        "select" => either(c > 0.0),
        "fmag" if e > 0.0 => [b, a, 1.0, 0.0, 0.0],
        "fmag" => [0.0, 0.0, 0.0, 1.0, 0.0],
        "fma" => [b, a, 1.0, 0.0, 0.0],
        "copy" => of_two(1.0, 0.0),
        "scale" => of_two(2.0, 0.0),
        "square" => of_two(2.0 * a, 0.0),
        _ => [0.0; 5],
    }
}

fn build(
    f: &mut FunctionBuilder,
    operation: &str,
    [a, b, c, d, e]: [Value; 5],
) -> Result<Value, fmag_ir::BuildError> {
    match operation {
        "add" => f.add(a, b),
        "sub" => f.sub(a, b),
        "mul" => f.mul(a, b),
        "neg" => f.neg(a),
        "abs" => f.abs(a),
        "min" => f.min(a, b),
        "max" => f.max(a, b),
        "fma" => f.fma(a, b, c),
        "fmag" => f.fmag(a, b, c, d, e),
        "select" => f.select(a, b, c),
        "less" => f.less(a, b),
        "at least" => f.greater_equal(a, b),
        "equal" => f.equal(a, b),
        "unequal" => f.not_equal(a, b),
        "not" => f.not(a),
        "and" | "or" => {
            let (a, b) = (f.is_positive(a)?, f.is_positive(b)?);
            if operation == "and" {
                f.and(a, b)
            } else {
                f.or(a, b)
            }
        }
        "copy" => Ok(a),
        "scale" => {
            let (two, one) = (f.constant(2.0), f.constant(1.0));
            let doubled = f.mul(a, two)?;
            f.sub(doubled, one)
        }
        "square" => f.mul(a, a),
        _ => unreachable!("{operation}"),
    }
}
