//! Derivatives.
//!
//! Expects an outline, and gives one with no slopes and no variables. Keeps every other value.
//!
//! The nodes between the variables and the values become a graph of partial derivatives. A seed
//! travels through it forward from each variable, or backward from each value, and the direction
//! with fewer operations stays. A routine's partial derivatives come from its `derivative` fact.

mod masks;
mod terms;
mod ties;

use rustc_hash::FxHashMap;

use self::terms::{Partial, Sums, Term};
use self::ties::Ties;
use crate::graph::Graph;
use crate::op::{Call, Fma, Id, Op};
use crate::origin::Origin;
use crate::outline::{Outline, Rewriter};
use crate::plan::{Argument, Planner, Request};
use crate::routine::{Fact, Shape};
use crate::{CompileError, Limit};

/// With this many times more seeds than the other, a direction is not tried.
const HOPELESS_RATIO: usize = 4;

pub(crate) fn run(old: Outline, planner: &mut Planner) -> Result<Outline, CompileError> {
    derive(old, planner, false)
}

/// Goes forward unless that is hopeless, in step with the program, so that few values stay alive.
pub(crate) fn forward(old: Outline, planner: &mut Planner) -> Result<Outline, CompileError> {
    derive(old, planner, true)
}

fn derive(old: Outline, planner: &mut Planner, is_forward: bool) -> Result<Outline, CompileError> {
    let nodes = &old.graph.nodes;
    if !old.graph.has_variables() {
        return Ok(old);
    }
    let (mut new, mut map) = (Rewriter::new(&old, planner), old.graph.input_map());
    let mut index = old.graph.inputs();
    // For each new node, the node of the program itself that it can follow.
    let mut places = Vec::from_iter(0..index);
    while let Some(&(mut node)) = nodes.get(index) {
        let wanted = Vec::from_iter(
            slopes_from(&old.graph, index).map(|pair| pair.map(|id| id.through(&map))),
        );
        if wanted.is_empty() {
            node.op = node.op.map(|id| id.through(&map));
            map[index] = new.keep(node, old.estimates[index]);
            places.push(places.len());
        } else {
            let slopes = differentiate(&mut new, &wanted, is_forward, node.origin.computing(None))?;
            map[index..][..slopes.len()].copy_from_slice(&slopes);
            for node in &new.graph.nodes[places.len()..] {
                let reads = node.op.reads().into_iter();
                places.push(reads.map(|read| places[read]).max().unwrap_or(0));
            }
        }
        index += wanted.len().max(1);
    }
    let outputs = old.graph.outputs.iter().map(|id| id.through(&map));
    let mut outline = new.finish(outputs.collect());
    for node in &mut outline.graph.nodes {
        if let Op::Variable(value) = node.op {
            node.op = Op::copy(value);
        }
    }
    if is_forward {
        let mut order = Vec::from_iter(outline.graph.inputs()..places.len());
        order.sort_by_key(|&index| places[index]);
        let all = (0..outline.graph.inputs()).chain(order.iter().copied());
        outline.estimates = all.map(|index| outline.estimates[index]).collect();
        outline.graph = outline.graph.reordered(order);
    }
    Ok(outline)
}

