//! A graph in f64 on the points of a fit, with the derivative of the error by every value.

use super::linear::{POINTS, Row, add_scaled};
use super::points::Points;
use crate::cases::ulp_of;
use crate::graph::{Graph, Node, Slot, Source};
use crate::vectorized::select;

/// An error this many times the tolerance has no slope worth following.
const HOPELESS: f64 = 1e13;

/// The factor and addend of each value in f64. They count only where the graph has a literal.
pub type Literals = Vec<[f64; 2]>;

pub fn literals_of(graph: &Graph) -> Literals {
    let mut literals = vec![[0.0; 2]; graph.values()];
    for (slot, literal) in graph.literals() {
        literals[slot.value][slot.side()] = literal.into();
    }
    literals
}

#[derive(Default)]
pub struct Trace {
    pub values: Vec<Row>,
    /// The derivative of the weighted error by each node's sum: zero where its guard is false.
    pub slopes: Vec<Row>,
}

impl Trace {
    /// Runs the graph, and returns the error at each point as a multiple of the tolerance.
    pub fn forward(&mut self, graph: &Graph, literals: &Literals, points: &Points) -> Row {
        self.load(graph, points);
        vectorized! {
            for (value, node) in graph.indexed() {
                self.values[value] = self.step(node, literals[value]);
            }
            let mut errors = self.values[graph.output];
            for (point, error) in errors.iter_mut().enumerate() {
                let scaled = (*error - points.want[point]) * points.scale[point];
                *error = if scaled.abs() < HOPELESS { scaled } else { HOPELESS };
            }
            errors
        }
    }

    pub fn load(&mut self, graph: &Graph, points: &Points) {
        self.values.resize(graph.values(), [0.0; POINTS]);
        self.values[1..=graph.inputs].copy_from_slice(&points.inputs[..graph.inputs]);
    }

    #[inline(always)]
    pub fn operand(&self, source: Source, literal: f64) -> Row {
        match source {
            Source::Value(value) => self.values[value],
            Source::Literal(_) => [literal; POINTS],
        }
    }

    #[inline(always)]
    pub fn step(&self, node: &Node, [b, c]: [f64; 2]) -> Row {
        let (b, c) = (self.operand(node.b, b), self.operand(node.c, c));
        let mut result = self.values[node.a];
        for point in 0..POINTS {
            result[point] = result[point].mul_add(b[point], c[point]);
        }
        if node.is_discrete {
            for value in &mut result {
                *value = f64::from(*value as f32);
            }
        }
        match node.guard {
            Some(guard) => select(
                &self.values[guard.test],
                &result,
                &self.values[guard.fallback],
            ),
            None => result,
        }
    }

    /// Finds the slopes after `forward`, given the derivative of the error by the output.
    pub fn backward(&mut self, graph: &Graph, literals: &Literals, seed: &Row) {
        self.slopes.clear();
        self.slopes.resize(graph.values(), [0.0; POINTS]);
        self.slopes[graph.output] = *seed;
        vectorized! {
            for (value, node) in graph.indexed().rev() {
                let mut slope = self.slopes[value];
                if let Some(guard) = node.guard {
                    let test = &self.values[guard.test];
                    let kept = select(test, &[0.0; POINTS], &slope);
                    add_scaled(&mut self.slopes[guard.fallback], 1.0, &kept);
                    slope = select(test, &slope, &[0.0; POINTS]);
                    self.slopes[value] = slope;
                }
                let b = self.operand(node.b, literals[value][0]);
                add_product(&mut self.slopes[node.a], &slope, &b);
                if let Source::Value(b) = node.b {
                    add_product(&mut self.slopes[b], &slope, &self.values[node.a]);
                }
                if let Source::Value(c) = node.c {
                    add_scaled(&mut self.slopes[c], 1.0, &slope);
                }
            }
        }
    }

    /// The derivative of the error by one literal.
    #[inline(always)]
    pub fn column(&self, graph: &Graph, slot: Slot) -> Row {
        if slot.is_addend {
            return self.slopes[slot.value];
        }
        let mut column = [0.0; POINTS];
        let a = &self.values[graph.node(slot.value).a];
        add_product(&mut column, &self.slopes[slot.value], a);
        column
    }

    /// The most that rounding one value to f32 adds to the error.
    #[inline(always)]
    pub fn rounding(&self, value: usize) -> Row {
        let mut errors = self.slopes[value];
        for (error, &value) in errors.iter_mut().zip(&self.values[value]) {
            *error = error.abs() * 0.5 * ulp_of(value);
        }
        errors
    }
}

/// Skips what overflowed: that happens on paths which a guard discards.
#[inline(always)]
fn add_product(sum: &mut Row, left: &Row, right: &Row) {
    for point in 0..POINTS {
        let product = left[point] * right[point];
        sum[point] += if product.abs() < 1e100 { product } else { 0.0 };
    }
}

/// The derivative of the weighted error by the output.
pub fn seed(errors: &Row, weights: &Row, points: &Points) -> Row {
    std::array::from_fn(|point| match errors[point] < HOPELESS {
        true => weights[point] * points.scale[point],
        false => 0.0,
    })
}
