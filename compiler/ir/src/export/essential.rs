//! Finds the multiply-adds whose rounding decides a result.
//!
//! Hashes, noise and rounding tricks subtract what they have just added, and keep the rounding
//! error. A compiler that does algebra on them gets 0. Such a step is essential, and so is all that
//! leads up to it, because it magnifies the last digit of its operands.

use super::native::{Graph, Node, Operation, Rounding, Value};

/// A term has cancelled once less than this share of it is left.
const LEFT: f64 = 1.0 / 256.0;

/// A smaller constant that is added and taken away again rounds off nothing of note.
const LEAST_ROUNDER: f64 = 4096.0;

/// A factor outside this range is there to overflow, to underflow or to find a NaN.
const USUAL_FACTORS: std::ops::Range<f32> = 1e-18..1e18;

/// A longer sum counts as one term.
const MOST_TERMS: usize = 4;

/// A value as algebra sees it: products of two values, each with its coefficient.
type Sum = Vec<([Value; 2], f64)>;

const CONSTANT_TERM: [Value; 2] = [Value::ONE; 2];

/// `scrambled` has the values that are known to magnify their last digit in some other way.
pub(super) fn mark(graph: &mut Graph, scrambled: &[Value]) {
    let mut is_fragile = Vec::new();
    let mut sums: Vec<Option<Sum>> = Vec::new();
    for node in &graph.nodes {
        let is_exact = node.operation == Operation::Fma && node.rounding != Rounding::Loose;
        let (sum, cancels) = is_exact.then(|| sum_of(node, &sums)).unzip();
        let factor = node.operands[1].constant().filter(|_| is_exact);
        // A bare `x * 0` is only a component of a vector that happens to be 0.
        let is_extreme = factor.is_some_and(|it| !USUAL_FACTORS.contains(&it.abs()))
            && node.operands[1..] != [Value::ZERO; 2];
        is_fragile.push(cancels == Some(true) || is_extreme);
        sums.push(sum.filter(|sum| sum.len() <= MOST_TERMS));
    }
    (scrambled.iter().filter_map(|it| it.node())).for_each(|it| is_fragile[it] = true);
    for (index, node) in graph.nodes.iter_mut().enumerate().rev() {
        if is_fragile[index] && has_one_right_result(node) {
            (node.reads().iter().filter_map(|it| it.node())).for_each(|it| is_fragile[it] = true);
            let is_negation = node.operands[1..] == [Value::MINUS_ONE, Value::ZERO];
            if node.operation == Operation::Fma && !is_negation {
                node.rounding = Rounding::Essential;
            }
        }
    }
}

/// Before any other node, the last digit is lost anyway.
fn has_one_right_result(node: &Node) -> bool {
    use Operation::*;
    match node.operation {
        Fma => node.rounding != Rounding::Loose,
        Select | Min | Max | Abs | Div | Sqrt | Floor | Ceil | Round | Trunc | Fract => true,
        _ => false,
    }
}

/// The terms of a multiply-add, and whether one of them cancels in it.
fn sum_of(node: &Node, sums: &[Option<Sum>]) -> (Sum, bool) {
    let terms = |value: Value| match (value.constant(), value.node().map(|it| &sums[it])) {
        (Some(number), _) => vec![(CONSTANT_TERM, number.into())],
        (_, Some(Some(sum))) => sum.clone(),
        _ => vec![([value, Value::ONE], 1.0)],
    };
    let [a, b, c] = node.operands;
    let mut sum = match b.constant().map(f64::from) {
        Some(factor) => Vec::from_iter(terms(a).into_iter().map(|(it, k)| (it, k * factor))),
        None => vec![([a.min(b), a.max(b)], 1.0)],
    };
    let mut cancels = false;
    for (term, added) in terms(c) {
        match sum.iter_mut().find(|it| it.0 == term) {
            Some((_, coefficient)) => {
                *coefficient += added;
                cancels |= coefficient.abs() < added.abs() * LEFT
                    && (term != CONSTANT_TERM || added.abs() >= LEAST_ROUNDER);
            }
            None => sum.push((term, added)),
        }
    }
    sum.retain(|&(_, coefficient)| coefficient != 0.0);
    (sum, cancels)
}
