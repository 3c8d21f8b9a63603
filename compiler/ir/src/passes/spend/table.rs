//! A curve as a chain of straight pieces, each with a bound on how far the curve is from it.

use fmag_fit::cases::Case;

use super::allowance::Allowance;
use super::enclosure::Enclosure;
use crate::Range;
use crate::graph::Graph;

/// A piece is good once its bound is this share of the allowance.
const FINE: f64 = 1.0 / 96.0;
/// It is let through with this share, if the rest is rounding, which halving cannot lessen.
const COARSE: f64 = 1.0 / 3.0;
/// The fewest pieces, so that a fit sees the straight parts too.
const FEWEST_PIECES: f64 = 128.0;
/// So few inputs are tried one by one.
const FEW_INPUTS: u32 = 16;
/// The most enclosures for one table or one check.
const MOST_STEPS: usize = 1 << 14;

#[derive(Clone, Copy)]
struct Piece {
    /// The inputs at its ends, which it shares with its neighbours.
    x: [f32; 2],
    y: [f64; 2],
    error: f64,
}

impl Piece {
    fn slope(self) -> f64 {
        (self.y[1] - self.y[0]) / (f64::from(self.x[1]) - f64::from(self.x[0]))
    }

    fn at(self, x: f32) -> f64 {
        self.y[0] + self.slope() * (f64::from(x) - f64::from(self.x[0]))
    }

    fn size(self) -> f64 {
        self.x[1].max(-self.x[0]).into()
    }

    /// How far `curve` is from the piece over a part of it, how far off that figure may be, and
    /// where it is met.
    fn gap(self, part: [f32; 2], curve: &Graph) -> (f64, f64, f32) {
        let gap = |value: f64, x: f32| match (value - self.at(x)).abs() {
            gap if gap.is_nan() => (f64::INFINITY, x),
            gap => (gap, x),
        };
        let larger = |a: (f64, f32), b: (f64, f32)| if b.0 > a.0 { b } else { a };
        // No enclosure can tell on which side of a guard's threshold the nearest inputs lie.
        if part[0].abs().to_bits().abs_diff(part[1].abs().to_bits()) < FEW_INPUTS
            && part[0] * part[1] > 0.0
        {
            let inputs =
                std::iter::successors(Some(part[0]), |&x| (x < part[1]).then(|| x.next_up()));
            let gaps = inputs.map(|x| gap(curve.evaluate(&[x]).into(), x));
            let (gap, at) = gaps.fold((0.0, part[0]), larger);
            return (gap, 0.0, at);
        }
        let found = enclose(curve, part);
        let (ends, doubt) = found.map_or(([0.0; 2], f64::INFINITY), |it| (it.ends(), it.error));
        let (gap, at) = larger(gap(ends[0], part[0]), gap(ends[1], part[1]));
        (gap, if doubt.is_nan() { f64::INFINITY } else { doubt }, at)
    }

    fn allowed(self, allowance: Allowance) -> f64 {
        let least = self.y[0].min(self.y[1]).max(-self.y[0].max(self.y[1]));
        // The allowance goes by the value from before the variable moved.
        allowance.at((least - self.error).max(0.0)) * (1.0 - allowance.relative)
    }
}

#[derive(Clone)]
pub(super) struct Table {
    pieces: Vec<Piece>,
    allowance: Allowance,
}

enum Miss {
    /// Even the narrowest piece is too far from the curve.
    NoBound,
    TooManyPieces,
}

fn halves([low, high]: [f32; 2]) -> Option<[[f32; 2]; 2]> {
    let middle = if low < 0.0 && high > 0.0 {
        0.0
    } else {
        low.midpoint(high)
    };
    (low < middle && middle < high).then_some([[middle, high], [low, middle]])
}

fn variable([low, high]: [f32; 2]) -> Enclosure {
    Enclosure::variable(low.into(), high.into())
}

fn enclose(curve: &Graph, stretch: [f32; 2]) -> Option<Enclosure> {
    Enclosure::of_graph(curve, &[], &[variable(stretch)], |_, _| None)[0]
}

