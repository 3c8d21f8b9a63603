//! Moves factors on a graph's input and result into its literals.
//!
//! Each value may be scaled on its own, but a product of two values takes both factors, and a value
//! that is added or overwritten must have its reader's. In logarithms those are linear equations.

use crate::fit::linear::{Factors, MAX_UNKNOWNS, POINTS, Row};
use crate::graph::Source::{Literal, Value};
use crate::graph::{Graph, INPUT, ZERO};

/// A graph and a factor whose product is `gain * graph(scale * x)`. The factor is 1 if possible.
pub fn rescaled(graph: &Graph, scale: f64, gain: f64) -> Option<(Graph, f64)> {
    if scale <= 0.0 || graph.values() > MAX_UNKNOWNS {
        return None;
    }
    let with_gain = (gain != 0.0).then(|| factors(graph, scale, Some(gain.abs())));
    let (factors, rest) = match with_gain.flatten() {
        Some(factors) => (factors, gain.signum()),
        None => {
            let factors = factors(graph, scale, None)?;
            let rest = gain / factors[graph.output];
            (factors, rest)
        }
    };
    let mut scaled = graph.clone();
    for (value, node) in (graph.first_node()..).zip(&mut scaled.nodes) {
        if let Literal(b) = &mut node.b {
            *b = (f64::from(*b) * factors[value] / factors[node.a]) as f32;
        }
        if let Literal(c) = &mut node.c {
            *c = (f64::from(*c) * factors[value]) as f32;
        }
    }
    Some((scaled, rest))
}

/// For each value, how many times larger it is in the new graph.
fn factors(graph: &Graph, scale: f64, gain: Option<f64>) -> Option<Vec<f64>> {
    let mut equations = vec![(vec![(INPUT, 1.0)], -libm::log(scale))];
    equations.extend(gain.map(|gain| (vec![(graph.output, 1.0)], libm::log(gain))));
    for (value, node) in graph.indexed() {
        if let Value(b) = node.b {
            equations.push((vec![(value, 1.0), (node.a, -1.0), (b, -1.0)], 0.0));
        }
        let alike = node
            .c
            .value()
            .into_iter()
            .chain(node.guard.map(|it| it.fallback));
        for other in alike.filter(|&other| other != ZERO) {
            equations.push((vec![(value, 1.0), (other, -1.0)], 0.0));
        }
    }
    let mut columns: Vec<Row> = vec![[0.0; POINTS]; graph.values()];
    let mut residuals = [0.0; POINTS];
    for (row, (terms, total)) in equations.iter().enumerate().take(POINTS) {
        (terms.iter()).for_each(|&(value, times)| columns[value][row] += times);
        residuals[row] = -total;
    }
    let mut solver = Factors::default();
    solver.factor(&columns, 1e-14);
    let logarithms = solver.solve(&residuals, |_, it| it);
    let holds = equations.iter().all(|(terms, total)| {
        let sum: f64 = terms
            .iter()
            .map(|&(it, times)| times * logarithms[it])
            .sum();
        (sum - total).abs() < 1e-6
    });
    holds.then(|| logarithms.into_iter().map(libm::exp).collect())
}
