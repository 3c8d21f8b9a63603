//! Lets branches that exclude each other share a routine, wherever it stands in them.
//!
//! Expects a tidy outline. Two calls become one, on selected arguments. Outside fast math that is
//! done only if it has the very code of both, so that every value is kept.

use std::borrow::Cow;
use std::f32::consts::{FRAC_PI_2, PI};

use rustc_hash::FxHashMap;

use super::rules::Guarded;
use crate::Range;
use crate::graph::{Graph, Node};
use crate::op::{Call, Fma, Id, Op};
use crate::outline::Outline;
use crate::plan::{Argument, Plan, Planner, Request};
use crate::routine::Meaning;

const LEAST_SAVING: usize = 3;

/// Branches that lie deeper count as one.
const MOST_DEPTH: u32 = 64;

/// How many forks may lie between two calls. Their guards all wait for the shared result.
const MOST_FORKS: u32 = 8;

/// How many calls of the other branch are tried as a partner.
const MOST_PARTNERS: usize = 16;

/// Where a value is needed: 0 is everywhere, and the fork `n` has the branches `2n + 1` and
/// `2n + 2`.
type Branch = usize;

struct Fork {
    guard: Id,
    parent: Branch,
    depth: u32,
}

#[derive(Default)]
struct Tree {
    forks: Vec<Fork>,
    indices: FxHashMap<(Branch, Id), usize>,
}

/// A call that is needed only in some branch.
#[derive(Clone, Copy)]
struct Use {
    node: usize,
    /// The index of the latest call of the source that it stands for.
    position: usize,
    forks_passed: u32,
}

/// `None` if nothing can be shared.
pub(crate) fn run(old: &Outline, planner: &mut Planner) -> Option<Outline> {
    (old.graph.nodes.iter().filter_map(|node| node.op.as_call())).nth(1)?;
    let mut tree = Tree::default();
    let branches = tree.place(&old.graph);
    let mut uses = vec![Vec::new(); 2 * tree.forks.len() + 1];
    for node in candidates(old, planner, &branches) {
        uses[branches[node]?].push(Use {
            node,
            position: node,
            forks_passed: 0,
        });
    }
    let (mut new, mut has_shared) = (Cow::Borrowed(old), false);
    for (index, fork) in tree.forks.iter().enumerate().rev() {
        let [mut then, mut otherwise] =
            [1, 2].map(|side| std::mem::take(&mut uses[2 * index + side]));
        then.sort_by_key(|it| it.position);
        otherwise.sort_by_key(|it| it.position);
        // Pairs that crossed could each need the other's result.
        let mut next = 0;
        for own in &mut then {
            let mut partners = otherwise.iter().enumerate().skip(next).take(MOST_PARTNERS);
            let found = partners.find_map(|(at, other)| {
                let nodes = alike(&mut new, planner, [own.node, other.node])?;
                Some((at, nodes, common_plan(&new, planner, nodes)?))
            });
            if let Some((at, nodes, plan)) = found {
                let (other, new) = (otherwise.remove(at), new.to_mut());
                let shared = unite(new, planner, nodes, fork.guard, plan);
                for index in [own.node, other.node] {
                    let node = &mut new.graph.nodes[index];
                    (node.op, node.loose) = (Op::copy(shared), false);
                    new.estimates[index] = new.estimates[shared.index()];
                }
                (own.node, has_shared) = (shared.index(), true);
                own.position = own.position.max(other.position);
                own.forks_passed = own.forks_passed.max(other.forks_passed);
                next = at;
            }
        }
        let near = then
            .into_iter()
            .chain(otherwise)
            .filter(|it| it.forks_passed < MOST_FORKS);
        uses[fork.parent].extend(near.map(|it| Use {
            forks_passed: it.forks_passed + 1,
            ..it
        }));
    }
    has_shared.then(|| sorted(&new))?
}

impl Tree {
    /// For each needed node, the innermost branch that holds all of its uses.
    fn place(&mut self, graph: &Graph) -> Vec<Option<Branch>> {
        let mut branches = vec![None; graph.nodes.len()];
        for output in graph.outputs.iter().filter_map(|id| id.node()) {
            branches[output] = Some(0);
        }
        for (index, node) in graph.operations().rev() {
            let Some(here) = branches[index] else {
                continue;
            };
            let sides = Guarded::of(node.op).map(|it| (it, self.sides(here, it.guard)));
            let mut need = |id: Id, branch: Branch| {
                if let Some(read) = id.node() {
                    branches[read] = Some(self.common(branches[read].unwrap_or(branch), branch));
                }
            };
            match sides {
                Some((it, [then, otherwise])) => {
                    Op::Fma(it.value).operands().for_each(|id| need(id, then));
                    need(it.fallback, otherwise);
                    need(it.guard, here);
                }
                None => node.op.operands().for_each(|id| need(id, here)),
            }
        }
        branches
    }

