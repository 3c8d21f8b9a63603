//! What each scalar routine promises: its meaning, domain, error and length.

use std::f32::consts::PI;

use crate::Bound::{self, Absolute, Angle, AroundOne, Both, Exact, Exponential, Ulp};
use crate::Mode;

/// The lowest and the highest of some values.
pub type Interval = (f32, f32);

/// Every finite number. As a parameter's range, it promises nothing.
pub const ANY: Interval = (f32::MIN, f32::MAX);

const POSITIVE: Interval = (0.0, f32::MAX);
const INVERTIBLE: Interval = (-8.507059e37, 8.507059e37);
const UNIT: Interval = (-1.0, 1.0);
const ANGLES: Interval = (-1e4, 1e4);
const ONE_BINADE: Interval = (1.0, 2.0);
const SIXTEEN_BINADES: Interval = (0.00390625, 256.0);
const SMALL: Interval = (-4194304.0, 4194304.0);

/// 2^-100, below which a correction can be subnormal.
const TINY: f32 = 7.888609e-31;

/// One routine.
pub struct Routine {
    /// An expression of `x`, and of `y` if the domain has two intervals.
    pub call: &'static str,
    reference: fn(f64, f64) -> f64,
    /// The arguments for which the bounds hold, less those with no normal result.
    pub domain: &'static [Interval],
    strict: Bound,
    fast: Bound,
    /// Whether arguments are still in the domain where subnormals are flushed.
    pub(crate) survives_flushing: fn([f32; 2]) -> bool,
    /// The target for fast math with no known range. Strict math may take 5 instructions more.
    pub length: Option<usize>,
    /// Ranges that between them reach each of the routine's shorter sequences.
    pub variants: &'static [Variant],
}

/// A range of the first argument, and the most instructions that fast math may take for it.
pub type Variant = (Interval, usize);

impl Routine {
    const fn new(
        call: &'static str,
        reference: fn(f64, f64) -> f64,
        domain: &'static [Interval],
    ) -> Self {
        Self {
            call,
            reference,
            domain,
            strict: Exact,
            fast: Exact,
            survives_flushing: |_| true,
            length: None,
            variants: &[],
        }
    }

    const fn within(self, strict: Bound, fast: Bound) -> Self {
        Self {
            strict,
            fast,
            ..self
        }
    }

    const fn length(self, length: usize) -> Self {
        Self {
            length: Some(length),
            ..self
        }
    }

    const fn variants(self, variants: &'static [Variant]) -> Self {
        Self { variants, ..self }
    }

    const fn flushed_only_if(self, survives_flushing: fn([f32; 2]) -> bool) -> Self {
        Self {
            survives_flushing,
            ..self
        }
    }

    /// The function's name.
    pub fn name(&self) -> &'static str {
        self.call
            .split_once('(')
            .map_or(self.call, |(name, _)| name)
    }

    /// The error bound in a mode.
    pub fn bound(&self, mode: Mode) -> Bound {
        match mode {
            Mode::Strict => self.strict,
            Mode::Fast => self.fast,
        }
    }

    /// The ranges to compile for: none, and then each variant's.
    pub fn ranges(&self) -> impl Iterator<Item = Vec<Interval>> {
        let firsts = [ANY].into_iter().chain(self.variants.iter().map(|it| it.0));
        firsts.map(|first| [first, ANY][..self.domain.len()].to_vec())
    }

    /// The true derivative by one argument, unless there is a jump, a crease or a pole nearby.
    pub fn slope(&self, arguments: [f32; 2], axis: usize) -> Option<f64> {
        let step = f64::from(arguments[axis].abs().min(1.0)) * 1e-6;
        let [before, here, after] = [-0.618 * step, 0.0, step].map(|shift| {
            let mut moved = arguments.map(f64::from);
            moved[axis] += shift;
            (self.reference)(moved[0], moved[1])
        });
        let (behind, ahead) = ((here - before) / 0.618, after - here);
        let (rise, is_straight) = (behind + ahead, (ahead - behind).abs() <= ahead.abs() * 2e-5);
        // The reference rounds too, which a tiny rise would show.
        let is_clear = rise == 0.0 || rise.abs() > here.abs() * 1e-10;
        let is_normal = here == 0.0 || (1e-30..1e30).contains(&here.abs());
        (is_straight && is_clear && is_normal).then_some(rise / (2.0 * step))
    }

    /// The true result, unless it or an argument is subnormal or out of reach.
    pub fn truth(&self, [x, y]: [f32; 2]) -> Option<f64> {
        let truth = (self.reference)(x.into(), y.into());
        // At the very ends, an error within the bound can overflow or underflow.
        let is_normal = truth == 0.0 || (1.1756e-38..3.4027e38).contains(&truth.abs());
        (is_normal && !x.is_subnormal() && !y.is_subnormal()).then_some(truth)
    }
}

/// The routine with this name.
pub fn routine(name: &str) -> Option<&'static Routine> {
    ROUTINES.iter().find(|it| it.name() == name)
}

