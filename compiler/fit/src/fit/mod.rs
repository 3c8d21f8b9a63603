//! Fits the literals of a graph to the reference.
//!
//! Levenberg-Marquardt with geodesic acceleration finds the least squares in f64, Lawson's
//! reweighting moves from there toward the least maximum, and the literals are then rounded to f32
//! one by one, each making up for those before it.

pub(crate) mod linear;
mod points;
mod prepare;
mod trace;

use crate::cases::ulp_of;
use crate::graph::{Graph, Slot, Source};
use linear::{Factors, Row, Unknowns, add_scaled, dot};
pub use linear::{MAX_UNKNOWNS, POINTS};
pub use points::Points;
pub use prepare::{imitate, mark_discrete};
pub use trace::{Literals, Trace, literals_of};

/// The share of the worst-case rounding error that a sweep tends to meet.
const ROUNDING_MET: f64 = 0.6;

/// Buffers that outlive a fit.
#[derive(Default)]
pub struct Workspace {
    pub trace: Trace,
    factors: Factors,
    columns: Vec<Row>,
}

/// How hard to try.
#[derive(Clone, Copy)]
pub struct Budget {
    pub descents: usize,
    pub reweightings: usize,
    /// The fit gives up when it cannot get below this multiple of the tolerance.
    pub bound: f64,
}

pub struct Fit<'a> {
    graph: &'a Graph,
    points: &'a Points,
    work: &'a mut Workspace,
    slots: Vec<Slot>,
    literals: Literals,
    weights: Row,
    /// The unweighted errors of `literals`.
    errors: Row,
    damping: f64,
}

impl<'a> Fit<'a> {
    /// A fit of the literals in `slots`, of which there are at most [`MAX_UNKNOWNS`].
    pub fn new(
        graph: &'a Graph,
        slots: &[Slot],
        literals: Literals,
        points: &'a Points,
        work: &'a mut Workspace,
    ) -> Self {
        Self {
            errors: work.trace.forward(graph, &literals, points),
            graph,
            points,
            work,
            slots: slots.to_vec(),
            literals,
            weights: [1.0; POINTS],
            damping: 1e-5,
        }
    }

    /// The fitted graph and the error to expect of it, unless that is beyond the bound.
    pub fn run(mut self, budget: Budget) -> Option<(Graph, f64)> {
        if self.descend(budget.descents, budget.bound) > budget.bound {
            return None;
        }
        let mut best = (f64::INFINITY, self.literals.clone(), self.weights);
        for round in 0..=budget.reweightings {
            let expected = self.expected_errors();
            let largest = expected.into_iter().fold(0.0, f64::max);
            if largest < best.0 {
                best = (largest, self.literals.clone(), self.weights);
            }
            if round == budget.reweightings || best.0 > 8.0 * budget.bound {
                break;
            }
            self.reweight(&expected);
            self.descend(1, f64::INFINITY);
        }
        (_, self.literals, self.weights) = best;
        Some((self.rounded()?, best.0))
    }

    fn weighted(&self, errors: &Row) -> Row {
        std::array::from_fn(|point| errors[point] * self.weights[point])
    }

    fn mean_error(&self, errors: &Row) -> f64 {
        let weighted = self.weighted(errors);
        vectorized! { (dot(&weighted, &weighted) / POINTS as f64).sqrt() }
    }

    fn differentiate(&mut self, weights: &Row) {
        let trace = &mut self.work.trace;
        self.errors = trace.forward(self.graph, &self.literals, self.points);
        let seed = trace::seed(&self.errors, weights, self.points);
        trace.backward(self.graph, &self.literals, &seed);
    }

    fn linearize(&mut self) {
        self.differentiate(&{ self.weights });
        let Workspace { trace, columns, .. } = &mut *self.work;
        columns.resize(self.slots.len(), [0.0; POINTS]);
        vectorized! {
            for (column, &slot) in columns.iter_mut().zip(&self.slots) {
                *column = trace.column(self.graph, slot);
            }
        }
    }

    /// Takes steps while they promise to reach `bound`, and returns the root mean square error.
    fn descend(&mut self, steps: usize, bound: f64) -> f64 {
        const PATIENCE: usize = 4;
        let mut error = self.mean_error(&self.errors);
        let mut earlier = error;
        for step in 1..=steps {
            self.linearize();
            let Some(lower) = (0..6).find_map(|_| self.try_step(error)) else {
                break;
            };
            error = lower;
            if step % PATIENCE == 0 {
                let gain = libm::log2(earlier / error);
                let hope = 2.0 * gain * ((steps - step) / PATIENCE) as f64;
                if gain < 0.03 || hope < libm::log2(error / bound) {
                    break;
                }
                earlier = error;
            }
        }
        error
    }

