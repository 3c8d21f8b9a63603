//! Fits a cone, bounds it, or finds how much it lets its variable move. Each question is answered once.

use std::hash::BuildHasher;
use std::rc::Rc;
use std::sync::{LazyLock, Mutex, PoisonError};

use fmag_fit::cases::Case;
use fmag_fit::graph::{self as sequence, Source};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::allowance::{Allowance, greatest_size};
use super::cone::Cone;
use super::enclosure::Enclosure;
use super::routines::Oracles;
use super::table::Table;
use crate::graph::Graph;
use crate::op::{Fma, Id, Op};
use crate::origin::Origin;
use crate::plan::Planner;
use crate::{CompileError, Obstacle, Range};

/// The most searches and the most tables of one build.
const MOST_SEARCHES: usize = 48;
const MOST_TABLES: usize = 256;
/// After so many enclosed operations a build makes no more tables. Ranges come first, and may use
/// only a part.
const MOST_WORK: usize = 64 << 20;
const MOST_WORK_ON_RANGES: usize = MOST_WORK / 16;
/// With more calls than this, ranges and allowances are rounded so that calls share their curves.
const FEW_CALLS: usize = 48;
/// The share of the allowance within which a curve counts as flat from some input on.
const FLAT: f64 = 1.0 / 16.0;

/// An editor compiles the same curves again after each edit.
static SEARCHED: LazyLock<Mutex<FxHashMap<u64, Option<sequence::Graph>>>> =
    LazyLock::new(Mutex::default);
const MOST_REMEMBERED: usize = 4096;

pub(super) struct Fitted {
    /// Of one input.
    pub graph: Graph,
    pub length: usize,
    /// How far the variable may still move.
    pub left: Allowance,
}

/// All that an answer depends on: the operations, and the bits of the numbers.
type Key = (Vec<(Op, bool)>, Vec<u64>);

#[derive(Default)]
pub(super) struct Curves {
    oracles: Oracles,
    is_coarse: bool,
    fitted: FxHashMap<Key, Result<Rc<Fitted>, Obstacle>>,
    passed: FxHashMap<Key, Option<Allowance>>,
    ranges: FxHashMap<Key, Option<Range>>,
    searches: usize,
}

struct Question {
    graph: Graph,
    ranges: Vec<Range>,
    stretch: [f32; 2],
    allowance: Allowance,
}

impl Question {
    fn key(&self, more: &[u64]) -> Key {
        let operations = self.graph.nodes.iter().map(|node| (node.op, node.loose));
        let bounds = self.ranges.iter().flat_map(|range| [range.low, range.high]);
        let numbers = (self.graph.constants.values().iter().copied())
            .chain(bounds)
            .chain(self.stretch);
        let numbers = numbers
            .map(f64::from)
            .chain([self.allowance.absolute, self.allowance.relative]);
        (
            operations.collect(),
            numbers
                .map(f64::to_bits)
                .chain(more.iter().copied())
                .collect(),
        )
    }

    /// Whether a table can span its stretch.
    fn has_span(&self) -> bool {
        let [low, high] = self.stretch;
        low < high && (high - low).is_finite()
    }

    fn keeps_sign(&self) -> bool {
        self.stretch[0] >= 0.0 || self.stretch[1] <= 0.0
    }
}

impl Curves {
    pub fn new(calls: usize) -> Self {
        Self {
            is_coarse: calls > FEW_CALLS,
            ..Self::default()
        }
    }

    fn has_room(&self, most_work: usize) -> bool {
        let tables = self.fitted.len().max(self.passed.len());
        tables < MOST_TABLES && self.oracles.work.get() < most_work
    }

    fn question(
        &mut self,
        planner: &mut Planner,
        cone: &Cone,
        allowance: Allowance,
    ) -> Result<Question, CompileError> {
        let mut question = Question {
            graph: cone.graph.clone(),
            ranges: cone.ranges[..cone.ranges.len() - 1].to_vec(),
            stretch: [cone.domain.low, cone.domain.high],
            allowance,
        };
        self.oracles.prepare(planner, &mut question.graph)?;
        if self.is_coarse && cone.calls() == 1 && cone.nodes.len() == 1 {
            question.stretch = [-rounded_up(-cone.domain.low), rounded_up(cone.domain.high)];
            question.allowance = allowance.coarse();
            question.graph.nodes[1].loose = false;
        }
        Ok(question)
    }