    fn depth(&self, branch: Branch) -> u32 {
        branch
            .checked_sub(1)
            .map_or(0, |it| self.forks[it / 2].depth)
    }

    fn sides(&mut self, parent: Branch, guard: Id) -> [Branch; 2] {
        let depth = self.depth(parent) + 1;
        if depth > MOST_DEPTH {
            return [parent; 2];
        }
        let index = *self.indices.entry((parent, guard)).or_insert_with(|| {
            self.forks.push(Fork {
                guard,
                parent,
                depth,
            });
            self.forks.len() - 1
        });
        [2 * index + 1, 2 * index + 2]
    }

    fn common(&self, mut left: Branch, mut right: Branch) -> Branch {
        while left != right && left.min(right) > 0 {
            let later = if left > right { &mut left } else { &mut right };
            *later = self.forks[(*later - 1) / 2].parent;
        }
        left.min(right)
    }
}

/// The calls in branches whose code is all their own. Calls on one value share much of theirs, and
/// much of the work on a uniform is not done in the rows.
fn candidates(outline: &Outline, planner: &Planner, branches: &[Option<Branch>]) -> Vec<usize> {
    let needed = outline
        .graph
        .operations()
        .filter(|it| branches[it.0].is_some());
    let calls =
        Vec::from_iter(needed.filter_map(|(index, node)| Some((index, node.op.as_call()?))));
    let last = |call: &Call| {
        call.arguments()
            .iter()
            .copied()
            .rfind(|id| !id.is_constant())
    };
    let mut counts = FxHashMap::<_, usize>::default();
    for (_, call) in &calls {
        *counts.entry(last(call)).or_default() += 1;
    }
    let is_own = |&(index, call): &(usize, Call)| {
        let is_uniform = |id: Id| outline.estimate(id).dependence.is_uniform();
        branches[index] != Some(0)
            && planner[call].results.len() == 1
            && (counts[&last(&call)] == 1 || call.arguments().len() == 1)
            && !last(&call).is_some_and(is_uniform)
    };
    calls.into_iter().filter(is_own).map(|it| it.0).collect()
}

/// The two calls, if they are of one routine. In fast math a cosine can become a sine for that.
fn alike(
    outline: &mut Cow<Outline>,
    planner: &mut Planner,
    mut nodes: [usize; 2],
) -> Option<[usize; 2]> {
    let [own, other] = nodes.map(|index| outline.graph.nodes[index]);
    let calls = [own.op.as_call()?, other.op.as_call()?];
    let side = match calls.map(|call| planner.routine(call).meaning()) {
        _ if planner.callee(calls[0]) == planner.callee(calls[1]) => return Some(nodes),
        _ if !own.loose || !other.loose => return None,
        [Some(Meaning::Cosine), Some(Meaning::Sine)] => 0,
        [Some(Meaning::Sine), Some(Meaning::Cosine)] => 1,
        _ => return None,
    };
    let (cosine, angle) = ([own, other][side], calls[side].arguments()[0]);
    let (mut estimate, index) = (outline.estimate(angle), angle.node()?);
    // The shift rounds, which only a small angle can afford, or one that is rounded anyway.
    let Range { low, high, .. } = estimate.range;
    let is_computed =
        outline.graph.nodes[index].loose && outline.graph.op(angle).as_fma().is_some();
    (is_computed || high.max(-low) <= PI).then_some(())?;
    let shifted =
        Range::between(low + FRAC_PI_2, high + FRAC_PI_2).or_nan(estimate.range.may_be_nan);
    estimate.range = shifted;
    let request = Request {
        arguments: vec![Argument::Value(estimate)],
        ..planner[calls[1 - side]].request
    };
    let outline = outline.to_mut();
    let quarter = outline.graph.constants.intern(FRAC_PI_2);
    let op = Op::Fma(Fma::sum(angle, quarter));
    let origin = cosine.origin.computing(None);
    let angle = outline.push(
        Node {
            op,
            origin,
            ..cosine
        },
        estimate,
    );
    let call = planner.call(request, &[angle], origin).ok()?;
    let op = Op::Call(call);
    nodes[side] = outline
        .push(
            Node {
                op,
                origin,
                ..cosine
            },
            planner[call].results[0].1,
        )
        .index();
    Some(nodes)
}

