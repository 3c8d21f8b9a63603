//! The shapes that a search starts with: those that no chain of small gains would lead to.
//! Each is offered for every curve, and those that do not suit it lose to the others.

use fastrand::Rng;
use fmag_fit::fit::{Budget, Fit, Points, Workspace, free_slots, literals_of};
use fmag_fit::graph::Source::{Literal, Value};
use fmag_fit::graph::{Graph, Guard, INPUT, Source};

pub fn all(points: &Points, rng: &mut Rng) -> Vec<Graph> {
    let mut seeds = vec![Graph::identity(1)];
    for degree in 1..=8 {
        seeds.push(polynomial(INPUT, Graph::identity(1), degree));
    }
    for degree in 1..=5 {
        seeds.extend(symmetric(degree));
        seeds.extend((1..=8).filter_map(|times| squared(points, degree, times)));
    }
    let inputs = points.inputs[0].into_iter();
    if inputs.clone().all(|x| x >= 0.0) {
        let high = inputs.clone().fold(0.0, f64::max);
        let low = inputs.fold(high, f64::min);
        for pieces in [1, 2, 3, 4, 5].repeat(2) {
            // A range from 0 has no natural lowest knot.
            let decades = 1.0 + (pieces + 1) as f64 * rng.f64();
            let low = if low > 0.0 {
                low
            } else {
                high * libm::exp10(-decades)
            };
            let ladder = Ladder {
                low,
                high,
                pieces,
                is_curved: rng.bool(),
            };
            seeds.extend(ladder.reciprocals());
            seeds.extend(ladder.roots());
            seeds.extend((0..6).map(|draw| ladder.climbing_reciprocal(draw % 3, rng)));
            seeds.extend((1..=5).map(|degree| ladder.warped(degree)));
        }
    }
    seeds
}

/// A cubic step toward `sign / x`: `s * ((s*x - 3/2)^2 + 3/4)`.
fn refine_reciprocal(graph: &mut Graph, sign: f64) {
    let guess = graph.output;
    let error = graph.push(guess, Value(INPUT), number(-1.5 * sign));
    let factor = graph.push(error, Value(error), Literal(0.75));
    graph.push(guess, Value(factor), Literal(0.0));
}

fn number(value: f64) -> Source {
    Literal(value as f32)
}

/// Horner's rule. The fit is linear in the coefficients, so they can start from 0.
fn polynomial(variable: usize, mut graph: Graph, degree: usize) -> Graph {
    graph.push(variable, Literal(0.0), Literal(0.0));
    for _ in 1..degree {
        graph.push(graph.output, Value(variable), Literal(0.0));
    }
    graph
}

/// An even and an odd polynomial.
fn symmetric(degree: usize) -> [Graph; 2] {
    let mut graph = Graph::identity(1);
    let square = graph.push(INPUT, Value(INPUT), Literal(0.0));
    let even = polynomial(square, graph, degree);
    let mut odd = even.clone();
    odd.push(even.output, Value(INPUT), Literal(0.0));
    [even, odd]
}

/// A polynomial that is squared several times, as suits an exponential.
fn squared(points: &Points, degree: usize, times: i32) -> Option<Graph> {
    let mut roots = points.clone();
    for (want, scale) in roots.want.iter_mut().zip(&mut roots.scale) {
        let whole = want.max(0.1 / *scale);
        *want = libm::pow(whole, libm::exp2(-f64::from(times)));
        *scale *= whole / *want;
    }
    let inner = polynomial(INPUT, Graph::identity(1), degree);
    let (slots, work) = (free_slots(&inner, 0, false), &mut Workspace::default());
    let budget = Budget {
        descents: 16,
        reweightings: 0,
        bound: f64::INFINITY,
    };
    let (mut graph, _) = Fit::new(&inner, &slots, literals_of(&inner), &roots, work).run(budget)?;
    for _ in 0..times {
        graph.push(graph.output, Value(graph.output), Literal(0.0));
    }
    Some(graph)
}

/// A line with guarded corrections at knots in a geometric series: a first guess of a power.
#[derive(Clone, Copy)]
struct Ladder {
    low: f64,
    high: f64,
    pieces: usize,
    /// Whether a correction is a square, where the power's sign allows.
    is_curved: bool,
}

/// A step of Newton's kind, by its order of convergence.
#[derive(Clone, Copy)]
enum Step {
    Quadratic,
    Cubic,
}

