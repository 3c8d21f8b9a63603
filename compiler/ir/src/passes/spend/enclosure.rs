//! Bounds on what code gives while its one variable runs through a short stretch.

use crate::Range;
use crate::graph::Graph;
use crate::op::{Call, Fma, Id, Op};

/// Half a unit in the last place of an `f32`, with room for the rounding of the bounds themselves.
const ROUNDING: f64 = 1.001 / (1 << 24) as f64;

/// The value lies in `[low, high]`, and within `error` of a line that runs from `center - slope` to
/// `center + slope` over the stretch. The line makes the bound tight to the second order.
#[derive(Clone, Copy, Debug)]
pub(super) struct Enclosure {
    pub center: f64,
    pub slope: f64,
    pub error: f64,
    pub low: f64,
    pub high: f64,
}

/// A product in which zero wins over an infinite bound.
pub(super) fn times(a: f64, b: f64) -> f64 {
    if a == 0.0 || b == 0.0 { 0.0 } else { a * b }
}

impl Enclosure {
    /// The variable itself.
    pub fn variable(low: f64, high: f64) -> Self {
        let flat = Self::between(low, high);
        match flat.error.is_finite() {
            true => Self {
                slope: flat.error,
                error: 0.0,
                ..flat
            },
            false => flat,
        }
    }

    pub fn between(low: f64, high: f64) -> Self {
        let error = (high - low) / 2.0;
        let is_finite = error.is_finite();
        Self {
            center: if is_finite { low + error } else { 0.0 },
            slope: 0.0,
            error: if is_finite { error } else { f64::INFINITY },
            low,
            high,
        }
    }

    pub fn number(number: f32) -> Self {
        Self::between(number.into(), number.into())
    }

    pub fn size(self) -> f64 {
        self.high.max(-self.low)
    }

    /// The line's values at the two ends of the stretch.
    pub fn ends(self) -> [f64; 2] {
        [self.center - self.slope, self.center + self.slope]
    }

    /// Lets the line and the bounds improve each other.
    pub fn tightened(mut self) -> Self {
        let reach = self.slope.abs() + self.error;
        if reach.is_finite() {
            self.low = self.low.max(self.center - reach * (1.0 + 1e-9));
            self.high = self.high.min(self.center + reach * (1.0 + 1e-9));
        }
        let flat = Self::between(self.low, self.high);
        if self.error <= flat.error { self } else { flat }
    }

    /// The same, known to be in `range` unless that rules it out.
    pub fn within(self, range: Range) -> Self {
        let (low, high) = (
            self.low.max(range.low.into()),
            self.high.min(range.high.into()),
        );
        match low <= high {
            true => Self { low, high, ..self }.tightened(),
            false => self,
        }
    }

    /// Whichever of the two.
    fn or(self, other: Self) -> Self {
        let gap = (self.center - other.center).abs() + (self.slope - other.slope).abs();
        Self {
            center: self.center.midpoint(other.center),
            slope: self.slope.midpoint(other.slope),
            error: self.error.max(other.error) + gap / 2.0,
            low: self.low.min(other.low),
            high: self.high.max(other.high),
        }
        .tightened()
    }

    fn negated(self) -> Self {
        Self {
            center: -self.center,
            slope: -self.slope,
            low: -self.high,
            high: -self.low,
            ..self
        }
    }

    fn max(self, other: Self) -> Self {
        let lead = self.center - other.center;
        let doubt = (self.slope - other.slope).abs() + self.error + other.error;
        let (low, high) = (self.low.max(other.low), self.high.max(other.high));
        let larger = match () {
            () if self.low >= other.high || lead >= doubt => self,
            () if other.low >= self.high || -lead >= doubt => other,
            () => self.or(other),
        };
        Self {
            low,
            high,
            ..larger
        }
        .tightened()
    }

