//! Sequences that are known to follow some curve well, stretched onto another.

use std::sync::LazyLock;

use fmag_bytecode::assemble;

use super::scaling::rescaled;
use crate::fit::{Points, Trace, literals_of};
use crate::graph::Source::{Literal, Value};
use crate::graph::{Graph, INPUT, Source};

/// A graph that is ready for a fit, and its mean error in tolerances.
pub struct Start {
    pub graph: Graph,
    pub length: usize,
    pub error: f64,
}

struct Shape {
    graph: Graph,
    low: f64,
    high: f64,
}

static SHAPES: LazyLock<Vec<Shape>> = LazyLock::new(|| {
    let listings = include_str!("shapes.fasm").split("\n\n").skip(1);
    let shape = |listing| {
        let program = assemble(listing).ok()?;
        let (low, high) = program.signature().parameters[0].range?;
        Some(Shape {
            graph: Graph::from_program(&program),
            low: low.into(),
            high: high.into(),
        })
    };
    let shapes = listings.map(shape).collect::<Option<_>>();
    shapes.expect("a test keeps shapes.fasm well-formed")
});

/// Each shape under each way to map the inputs onto its own, and the polynomials.
pub fn adapted(points: &Points) -> Vec<Start> {
    let (low, high) = points.span();
    let mut starts = Vec::from_iter((1..=8).map(|degree| polynomial(degree, low, high)));
    let trace = &mut Trace::default();
    for shape in SHAPES.iter() {
        let stretch = (shape.high - shape.low) / (high - low);
        let mut maps = vec![
            (stretch, shape.low - stretch * low),
            (-stretch, shape.high + stretch * low),
        ];
        // Without a shift, a map often costs no instruction.
        let scales = [shape.high / high, shape.high / low, shape.low / low, 1.0];
        let stays_near = |scale: &f64| {
            let (first, last) = (low * scale, high * scale);
            let slack = 0.05 * (shape.high - shape.low);
            first.min(last) >= shape.low - slack && first.max(last) <= shape.high + slack
        };
        maps.extend(scales.into_iter().filter(stays_near).map(|it| (it, 0.0)));
        maps.sort_by(|a, b| a.0.total_cmp(&b.0));
        maps.dedup();
        for map in maps {
            starts.extend(regressed(&shape.graph, map, points, trace));
        }
    }
    starts
}

/// Horner's rule, around the middle of a range that lies far from 0. The fit is linear, so the
/// coefficients can start from 0.
fn polynomial(degree: usize, low: f64, high: f64) -> Start {
    let mut graph = Graph::identity(1);
    let is_far = degree > 2 && low.abs().min(high.abs()) > 2.0 * (high - low);
    let variable = match is_far {
        true => graph.push(INPUT, Literal(1.0), Literal(-low.midpoint(high) as f32)),
        false => INPUT,
    };
    graph.push(variable, Literal(0.0), Literal(0.0));
    for _ in 1..degree {
        graph.push(graph.output, Value(variable), Literal(0.0));
    }
    Start {
        length: graph.length(),
        graph,
        error: 0.0,
    }
}

/// `gain * shape(scale * x + shift) + offset`, with the best gain, and with and without an offset.
fn regressed(shape: &Graph, map: (f64, f64), points: &Points, trace: &mut Trace) -> Vec<Start> {
    let mapped = with_line_before(shape, map);
    trace.forward(&mapped, &literals_of(&mapped), points);
    let rows = (trace.values[mapped.output].iter().zip(&points.want)).zip(&points.scale);
    let mut sums = [0.0; 6];
    for ((&got, &want), &scale) in rows {
        let products = [1.0, got, want, got * got, got * want, want * want];
        for (sum, product) in sums.iter_mut().zip(products) {
            *sum += product * scale * scale;
        }
    }
    let [count, got, want, square, mixed, total] = sums;
    let gain = (count * mixed - got * want) / (count * square - got * got);
    let lines = [(mixed / square, 0.0), (gain, (want - gain * got) / count)];
    let start = |(gain, offset): (f64, f64)| {
        let error = (total - gain * mixed - offset * want).abs().sqrt();
        let absorbed = (map.1 == 0.0)
            .then(|| rescaled(shape, map.0, gain))
            .flatten();
        let (graph, gain) = absorbed.unwrap_or_else(|| (mapped.clone(), gain));
        // The fit can make up for a little.
        let gain = if (gain - 1.0).abs() < 0.05 { 1.0 } else { gain };
        let graph = with_line_after(graph, gain, offset);
        let is_finite = error.is_finite() && graph.literals().all(|it| it.1.is_finite());
        is_finite.then(|| Start {
            length: graph.length(),
            graph,
            error,
        })
    };
    lines.into_iter().filter_map(start).collect()
}

/// `shape` of `scale * x + shift`.
fn with_line_before(shape: &Graph, (scale, shift): (f64, f64)) -> Graph {
    let mut graph = shape.clone();
    let line = graph.first_node();
    let [scale, shift] = [scale as f32, shift as f32];
    graph.insert(
        line,
        crate::graph::Node::new(INPUT, Literal(scale), Literal(shift)),
    );
    graph.rename_from(line + 1, |read| if read == INPUT { line } else { read });
    // A line of a line needs no instruction between.
    for node in &mut graph.nodes[1..] {
        if let (true, Literal(b), Literal(c)) = (node.a == line, node.b, node.c) {
            (node.a, node.b, node.c) = (INPUT, Literal(b * scale), Literal(b.mul_add(shift, c)));
        }
    }
    graph.prune();
    graph
}

/// `gain * graph + offset`, in the last instruction if that has room.
fn with_line_after(mut graph: Graph, gain: f64, offset: f64) -> Graph {
    let ([gain, offset], output) = ([gain as f32, offset as f32], graph.output);
    let last = graph.node_mut(output);
    let scaled = |source: Source| match source {
        Literal(literal) => Some(Literal(literal * gain)),
        Value(_) => (gain == 1.0).then_some(source),
    };
    match (scaled(last.b), last.c, last.guard) {
        _ if (gain, offset) == (1.0, 0.0) => {}
        (Some(b), Literal(c), None) => (last.b, last.c) = (b, Literal(c.mul_add(gain, offset))),
        _ => drop(graph.push(output, Literal(gain), Literal(offset))),
    }
    graph
}
