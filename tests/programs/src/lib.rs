//! Seeded `.sl` programs, with a direct evaluation that shares nothing with the compiler.

mod evaluate;
mod generate;
mod print;
mod slopes;
mod tree;

use std::cell::RefCell;

use fastrand::Rng;
use fmag_bytecode::{Binding, Program};
use fmag_lang::{Database, Options};

use tree::{Function, Name};

/// A generated program, with some rows of inputs.
pub struct Sample {
    /// The last is `main`.
    functions: Vec<Function>,
    /// The program's text.
    pub source: String,
    /// Inputs that keep the promises of `main`, infinities among them.
    pub rows: Vec<Vec<f32>>,
    /// The parameters of `main` that a second version of the source marks as uniform.
    uniforms: Vec<Name>,
}

impl Sample {
    /// The same seed always gives the same sample. Half of all have only scalars and vectors.
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let functions = generate::program(&mut rng, seed % 4 < 2);
        let main = &functions[functions.len() - 1];
        Self {
            source: print::program(&functions, &[]),
            rows: (0..24).map(|_| generate::inputs(&mut rng, main)).collect(),
            uniforms: main
                .parameters
                .iter()
                .map(|it| it.name)
                .filter(|_| rng.bool())
                .collect(),
            functions,
        }
    }

    /// Compiles the source, which is always valid.
    pub fn compile(&self, options: Options) -> Result<Program, String> {
        compile(&self.source, options)
    }

    /// What a build with uniforms gives for a row, unless a literal cannot hold what it has to.
    fn run_bound(&self, program: &Program, mut row: &[f32]) -> Option<Vec<f32>> {
        let mut split = [Vec::new(), Vec::new()];
        for parameter in &self.functions.last()?.parameters {
            let own = row.split_off(..parameter.kind.width())?;
            split[usize::from(self.uniforms.contains(&parameter.name))].extend(own);
        }
        let mut binding = Binding::new(program);
        let is_exact = binding.set_all(&split[1]).is_ok_and(|it| it.is_exact());
        is_exact.then(|| fmag_vm::evaluate(binding.program(), &split[0]).unwrap_or_default())
    }

    /// Checks that the source's meaning, the unoptimized build and the optimized builds agree,
    /// also with uniforms.
    pub fn compare(&self) -> Result<(), String> {
        let unoptimized = self.compile(Options::default().with_optimize(false))?;
        let optimized = self.compile(Options::default())?;
        let fast = self.compile(Options::default().with_fast_math(true))?;
        let fewer = Some(optimized.registers().saturating_sub(2).max(1));
        let squeezed = self
            .compile(Options::default().with_max_registers(fewer))
            .ok();
        let marked = print::program(&self.functions, &self.uniforms);
        let bound = compile(&marked, Options::default())?;
        let bound_fast = compile(&marked, Options::default().with_fast_math(true))?;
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
                ("-O0", Some(run(&unoptimized)?)),
                ("the optimized build", Some(run(&optimized)?)),
                ("--max-registers", squeezed.as_ref().map(run).transpose()?),
                ("--fast-math", Some(run(&fast)?).filter(|_| is_unrounded)),
                ("the build with uniforms", self.run_bound(&bound, row)),
                (
                    "--fast-math with uniforms",
                    self.run_bound(&bound_fast, row).filter(|_| is_unrounded),
                ),
            ];
            for (name, found) in builds.into_iter().filter_map(|it| Some((it.0, it.1?))) {
                let agree = |(a, b): (&f32, &f32)| a == b || a.is_nan() && b.is_nan();
                if found.len() != expected.len() || !found.iter().zip(&expected).all(agree) {
                    return Err(format!(
                        "{marked}\n{row:?}: {name} gives {found:?}, not {expected:?}"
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

/// The entry function's program, or the source with its errors.
pub fn compile(source: &str, options: Options) -> Result<Program, String> {
    thread_local! {
        /// Reading the library anew would take most of the time.
        static DATABASE: RefCell<Database> = RefCell::new(Database::without_files());
    }
    DATABASE.with_borrow_mut(|db| {
        let file = db.set_text("main.sl", source);
        let (built, diagnostics) = file.build(db, None, options);
        built.map(|built| built.program().clone()).ok_or_else(|| {
            let messages = diagnostics.iter().map(|it| it.human(false));
            format!("{source}\n{}", messages.collect::<String>())
        })
    })
}
