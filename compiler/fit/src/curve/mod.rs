//! A short search for one curve, quick enough to run while compiling.
//!
//! It starts from known shapes that resemble the curve, adds hinges where the best of them is
//! worst, and then tries to do with less. The number of fits is bounded, and time plays no part.

mod scaling;
mod shapes;

use fastrand::Rng;

use crate::cases::{Case, Cases};
use crate::draw::Draw;
use crate::fit::{Points, Trace, literals_of};
use crate::graft::Grafter;
use crate::graph::Source::{Literal, Value};
use crate::graph::{Graph, Guard, INPUT, Node};
use crate::pool::{Buffers, LONGEST, Pool};
use crate::ranked;

/// How many of the shapes of one length are fitted.
const SHAPES_PER_LENGTH: usize = 5;
/// How many changes are tried for each instruction that is to go.
const TRIES_PER_STEP: usize = 96;
/// How often a case that the judge has found is learned before the search gives up.
const APPEALS: usize = 10;
const MOST_CASES: usize = 2048;

struct Search {
    pool: Pool,
    cases: Cases,
    points: Points,
    buffers: Buffers,
    rng: Rng,
    /// The length of the shortest shapes that were not fitted yet.
    started: usize,
}

/// The shortest graph found of at most `longest` instructions that `judge` accepts, with the
/// verdict. The `cases` ascend. The judge gives a case that a graph gets wrong.
pub fn search<T>(
    cases: &[Case],
    longest: usize,
    mut judge: impl FnMut(&Graph) -> Result<T, Case>,
) -> Option<(Graph, T)> {
    let (cases, longest) = (ranked(cases, MOST_CASES), longest.min(LONGEST));
    let mut search = Search {
        pool: Pool::default(),
        cases: Cases::new(&cases),
        points: Points::ranked(&cases),
        buffers: Buffers::default(),
        rng: Rng::with_seed(0),
        started: 0,
    };
    search.start(longest);
    search.grow(longest);
    search.shrink(longest);
    let mut refusals = [0; LONGEST + 1];
    for _ in 0..APPEALS {
        let graph = search.pool.shortest_within(longest)?.graph.clone();
        let case = match judge(&graph) {
            Ok(verdict) => return Some((graph, verdict)),
            Err(case) => case,
        };
        search.pool.drop_leader(graph.length());
        search.cases.learn(case);
        search.points.learn(case);
        search.pool.reassess(&search.cases);
        refusals[graph.length()] += 1;
        if refusals[graph.length()] < 3 {
            search.add(&graph, &search.points.clone(), 2);
        }
        search.start(longest);
        search.grow(longest);
    }
    None
}

impl Search {
    fn add(&mut self, graph: &Graph, points: &Points, effort: usize) {
        let (literals, buffers) = (literals_of(graph), &mut self.buffers);
        let member = (self.pool).fit(&self.cases, graph, literals, points, effort, buffers);
        member.into_iter().for_each(|member| self.pool.add(member));
    }

    /// Fits the likeliest shapes, the shortest first, until one is good enough.
    fn start(&mut self, longest: usize) {
        let mut starts = shapes::adapted(&self.points);
        starts.retain(|start| start.length >= self.started);
        starts.sort_by(|a, b| a.length.cmp(&b.length).then(a.error.total_cmp(&b.error)));
        let points = self.points.clone();
        for alike in starts.chunk_by(|a, b| a.length == b.length) {
            if alike[0].length > longest + 1 || self.pool.shortest_within(longest).is_some() {
                break;
            }
            self.started = alike[0].length + 1;
            for start in alike.iter().take(SHAPES_PER_LENGTH) {
                self.add(&start.graph, &points, 2);
            }
        }
    }

    /// Lengthens the best graph of each length, until one is good enough.
    fn grow(&mut self, longest: usize) {
        let mut least = f64::INFINITY;
        for length in 1..longest {
            if self.pool.shortest_within(length + 2).is_some() {
                return;
            }
            let Some(parent) = self
                .pool
                .leader(length)
                .filter(|it| it.error < 0.95 * least)
            else {
                continue;
            };
            least = parent.error;
            let (graph, points) = (parent.graph.clone(), parent.points.clone());
            for child in hinged(&graph, &points) {
                self.add(&child, &points, 1);
            }
            for _ in 0..4 {
                self.breed(&graph, &points, length + 2);
            }
        }
    }

    /// Changes the graphs around the shortest good one, for as long as that makes it shorter.
    fn shrink(&mut self, longest: usize) {
        let mut tries = 0;
        let mut target = longest + 1;
        while let Some(best) = self.pool.shortest_within(longest + 1) {
            let length = best.graph.length();
            if length < target {
                (target, tries) = (length, 0);
            }
            if tries == TRIES_PER_STEP || length <= 1 {
                return;
            }
            tries += 1;
            let near = length.saturating_sub(self.rng.index(..3));
            if let Some(parent) = self.pool.choose(near, &mut self.rng) {
                let (graph, points) = (parent.graph.clone(), parent.points.clone());
                self.breed(&graph, &points, length - 1);
            }
        }
    }

    /// Fits one changed copy of `parent` that has at most `longest` instructions.
    fn breed(&mut self, parent: &Graph, points: &Points, longest: usize) {
        for _ in 0..8 {
            let mut child = parent.clone();
            Grafter::new(&mut child, points, &mut self.buffers.parent, &mut self.rng).change();
            if child.length() <= longest && child != *parent {
                return self.add(&child, points, 1);
            }
        }
    }
}

/// `graph` with a faint correction on one side of the input at which it is worst.
fn hinged(graph: &Graph, points: &Points) -> Vec<Graph> {
    let errors = Trace::default().forward(graph, &literals_of(graph), points);
    let inputs = points.inputs[0];
    let (low, high) = points.span();
    let mut order = Vec::from_iter(0..inputs.len());
    order.sort_by(|&a, &b| inputs[a].total_cmp(&inputs[b]));
    // A knot at an end has nothing to work on.
    let inner = &order[3..order.len() - 3];
    let worst = (inner.iter()).max_by(|&&a, &&b| errors[a].abs().total_cmp(&errors[b].abs()));
    let Some(&worst) = worst else {
        return Vec::new();
    };
    let (knot, faint) = (inputs[worst], points.scale[worst].recip());
    let mut children = Vec::new();
    for reach in [low - knot, high - knot]
        .into_iter()
        .filter(|it| *it != 0.0)
    {
        for is_square in [false, true] {
            let slope = if is_square { faint.sqrt() } else { 1.0 } / reach;
            let (mut child, sum) = (graph.clone(), graph.output);
            let test = child.push(
                INPUT,
                Literal(slope as f32),
                Literal((-slope * knot) as f32),
            );
            let gain = if is_square { Value(test) } else { Literal(0.0) };
            let mut node = Node::new(test, gain, Value(sum));
            node.guard = Some(Guard {
                test,
                fallback: sum,
            });
            child.output = child.values();
            child.nodes.push(node);
            children.push(child);
        }
    }
    children
}