/// Every routine that is measured.
#[rustfmt::skip]
pub const ROUTINES: &[Routine] = &[
    Routine::new("abs(x)", |x, _| x.abs(), &[ANY]).length(2),
    Routine::new("sign(x)", |x, _| f64::from(x > 0.0) - f64::from(x < 0.0), &[ANY]).length(3),
    Routine::new("min(x, y)", f64::min, &[ANY, ANY]).length(2).flushed_only_if(are_apart),
    Routine::new("max(x, y)", f64::max, &[ANY, ANY]).length(2).flushed_only_if(are_apart),
    Routine::new("step(x, y)", |edge, x| f64::from(x >= edge), &[ANY, ANY]).length(3).flushed_only_if(are_apart),
    Routine::new("saturate(x)", |x, _| x.clamp(0.0, 1.0), &[ANY]).length(4),
    Routine::new("relu(x)", |x, _| x.max(0.0), &[ANY]).length(2),
    Routine::new("round(x)", |x, _| x.round_ties_even(), &[ANY]).length(4).variants(&[(SMALL, 2)]),
    Routine::new("floor(x)", |x, _| x.floor(), &[ANY]).length(6).variants(&[(SMALL, 5), (POSITIVE, 4)]),
    Routine::new("ceil(x)", |x, _| x.ceil(), &[ANY]).length(6).variants(&[(SMALL, 5)]),
    Routine::new("trunc(x)", |x, _| x.trunc(), &[ANY]).length(6).variants(&[(POSITIVE, 4)]),
    Routine::new("fract(x)", |x, _| x - x.floor(), &[ANY]).length(6).variants(&[(SMALL, 5), (POSITIVE, 5)]),
    Routine::new("mod(x, y)", floored_remainder, &[INVERTIBLE, INVERTIBLE]).flushed_only_if(are_not_tiny),
    Routine::new("rem(x, y)", remainder, &[INVERTIBLE, INVERTIBLE]).flushed_only_if(are_not_tiny),
    Routine::new("quantizeToF16(x)", nearest_f16, &[(-65519.0, 65519.0)]).length(10),
    Routine::new("rcp(x)", |x, _| x.recip(), &[INVERTIBLE]).within(Ulp(0.51), Ulp(1.4)).length(25).variants(&[
        (ONE_BINADE, 6), ((0.5, 2.0), 7), ((-10.0, -1.0), 11), ((1.0, 30.0), 10), ((0.1, 100.0), 12),
        (SIXTEEN_BINADES, 14), ((1e-4, 1e4), 16), ((1e-8, 1e8), 18), ((1.0, f32::MAX), 21), (POSITIVE, 23),
    ]),
    Routine::new("div(y, x)", |x, y| y / x, &[INVERTIBLE, ANY]).within(Ulp(2.5), Ulp(2.5)).length(26)
        .variants(&[(ONE_BINADE, 7), (SIXTEEN_BINADES, 15), (POSITIVE, 24)]),
    Routine::new("sqrt(x)", |x, _| x.sqrt(), &[POSITIVE]).within(Ulp(2.0), Ulp(2.0)).length(30).variants(ROOTS),
    Routine::new("rsqrt(x)", |x, _| x.sqrt().recip(), &[POSITIVE]).within(Ulp(1.1), Ulp(2.0)).length(31).variants(ROOTS),
    Routine::new("cbrt(x)", |x, _| x.cbrt(), &[ANY]).within(Ulp(1.0), Ulp(2.0))
        .variants(&[((1.0, 7.9), 14), (SIXTEEN_BINADES, 25), ((0.0, 64.0), 35)]),
    Routine::new("exp2(x)", |x, _| x.exp2(), &[(-126.0, 128.0)]).within(Ulp(1.5), Exponential).length(20)
        .variants(&[(UNIT, 6), ((-10.0, 0.0), 14), ((-10.0, 10.0), 16), ((-40.0, 50.0), 18)]),
    Routine::new("exp(x)", |x, _| x.exp(), &[(-87.33, 88.72)]).within(Ulp(1.7), Exponential).length(21)
        .variants(&[((-0.5, 0.5), 7), ((-8.0, 0.0), 15), ((-10.0, 10.0), 17), ((-60.0, 0.0), 19)]),
    Routine::new("ldexp(y, round(x))", |x, y| y * x.round_ties_even().exp2(), &[(-126.0, 128.0), ANY]),
    Routine::new("log2(x)", |x, _| x.log2(), &[POSITIVE]).within(Ulp(2.5), LOGARITHM).length(33)
        .variants(&[(ONE_BINADE, 7), ((1.0, 16.0), 16), (SIXTEEN_BINADES, 21), ((0.0, 1.0), 31), ((2.0, f32::MAX), 31)]),
    Routine::new("log(x)", |x, _| x.ln(), &[POSITIVE]).within(Ulp(2.5), LOGARITHM).length(34)
        .variants(&[(ONE_BINADE, 9), (SIXTEEN_BINADES, 22)]),
    Routine::new("log10(x)", |x, _| x.log10(), &[POSITIVE]).within(Ulp(3.0), LOGARITHM).variants(&[(SIXTEEN_BINADES, 22)]),
    Routine::new("pow(x, y)", f64::powf, &[(0.25, 4.0), (-8.0, 8.0)]).within(Ulp(20.0), Ulp(20.0)).length(54),
    Routine::new("sin(x)", |x, _| x.sin(), &[ANGLES]).within(Absolute(5e-7), Absolute(5e-7)).length(11)
        .variants(&[((-1.5, 1.5), 6), ((-PI, PI), 7), (ANGLES, 10)]),
    Routine::new("cos(x)", |x, _| x.cos(), &[ANGLES]).within(Absolute(5e-7), Absolute(5e-7)).length(10)
        .variants(&[((-1.5, 1.5), 5), ((-PI, PI), 6), (ANGLES, 9)]),
    Routine::new("tan(x)", |x, _| x.tan(), &[ANGLES]).within(Angle(5e-7), Angle(5e-7)).length(26).variants(&[(UNIT, 17)]),
    Routine::new("atan(x)", |x, _| x.atan(), &[ANY]).within(Both(4.1e-7, 5.0), Both(4.1e-7, 70.0)).length(27).variants(&[(UNIT, 8)]),
    Routine::new("atan2(y, x)", angle, &[ANY, (-f32::MAX.next_down(), f32::MAX.next_down())]).within(Both(6e-7, 6.0), Both(6e-7, 70.0)).length(43)
        .flushed_only_if(|[x, y]| are_not_tiny([x, y]) && are_not_tiny([y / x, 0.0])).variants(&[((1.0, 1e3), 36)]),
    Routine::new("asin(x)", |x, _| x.asin(), &[UNIT]).within(Both(5e-7, 12.0), Absolute(5e-7)).length(29)
        .variants(&[((-0.2, 0.2), 4), ((-0.9, 0.9), 22)]),
    Routine::new("acos(x)", |x, _| x.acos(), &[UNIT]).within(Absolute(6e-7), Absolute(6e-7)).length(29),
    Routine::new("sinh(x)", |x, _| x.sinh(), &[(-89.4, 89.4)]).within(Ulp(4.0), Ulp(4.0)).variants(&[((-0.9, 0.9), 5)]),
    Routine::new("cosh(x)", |x, _| x.cosh(), &[(-89.4, 89.4)]).within(Ulp(3.0), Ulp(3.0)),
    Routine::new("tanh(x)", |x, _| x.tanh(), &[ANY]).within(Both(2.1e-6, 150.0), Absolute(9e-6)).length(16)
        .variants(&[((-0.2, 0.2), 4)]),
    Routine::new("asinh(x)", |x, _| x.asinh(), &[ANY]).within(Ulp(6.0), Ulp(6.0)),
    Routine::new("acosh(x)", |x, _| x.acosh(), &[(1.0, f32::MAX)]).within(AroundOne(3e-7, 4.0), AroundOne(3e-7, 4.0)),
    Routine::new("atanh(x)", |x, _| x.abs().atanh().copysign(x), &[UNIT]).within(Ulp(4.0), Ulp(4.0)),
    Routine::new("sigmoid(x)", |x, _| (1.0 + (-x).exp()).recip(), &[(-87.0, f32::MAX)]).within(Ulp(4.0), Absolute(4.6e-6)),
    Routine::new("gelu(x)", gelu, &[ANY]).within(Absolute(1.8e-6), Absolute(1.8e-6)).length(11),
];