impl Table {
    /// It gives nothing for a curve that jumps, leaves a domain, or cannot be bounded closely
    /// enough. The stretch is finite and no point.
    pub fn new(
        stretch: [f32; 2],
        allowance: Allowance,
        curve: impl Fn(Enclosure) -> Option<Enclosure>,
    ) -> Option<Self> {
        let table = |share| Self::with_pieces_within(share, stretch, allowance, &curve);
        match table(FINE) {
            Err(Miss::TooManyPieces) => table(8.0 * FINE).ok(),
            fine => fine.ok(),
        }
    }

    fn with_pieces_within(
        share: f64,
        stretch: [f32; 2],
        allowance: Allowance,
        curve: impl Fn(Enclosure) -> Option<Enclosure>,
    ) -> Result<Self, Miss> {
        let widest = (f64::from(stretch[1]) - f64::from(stretch[0])) / FEWEST_PIECES;
        let (mut pieces, mut pending) = (Vec::<Piece>::new(), vec![stretch]);
        for _ in 0..MOST_STEPS {
            let Some(x) = pending.pop() else {
                return Ok(Self { pieces, allowance });
            };
            let (split, is_wide) = (halves(x), f64::from(x[1]) - f64::from(x[0]) > widest);
            let found = (!is_wide || split.is_none())
                .then(|| curve(variable(x)))
                .flatten();
            let piece = found
                .map(|it| Piece {
                    x,
                    y: it.ends(),
                    error: it.error,
                })
                .filter(|piece| {
                    let allowed = piece.allowed(allowance);
                    let is_even =
                        allowance.relative * (piece.y[1] - piece.y[0]).abs() <= allowed / 4.0;
                    let excess = piece.error - share * allowed;
                    let is_rounding =
                        || curve(variable([x[1]; 2])).is_some_and(|it| it.error >= excess);
                    is_even
                        && piece.error <= COARSE * allowed
                        && (excess <= 0.0 || split.is_none() || is_rounding())
                });
            match piece {
                Some(mut piece) => {
                    let joint = pieces.last().map_or(piece.y[0], |last| last.y[1]);
                    piece.error += (joint - piece.y[0]).abs();
                    piece.y[0] = joint;
                    pieces.push(piece);
                }
                None => pending.extend(split.ok_or(Miss::NoBound)?),
            }
        }
        Err(Miss::TooManyPieces)
    }

    /// Holds every value of the curve.
    pub fn range(&self) -> Range {
        let bound = |side: f64| {
            let pieces = self.pieces.iter();
            let farthest = pieces.flat_map(|piece| piece.y.map(|y| side * y + piece.error));
            (farthest.fold(f64::NEG_INFINITY, f64::max) as f32).next_up()
        };
        Range::between(-bound(-1.0), bound(1.0))
    }

    /// Goes on straight at both ends, as far as the variable can move.
    pub fn extend(&mut self, moves: Allowance) {
        let (first, last) = (self.pieces[0], self.pieces[self.pieces.len() - 1]);
        let [low, high] = [(first.x[0], -1.0), (last.x[1], 1.0)].map(|(end, side): (f32, f64)| {
            (f64::from(end) + side * 1.001 * moves.at(end.abs().into())) as f32
        });
        let along = |piece: Piece, x: [f32; 2]| {
            let y = x.map(|x| piece.at(x));
            (x[0] < x[1]).then_some(Piece { x, y, ..piece })
        };
        self.pieces.splice(..0, along(first, [low, first.x[0]]));
        self.pieces.extend(along(last, [last.x[1], high]));
    }

    /// What a curve has to meet if it may use `share` of the allowance, in ascending order.
    pub fn cases(&self, share: f64) -> Vec<Case> {
        let starts = self.pieces.iter().map(|&piece| (piece, piece.x[0]));
        let end = self.pieces.last().map(|&piece| (piece, piece.x[1]));
        starts
            .chain(end)
            .map(|(piece, x)| self.case(piece, x, share))
            .collect()
    }

    fn case(&self, piece: Piece, x: f32, share: f64) -> Case {
        let allowed = piece.allowed(self.allowance);
        Case {
            input: [x, 0.0],
            want: piece.at(x),
            scale: (allowed * (share - 2.0 * FINE) - piece.error)
                .max(allowed * FINE)
                .recip(),
        }
    }

