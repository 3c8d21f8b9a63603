//! What comes before a fit: finding the nodes that it must not touch, and a good first guess.

use super::linear::{POINTS, Row, dot};
use super::points::Points;
use super::trace::{Literals, Trace, literals_of};
use crate::graph::{Graph, Node, Source};

/// A rounding that moves the result by this many tolerances is there on purpose.
const DELIBERATE: f64 = 30.0;

impl Trace {
    /// Runs `graph` forward and backward with its own literals.
    pub fn record(&mut self, graph: &Graph, points: &Points) {
        let literals = literals_of(graph);
        self.forward(graph, &literals, points);
        self.backward(graph, &literals, &points.scale);
    }
}

/// Marks the nodes that round on purpose, those that they read, and those that read only such.
pub fn mark_discrete(graph: &mut Graph, points: &Points) {
    let first = graph.first_node();
    graph
        .nodes
        .iter_mut()
        .for_each(|node| node.is_discrete = true);
    let mut trace = Trace::default();
    trace.record(graph, points);
    let mut marks = vec![false; graph.values()];
    for (value, node) in graph.indexed().rev() {
        let rounding = trace.rounding(value);
        // A few points prove nothing: near a root, any rounding is large in ULP.
        marks[value] |= rounding.iter().filter(|&&error| error > DELIBERATE).count() > POINTS / 4;
        if marks[value] {
            node.reads().for_each(|read| marks[read] = read >= first);
        }
    }
    for value in first..graph.values() {
        let node = graph.node_mut(value);
        marks[value] |= node.reads().all(|read| marks[read]);
        node.is_discrete = marks[value];
    }
}

/// Literals with which each node of a mutant comes closest to its value in the parent.
pub fn imitate(graph: &Graph, parent: &Trace, points: &Points, trace: &mut Trace) -> Literals {
    let mut literals = literals_of(graph);
    trace.load(graph, points);
    vectorized! {
        for (value, node) in graph.indexed() {
            let mut result = trace.step(node, literals[value]);
            if let Some(origin) = node.origin
                && !node.is_discrete
                && result != parent.values[origin]
            {
                let (goal, weights) = (&parent.values[origin], &parent.slopes[origin]);
                let change = regress(node, &trace.values[node.a], &result, goal, weights);
                if change.iter().all(|change| change.is_finite()) {
                    literals[value] = [0, 1].map(|side| literals[value][side] + change[side]);
                    result = trace.step(node, literals[value]);
                }
            }
            trace.values[value] = result;
        }
    }
    literals
}

/// The changes to a node's factor and addend that take `result` closest to `goal`.
#[inline(always)]
fn regress(node: &Node, a: &Row, result: &Row, goal: &Row, weights: &Row) -> [f64; 2] {
    let (mut gap, mut factor) = ([0.0; POINTS], [0.0; POINTS]);
    for point in 0..POINTS {
        if weights[point] != 0.0 {
            gap[point] = weights[point] * (goal[point] - result[point]);
            factor[point] = weights[point] * a[point];
        }
    }
    let (ff, fw, ww) = (
        dot(&factor, &factor),
        dot(&factor, weights),
        dot(weights, weights),
    );
    let (fg, wg) = (dot(&factor, &gap), dot(weights, &gap));
    match (node.b, node.c) {
        (Source::Literal(_), Source::Literal(_)) => {
            let determinant = ff * ww - fw * fw;
            [
                (fg * ww - wg * fw) / determinant,
                (wg * ff - fg * fw) / determinant,
            ]
        }
        (Source::Literal(_), Source::Value(_)) => [fg / ff, 0.0],
        (Source::Value(_), Source::Literal(_)) => [0.0, wg / ww],
        (Source::Value(_), Source::Value(_)) => [0.0; 2],
    }
}
