//! Test cases with their wanted values, laid out for running candidates on many at once.

use crate::graph::{Graph, Source};
use crate::vectorized::{fma, select};

/// One or two numbers.
pub type Input = [f32; 2];

const LANES: usize = 64;
type Lanes = [f32; LANES];

#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub input: Input,
    pub want: f64,
    /// Turns a distance from `want` into a multiple of the tolerance.
    pub scale: f64,
}

impl Case {
    /// The error of `got`, as a multiple of the tolerance.
    pub fn error(&self, got: f32) -> f64 {
        distance(got, self.want) * self.scale
    }
}

#[derive(Clone)]
struct Block {
    inputs: [Lanes; 2],
    want: [f64; LANES],
    scale: [f64; LANES],
}

impl Block {
    /// A block of up to `LANES` cases, which repeat to fill it.
    fn new(cases: &[Case]) -> Self {
        let case = |lane: usize| cases[lane % cases.len()];
        Self {
            inputs: [0, 1].map(|axis| std::array::from_fn(|lane| case(lane).input[axis])),
            want: std::array::from_fn(|lane| case(lane).want),
            scale: std::array::from_fn(|lane| case(lane).scale),
        }
    }

    fn case(&self, lane: usize) -> Case {
        Case {
            input: [self.inputs[0][lane], self.inputs[1][lane]],
            want: self.want[lane],
            scale: self.scale[lane],
        }
    }

    #[inline(always)]
    fn run<'a>(&self, graph: &Graph, scratch: &'a mut Scratch) -> &'a Lanes {
        let values = &mut scratch.0;
        values.resize(values.len().max(graph.values()), [0.0; LANES]);
        values[1..=graph.inputs].copy_from_slice(&self.inputs[..graph.inputs]);
        for (index, node) in graph.indexed() {
            let load = |source| match source {
                Source::Value(value) => values[value],
                Source::Literal(literal) => [literal; LANES],
            };
            let sum = fma(&values[node.a], &load(node.b), &load(node.c));
            values[index] = match node.guard {
                Some(guard) => select(&values[guard.test], &sum, &values[guard.fallback]),
                None => sum,
            };
        }
        &values[graph.output]
    }
}

/// Room for a graph's values, kept between runs.
#[derive(Default)]
pub struct Scratch(Vec<Lanes>);

/// A case, and a candidate's error on it as a multiple of the tolerance.
#[derive(Clone, Copy)]
pub struct Miss {
    pub error: f64,
    pub case: Case,
}

/// A set of cases. Those that were learned last run first, since they reject the most.
#[derive(Clone)]
pub struct Cases {
    blocks: Vec<Block>,
    learned: usize,
}

impl Cases {
    pub fn new(cases: &[Case]) -> Self {
        Self {
            blocks: cases.chunks(LANES).map(Block::new).collect(),
            learned: 0,
        }
    }

    pub fn learn(&mut self, case: Case) {
        let lane = self.learned % LANES;
        if lane == 0 {
            self.blocks.push(self.blocks[0].clone());
        }
        let block = self.blocks.last_mut().expect("a block was just added");
        [block.inputs[0][lane], block.inputs[1][lane]] = case.input;
        (block.want[lane], block.scale[lane]) = (case.want, case.scale);
        self.learned += 1;
    }

    /// The case with the largest error, or an early one whose error is above `bound`.
    pub fn worst(&self, graph: &Graph, bound: f64, scratch: &mut Scratch) -> Miss {
        vectorized! {
            let mut worst = Miss { error: 0.0, case: self.blocks[0].case(0) };
            for block in self.blocks.iter().rev() {
                let got = block.run(graph, scratch);
                // Errors are never negative or NaN, so their bits are in the same order.
                let mut errors = [0; LANES];
                let mut largest = 0;
                for lane in 0..LANES {
                    let error = distance(got[lane], block.want[lane]) * block.scale[lane];
                    errors[lane] = error.to_bits();
                    largest = largest.max(errors[lane]);
                }
                if largest > worst.error.to_bits() {
                    let lane = errors.iter().position(|&error| error == largest);
                    worst.case = block.case(lane.unwrap_or(0));
                    worst.error = f64::from_bits(largest);
                    if worst.error > bound {
                        break;
                    }
                }
            }
            worst
        }
    }

    /// The wrong results, each counting from 1/2 to 1 by its wrong bits. Stops above `bound`.
    pub fn wrongness(&self, graph: &Graph, bound: f64, scratch: &mut Scratch) -> f64 {
        vectorized! {
            let mut total = 0.0;
            for block in self.blocks.iter().rev() {
                let got = block.run(graph, scratch);
                let mut sum = 0u32;
                for (&got, &want) in got.iter().zip(&block.want) {
                    let want = want as f32;
                    let gap = got.to_bits().abs_diff(want.to_bits()) >> 1;
                    let bits = ((gap.cast_signed() as f32).to_bits() >> 23).saturating_sub(126);
                    let is_right = (got == want) | (got.is_nan() & want.is_nan());
                    sum = sum.wrapping_add(if is_right { 0 } else { bits.wrapping_add(32) });
                }
                total += f64::from(sum) / 64.0;
                if total > bound {
                    break;
                }
            }
            total
        }
    }
}

/// The spacing of f32 values around `value`. It is finite even where `value` is not.
#[inline(always)]
pub fn ulp_of(value: f64) -> f64 {
    let exponent = (value.to_bits() >> 52 & 0x7FF).clamp(1023 - 126, 1023 + 127);
    f64::from_bits(exponent.wrapping_sub(23) << 52)
}

/// How far `got` is from `want`: 0 between NaNs, and infinite between a NaN and a number.
#[inline(always)]
pub fn distance(got: f32, want: f64) -> f64 {
    let got = f64::from(got);
    let difference = (got - want).abs();
    if (got == want) | (got.is_nan() & want.is_nan()) {
        0.0
    } else if difference.is_nan() {
        f64::INFINITY
    } else {
        difference
    }
}
