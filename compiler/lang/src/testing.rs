//! Runs `@test` functions on seeded inputs.

use fastrand::Rng;
use fmag_bytecode::{Binding, Leaf, Program};

use crate::build::Failure;

use crate::{Db, Item, Options};

/// How many inputs a test with parameters gets, unless another number is asked for.
pub const CASES: usize = 10_000;

/// A number without a `@range` is drawn from this one.
const USUAL_RANGE: (f32, f32) = (-1000.0, 1000.0);

/// With up to this many components, every combination of their ends is tried.
const ALL_CORNERS: usize = 10;

/// What came of a test.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// The inputs that were tried, up to the first that failed.
    pub cases: usize,
    /// An input for which the test gave `false`: each leaf's path, with its components.
    pub failing: Option<Vec<(String, Vec<f32>)>>,
}

/// Runs a test on the ends of its parameters' ranges, and then on random values between them.
///
/// A limit on registers and the entry's tolerance are for programs, so they do not apply.
pub fn run<'db>(
    db: &'db dyn Db,
    test: Item<'db>,
    options: Options,
    seed: u64,
    cases: usize,
) -> Result<Verdict, Failure<'db>> {
    let built = test.compile_once(db, options.with_max_registers(None).with_tolerance(None))?;
    // Unlike the program's own interface, this has the `bool`s in every version.
    let interface = built.compiled().interface();
    let leaves = [&interface.inputs[..], &interface.uniforms].concat();
    let axes: Vec<_> = Leaf::components(&leaves).map(|it| Axis::of(it.0)).collect();
    let mut subject = Subject {
        program: built.program(),
        binding: Binding::new(built.program()),
    };
    let corners = 1 << axes.len().min(ALL_CORNERS);
    let has_only_corners = axes.len() <= ALL_CORNERS && axes.iter().all(|axis| axis.is_bool);
    let cases = if has_only_corners { corners } else { cases };
    let mut rng = Rng::with_seed(seed);
    for case in 0..cases {
        db.unwind_if_revision_cancelled();
        let value = |(index, axis): (usize, &Axis)| match case < corners {
            true => axis.end(case >> (index % ALL_CORNERS) & 1 == 1),
            false => axis.draw(&mut rng),
        };
        let mut values: Vec<_> = axes.iter().enumerate().map(value).collect();
        if !subject.passes(&values) {
            subject.simplify(&axes, &mut values);
            let mut values = values.into_iter();
            let named = |leaf: Leaf| {
                (
                    leaf.name,
                    values.by_ref().take(leaf.width as usize).collect(),
                )
            };
            return Ok(Verdict {
                cases: case + 1,
                failing: Some(leaves.into_iter().map(named).collect()),
            });
        }
    }
    let failing = None;
    Ok(Verdict { cases, failing })
}

struct Subject<'a> {
    program: &'a Program,
    binding: Binding,
}

impl Subject<'_> {
    /// The values are the inputs, and then the uniforms.
    fn passes(&mut self, values: &[f32]) -> bool {
        let (inputs, uniforms) = values.split_at(self.program.inputs());
        let bound = self.binding.set_all(uniforms);
        bound.expect("each uniform has a value in its range");
        let outputs = fmag_vm::evaluate(self.binding.program(), inputs);
        outputs.expect("each input has a value")[0] > 0.0
    }

    /// Gives each value of a failing input the fewest digits with which it still fails.
    fn simplify(&mut self, axes: &[Axis], values: &mut [f32]) {
        /// A test may take thousands of numbers, and each try runs all of it.
        const MOST_VALUES: usize = 256;
        for (index, axis) in axes.iter().enumerate().take(MOST_VALUES) {
            let old = values[index];
            let rounded = (0..6).filter_map(|digits| format!("{old:.digits$e}").parse().ok());
            let simpler = [0.0, 1.0].into_iter().chain(rounded);
            let found = simpler.filter(|&it| axis.contains(it)).find(|&simple| {
                values[index] = simple;
                !self.passes(values)
            });
            values[index] = found.unwrap_or(old);
        }
    }
}

/// The values that one component takes.
struct Axis {
    low: f32,
    high: f32,
    is_bool: bool,
}

impl Axis {
    fn of(leaf: &Leaf) -> Self {
        let (low, high) = match leaf.is_bool {
            true => (0.0, 1.0),
            false => leaf.range.unwrap_or(USUAL_RANGE),
        };
        let is_bool = leaf.is_bool;
        Self { low, high, is_bool }
    }

    fn contains(&self, value: f32) -> bool {
        (self.low..=self.high).contains(&value)
    }

    fn end(&self, is_high: bool) -> f32 {
        if is_high { self.high } else { self.low }
    }

    /// Half the values are evenly spread. The rest are where code tends to go wrong: at the ends,
    /// at 0 and other whole numbers, and at small sizes, which an even spread hardly meets.
    fn draw(&self, rng: &mut Rng) -> f32 {
        let (low, high) = (f64::from(self.low), f64::from(self.high));
        let even = ((low + rng.f64() * (high - low)) as f32).clamp(self.low, self.high);
        let scale = |exponent: i32| f32::from_bits(((127 + exponent) as u32) << 23);
        let special = match rng.u32(..16) {
            _ if self.is_bool => self.end(rng.bool()),
            0 => self.end(rng.bool()),
            1 => 0.0,
            2 => f32::from(rng.i8(-4..=4)) / 2.0,
            3 => even.round(),
            4 | 5 => (2.0 * rng.f32() - 1.0) * scale(rng.i32(0..4)),
            6 | 7 => even * scale(-rng.i32(1..32)),
            _ => even,
        };
        if self.contains(special) {
            special
        } else {
            even
        }
    }
}