/// The value and the variable of each slope from `start` on that needs none of the others.
fn slopes_from(graph: &Graph, start: usize) -> impl Iterator<Item = [Id; 2]> {
    let is_earlier = move |id: Id| id.node().is_none_or(|index| index < start);
    (graph.nodes[start..].iter()).map_while(move |node| match node.op {
        Op::Slope(value, variable) if is_earlier(value) => Some([value, variable]),
        _ => None,
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Forward,
    Backward,
}

struct Edge {
    operand: Id,
    reader: Id,
    partial: Partial,
}

fn differentiate(
    new: &mut Rewriter,
    wanted: &[[Id; 2]],
    is_forward: bool,
    origin: Origin,
) -> Result<Vec<Id>, CompileError> {
    let [values, variables] = [0, 1].map(|side| {
        let mut ids = Vec::from_iter(wanted.iter().map(|pair| pair[side]));
        ids.retain(|id| !id.is_constant());
        ids.sort_unstable();
        ids.dedup();
        ids
    });
    let (mut edges, nodes) = (Vec::new(), between(new, &variables, &values));
    let ties = Ties::among(&new.graph, &nodes);
    for node in nodes {
        let edge = |(operand, partial)| Edge {
            operand,
            reader: node,
            partial,
        };
        edges.extend(partials(new, node, &ties, origin)?.into_iter().map(edge));
    }
    let directions = [
        (Direction::Forward, &variables),
        (Direction::Backward, &values),
    ];
    let fewest = variables.len().min(values.len());
    let mut attempts = Vec::new();
    for (direction, seeds) in directions {
        if seeds.len() > fewest * HOPELESS_RATIO || is_forward && !attempts.is_empty() {
            continue;
        }
        let start = new.graph.nodes.len();
        let mut sums = Sums::new(new, origin, direction == Direction::Forward);
        let mut slopes = vec![Id::ZERO; wanted.len()];
        for &seed in seeds {
            sums.stay_within_limits(edges.len() + wanted.len())?;
            let reached = propagate(&mut sums, &edges, seed, direction);
            for (slope, &[value, variable]) in slopes.iter_mut().zip(wanted) {
                let (from, to) = match direction {
                    Direction::Forward => (variable, value),
                    Direction::Backward => (value, variable),
                };
                if from == seed
                    && let Some(term) = reached.get(&to).and_then(|terms| sums.add(terms))
                {
                    *slope = sums.value(term);
                }
            }
        }
        attempts.push((length(&new.graph, start, &slopes), slopes));
    }
    let shortest = attempts.into_iter().min_by_key(|&(length, _)| length);
    Ok(shortest.map_or_else(|| vec![Id::ZERO; wanted.len()], |(_, slopes)| slopes))
}

/// The nodes through which a variable changes a value, in order.
fn between(new: &mut Rewriter, variables: &[Id], values: &[Id]) -> Vec<Id> {
    let (Some(first), Some(last)) = (variables.first(), values.last()) else {
        return Vec::new();
    };
    let span = first.index()..(last.index() + 1).max(first.index());
    new.planner.steps += span.len();
    let place = |id: Id| {
        id.node()
            .filter(|n| span.contains(n))
            .map(|n| n - span.start)
    };
    let (mut changes, mut matters) = (vec![false; span.len()], vec![false; span.len()]);
    for (marks, ids) in [(&mut changes, variables), (&mut matters, values)] {
        (ids.iter().filter_map(|&id| place(id))).for_each(|place| marks[place] = true);
    }
    let sources = |place_of_node: usize| {
        let op = new.graph.nodes[span.start + place_of_node].op;
        sloped_operands(op, new.planner).filter_map(place)
    };
    let mut is_fed = vec![false; span.len()];
    for node in 0..span.len() {
        is_fed[node] = sources(node).any(|source| changes[source]);
        changes[node] |= is_fed[node];
    }
    for node in (0..span.len()).rev() {
        if matters[node] {
            sources(node).for_each(|source| matters[source] = true);
        }
    }
    let nodes = (0..span.len()).filter(|&node| is_fed[node] && matters[node]);
    nodes.map(|node| Id::of_node(span.start + node)).collect()
}

/// The operands by which an operation can have a slope.
fn sloped_operands(op: Op, planner: &Planner) -> impl Iterator<Item = Id> + use<> {
    let is_flat = |call| {
        let shape = planner.routine(call).shape();
        matches!(shape, Some(Shape::Steps | Shape::Scrambled))
    };
    op.operands().take(match op {
        Op::Call(call) if is_flat(call) => 0,
        // The guard comes last.
        Op::Fmag { .. } => 4,
        _ => usize::MAX,
    })
}

/// The derivative of a node by each operand.
fn partials(
    new: &mut Rewriter,
    node: Id,
    ties: &Ties,
    origin: Origin,
) -> Result<Vec<(Id, Partial)>, CompileError> {
    let plain = |operand| (operand, Partial::of(Id::ONE));
    let of_fma = |Fma { a, b, c }: Fma| match a == b {
        true => vec![(a, Partial::of(a).times(2.0)), plain(c)],
        false => vec![(a, Partial::of(b)), (b, Partial::of(a)), plain(c)],
    };
    let choice = |guard: Id, then: Vec<(Id, Partial)>, (other, otherwise): (Id, Partial)| {
        let then = then.into_iter().map(|(id, it)| (id, it.only(guard, true)));
        then.chain([(other, otherwise.only(guard, false))])
            .collect()
    };
    let mut partials = match new.graph.op(node) {
        Op::Given | Op::Slope(..) => Vec::new(),
        Op::Variable(value) | Op::Boundary(value, _) => vec![plain(value)],
        Op::Fma(fma) => of_fma(fma),
        Op::Fmag {
            value,
            fallback,
            guard,
        } => choice(guard, of_fma(value), plain(fallback)),
        Op::Abs(gap) => {
            let negated = (gap, Partial::of(Id::MINUS_ONE));
            let written = gap.node().and_then(|it| new.graph.nodes[it].op.as_fma());
            let turned = written.filter(|it| it.b == Id::MINUS_ONE);
            let turned = turned.map(|it| ties.excess(node, it.c, it.a));
            match turned.filter(|it| Some(it.0) != written) {
                Some((excess, loose)) => {
                    let excess = new.push(Op::Fma(excess), loose, origin);
                    choice(excess, vec![negated], plain(gap))
                }
                None => choice(gap, vec![plain(gap)], negated),
            }
        }
        op @ (Op::Min(a, b) | Op::Max(a, b)) => {
            let (excess, loose) = ties.excess(node, a, b);
            let (a, b) = (excess.c, excess.a);
            let excess = new.push(Op::Fma(excess), loose, origin);
            match op {
                Op::Max(..) => choice(excess, vec![plain(a)], plain(b)),
                _ => choice(excess, vec![plain(b)], plain(a)),
            }
        }
        Op::Call(call) => {
            let slopes = slopes_of_routine(new, call, node, origin)?;
            let arguments = call.arguments().iter().copied();
            arguments.zip(slopes.into_iter().map(Partial::of)).collect()
        }
    };
    partials.retain(|(operand, _)| !operand.is_constant());
    Ok(partials)
}

fn slopes_of_routine(
    new: &mut Rewriter,
    call: Call,
    result: Id,
    origin: Origin,
) -> Result<Vec<Id>, CompileError> {
    let mut request: Request = new.planner[call].request.clone();
    let Some(rule) = new.planner.helper(request.function, Fact::Derivative)? else {
        let symbol = new.planner.function(call).symbol();
        let message = format!("the routine `{symbol}` declares no derivative");
        return Err(CompileError::Internal(message));
    };
    request.function = rule;
    (request.arguments).push(Argument::Value(new.estimate(result)));
    new.inline(&request, &[call.arguments(), &[result]].concat(), origin)
}

/// What arrives at each node from `seed`. Terms that went on from a node are already added up.
fn propagate(
    sums: &mut Sums,
    edges: &[Edge],
    seed: Id,
    direction: Direction,
) -> FxHashMap<Id, Vec<Term>> {
    let mut reached = FxHashMap::from_iter([(seed, vec![Term::SEED])]);
    let mut cross = |from: Id, to: Id, partial: Partial| {
        let Some(terms) = reached.get_mut(&from) else {
            return;
        };
        let sum = sums.add(terms);
        *terms = Vec::from_iter(sum);
        let onward = sum.and_then(|term| sums.multiply(term, partial));
        reached.entry(to).or_default().extend(onward);
    };
    match direction {
        Direction::Forward => {
            (edges.iter()).for_each(|it| cross(it.operand, it.reader, it.partial))
        }
        Direction::Backward => {
            (edges.iter().rev()).for_each(|it| cross(it.reader, it.operand, it.partial));
        }
    }
    reached
}

/// About how many instructions from the node `start` on the `results` need.
fn length(graph: &Graph, start: usize, results: &[Id]) -> usize {
    let mut is_needed = vec![false; graph.nodes.len() - start];
    let place = |id: Id| id.node()?.checked_sub(start);
    (results.iter().filter_map(|&id| place(id))).for_each(|place| is_needed[place] = true);
    let mut length = 0;
    for (offset, node) in graph.nodes[start..].iter().enumerate().rev() {
        if is_needed[offset] {
            length += 1 + usize::from(node.op.fallback().is_some_and(Id::is_constant));
            (node.op.operands().filter_map(place)).for_each(|place| is_needed[place] = true);
        }
    }
    length
}

impl Sums<'_, '_, '_> {
    /// Counts the work that is about to be done.
    fn stay_within_limits(&mut self, steps: usize) -> Result<(), CompileError> {
        let planner = &mut *self.new.planner;
        (planner.poll)();
        planner.steps += steps;
        match Limit::passed(self.new.graph.nodes.len(), planner.steps) {
            Some(limit) => Err(planner.too_large(limit, self.origin)),
            None => Ok(()),
        }
    }
}