/// WGSL's bound, whose difference is 2^-21.
const LOGARITHM: Bound = AroundOne(4.7e-7, 3.0);

const ROOTS: &[Variant] = &[
    (ONE_BINADE, 6),
    ((0.5, 4.0), 9),
    ((1.0, 64.0), 11),
    ((0.01, 5.0), 13),
    ((0.1, 200.0), 14),
    (SIXTEEN_BINADES, 16),
    ((1e-6, 1e3), 19),
    ((4e-15, 128.0), 22),
    ((1e-20, 1e5), 26),
    ((0.0, 1.0), 27),
];

fn are_apart([x, y]: [f32; 2]) -> bool {
    !(x - y).is_subnormal()
}

fn are_not_tiny(arguments: [f32; 2]) -> bool {
    arguments.iter().all(|&it| it == 0.0 || it.abs() >= TINY)
}

/// Undefined where the quotient is beyond the domain of fast math.
fn remainder(a: f64, b: f64) -> f64 {
    if (a / b).abs() < 2097152.0 {
        a % b
    } else {
        f64::NAN
    }
}

fn floored_remainder(a: f64, b: f64) -> f64 {
    let rest = remainder(a, b);
    if rest * b < 0.0 { rest + b } else { rest }
}

fn nearest_f16(x: f64, _: f64) -> f64 {
    let spacing = (x.abs().log2().floor().max(-14.0) - 10.0).exp2();
    (x / spacing).round_ties_even() * spacing
}

/// The sign of a zero is not significant.
fn angle(x: f64, y: f64) -> f64 {
    (y + 0.0).atan2(x + 0.0)
}

fn gelu(x: f64, _: f64) -> f64 {
    let inner = std::f64::consts::FRAC_2_PI.sqrt() * (x + 0.044715 * x.powi(3));
    0.5 * x * (1.0 + inner.tanh())
}