    /// `a * b + c`, rounded once or, if it is `loose`, in any way that fast math may choose.
    fn fma([a, b, c]: [Self; 3], is_square: bool, loose: bool) -> Option<Self> {
        let corners = [a.low, a.high].map(|a| [b.low, b.high].map(|b| times(a, b)));
        let least = corners.into_iter().flatten().fold(f64::INFINITY, f64::min);
        let low = if is_square { least.max(0.0) } else { least } + c.low;
        let high = corners
            .into_iter()
            .flatten()
            .fold(f64::NEG_INFINITY, f64::max)
            + c.high;
        if low.is_nan() || high.is_nan() {
            return None;
        }
        let unit = if loose { 4.0 * ROUNDING } else { ROUNDING };
        let sizes = [times(a.size(), b.size()), c.size()];
        let cancels = loose && sizes.iter().all(|&size| size > 0.0 && size.is_finite());
        let noise = if cancels {
            unit * (sizes[0] + sizes[1])
        } else {
            0.0
        };
        let outward = |bound: f64, side: f64| match bound + side * (unit * bound.abs() + noise) {
            moved if side * moved > f32::MAX.into() => side * f64::INFINITY,
            moved if moved.is_nan() => bound,
            // A tiny result may become zero.
            moved if side * moved < 0.0 && moved.abs() < f32::MIN_POSITIVE.into() => 0.0,
            moved => moved,
        };
        let bend = a.slope * b.slope / 2.0;
        let [reach_of_a, reach_of_b] = [a, b].map(|it| it.center.abs() + it.slope.abs());
        let spread = times(a.error, reach_of_b + b.error) + times(b.error, reach_of_a) + c.error;
        let exact = Self {
            center: a.center * b.center + c.center + bend,
            slope: a.center * b.slope + a.slope * b.center + c.slope,
            error: bend.abs() + spread,
            low,
            high,
        }
        .tightened();
        let rounding = unit * exact.size() + noise + f64::from(f32::MIN_POSITIVE);
        Some(Self {
            error: exact.error + rounding,
            low: outward(exact.low, -1.0),
            high: outward(exact.high, 1.0),
            ..exact
        })
    }

    /// Of each output. Nothing is known of one that is `None`, which may even be NaN. `ranges` may
    /// tell more of the nodes.
    pub fn of_graph(
        graph: &Graph,
        ranges: &[Range],
        inputs: &[Self],
        of_call: impl Fn(Call, Vec<Self>) -> Option<Self>,
    ) -> Vec<Option<Self>> {
        let mut values = Vec::with_capacity(graph.nodes.len());
        values.extend(inputs.iter().copied().map(Some));
        let get = |values: &[Option<Self>], id: Id| match graph.constant(id) {
            Some(number) => (!number.is_nan()).then(|| Self::number(number)),
            None => values[id.index()],
        };
        for (index, node) in graph.operations() {
            let value = match node.op {
                Op::Call(call) => {
                    let arguments = call.arguments().iter().map(|&id| get(&values, id));
                    arguments
                        .collect::<Option<_>>()
                        .and_then(|it| of_call(call, it))
                }
                op => Self::of(op, node.loose, |id| get(&values, id)),
            };
            values.push(value.map(|it| ranges.get(index).map_or(it, |&range| it.within(range))));
        }
        graph.outputs.iter().map(|&id| get(&values, id)).collect()
    }

    fn of(op: Op, loose: bool, operand: impl Fn(Id) -> Option<Self>) -> Option<Self> {
        let fma = |fma @ Fma { a, b, c }: Fma| match fma.copied() {
            Some(value) => operand(value),
            None => Self::fma([operand(a)?, operand(b)?, operand(c)?], a == b, loose),
        };
        match op {
            Op::Fma(value) => fma(value),
            Op::Fmag {
                value,
                fallback,
                guard,
            } => match operand(guard)? {
                guard if guard.low > 0.0 => fma(value),
                guard if guard.high <= 0.0 => operand(fallback),
                _ => Some(fma(value)?.or(operand(fallback)?)),
            },
            Op::Max(a, b) => Some(operand(a)?.max(operand(b)?)),
            Op::Min(a, b) => Some(operand(a)?.negated().max(operand(b)?.negated()).negated()),
            Op::Abs(a) => operand(a).map(|a| {
                a.max(a.negated())
                    .within(Range::between(0.0, f32::INFINITY))
            }),
            _ => None,
        }
    }
}