/// The plan that serves both calls, if that is worth it.
fn common_plan(outline: &Outline, planner: &mut Planner, nodes: [usize; 2]) -> Option<u32> {
    let [own, other] = nodes.map(|index| outline.graph.nodes[index]);
    let calls = [own.op.as_call()?, other.op.as_call()?];
    // A routine may be defined for more where an argument is a constant, as `pow(x, 2)` is.
    let is_quotient = planner.routine(calls[0]).meaning() == Some(Meaning::Quotient);
    let [left, right] = calls.map(|call| &planner[call].request);
    let estimate = |side: usize, at: usize| match [left, right][side].arguments[at] {
        Argument::Value(estimate) => Some(estimate),
        Argument::Number(_) if is_quotient && at == 0 => {
            Some(outline.estimate(calls[side].arguments()[at]))
        }
        _ => None,
    };
    let argument = |at: usize| match left.arguments[at] == right.arguments[at] {
        true => Some(left.arguments[at]),
        false => Some(Argument::Value(estimate(0, at)?.either(estimate(1, at)?))),
    };
    let request = Request {
        arguments: (0..left.arguments.len())
            .map(argument)
            .collect::<Option<_>>()?,
        ..*left
    };
    let call = planner.call(request, &[], own.origin).ok()?;
    let pairs = calls[0].arguments().iter().zip(calls[1].arguments());
    let selects = pairs.filter(|(a, b)| a != b).count();
    let apart: usize = calls.map(|it| planner[it].length()).iter().sum();
    let is_exact = calls
        .iter()
        .all(|&it| have_equal_code(&planner[it], &planner[call]));
    let saves = planner[call].length() + selects + LEAST_SAVING <= apart;
    (saves && (is_exact || own.loose && other.loose)).then_some(call.plan)
}

fn have_equal_code(left: &Plan, right: &Plan) -> bool {
    let code = |plan: &Plan| {
        let operations = plan.operations.iter().map(|node| (node.op, node.loose));
        let result = Op::copy(plan.results[0].0);
        let number = |id: Id| id.is_constant().then(|| plan.numbers[id.index()].to_bits());
        Vec::from_iter(operations.chain([(result, false)]).map(|(op, loose)| {
            let shape = op.map(|id| if id.is_constant() { Id::ZERO } else { id });
            (shape, loose, Vec::from_iter(op.operands().map(number)))
        }))
    };
    left.operations.len() == right.operations.len() && code(left) == code(right)
}

/// Appends the shared call. Its readers come before it until the graph is sorted.
fn unite(outline: &mut Outline, planner: &Planner, nodes: [usize; 2], guard: Id, plan: u32) -> Id {
    let [then, otherwise] = nodes.map(|index| outline.graph.nodes[index]);
    let (origin, loose) = (then.origin.computing(None), then.loose && otherwise.loose);
    let arguments = then
        .op
        .operands()
        .zip(otherwise.op.operands())
        .map(|(a, b)| {
            let (op, loose) = (Op::select(a, b, guard), false);
            let estimate = outline.estimate(a).either(outline.estimate(b));
            if a == b {
                a
            } else {
                outline.push(Node { op, loose, origin }, estimate)
            }
        });
    let call = Call::new(plan, &Vec::from_iter(arguments));
    let op = Op::Call(call);
    outline.push(Node { op, loose, origin }, planner[call].results[0].1)
}

/// The outline with every node after its operands, unless two shared calls wait for each other.
fn sorted(outline: &Outline) -> Option<Outline> {
    let graph = &outline.graph;
    let mut is_done = Vec::from_iter((0..graph.nodes.len()).map(|it| it < graph.inputs()));
    let (mut is_open, mut order) = (vec![false; graph.nodes.len()], Vec::new());
    let mut stack = Vec::from_iter((graph.inputs()..graph.nodes.len()).rev());
    while let Some(&index) = stack.last() {
        let reads = graph.nodes[index].op.reads();
        match reads.into_iter().find(|&read| !is_done[read]) {
            Some(read) if is_open[read] => return None,
            Some(read) => {
                is_open[index] = true;
                stack.push(read);
            }
            None => {
                order.extend(stack.pop().filter(|_| !is_done[index]));
                is_done[index] = true;
            }
        }
    }
    let indices = (0..graph.inputs()).chain(order.iter().copied());
    Some(Outline {
        estimates: indices.map(|index| outline.estimates[index]).collect(),
        graph: graph.reordered(order),
    })
}