    /// A curve for the cone, of at most `longest` instructions. It leaves some of the allowance if the variable has
    /// `later_fits` that could use it.
    pub fn fit(
        &mut self,
        planner: &mut Planner,
        cone: &Cone,
        allowance: Allowance,
        longest: usize,
        later_fits: u8,
    ) -> Result<Result<Rc<Fitted>, Obstacle>, CompileError> {
        let question = self.question(planner, cone, allowance)?;
        let share = (1.0 + 0.25 * f64::from(later_fits.min(4))).recip();
        let key = question.key(&[share.to_bits(), longest as u64]);
        if let Some(known) = self.fitted.get(&key) {
            return Ok(known.clone());
        }
        let fitted = match self.searches < MOST_SEARCHES && self.has_room(MOST_WORK) {
            true => self.search(planner, &question, share, longest).map(Rc::new),
            false => Err(Obstacle::TooManyCurves),
        };
        Ok(self.fitted.entry(key).or_insert(fitted).clone())
    }

    fn search(
        &mut self,
        planner: &Planner,
        question: &Question,
        share: f64,
        longest: usize,
    ) -> Result<Fitted, Obstacle> {
        let curve = |x| (self.oracles).enclose(planner, &question.graph, &question.ranges, x);
        let cuts = flat_tails(question, curve);
        let stretch = [0, 1].map(|side| cuts[side].unwrap_or(question.stretch[side]));
        if !stretch.iter().all(|end| end.is_finite()) {
            return Err(Obstacle::NoRange);
        }
        let clamps = 2 * cuts.iter().flatten().count();
        let allowance = question
            .allowance
            .share(if clamps > 0 { 1.0 - 2.0 * FLAT } else { 1.0 });
        let longest = longest.saturating_sub(clamps);
        let is_open = stretch[0] < stretch[1] && longest > 0;
        let table = is_open
            .then(|| Table::new(stretch, allowance, curve))
            .flatten();
        let mut table = table.ok_or(Obstacle::NoShorterCurve)?;
        let mut most = Allowance::NOTHING;
        if share < 1.0 {
            most = table.leeway(0.6, question.keeps_sign());
            table.extend(most);
        }
        self.searches += 1;
        let (sequence, used) =
            remembered(&table, share, longest).ok_or(Obstacle::NoShorterCurve)?;
        let left = match most.is_nothing() {
            true => most,
            false => table.leeway(1.0 - used, question.keeps_sign()),
        };
        Ok(Fitted {
            graph: graph_of(&sequence, cuts),
            length: sequence.length() + clamps,
            left: left.at_most(most),
        })
    }

    /// The values that a cone can take, if it can be bounded.
    pub fn range(
        &mut self,
        planner: &mut Planner,
        cone: &Cone,
    ) -> Result<Option<Range>, CompileError> {
        let size = greatest_size(cone.ranges[cone.ranges.len() - 1]);
        let question = self.question(planner, cone, Allowance::new(size.min(1.0) / 8.0, 0.125))?;
        let key = question.key(&[]);
        let is_open = question.has_span() && self.has_room(MOST_WORK_ON_RANGES);
        if is_open && !self.ranges.contains_key(&key) {
            let curve = |x| (self.oracles).enclose(planner, &question.graph, &question.ranges, x);
            let table = Table::new(question.stretch, question.allowance, curve);
            self.ranges.insert(key.clone(), table.map(|it| it.range()));
        }
        Ok(self.ranges.get(&key).copied().flatten())
    }

    /// How far the variable of a cone that stays may move, if the cone can be bounded.
    pub fn pass(
        &mut self,
        planner: &mut Planner,
        cone: &Cone,
        allowance: Allowance,
    ) -> Result<Option<Allowance>, CompileError> {
        let mut question = self.question(planner, cone, allowance)?;
        // The program's ranges do not hold once the variable has moved.
        question.ranges.clear();
        let (key, [low, high]) = (question.key(&[]), question.stretch);
        if question.has_span() && self.has_room(MOST_WORK) && !self.passed.contains_key(&key) {
            let curve = |x| self.oracles.enclose(planner, &question.graph, &[], x);
            let table = |stretch| Table::new(stretch, question.allowance, curve);
            let leeway = |table: Table| table.leeway(1.0, question.keeps_sign());
            // The variable may move beyond the stretch only if the curve goes on there.
            let checked = |most: Allowance| {
                let wider = most.widen(Range::between(low, high));
                let left = leeway(table([wider.low, wider.high])?);
                Some(left.at_most(most))
            };
            let passed = table([low, high]).map(leeway).and_then(|most| {
                checked(most).or_else(|| checked(Allowance::new(0.0, most.relative)))
            });
            self.passed.insert(key.clone(), passed);
        }
        Ok(self.passed.get(&key).copied().flatten())
    }
}