    /// The share of the allowance by which `curve` strays from the pieces. If it strays from the
    /// truth by more than `share`, this gives a case at which it is worst.
    pub fn compare(&self, share: f64, curve: &Graph) -> Result<f64, Case> {
        let (mut used, mut worst, mut steps) = (0.0_f64, (share, None), 0);
        for &piece in &self.pieces {
            let (allowed, mut pending) = (piece.allowed(self.allowance), vec![piece.x]);
            let own = piece.error / allowed;
            let at_end = enclose(curve, [piece.x[1]; 2]);
            let rounding = at_end.map_or(0.0, |it| it.error / allowed).min(COARSE);
            while let Some(x) = pending.pop() {
                steps += 1;
                let (gap, doubt, at) = piece.gap(x, curve);
                let (miss, doubt) = ((gap + doubt) / allowed, doubt / allowed);
                let is_loose = doubt > FINE + rounding && (miss > used || miss + own > share);
                match halves(x).filter(|_| is_loose && steps < 4 * MOST_STEPS) {
                    Some(halves) => pending.extend(halves),
                    None if miss + own > worst.0 => {
                        worst = (miss + own, Some(self.case(piece, at, share)))
                    }
                    None => used = used.max(miss),
                }
            }
        }
        worst.1.map_or(Ok(used), Err)
    }

    /// How far the variable may move, if that may use `share` of the allowance. Only a variable
    /// that keeps its sign gets a relative part.
    pub fn leeway(&self, share: f64, keeps_sign: bool) -> Allowance {
        let rises = self.pieces.iter().scan(0.0, |total, piece| {
            Some(std::mem::replace(
                total,
                *total + (piece.y[1] - piece.y[0]).abs(),
            ))
        });
        let rises = Vec::from_iter(rises);
        let largest = |[mut low, mut high]: [f64; 2], with: &dyn Fn(f64) -> Allowance| {
            let mut found = 0.0;
            for _ in 0..9 {
                let middle = (low * high).sqrt();
                match self.admits(with(middle), share, &rises) {
                    true => (low, found) = (middle, middle),
                    false => high = middle,
                }
            }
            found
        };
        let relative = match keeps_sign {
            true => 0.8 * largest([1e-7, 0.1], &|it| Allowance::new(0.0, it)),
            false => 0.0,
        };
        let with = |absolute| Allowance::new(absolute, relative);
        let span =
            f64::from(self.pieces[self.pieces.len() - 1].x[1]) - f64::from(self.pieces[0].x[0]);
        with(largest([span * 1e-12, span / 16.0], &with))
    }

    /// Whether a variable that `moves` changes the curve by at most `share` of the allowance.
    /// `rises` has how far the pieces before each go up and down in all.
    fn admits(&self, moves: Allowance, share: f64, rises: &[f64]) -> bool {
        let holding = |x: f64| {
            self.pieces[..self.pieces.len() - 1].partition_point(|it| f64::from(it.x[1]) < x)
        };
        let rise = |x: f64| {
            let (piece, before) = (self.pieces[holding(x)], rises[holding(x)]);
            before
                + piece.slope().abs() * (x.min(piece.x[1].into()) - f64::from(piece.x[0])).max(0.0)
        };
        self.pieces.iter().all(|&piece| {
            let step = moves.at(piece.size());
            let left = piece.allowed(self.allowance) * share - piece.error;
            let near =
                holding(f64::from(piece.x[0]) - step)..=holding(f64::from(piece.x[1]) + step);
            // The change over a step is largest where the step starts or ends at a joint.
            self.pieces[near].iter().all(|other| {
                let is_reached = |&x: &f64| {
                    f64::from(piece.x[0]) - step <= x && x <= f64::from(piece.x[1]) + step
                };
                let mut joints = other.x.map(f64::from).into_iter().filter(is_reached);
                let change = |x: f64| (rise(x + step) - rise(x)).max(rise(x) - rise(x - step));
                joints.all(|x| change(x) + other.error <= left)
            })
        })
    }
}
