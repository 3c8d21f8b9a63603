//! Finds out where the arms of a wide minimum or maximum can win, and drops those that never do.
//!
//! The ranges of the most read atoms are halved in turn, and each cell hands on only the arms that
//! may still win in it. Keeps every value, as long as the ranges are true.

use rustc_hash::{FxHashMap, FxHashSet};

use super::bounds::Bounds;
use super::terms::{self, Kind, Side, Term, Terms};

const MOST_AXES: usize = 3;

/// The cells along an axis, once it is halved for the last time.
pub(super) const CELLS: u16 = 256;

/// How often the whole term may be evaluated for each of its arms, and at the most.
const EVALUATIONS_PER_ARM: f32 = 8.0;
const MOST_EVALUATIONS: f32 = 400.0;

/// For each axis, the first cell and the one past the last.
pub(super) type Area = [(u16, u16); MOST_AXES];

pub(super) struct Survey {
    pub side: Side,
    pub axes: Vec<Axis>,
    /// What is left of each arm that can win, and the box around the cells where it can.
    pub arms: Vec<(Term, Area)>,
}

#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub atom: Term,
    bounds: Bounds,
}

impl Axis {
    /// Where a cell starts.
    pub fn edge(self, cell: u16) -> f32 {
        let (low, high) = (f64::from(self.bounds.low), f64::from(self.bounds.high));
        match cell {
            CELLS => self.bounds.high,
            _ => (low + (high - low) * f64::from(cell) / f64::from(CELLS)) as f32,
        }
    }
}

struct Surveyor<'t> {
    terms: &'t Terms,
    /// Whether only the sign of the whole is read.
    is_guard: bool,
    /// Each term's bounds in the cell with that number.
    values: Vec<(u32, Bounds)>,
    cell: u32,
    /// For each term, the latest cell in which it was held to each demand.
    visits: Vec<[u32; 3]>,
    /// Pairs of an inner extremum and an arm that it has to keep.
    kept: FxHashSet<(Term, Term)>,
}

/// What must stay true of a term in a cell when arms are dropped from it.
#[derive(Clone, Copy)]
enum Demand {
    Exact,
    /// It is beaten in an extremum of this side, and must not come closer to winning.
    Loses(Side),
}

impl Survey {
    /// `None` if `top` has no arms, or nothing in it has a range.
    pub fn new(terms: &mut Terms, top: Term, is_guard: bool) -> Option<Self> {
        let (side, arms) = terms.as_extremum(top)?;
        let axes = Some(axes(terms, top)).filter(|axes| !axes.is_empty())?;
        let mut surveyor = Surveyor {
            terms,
            is_guard,
            values: vec![(0, Bounds::ALL); terms.len()],
            cell: 0,
            visits: vec![[0; 3]; terms.len()],
            kept: FxHashSet::default(),
        };
        let areas = surveyor.areas(side, &arms, &axes);
        let (kept, mut done) = (surveyor.kept, FxHashMap::default());
        let arms = (arms.iter().zip(areas))
            .filter_map(|(&arm, area)| Some((arm, area?)))
            .map(|(arm, area)| (prune(terms, arm, &kept, &mut done), area));
        let arms = Some(Vec::from_iter(arms)).filter(|arms| !arms.is_empty())?;
        Some(Self { side, axes, arms })
    }

    pub fn pruned(&self, terms: &mut Terms) -> Term {
        terms.extremum(self.side, self.arms.iter().map(|it| it.0))
    }
}

/// The atoms that the most terms read.
fn axes(terms: &Terms, top: Term) -> Vec<Axis> {
    let below = terms.below(top);
    let mut reads = vec![0_usize; terms.len()];
    for child in below.iter().flat_map(|&term| terms.children(term)) {
        reads[child.index()] += 1;
    }
    let is_axis = |&term: &Term| {
        let traits = terms[term];
        matches!(terms.kind(term), Kind::Atom(_)) && traits.bounds.is_finite() && !traits.is_uniform
    };
    let mut atoms = Vec::from_iter(below.into_iter().filter(is_axis));
    atoms.sort_by_key(|atom| std::cmp::Reverse(reads[atom.index()]));
    let most = atoms.first().map_or(0, |atom| reads[atom.index()]);
    atoms.truncate(MOST_AXES);
    atoms.retain(|atom| reads[atom.index()] * 8 >= most && reads[atom.index()] > 1);
    let axis = |atom| Axis {
        atom,
        bounds: terms[atom].bounds,
    };
    atoms.into_iter().map(axis).collect()
}

fn prune(
    terms: &mut Terms,
    term: Term,
    kept: &FxHashSet<(Term, Term)>,
    done: &mut FxHashMap<Term, Term>,
) -> Term {
    let (Some((side, arms)), None) = (terms.as_extremum(term), done.get(&term)) else {
        return done.get(&term).copied().unwrap_or(term);
    };
    let mut left = Vec::from_iter(
        arms.iter()
            .copied()
            .filter(|&it| kept.contains(&(term, it))),
    );
    left.extend(left.is_empty().then_some(arms[0]));
    let left = Vec::from_iter(left.into_iter().map(|arm| prune(terms, arm, kept, done)));
    let new = terms.at(term).extremum(side, left);
    done.insert(term, new);
    new
}