/// The next number of two significant bits.
fn rounded_up(number: f32) -> f32 {
    const REST: u32 = (1 << 22) - 1;
    let bits = number.to_bits();
    match number > 0.0 && number < 1e38 {
        true => f32::from_bits((bits + REST) & !REST),
        false => f32::from_bits(bits & !REST),
    }
}

/// For each side, an input beyond which the curve is flat, if that cuts off most of the side.
fn flat_tails(
    question: &Question,
    curve: impl Fn(Enclosure) -> Option<Enclosure>,
) -> [Option<f32>; 2] {
    let [low, high] = question.stretch;
    [(-1.0_f32, -low, -high), (1.0, high, low)].map(|(side, end, other_end)| {
        let sizes = std::iter::successors(Some(1.0_f32 / 1024.0), |size| Some(size * 1.25));
        let mut sizes = sizes.take_while(|&size| size < (end / 8.0).min(1e6));
        let is_flat = |&size: &f32| {
            let (near, far) = (f64::from(side * size), f64::from(side * end));
            curve(Enclosure::between(near.min(far), near.max(far))).is_some_and(|tail| {
                let least = tail.low.max(-tail.high).max(0.0);
                tail.high - tail.low <= FLAT * question.allowance.at(least)
            })
        };
        sizes
            .find(|size| *size > other_end && is_flat(size))
            .map(|size| side * size)
    })
}

/// A sequence for the table, and the share of the allowance that it is sure to stay within.
fn remembered(table: &Table, share: f64, longest: usize) -> Option<(sequence::Graph, f64)> {
    let cases = table.cases(share);
    let bits = |case: &Case| [case.input[0].into(), case.want, case.scale].map(f64::to_bits);
    let all_bits = Vec::from_iter(cases.iter().map(bits));
    let key = FxBuildHasher.hash_one((all_bits, share.to_bits(), longest));
    let judge = |sequence: &sequence::Graph| table.compare(share, &graph_of(sequence, [None; 2]));
    let lock = || SEARCHED.lock().unwrap_or_else(PoisonError::into_inner);
    let known = lock().get(&key).cloned();
    if let Some(known) = known {
        // The promise does not rest on a hash.
        let used = judge(known.as_ref()?).ok()?;
        return Some((known?, used));
    }
    let found = fmag_fit::curve::search(&cases, longest, judge);
    let mut searched = lock();
    if searched.len() >= MOST_REMEMBERED {
        searched.clear();
    }
    searched.insert(key, found.as_ref().map(|it| it.0.clone()));
    found
}

/// The sequence, of an input that is first limited to the `cuts`.
fn graph_of(sequence: &sequence::Graph, cuts: [Option<f32>; 2]) -> Graph {
    let mut graph = Graph::default();
    let mut input = graph.push_input(f32::INFINITY);
    for (cut, limit) in cuts.into_iter().zip([Op::Max, Op::Min]) {
        if let Some(cut) = cut.map(|cut| graph.constants.intern(cut)) {
            input = graph.push(limit(input, cut), Origin::NONE);
        }
    }
    let mut ids = vec![Id::ZERO, input];
    for node in &sequence.nodes {
        let [b, c] = [node.b, node.c].map(|source| match source {
            Source::Value(value) => ids[value],
            Source::Literal(number) => graph.constants.intern(number),
        });
        let value = Fma::new(ids[node.a], b, c);
        let op = node.guard.map_or(Op::Fma(value), |guard| Op::Fmag {
            value,
            fallback: ids[guard.fallback],
            guard: ids[guard.test],
        });
        ids.push(graph.push(op, Origin::NONE));
    }
    graph.outputs = vec![ids[sequence.output]];
    graph
}
