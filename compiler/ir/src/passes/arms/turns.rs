//! Lets arms of one shape, which can win only in separate places, take turns on one copy of the
//! code: a slot.
//!
//! Each turn overwrites some of the slot's parameters in a quadrant that holds the arm's box, and
//! misses those of the turns before it. So the slot always computes one of its arms, and each arm
//! wherever that may win. Changes values by rounding.

mod shape;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::shape::{Shape, Shapes};
use super::survey::{Area, Axis, Survey};
use super::terms::{Side, Term, Terms};

/// Planning takes cubic time in the arms that compete for the same slots.
const MOST_RIVALS: usize = 320;

/// How many of the arms that rule out the fewest others are priced for a turn.
const MOST_CANDIDATES: usize = 40;

/// Switches off an edge that an arm has no use for. No arm may come near it.
const OFF: f32 = -1e30;

pub(super) struct Slot {
    /// The parameters of the first arm.
    pub first: Vec<Term>,
    pub turns: Vec<Turn>,
}

pub(super) struct Turn {
    /// Whether its guard also includes that of the turn before.
    pub continues: bool,
    /// What must all be positive.
    pub tests: Vec<Term>,
    pub changes: Vec<(usize, Term)>,
}

impl Slot {
    pub fn values(&self, parameter: usize) -> Vec<Term> {
        let changes = self.turns.iter().flat_map(|turn| &turn.changes);
        let later = changes.filter(|it| it.0 == parameter).map(|it| it.1);
        std::iter::once(self.first[parameter])
            .chain(later)
            .collect()
    }
}

/// The cells at which a quadrant starts.
type Corner = [u16; 2];

struct Arm {
    term: Term,
    shape: Shape,
    start: Corner,
    end: Corner,
}

impl Arm {
    /// Whether every quadrant that holds this arm's box also meets the other's.
    fn covers(&self, other: &Self) -> bool {
        self.start[0] < other.end[0] && self.start[1] < other.end[1]
    }
}

pub(super) fn run(terms: &mut Terms, survey: &Survey) -> Term {
    let (origin, sign) = (terms.origin, -survey.side.sign());
    let plane = plane(survey);
    let mut shapes = Shapes::default();
    let (mut classes, mut indices) = (Vec::<Vec<Arm>>::new(), FxHashMap::default());
    let mut new = Vec::new();
    for &(term, area) in &survey.arms {
        let term = terms.at(term).scaled(term, sign);
        if terms[term].bounds.size() > -OFF / 2.0 || terms[term].is_uniform {
            new.push(term);
            continue;
        }
        let shape = shapes.of(terms, term);
        let index = *indices.entry(shape.body).or_insert(classes.len());
        classes.resize_with(classes.len().max(index + 1), Vec::new);
        classes[index].push(Arm {
            term,
            shape,
            start: plane.map(|axis| area[axis].0),
            end: plane.map(|axis| area[axis].1),
        });
    }
    let axes = plane.map(|axis| survey.axes.get(axis).copied());
    for class in classes {
        // Neighbours in the source often overlap, so they are dealt to different groups.
        let groups = class.len().div_ceil(MOST_RIVALS);
        for group in 0..groups {
            let mut left = Vec::from_iter(class.iter().skip(group).step_by(groups));
            while !left.is_empty() {
                new.extend(Filler::new(terms).fill(&mut left).finish(axes));
            }
        }
    }
    terms.origin = origin;
    let least = terms.extremum(Side::Min, new);
    terms.scaled(least, sign)
}

/// The two axes along which the boxes are shortest.
fn plane(survey: &Survey) -> [usize; 2] {
    let extent = |area: Area, axis: usize| usize::from(area[axis].1 - area[axis].0);
    let total = |&axis: &usize| {
        survey
            .arms
            .iter()
            .map(|it| extent(it.1, axis))
            .sum::<usize>()
    };
    let mut axes = [0, 1, 2];
    axes.sort_by_key(total);
    [axes[0], axes[1]]
}

/// A turn that has been chosen.
struct Step<'a> {
    arm: &'a Arm,
    corner: Corner,
    continues: bool,
    changes: Vec<(usize, Term)>,
}

/// Fills one slot, greedily.
struct Filler<'t, 'a> {
    terms: &'t mut Terms,
    off: Term,
    steps: Vec<Step<'a>>,
    /// For the body's parameters and then the edges: the latest value, and where that was set.
    state: Vec<(Term, Corner)>,
}

impl<'t, 'a> Filler<'t, 'a> {
    fn new(terms: &'t mut Terms) -> Self {
        Self {
            off: terms.constant(OFF),
            terms,
            steps: Vec::new(),
            state: Vec::new(),
        }
    }

