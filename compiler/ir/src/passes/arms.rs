//! The algebra of `min`, `max` and comparisons.
//!
//! Expects a tidy outline. Each region is read as one term, rewritten in the ways below, and
//! replaced if that makes it shorter. Outside fast math it keeps every value. In fast math it changes
//! values by rounding, and a result stays in the range that the later code was planned for.

mod bounds;
mod common;
mod draft;
mod outward;
mod regions;
mod signs;
mod survey;
mod terms;
mod turns;

use rustc_hash::FxHashMap;

use self::draft::{Draft, Step, Style};
use self::regions::{Reader, Region, WIDE};
use self::survey::Survey;
use self::terms::{Side, Term, Terms};
use super::tidy;
use crate::Range;
use crate::analysis::dependence::Dependence;
use crate::analysis::facts::Estimate;
use crate::graph::{Graph, Node};
use crate::op::{Fma, Id, Op};
use crate::origin::Origin;
use crate::outline::{Outline, Rewriter};
use crate::plan::Planner;

/// Chains round, and the range of their result has to be enforced, so they must save this much.
const LEAST_CHAIN_SAVING: usize = 6;

/// Routines stay accurate this far outside the range that they were planned for.
const MARGIN: f32 = 1.0 / (1 << 18) as f32;

/// A quick test that most strict graphs without routines fail: whether an extremum is loose, or is
/// only compared, or is one of three that only read each other.
pub(crate) fn may_apply(graph: &Graph) -> bool {
    let readers = graph.readers();
    let mut extrema = vec![0_u8; readers.len()];
    graph.needed(&readers).any(|index| {
        let Node { op, loose, .. } = graph.nodes[index];
        let own = |id: Id| {
            id.node()
                .filter(|&it| readers[it] == 1)
                .map_or(0, |it| extrema[it])
        };
        let (count, is_enough) = match op {
            Op::Min(a, b) | Op::Max(a, b) => (1 + own(a) + own(b), loose),
            Op::Fma(Fma {
                a,
                b: Id::ONE | Id::MINUS_ONE,
                c,
            }) if a.is_constant() || c.is_constant() => (own(a) + own(c), false),
            Op::Fmag { guard, .. } => {
                let compared = graph.op(guard).operands().chain([guard]);
                (
                    0,
                    guard.node().is_some_and(|it| readers[it] == 1)
                        && compared.map(own).any(|it| it > 0),
                )
            }
            _ => (0, false),
        };
        extrema[index] = count;
        is_enough || count >= 3
    })
}

/// `None` if no region gets shorter.
pub(crate) fn run(old: &Outline, planner: &mut Planner) -> Option<Outline> {
    let mut reader = Reader::new(old, planner);
    let (regions, has_slopes) = (reader.regions().into_iter(), old.graph.has_variables());
    let improved = |region: Region| {
        (planner.poll)();
        Some((improve(&reader, &region, has_slopes)?, region))
    };
    let drafts = Vec::from_iter(regions.filter_map(improved));
    (!drafts.is_empty()).then(|| splice(old, planner, &drafts))?
}

/// [`run`] for an outline with slopes, where it keeps them. An exact rewrite may take the other
/// side of a tie, which only fast math allows, and a value with one possible number would be folded.
pub(crate) fn before_derivatives(old: &Outline, planner: &mut Planner) -> Option<Outline> {
    let keeps_slope = |(node, estimate): (&Node, &Estimate)| {
        let is_fixed = estimate.range.constant().is_some();
        let is_exact = Side::of(node.op).is_some() && !node.loose;
        !estimate.dependence.contains(Dependence::VARIABLE) || !is_fixed && !is_exact
    };
    let applies = old.graph.nodes.iter().zip(&old.estimates).all(keeps_slope);
    applies.then(|| run(&tidy::run(old, planner), planner))?
}

fn improve(reader: &Reader, region: &Region, has_slopes: bool) -> Option<Draft> {
    let terms = &mut Terms::new(Origin::NONE);
    terms.has_slopes = has_slopes;
    let written = reader.read(region, terms);
    let (has_dropped, length) = (terms.has_dropped, reader.length(region));
    let style = Style {
        is_guard: region.is_guard,
        is_loose: region.is_loose,
        with_chains: false,
        start: region.members[0],
    };
    let forms = forms(terms, written, style).into_iter();
    let (term, mut best) =
        (forms.map(|form| gather(terms, form, style))).min_by_key(|it| it.1.length)?;
    let mut is_new = term != written || has_dropped || style.is_guard;
    if style.is_loose && !style.is_guard && length > LEAST_CHAIN_SAVING {
        let with_chains = true;
        let chained = Draft::new(
            terms,
            term,
            Style {
                with_chains,
                ..style
            },
        );
        if chained.length + LEAST_CHAIN_SAVING <= best.length {
            (best, is_new) = (chained, true);
        }
    }
    (is_new && best.length < length && !terms.has_overflowed).then_some(best)
}