    fn try_step(&mut self, error: f64) -> Option<f64> {
        const PROBE: f64 = 0.1;
        let residuals = self.weighted(&self.errors);
        self.work.factors.factor(&self.work.columns, self.damping);
        let mut step = self.work.factors.solve(&residuals, |_, change| change);
        // The valleys are long and curved, so the step bends by the second derivative along it.
        let (_, probed) = self.moved(&step, PROBE);
        let mut bend = self.weighted(&probed);
        vectorized! {
            add_scaled(&mut bend, -1.0, &residuals);
            for (column, change) in self.work.columns.iter().zip(step) {
                add_scaled(&mut bend, -PROBE * change, column);
            }
            let correction = self.work.factors.solve(&bend, |_, change| change);
            add_scaled(&mut step, 1.0 / (PROBE * PROBE), &correction);
        }
        let (literals, errors) = self.moved(&step, 1.0);
        let lower = self.mean_error(&errors);
        if lower < error {
            (self.literals, self.errors) = (literals, errors);
            self.damping = (self.damping / 8.0).max(1e-20);
            Some(lower)
        } else {
            self.damping *= 10.0;
            None
        }
    }

    fn moved(&mut self, step: &Unknowns, share: f64) -> (Literals, Row) {
        let mut literals = self.literals.clone();
        for (slot, change) in self.slots.iter().zip(step) {
            literals[slot.value][slot.side()] += share * change;
        }
        let errors = self.work.trace.forward(self.graph, &literals, self.points);
        (literals, errors)
    }

    /// The size of the error at each point once every node rounds to f32.
    fn expected_errors(&mut self) -> Row {
        self.differentiate(&[1.0; POINTS]);
        let mut expected = self.errors.map(f64::abs);
        vectorized! {
            for (value, node) in self.graph.indexed() {
                if !node.is_discrete {
                    add_scaled(&mut expected, ROUNDING_MET, &self.work.trace.rounding(value));
                }
            }
        }
        expected
    }

    fn reweight(&mut self, expected: &Row) {
        for (weight, expected) in self.weights.iter_mut().zip(expected) {
            *weight *= expected.sqrt();
        }
        let largest = self.weights.into_iter().fold(f64::MIN_POSITIVE, f64::max);
        self.weights = self.weights.map(|weight| (weight / largest).max(0.02));
    }

    fn literal(&self, slot: Slot) -> f64 {
        self.literals[slot.value][slot.side()]
    }

    /// Babai's rounding: the literal whose last bit matters most goes first.
    fn rounded(mut self) -> Option<Graph> {
        self.linearize();
        let columns = std::mem::take(&mut self.work.columns);
        let mut order: Vec<(f64, Slot, Row)> = (self.slots.iter().zip(columns))
            .map(|(&slot, column)| {
                let length = vectorized! { dot(&column, &column).sqrt() };
                (length * ulp_of(self.literal(slot)), slot, column)
            })
            .collect();
        order.sort_by(|a, b| a.0.total_cmp(&b.0));
        (self.slots, self.work.columns) = order.into_iter().map(|(_, s, c)| (s, c)).unzip();
        self.work.factors.factor(&self.work.columns, 1e-6);
        let step = self.work.factors.solve(&[0.0; POINTS], |index, change| {
            let literal = self.literal(self.slots[index]);
            f64::from((literal + change) as f32) - literal
        });
        let (literals, _) = self.moved(&step, 1.0);
        let mut graph = self.graph.clone();
        for (slot, _) in self.graph.literals() {
            let literal = literals[slot.value][slot.side()] as f32;
            // GPUs flush subnormal literals.
            let literal = if literal.is_subnormal() { 0.0 } else { literal };
            graph.set(
                slot,
                Source::Literal(literal.is_finite().then_some(literal)?),
            );
        }
        Some(graph)
    }
}

/// The literals that a fit may change, those nearest to the value `focus` first. With
/// `keep_round`, it leaves alone such as 0, 1 and 256, which tend to make an operation exact.
pub fn free_slots(graph: &Graph, focus: usize, keep_round: bool) -> Vec<Slot> {
    let is_free = |&(slot, literal): &(Slot, f32)| {
        let node = graph.node(slot.value);
        let is_round = literal.to_bits() << 16 == 0;
        let is_kept = keep_round && is_round && slot.value != focus && node.origin.is_some();
        !node.is_discrete && !is_kept
    };
    let mut slots: Vec<Slot> = graph
        .literals()
        .filter(is_free)
        .map(|(slot, _)| slot)
        .collect();
    slots.sort_by_key(|slot| slot.value.abs_diff(focus));
    slots.truncate(MAX_UNKNOWNS);
    slots
}