    /// Takes at least one arm out of `left`.
    fn fill(mut self, left: &mut Vec<&'a Arm>) -> Self {
        // The arms that can still follow, each with how many of them it would rule out.
        let rivals = |arm: &Arm| left.iter().filter(|other| other.covers(arm)).count();
        let mut open = Vec::from_iter(left.iter().map(|&arm| (arm, rivals(arm))));
        // An arm that is ruled out costs more the fewer there are, and the more a slot costs.
        let count = left.len() as f32;
        let weight = if left[0].shape.body.is_some() {
            22.5
        } else {
            7.5
        };
        let pressure = weight / (count * count.sqrt()).sqrt().max(30.0);
        while !open.is_empty() {
            open.sort_by_key(|it| it.1);
            let priced = open.iter().take(MOST_CANDIDATES).map(|&(arm, rivals)| {
                let step = self.step(arm);
                (self.price(&step) + pressure * rivals as f32, step)
            });
            let Some((_, step)) = priced.min_by(|a, b| a.0.total_cmp(&b.0)) else {
                break;
            };
            let gone = Vec::from_iter(open.extract_if(.., |it| it.0.covers(step.arm)));
            for (arm, rivals) in &mut open {
                *rivals -= gone.iter().filter(|other| other.0.covers(arm)).count();
            }
            left.retain(|&arm| !std::ptr::eq(arm, step.arm));
            for &(parameter, value) in &step.changes {
                let size = self.state.len().max(parameter + 1);
                self.state.resize(size, (self.off, [0, 0]));
                self.state[parameter] = (value, step.corner);
            }
            self.steps.push(step);
        }
        self
    }

    fn step(&self, arm: &'a Arm) -> Step<'a> {
        let earlier = self.steps.iter().map(|step| step.arm);
        let beside = earlier.filter(|it| it.end[0] > arm.start[0]);
        let lowest = beside.map(|it| it.end[1]).max().unwrap_or(0);
        let (corner, continues) = match self.steps.last().map(|step| step.corner) {
            None => ([0, 0], false),
            Some([x, y]) if x < arm.start[0] && (lowest..=arm.start[1]).contains(&y) => {
                ([arm.start[0], y], y > 0)
            }
            Some(_) => ([arm.start[0], lowest], false),
        };
        Step {
            arm,
            corner,
            continues,
            changes: self.changes(&arm.shape, corner),
        }
    }

    /// A parameter counts as unchanged only inside the quadrant of its latest change.
    fn changes(&self, shape: &Shape, corner: Corner) -> Vec<(usize, Term)> {
        let known = |parameter: usize| {
            let (value, since) = self.state.get(parameter)?;
            (since[0] <= corner[0] && since[1] <= corner[1]).then_some(*value)
        };
        let named = shape.parameters.iter().copied().enumerate();
        let mut changes = Vec::from_iter(named.filter(|&(at, value)| known(at) != Some(value)));
        let edges = shape.parameters.len()..self.state.len().max(shape.parameters.len());
        let (mut missing, mut free) = (shape.edges.clone(), Vec::new());
        for edge in edges.clone() {
            match missing.iter().position(|&it| known(edge) == Some(it)) {
                Some(found) => drop(missing.remove(found)),
                None => free.push(edge),
            }
        }
        let is_harmless = |&edge: &usize| {
            known(edge).is_some_and(|it| it == self.off || shape.edges.contains(&it))
        };
        free.sort_by_key(is_harmless);
        let spare = free
            .iter()
            .skip(missing.len())
            .filter(|it| !is_harmless(it));
        changes.extend(spare.map(|&edge| (edge, self.off)));
        changes.extend(free.into_iter().chain(edges.end..).zip(missing));
        changes
    }

    /// The instructions of a turn, less most of those that its arm would take in any case.
    fn price(&self, step: &Step) -> f32 {
        let cost = |&value: &Term| self.terms[value].weight.max(1.0);
        let Shape {
            parameters, edges, ..
        } = &step.arm.shape;
        let own = edges.iter().map(cost).sum::<f32>() + parameters.len() as f32;
        let changes: f32 = step.changes.iter().map(|it| cost(&it.1)).sum();
        changes - 0.75 * own + f32::from(!step.continues && step.corner[1] > 0)
    }

    /// The slot as one arm, or its arms as they were if they are too few to pay for it.
    fn finish(self, axes: [Option<Axis>; 2]) -> Vec<Term> {
        let (terms, first) = (self.terms, self.steps[0].arm);
        if self.steps.len() < if first.shape.body.is_some() { 2 } else { 4 } {
            return self.steps.iter().map(|step| step.arm.term).collect();
        }
        let mut slot = Slot {
            first: vec![self.off; self.state.len()],
            turns: Vec::new(),
        };
        for &(parameter, value) in &self.steps[0].changes {
            slot.first[parameter] = value;
        }
        for step in self.steps.into_iter().skip(1) {
            let tested = if step.continues { 1 } else { 2 };
            let edges = axes.into_iter().zip(step.corner).take(tested).rev();
            let tests = edges.filter_map(|(axis, cell)| {
                let axis = axis.filter(|_| cell > 0)?;
                Some((terms.at(step.arm.term)).sum([(axis.atom, 1.0)], -axis.edge(cell)))
            });
            slot.turns.push(Turn {
                continues: step.continues,
                tests: tests.collect(),
                changes: step.changes,
            });
        }
        let index = terms.slots.len();
        let mut parameters = Vec::new();
        for parameter in 0..slot.first.len() {
            let values = slot.values(parameter);
            parameters.push(match values.iter().all(|&it| it == values[0]) {
                true => {
                    let turns = slot.turns.iter_mut();
                    turns.for_each(|turn| turn.changes.retain(|it| it.0 != parameter));
                    values[0]
                }
                false => terms.at(first.term).parameter(index, parameter, &values),
            });
        }
        terms.slots.push(Rc::new(slot));
        let mut arms = parameters.split_off(first.shape.parameters.len());
        let fill = |body| shape::fill(terms, body, &parameters, &mut FxHashMap::default());
        arms.extend(first.shape.body.map(fill));
        vec![terms.at(first.term).extremum(Side::Max, arms)]
    }
}
