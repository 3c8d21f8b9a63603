//! Seeded `.sl` programs, with a direct evaluation that shares nothing with the compiler.

mod evaluate;
mod generate;
mod print;
mod tree;

use fastrand::Rng;
use fmag_bytecode::Program;
use fmag_lang::{Compiler, Options};

use tree::Function;

/// A generated program, with some rows of inputs.
pub struct Sample {
    /// The last is `main`.
    functions: Vec<Function>,
    /// The program's text.
    pub source: String,
    /// Inputs that keep the promises of `main`, infinities among them.
    pub rows: Vec<Vec<f32>>,
}

impl Sample {
    /// The same seed always gives the same sample.
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let functions = generate::program(&mut rng);
        let main = &functions[functions.len() - 1];
        Self {
            source: print::program(&functions),
            rows: (0..24).map(|_| generate::inputs(&mut rng, main)).collect(),
            functions,
        }
    }

    /// Compiles the source, which is always valid.
    pub fn compile(&self, options: Options) -> Result<Program, String> {
        let compiler = Compiler::new().options(options).forbid_files();
        let compilation = compiler.compile("main.sl", self.source.as_str());
        compilation.program.ok_or_else(|| {
            let messages = compilation.diagnostics.iter().map(|it| it.human(false));
            format!("{}\n{}", self.source, messages.collect::<String>())
        })
    }

    /// Checks that the source's meaning, the unoptimized build and the optimized builds agree.
    pub fn compare(&self) -> Result<(), String> {
        let unoptimized = self.compile(Options::default().with_optimize(false))?;
        let optimized = self.compile(Options::default())?;
        let fast = self.compile(Options::default().with_fast_math(true))?;
        let fewer = Some(optimized.registers().saturating_sub(2).max(1));
        let squeezed = self
            .compile(Options::default().with_max_registers(fewer))
            .ok();
        for row in &self.rows {
            let run = |program| fmag_vm::evaluate(program, row).map_err(|error| error.to_string());
            let meaning = evaluate::program(&self.functions, row);
            let expected = match meaning.certainty {
                evaluate::Certainty::Open => continue,
                evaluate::Certainty::Approximate => run(&unoptimized)?,
                _ => meaning.outputs,
            };
            let is_unrounded = meaning.certainty == evaluate::Certainty::Unrounded;
            let builds = [
                ("-O0", Some(&unoptimized)),
                ("the optimized build", Some(&optimized)),
                ("--max-registers", squeezed.as_ref()),
                ("--fast-math", is_unrounded.then_some(&fast)),
            ];
            for (name, program) in builds {
                let Some(found) = program.map(run).transpose()? else {
                    continue;
                };
                let agree = |(a, b): (&f32, &f32)| a == b || a.is_nan() && b.is_nan();
                if found.len() != expected.len() || !found.iter().zip(&expected).all(agree) {
                    let source = &self.source;
                    return Err(format!(
                        "{source}\n{row:?}: {name} gives {found:?}, not {expected:?}"
                    ));
                }
            }
        }
        Ok(())
    }

    /// The rows whose outputs the direct evaluation pins down exactly. Unless `may_round`, only
    /// those on which no order of the arithmetic changes them.
    pub fn pinned_rows(&self, may_round: bool) -> Vec<Vec<f32>> {
        let is_pinned = |row: &&Vec<f32>| match evaluate::program(&self.functions, row).certainty {
            evaluate::Certainty::Unrounded => true,
            evaluate::Certainty::Exact => may_round,
            _ => false,
        };
        self.rows.iter().filter(is_pinned).cloned().collect()
    }

    /// How many rows have outputs that the direct evaluation pins down exactly.
    pub fn exact_rows(&self) -> usize {
        self.pinned_rows(true).len()
    }
}
