//! Giving values to a program's uniforms.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::interface::Extension;
use crate::text::counted;
use crate::{Leaf, Program, Setup};

/// Values for a program's uniforms, and its code with those values bound.
///
/// ```
/// use fmag_bytecode::{Binding, assemble, disassemble};
///
/// let text = ".def amplify, 1, 1\n.uniform gain, 1, 0, 10\n%r0 = fmag %r0, %s0, -0, 1";
/// let mut binding = Binding::new(&assemble(text).unwrap());
/// binding.set("gain", &[2.5])?;
/// assert!(disassemble(binding.program()).ends_with("%r0 = fmag %r0, 2.5, -0.0, 1.0\n"));
/// assert!(binding.set("gain", &[11.0]).is_err());
/// # Ok::<(), fmag_bytecode::BindError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Binding {
    extension: Option<Arc<Extension>>,
    values: Vec<f32>,
    literals: Vec<f32>,
    report: BindReport,
    bound: Program,
}

/// The results of a setup program that a literal cannot hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct BindReport {
    /// How many were infinite, and were written as the largest finite number of their sign.
    pub infinities: usize,
    /// How many were NaN, and were written as 0.
    pub nans: usize,
}

/// Why some values were not bound. The earlier ones still hold.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(
    missing_docs,
    reason = "the messages say what each variant and field means"
)]
pub enum BindError {
    #[error("the program has no uniform `{name}`")]
    Unknown { name: String },
    #[error("`{name}` takes {}, but got {found}", counted(*expected, "number"))]
    Count {
        name: String,
        expected: usize,
        found: usize,
    },
    #[error("`{name}` is {value:?}, outside its @range({low:?}, {high:?})")]
    OutOfRange {
        name: String,
        value: f32,
        low: f32,
        high: f32,
    },
    #[error("the binding was made for another program")]
    OtherProgram,
    #[error("there is no program {index}: the engine has {programs}, counted from 0")]
    NoSuchProgram { index: usize, programs: usize },
}

impl Binding {
    /// Each uniform at its [start](Leaf::start). A program without uniforms has nothing to set.
    pub fn new(program: &Program) -> Self {
        let mut bound = program.clone();
        let mut binding = Self {
            extension: bound.extension.take(),
            values: program.uniforms().iter().flat_map(Leaf::start).collect(),
            literals: Vec::new(),
            report: BindReport::default(),
            bound,
        };
        binding.run_setup();
        binding
    }

    /// Sets what a [path](Leaf::select) names, and runs the setup program.
    pub fn set(&mut self, path: &str, values: &[f32]) -> Result<BindReport, BindError> {
        let unknown = || BindError::Unknown { name: path.into() };
        let components = Leaf::select(self.uniforms(), path).ok_or_else(unknown)?;
        self.assign(path, components, values)
    }

    /// Sets every component of every uniform, in order, and runs the setup program once.
    pub fn set_all(&mut self, values: &[f32]) -> Result<BindReport, BindError> {
        let name = self.bound.name().to_owned();
        self.assign(&name, 0..self.values.len(), values)
    }

    fn assign(
        &mut self,
        name: &str,
        components: Range<usize>,
        values: &[f32],
    ) -> Result<BindReport, BindError> {
        if components.len() != values.len() {
            return Err(BindError::Count {
                name: name.into(),
                expected: components.len(),
                found: values.len(),
            });
        }
        let targets = Leaf::components(self.uniforms()).skip(components.start);
        for ((leaf, component), &value) in targets.zip(values) {
            if let Some((low, high)) = leaf.range
                && !leaf.admits(value)
            {
                let name = leaf.component_name(component);
                return Err(BindError::OutOfRange {
                    name,
                    value,
                    low,
                    high,
                });
            }
        }
        self.values[components].copy_from_slice(values);
        self.run_setup();
        Ok(self.report)
    }

    fn run_setup(&mut self) {
        if let Some(setup) = self.setup().cloned() {
            self.report = setup.run(&self.values, &mut self.literals);
            setup.write(&self.literals, &mut self.bound.code);
        }
    }

    /// The uniforms of the program.
    pub fn uniforms(&self) -> &[Leaf] {
        let extension = self.extension.as_ref();
        extension.map_or(&[], |extension| &extension.interface.uniforms)
    }

    /// The present values of what a [path](Leaf::select) names.
    pub fn get(&self, path: &str) -> Option<&[f32]> {
        Some(&self.values[Leaf::select(self.uniforms(), path)?])
    }

    /// The present value of every component of every uniform, in order.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// What had to be replaced for the present values.
    pub fn report(&self) -> BindReport {
        self.report
    }

    /// Unless the [report](Self::report) is exact, its text with the values that led to it.
    pub fn warning(&self) -> Option<String> {
        const MOST_NAMED: usize = 4;
        let setup = self.setup().filter(|_| !self.report.is_exact())?;
        let components = Leaf::components(self.uniforms()).zip(&self.values);
        let causes = components.zip(setup.causes(&self.values)).filter(|it| it.1);
        let mut named = causes.map(|(((leaf, component), value), _)| {
            format!("`{}` = {value:?}", leaf.component_name(component))
        });
        let first = Vec::from_iter(named.by_ref().take(MOST_NAMED)).join(", ");
        let report = self.report;
        Some(match named.count() {
            0 if first.is_empty() => report.to_string(),
            0 => format!("{report}, from {first}"),
            more => format!("{report}, from {first} and {more} more"),
        })
    }

    /// The results of the setup program, all finite. Each [slot](crate::Slot) takes one of them.
    pub fn literals(&self) -> &[f32] {
        &self.literals
    }

    /// The setup of the program. An engine refuses a binding whose setup is not its own.
    pub fn setup(&self) -> Option<&Setup> {
        self.extension.as_ref()?.setup.as_ref()
    }

    /// A plain version 1 program, with the present values fixed in its code.
    pub fn program(&self) -> &Program {
        &self.bound
    }

    /// The code with the present values, ready to upload.
    pub fn code_bytes(&self) -> Vec<u8> {
        self.bound.code_bytes()
    }
}

impl BindReport {
    /// Whether every result was written as it was computed.
    pub fn is_exact(&self) -> bool {
        *self == Self::default()
    }
}

impl fmt::Display for BindReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let faults = [
            (
                self.infinities,
                "infinity",
                "infinities",
                "the largest finite number",
            ),
            (self.nans, "NaN", "NaNs", "0"),
        ];
        let mut lead = "the uniforms give";
        for (count, one, many, stand_in) in faults.into_iter().filter(|fault| fault.0 > 0) {
            let noun = if count == 1 { one } else { many };
            write!(f, "{lead} {count} {noun}, written as {stand_in}")?;
            lead = ", and";
        }
        if self.is_exact() {
            f.write_str("the uniforms give only finite numbers")?;
        }
        Ok(())
    }
}