/// The term without the arms that never win, and the same with arms taking turns.
fn forms(terms: &mut Terms, top: Term, style: Style) -> Vec<Term> {
    if style.is_guard {
        let top = signs::run(terms, top);
        let is_large = terms[top].weight >= 2.0 * WIDE as f32;
        let survey = is_large.then(|| Survey::new(terms, top, true)).flatten();
        return vec![survey.map_or(top, |survey| survey.pruned(terms.at(top)))];
    }
    let mut surveys = FxHashMap::default();
    survey_widest(terms, top, &mut surveys);
    let with = |terms: &mut Terms, form: fn(&mut Terms, &Survey) -> Term| {
        let mut done = FxHashMap::<Term, Term>::default();
        for term in terms.below(top) {
            let new = match surveys.get(&term) {
                Some(Some(survey)) => form(terms.at(term), survey),
                _ => terms.map(term, |_, child| done[&child]),
            };
            done.insert(term, new);
        }
        done[&top]
    };
    if surveys.values().all(Option::is_none) {
        return vec![top];
    }
    let mut forms = vec![with(terms, |terms, survey| survey.pruned(terms))];
    forms.extend(style.is_loose.then(|| with(terms, turns::run)));
    forms.dedup();
    forms
}

/// Surveys the outermost wide extrema, unless most of one lies in a single arm.
fn survey_widest(terms: &mut Terms, term: Term, surveys: &mut FxHashMap<Term, Option<Survey>>) {
    if surveys.contains_key(&term) || terms[term].weight < WIDE as f32 {
        return;
    }
    let children = Vec::from_iter(terms.children(term));
    let is_even = |&child: &Term| terms[child].weight <= terms[term].weight / 2.0;
    let is_wide = children.len() >= WIDE && children.iter().all(is_even);
    let survey = is_wide.then(|| Survey::new(terms, term, false)).flatten();
    if survey.is_none() {
        (children.into_iter()).for_each(|child| survey_widest(terms, child, surveys));
    }
    surveys.insert(term, survey);
}

/// Takes routines and then common arms outward, each if that is shorter. The other order would
/// scatter the arms that have equal radii.
fn gather(terms: &mut Terms, term: Term, style: Style) -> (Term, Draft) {
    let mut best = (term, Draft::new(terms, term, style));
    for rule in [outward::rule, common::rule] {
        let new = terms.rewrite(best.0, rule);
        let draft = (new != best.0).then(|| Draft::new(terms, new, style));
        if let Some(draft) = draft.filter(|draft| draft.length < best.1.length) {
            best = (new, draft);
        }
    }
    best
}

/// Puts each draft in the place of its region. A step runs as soon as its atoms exist, so a
/// running minimum keeps pace with its loop.
fn splice(old: &Outline, planner: &mut Planner, drafts: &[(Draft, Region)]) -> Option<Outline> {
    let mut owners = vec![None; old.graph.nodes.len()];
    let mut agenda = Vec::new();
    for (owner, (draft, region)) in drafts.iter().enumerate() {
        (region.members.iter()).for_each(|&member| owners[member] = Some(owner));
        let mut time = region.members[0];
        for &(step, origin) in &draft.steps {
            if let Step::Atom(id) = step {
                time = time.max(id.node().map_or(0, |index| index + 1));
            }
            agenda.push((time, owner, step, origin));
        }
    }
    agenda.sort_by_key(|it| it.0);
    let mut agenda = agenda.into_iter().peekable();
    let (mut out, mut map) = (Rewriter::new(old, planner), old.graph.input_map());
    let mut values = vec![Vec::<Id>::new(); drafts.len()];
    let placed = |out: &mut Rewriter, values: &[Vec<Id>], owner: usize, id: Id| match drafts[owner]
        .0
        .constants
        .get(id)
    {
        Some(number) => out.graph.constants.intern(number),
        None => values[owner][id.index()],
    };
    for index in old.graph.needed(&old.graph.readers()) {
        while let Some((_, owner, step, origin)) = agenda.next_if(|it| it.0 <= index) {
            let mut place = |id| placed(&mut out, &values, owner, id);
            let value = match step {
                Step::Atom(id) => id.through(&map),
                Step::Op(op) => {
                    let op = op.map(place);
                    out.push(op, false, origin)
                }
                Step::Call(callee, call) => {
                    let arguments = Vec::from_iter(call.arguments().iter().map(|&id| place(id)));
                    out.call(callee, &arguments, origin).ok()?
                }
            };
            values[owner].push(value);
        }
        let (mut node, estimate) = (old.graph.nodes[index], old.estimates[index]);
        let Some(owner) = owners[index] else {
            node.op = node.op.map(|id| id.through(&map));
            map[index] = out.keep(node, estimate);
            continue;
        };
        let (draft, region) = &drafts[owner];
        if region.members.last() == Some(&index) {
            map[index] = placed(&mut out, &values, owner, draft.result);
            if !region.is_guard {
                let promised = if region.is_loose {
                    estimate.range
                } else {
                    Range::ANY
                };
                node.op = Op::copy(confine(&mut out, map[index], promised, node.origin));
                map[index] = out.keep(node, estimate);
            }
        }
    }
    let outputs = old.graph.outputs.iter().map(|id| id.through(&map));
    Some(out.finish(outputs.collect()))
}

/// Keeps a value in the range that its readers count on, wherever its own range does not show that.
fn confine(out: &mut Rewriter, mut value: Id, promised: Range, origin: Origin) -> Id {
    let range = out.estimate(value).range;
    if range.low < promised.low - promised.low.abs() * MARGIN {
        let low = out.graph.constants.intern(promised.low);
        value = out.push(Op::Max(value, low), false, origin);
    }
    if range.high > promised.high + promised.high.abs() * MARGIN {
        let high = out.graph.constants.intern(promised.high);
        value = out.push(Op::Min(value, high), false, origin);
    }
    value
}