impl Ladder {
    /// About `factor * x^exponent`, by its tangents.
    fn guess(self, factor: f64, exponent: f64) -> Graph {
        let tangent = |piece: usize| {
            let share = (piece as f64 + 0.5) / self.pieces as f64;
            let x = self.high * libm::pow(self.low / self.high, share);
            let y = factor * libm::pow(x, exponent);
            (exponent * y / x, (1.0 - exponent) * y)
        };
        let mut graph = Graph::identity(1);
        let (slope, offset) = tangent(0);
        let mut sum = graph.push(INPUT, number(slope), number(offset));
        for piece in 1..self.pieces {
            let [outer, inner] = [tangent(piece - 1), tangent(piece)];
            let rise = inner.1 - outer.1;
            let knot = rise / (outer.0 - inner.0);
            let is_square = self.is_curved && rise > 0.0;
            // `test` falls from `top` at 0 to 0 at the knot.
            let top = if is_square { rise.sqrt() } else { 1.0 };
            let test = graph.push(INPUT, number(-top / knot), number(top));
            let guard = Some(Guard {
                test,
                fallback: sum,
            });
            let gain = if is_square { Value(test) } else { number(rise) };
            sum = graph.push(test, gain, Value(sum));
            graph.node_mut(sum).guard = guard;
        }
        graph
    }

    /// A polynomial in a guess of the root, for curves that are steep at 0.
    fn warped(self, degree: usize) -> Graph {
        let graph = self.guess(1.0, 0.5);
        polynomial(graph.output, graph, degree)
    }

    /// Guesses of `1/x` with up to three cubic steps, and with a last step
    /// `s * (s*x - 2)`, which gives the negative.
    fn reciprocals(self) -> impl Iterator<Item = Graph> {
        (0..8).map(move |steps| {
            let ends_quadratic = steps % 2 == 1;
            let sign = if ends_quadratic { -1.0 } else { 1.0 };
            let mut graph = self.guess(sign, -1.0);
            (0..steps / 2).for_each(|_| refine_reciprocal(&mut graph, sign));
            if ends_quadratic {
                let guess = graph.output;
                let factor = graph.push(guess, Value(INPUT), Literal(2.0));
                graph.push(guess, Value(factor), Literal(0.0));
            }
            graph
        })
    }

    /// A guess of `1/x` that starts too small, and grows in guarded steps wherever it still is.
    fn climbing_reciprocal(self, refinements: usize, rng: &mut Rng) -> Graph {
        let mut draw = || 1.0 + 2.0 * rng.f64();
        let mut graph = Graph::identity(1);
        graph.push(
            INPUT,
            number(draw() / (self.high * self.high)),
            number(-3.5 / self.high),
        );
        for _ in 0..self.pieces {
            let fallback = graph.output;
            let test = graph.push(fallback, Value(INPUT), number(draw()));
            let grown = graph.push(fallback, Value(test), Value(fallback));
            graph.node_mut(grown).guard = Some(Guard { test, fallback });
        }
        graph.push(graph.output, Literal(-0.4), Literal(0.0));
        (0..refinements).for_each(|_| refine_reciprocal(&mut graph, 1.0));
        graph
    }

    /// Guesses of `1/sqrt(x)` with up to three steps, and the same times `x`.
    fn roots(self) -> impl Iterator<Item = Graph> {
        use Step::{Cubic, Quadratic};
        const PLANS: [&[Step]; 9] = [
            &[Quadratic],
            &[Cubic],
            &[Quadratic, Quadratic],
            &[Quadratic, Cubic],
            &[Cubic, Quadratic],
            &[Cubic, Cubic],
            &[Quadratic, Quadratic, Quadratic],
            &[Cubic, Quadratic, Cubic],
            &[Cubic, Cubic, Cubic],
        ];
        let both = move |steps| [false, true].map(|is_times_x| self.root(steps, is_times_x));
        PLANS.into_iter().flat_map(both)
    }

    /// The steps are monic, which saves an instruction each but scales the result. With
    /// `s = k/sqrt(x)`, `s * (x*s*s - 3k^2)` has the factor `-2k^3`, and
    /// `s * ((x*s*s - 5/3 k^2)^2 + 20/9 k^4)` has `8/3 k^5`. So `k` is found from the last step back.
    fn root(self, steps: &[Step], is_times_x: bool) -> Graph {
        let mut factors = vec![1.0_f64];
        for step in steps.iter().rev() {
            let after = factors[0];
            let before = match step {
                Step::Quadratic => libm::cbrt(-0.5 * after),
                Step::Cubic => libm::pow(0.375 * after.abs(), 0.2).copysign(after),
            };
            factors.insert(0, before);
        }
        let mut graph = self.guess(factors[0], -0.5);
        for (index, (step, k)) in steps.iter().zip(factors).enumerate() {
            let (guess, square) = (graph.output, k * k);
            let root = graph.push(guess, Value(INPUT), Literal(0.0));
            let factor = match step {
                Step::Quadratic => graph.push(root, Value(guess), number(-3.0 * square)),
                Step::Cubic => {
                    let error = graph.push(root, Value(guess), number(-5.0 / 3.0 * square));
                    graph.push(error, Value(error), number(20.0 / 9.0 * square * square))
                }
            };
            let gives_root = is_times_x && index + 1 == steps.len();
            graph.push(
                if gives_root { root } else { guess },
                Value(factor),
                Literal(0.0),
            );
        }
        graph
    }
}