impl Surveyor<'_> {
    fn areas(&mut self, side: Side, arms: &[Term], axes: &[Axis]) -> Vec<Option<Area>> {
        let terms = self.terms;
        let weight = |list: &[usize]| {
            list.iter()
                .map(|&it| 1.0 + terms[arms[it]].weight)
                .sum::<f32>()
        };
        let all = Vec::from_iter(0..arms.len());
        let evaluations = (arms.len() as f32 * EVALUATIONS_PER_ARM).min(MOST_EVALUATIONS);
        let mut allowance = evaluations * weight(&all);
        let mut areas = vec![None; arms.len()];
        let mut cells = vec![([(0, CELLS); MOST_AXES], all)];
        let levels = CELLS.ilog2() as usize * axes.len();
        for level in 0..=levels {
            let work: f32 = cells.iter().map(|(_, list)| weight(list)).sum();
            allowance -= work;
            let is_last = level == levels || allowance < 2.0 * work;
            for (area, mut list) in std::mem::take(&mut cells) {
                self.enter(axes, area);
                let whole = self.extremum(side, list.iter().map(|&it| arms[it]));
                if let Some(loser) = self.decided(whole) {
                    let listed = list.iter().map(|&it| arms[it]);
                    let witness = self.keep_losing(side, listed, loser);
                    let witness = list.iter().find(|&&it| Some(arms[it]) == witness);
                    witness.inspect(|&&it| widen(&mut areas[it], area));
                    continue;
                }
                list.retain(|&it| self.may_win(side, whole, arms[it]));
                if is_last {
                    for it in list {
                        self.hold(arms[it], Demand::Exact);
                        widen(&mut areas[it], area);
                    }
                } else {
                    let (axis, mut halves) = (level % axes.len(), [area; 2]);
                    let middle = area[axis].0.midpoint(area[axis].1);
                    (halves[0][axis].1, halves[1][axis].0) = (middle, middle);
                    cells.extend([(halves[0], list.clone()), (halves[1], list)]);
                }
            }
        }
        areas
    }

    fn enter(&mut self, axes: &[Axis], area: Area) {
        self.cell += 1;
        for (axis, (start, end)) in axes.iter().zip(area) {
            let bounds = Bounds::new(axis.edge(start), axis.edge(end));
            self.values[axis.atom.index()] = (self.cell, bounds);
        }
    }

    fn value(&mut self, term: Term) -> Bounds {
        let (terms, (cell, known)) = (self.terms, self.values[term.index()]);
        if cell == self.cell {
            return known;
        }
        let everywhere = terms[term].bounds;
        let here = (everywhere.is_finite())
            .then(|| terms::bounds(terms.kind(term), |child| self.value(child)));
        let bounds = here.flatten().unwrap_or(everywhere);
        self.values[term.index()] = (self.cell, bounds);
        bounds
    }

    fn extremum(&mut self, side: Side, arms: impl Iterator<Item = Term>) -> Bounds {
        let pick = match side {
            Side::Min => Bounds::min,
            Side::Max => Bounds::max,
        };
        (arms.map(|arm| self.value(arm)).reduce(pick)).unwrap_or(Bounds::ALL)
    }

    /// If only a sign is read and these bounds settle it: where such a value would lose against 0.
    fn decided(&self, bounds: Bounds) -> Option<Side> {
        match (bounds.low > 0.0, bounds.high < 0.0) {
            (true, _) if self.is_guard => Some(Side::Min),
            (_, true) if self.is_guard => Some(Side::Max),
            _ => None,
        }
    }

    /// An arm that cannot win is held to that.
    fn may_win(&mut self, side: Side, whole: Bounds, arm: Term) -> bool {
        let own = self.value(arm);
        let loses = self.decided(own) == Some(side)
            || match side {
                Side::Min => own.low > whole.high,
                Side::Max => own.high < whole.low,
            };
        if loses {
            self.hold(arm, Demand::Loses(side));
        }
        !loses
    }

    fn hold(&mut self, term: Term, demand: Demand) {
        let terms = self.terms;
        let Kind::Extremum(side, arms) = terms.kind(term) else {
            return;
        };
        let kind = match demand {
            Demand::Exact => 2,
            Demand::Loses(outer) => outer as usize,
        };
        if std::mem::replace(&mut self.visits[term.index()][kind], self.cell) == self.cell {
            return;
        }
        let whole = self.extremum(*side, arms.iter().copied());
        if let Demand::Loses(outer) = self.decided(whole).map_or(demand, |sign| match demand {
            Demand::Exact => Demand::Loses(sign),
            _ => demand,
        }) {
            let witness = self.keep_losing(*side, arms.iter().copied(), outer);
            self.kept.extend(witness.map(|arm| (term, arm)));
            return;
        }
        for &arm in arms.iter() {
            if self.may_win(*side, whole, arm) {
                self.kept.insert((term, arm));
                self.hold(arm, Demand::Exact);
            }
        }
    }

    /// A maximum stays as high as it is through one arm, which this gives. A minimum does so only
    /// if all of its arms do, but needs none of them.
    fn keep_losing(
        &mut self,
        side: Side,
        arms: impl Iterator<Item = Term>,
        outer: Side,
    ) -> Option<Term> {
        if side == outer {
            arms.for_each(|arm| self.hold(arm, Demand::Loses(outer)));
            return None;
        }
        let distances = arms.map(|arm| (arm, self.value(arm).scaled(side.sign()).low));
        let (witness, _) = distances.max_by(|a, b| a.1.total_cmp(&b.1))?;
        self.hold(witness, Demand::Loses(outer));
        Some(witness)
    }
}

fn widen(area: &mut Option<Area>, by: Area) {
    let old = area.unwrap_or(by);
    *area = Some(std::array::from_fn(|axis| {
        (old[axis].0.min(by[axis].0), old[axis].1.max(by[axis].1))
    }));
}
