//! The most accurate sequences of each length.

use fastrand::Rng;

use crate::cases::{Cases, Scratch};
use crate::draw::Draw;
use crate::fit::{Budget, Fit, Literals, Points, Trace, Workspace, free_slots, literals_of};
use crate::graph::Graph;

/// No longer sequence is bred: a fit has room for about this many instructions' literals.
pub const LONGEST: usize = 28;

/// How often a fit is repeated with the case that it missed.
const EXCHANGES: usize = 8;

const MEMBERS_PER_LENGTH: usize = 10;

/// Errors this close mostly belong to one function, spelt in two ways. Only one is kept.
const SAME_ERROR: f64 = 1.03;

/// Tuning can bring an error of up to this many tolerances within one.
const NEAR_MISS: f64 = 1.05;

pub struct Member {
    pub graph: Graph,
    /// Where its fit looked, which is a good start for its children's.
    pub points: Points,
    /// As a multiple of the tolerance.
    pub error: f64,
    shape: u64,
    was_nominated: bool,
}

impl Member {
    pub fn new(graph: Graph, error: f64, points: Points) -> Self {
        Self {
            shape: graph.shape(),
            graph,
            points,
            error,
            was_nominated: false,
        }
    }
}

#[derive(Default)]
pub struct Buffers {
    scratch: Scratch,
    pub work: Workspace,
    pub parent: Trace,
}

/// By length, and then with the least error first.
#[derive(Default)]
pub struct Pool([Vec<Member>; LONGEST + 1]);

impl Pool {
    /// The error that a graph must beat to be kept.
    fn bar(&self, length: usize, shape: u64) -> f64 {
        let members = &self.0[length];
        let twin = members.iter().find(|member| member.shape == shape);
        let rival = twin.or(members.get(MEMBERS_PER_LENGTH - 1));
        rival.map_or(f64::MAX, |rival| 0.995 * rival.error)
    }

    /// Fits the literals of `graph`, unless it turns out to have no place in the pool.
    pub fn fit(
        &self,
        cases: &Cases,
        graph: &Graph,
        mut literals: Literals,
        points: &Points,
        effort: usize,
        Buffers { scratch, work, .. }: &mut Buffers,
    ) -> Option<Member> {
        let length = Some(graph.length()).filter(|&length| length <= LONGEST)?;
        let bar = self.bar(length, graph.shape());
        let slots = free_slots(graph, graph.values(), false);
        let mut points = points.clone();
        let mut best: Option<(Graph, f64)> = None;
        for exchange in 0..EXCHANGES {
            let budget = Budget {
                descents: if exchange == 0 { 32 * effort } else { 0 },
                reweightings: 8 * effort,
                // The mean error of a good fit is well below its largest.
                bound: 0.75 * bar,
            };
            let Some((fitted, expected)) =
                Fit::new(graph, &slots, literals, &points, work).run(budget)
            else {
                break;
            };
            let miss = cases.worst(&fitted, f64::INFINITY, scratch);
            literals = literals_of(&fitted);
            if miss.error < best.as_ref().map_or(bar, |best| best.1) {
                best = Some((fitted, miss.error));
            }
            if expected > 1.1 * bar || miss.error < 1.05 * expected {
                break;
            }
            points.learn(miss.case);
        }
        best.map(|(graph, error)| Member::new(graph, error, points))
    }

    /// The most accurate member of this length.
    pub fn leader(&self, length: usize) -> Option<&Member> {
        self.0.get(length)?.first()
    }

    pub fn drop_leader(&mut self, length: usize) {
        self.0[length].drain(..1);
    }

    /// The shortest member that is within the tolerance on every case.
    pub fn shortest_within(&self, longest: usize) -> Option<&Member> {
        let mut leaders = (0..=longest).filter_map(|length| self.leader(length));
        leaders.find(|member| member.error <= 1.0)
    }

    pub fn add(&mut self, new: Member) {
        let members = &mut self.0[new.graph.length()];
        let is_rival = |old: &Member| {
            old.shape == new.shape
                || old.error.max(new.error) <= SAME_ERROR * old.error.min(new.error)
        };
        if members
            .iter()
            .any(|old| is_rival(old) && old.error <= new.error)
        {
            return;
        }
        members.retain(|old| !is_rival(old));
        members.insert(members.partition_point(|old| old.error < new.error), new);
        members.truncate(MEMBERS_PER_LENGTH);
    }

    /// One of the better members of this length, or of the nearest that has some.
    pub fn choose(&self, length: usize, rng: &mut Rng) -> Option<&Member> {
        let filled = self.0.iter().enumerate().filter(|(_, it)| !it.is_empty());
        let (_, members) = filled.min_by_key(|(other, _)| other.abs_diff(length))?;
        let worst = rng.index(..members.len());
        Some(&members[rng.index(..=worst)])
    }

    pub fn least_error(&self, longest: usize) -> Option<f64> {
        let members = self.0.iter().take(longest + 1).flatten();
        members.map(|member| member.error).reduce(f64::min)
    }

    /// The shortest graph that may be within the tolerance. None is returned twice.
    pub fn nominate(&mut self, longest: usize) -> Option<Graph> {
        let lengths = self.0.iter_mut().take(longest + 1);
        let mut leaders = lengths.filter_map(|members| members.first_mut());
        let member = leaders.find(|member| member.error <= NEAR_MISS && !member.was_nominated)?;
        member.was_nominated = true;
        Some(member.graph.clone())
    }

    /// Measures every member again.
    pub fn reassess(&mut self, cases: &Cases) {
        let scratch = &mut Scratch::default();
        for members in &mut self.0 {
            for member in &mut *members {
                let miss = cases.worst(&member.graph, f64::INFINITY, scratch);
                if miss.error > member.error {
                    member.error = miss.error.min(f64::MAX);
                    member.points.learn(miss.case);
                }
            }
            members.sort_by(|a, b| a.error.total_cmp(&b.error));
        }
    }
}
