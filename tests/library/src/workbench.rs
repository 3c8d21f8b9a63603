//! Compiles many small programs against one copy of the library.

use fmag_bytecode::Program;
use fmag_lang::{Database, Options};
use fmag_stdlib::{MODULES, Module};

use crate::{ANY, Interval};

/// The math mode of a build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// The default.
    Strict,
    /// `--fast-math`
    Fast,
}

impl Mode {
    /// Both modes.
    pub const ALL: [Self; 2] = [Self::Strict, Self::Fast];

    /// The compiler's options for this mode.
    pub fn options(self) -> Options {
        Options::default().with_fast_math(self == Self::Fast)
    }
}

/// A compiler that keeps the library lowered between programs.
pub struct Workbench(Database);

impl Default for Workbench {
    fn default() -> Self {
        Self(Database::without_files())
    }
}

impl Workbench {
    /// Compiles a file's `main`, and panics if it has an error.
    pub fn compile(&mut self, source: &str, mode: Mode) -> Program {
        let file = self.0.set_text("test.sl", source);
        match file.build(&self.0, None, mode.options()) {
            (Some(built), _) => built.program().clone(),
            (None, errors) => {
                let errors: String = errors.iter().map(|error| error.human(false)).collect();
                panic!("cannot compile\n{source}\n{errors}")
            }
        }
    }

    /// Compiles a scalar expression of `x` and, given two ranges, `y`.
    pub fn expression(&mut self, expression: &str, ranges: &[Interval], mode: Mode) -> Program {
        let body = format!("f32 {{ return {expression}; }}");
        self.function(&body, ranges, mode)
    }

    /// The same, followed by the two bounds that the compiler works out for it.
    pub fn with_range(&mut self, expression: &str, ranges: &[Interval], mode: Mode) -> Program {
        let body = format!(
            "f32x3 {{ let value = {expression}; let (low, high, _least) = range_of(value);
            return f32x3(value, low, high); }}"
        );
        self.function(&body, ranges, mode)
    }

    /// Only those bounds.
    pub fn range_of(&mut self, expression: &str, ranges: &[Interval], mode: Mode) -> Interval {
        let program = self.with_range(expression, ranges, mode);
        let inputs: Vec<_> = ranges.iter().map(|range| range.0).collect();
        let outputs = fmag_vm::evaluate(&program, &inputs).expect("one input for each range");
        (outputs[1], outputs[2])
    }

    fn function(&mut self, result_and_body: &str, ranges: &[Interval], mode: Mode) -> Program {
        let parameter = |(name, &(low, high)): (&str, &Interval)| match (low, high) {
            ANY => format!("{name}: f32"),
            _ => format!("@range({low:e}, {high:e}) {name}: f32"),
        };
        let parameters: Vec<_> = ["x", "y"].into_iter().zip(ranges).map(parameter).collect();
        let import = |it: &Module| format!("import \"{}\";\n", it.name);
        let (imports, parameters) = (
            String::from_iter(MODULES.iter().map(import)),
            parameters.join(", "),
        );
        let source = format!("{imports}fn main({parameters}) -> {result_and_body}");
        self.compile(&source, mode)
    }
}
