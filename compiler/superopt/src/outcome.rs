//! A result, and its text: assembly or source under a comment that says exactly what was shown.

use fmag_bytecode::text::counted;
use fmag_bytecode::{Parameter, Program, disassemble};

use crate::problem::Allowance;
use crate::{Booleans, Verification, source};

/// What the exhaustive search ruled out.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LowerBound {
    /// No sequence shorter than this is right, if it keeps to these registers and constants.
    pub length: usize,
    /// The size of the register file.
    pub registers: usize,
    /// The literals.
    pub constants: Vec<f32>,
}

/// The shortest sequence found, and what is known about it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// The sequence, with the problem's signature.
    pub program: Program,
    /// How it compared with the reference. It has no counterexample.
    pub verification: Verification,
    /// What the exhaustive search ruled out, if it ran.
    pub lower_bound: Option<LowerBound>,
    /// The rounds of the random searches that give this result again; 0 if it came another way.
    pub rounds: u64,
    pub(crate) seed: u64,
    pub(crate) tolerance: Allowance,
    pub(crate) exact_at: Vec<f32>,
    pub(crate) start_length: Option<usize>,
}

impl Outcome {
    /// Whether nothing shorter exists for the registers and constants of the lower bound.
    pub fn is_minimal(&self) -> bool {
        let length = self.program.code().len();
        self.lower_bound
            .as_ref()
            .is_some_and(|bound| length <= bound.length)
    }

    /// The sequence as assembly.
    pub fn to_assembly(&self) -> String {
        self.comment(";") + &disassemble(&self.program)
    }

    /// The sequence as a function of the source language, with `bool` where `booleans` says.
    pub fn to_source(&self, booleans: Booleans) -> String {
        self.comment("//") + &source::function(&self.program, booleans, self.tolerance)
    }

    fn comment(&self, marker: &str) -> String {
        let mut lines = vec![self.size(), self.coverage(), self.error()];
        if !self.exact_at.is_empty() {
            lines.push(format!("exact at: {}", list(&self.exact_at)));
        }
        lines.push(self.minimality());
        if self.rounds > 0 {
            lines.push(format!(
                "repeat with: --seed {} --rounds {}",
                self.seed, self.rounds
            ));
        }
        lines
            .iter()
            .map(|line| format!("{marker} {line}\n"))
            .collect()
    }

    fn size(&self) -> String {
        let instructions = counted(self.program.code().len(), "instruction");
        let registers = counted(self.program.registers(), "register");
        match self.start_length {
            Some(start) => format!("{instructions}, {registers} (the search started from {start})"),
            None => format!("{instructions}, {registers}"),
        }
    }

    fn coverage(&self) -> String {
        let count = self.verification.inputs;
        let range = |(parameter, _): (&Parameter, u32)| match parameter.range {
            Some((low, high)) => format!("[{low:?}, {high:?}]"),
            None => "the finite f32".to_owned(),
        };
        let ranges: Vec<String> = self.program.signature().components().map(range).collect();
        let domain = ranges.join(" by ");
        match (self.verification.exhaustive, ranges.len()) {
            (true, _) => format!("verification: exhaustive, all {count} values of {domain}"),
            (false, 1) => format!(
                "verification: sampled, {count} values of {domain}; the sweep was cut short"
            ),
            (false, _) => format!("verification: sampled, {count} pairs from {domain}"),
        }
    }

    fn error(&self) -> String {
        let Verification {
            exhaustive,
            max_ulp,
            max_abs,
            max_share,
            ..
        } = self.verification;
        let label = if exhaustive {
            "largest error"
        } else {
            "largest error in the sample"
        };
        let Allowance { ulp, abs, relative } = self.tolerance;
        if relative > 0.0 {
            return match (ulp > 0.0, abs > 0.0) {
                (false, false) => {
                    let error = rounded_up(max_share * relative);
                    format!("{label}: relative {error} (allowed: {relative:?})")
                }
                (has_ulp, _) => {
                    let or_ulp = if has_ulp {
                        format!(", or {ulp} ULP")
                    } else {
                        String::new()
                    };
                    let share = rounded_up(max_share);
                    format!(
                        "{label}: {share} of what is allowed ({abs:?} + {relative:?} * |value|{or_ulp})"
                    )
                }
            };
        }
        let (in_ulp, in_abs) = (rounded_up(max_ulp), rounded_up(max_abs));
        match (ulp > 0.0, abs > 0.0) {
            (false, false) => format!("{label}: 0 (exact)"),
            (true, false) => format!("{label}: {in_ulp} ULP (allowed: {ulp})"),
            (false, true) => format!("{label}: abs {in_abs} (allowed: {abs:?})"),
            (true, true) => format!(
                "{label}: {in_ulp} ULP, abs {in_abs} (allowed: the larger of {ulp} ULP and {abs:?})"
            ),
        }
    }

    fn minimality(&self) -> String {
        let Some(bound) = self.lower_bound.as_ref().filter(|bound| bound.length > 0) else {
            return match self.program.code() {
                [] => "length: minimal".to_owned(),
                _ => "length: not known to be minimal".to_owned(),
            };
        };
        let registers = counted(bound.registers, "register");
        let terms = format!("{registers} and the constants {}", list(&bound.constants));
        if self.is_minimal() {
            format!("length: minimal for {terms}")
        } else {
            format!(
                "length: not known to be minimal; at least {} for {terms}",
                bound.length
            )
        }
    }
}

fn list(numbers: &[f32]) -> String {
    let texts: Vec<String> = numbers.iter().map(|number| format!("{number:?}")).collect();
    texts.join(", ")
}

/// Three digits that do not understate `error`.
fn rounded_up(error: f64) -> String {
    let three_digits = |value: f64| format!("{value:.2e}").parse().unwrap_or(value);
    let mut shown: f64 = three_digits(error);
    if shown < error {
        shown = three_digits(shown + libm::exp10(libm::log10(shown).floor() - 2.0));
    }
    format!("{shown:?}")
}
