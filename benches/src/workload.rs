//! The programs that the engines are measured on.

use anyhow::{Context, Result, anyhow};
use fmag_bytecode::Program;
use fmag_lang::{Compiler, Options, Tolerance};
use fmag_vm::random::{self, Size};

use crate::model::Model;
use crate::{Settings, checkout};

/// Half a step of an 8-bit colour.
pub const TOLERANCE: f32 = 0.002;

/// A real program, compiled for speed: with fast math, and with its inputs' ranges promised.
pub struct Workload {
    /// The name of its file.
    pub name: String,
    /// Its `.sl` text.
    pub source: String,
    /// Its bytecode.
    pub program: Program,
    /// The error that it was allowed, if any.
    pub tolerance: Option<f32>,
}

impl Workload {
    /// The examples and the effects, and then the models.
    pub fn all(settings: &Settings) -> Result<Vec<Self>> {
        let mut workloads = Vec::new();
        for prefix in ["", "effects/"] {
            let folder = checkout().join("examples").join(prefix);
            let Ok(entries) = folder.read_dir() else {
                continue;
            };
            for entry in entries {
                let path = entry?.path();
                if path.extension().is_some_and(|extension| extension == "sl") {
                    let name =
                        format!("{prefix}{}", path.file_stem().unwrap_or_default().display());
                    workloads.push(Self::new(name, std::fs::read_to_string(path)?, None)?);
                }
            }
        }
        workloads.sort_by_key(|workload| (workload.program.code().len(), workload.name.clone()));
        for model in settings.models()? {
            workloads.push(Self::of_model(&model)?);
        }
        Ok(workloads)
    }

    /// The same, each followed by its build with [`TOLERANCE`] if that is shorter.
    pub fn with_tolerances(settings: &Settings) -> Result<Vec<Self>> {
        let mut workloads = Vec::new();
        for exact in Self::all(settings)? {
            let tolerant = Self::new(exact.name.clone(), exact.source.clone(), Some(TOLERANCE))?;
            let is_shorter = tolerant.program.code().len() < exact.program.code().len();
            workloads.push(exact);
            workloads.extend(is_shorter.then_some(tolerant));
        }
        Ok(workloads)
    }

    /// Its name, and its tolerance if it has one.
    pub fn title(&self) -> String {
        match self.tolerance {
            Some(tolerance) => format!("{} ± {tolerance}", self.name),
            None => self.name.clone(),
        }
    }

    /// One model.
    pub fn of_model(model: &Model) -> Result<Self> {
        Self::new(model.name.clone(), model.source(true), None)
    }

    fn new(name: String, source: String, tolerance: Option<f32>) -> Result<Self> {
        let allowed = tolerance.and_then(|absolute| Tolerance::new(absolute, 0.0));
        let options = Options::default()
            .with_fast_math(true)
            .with_tolerance(allowed);
        let program =
            compile(&source, options).with_context(|| format!("cannot compile {name}"))?;
        Ok(Self {
            name,
            source,
            program,
            tolerance,
        })
    }
}

/// Compiles source text, or fails with its diagnostics.
pub fn compile(source: &str, options: Options) -> Result<Program> {
    let compiler = Compiler::new().options(options);
    let compilation = compiler.compile("main.sl", source);
    let messages = || String::from_iter(compilation.diagnostics.iter().map(|it| it.human(false)));
    compilation.program.ok_or_else(|| anyhow!(messages()))
}

/// 256 random instructions with three inputs and one output.
pub fn random(seed: u64, registers: usize) -> Program {
    let size = Size {
        inputs: 3,
        outputs: 1,
        registers,
        instructions: 256,
    };
    random::program(seed, size)
}

/// Random rows, within the parameters' ranges or else in [-1, 1].
pub fn inputs(program: &Program, rows: usize) -> Vec<f32> {
    let components = program.signature().components();
    let ranges = Vec::from_iter(components.map(|(it, _)| it.range.unwrap_or((-1.0, 1.0))));
    let rng = &mut fastrand::Rng::with_seed(1);
    let values = ranges.iter().cycle().take(rows * ranges.len());
    Vec::from_iter(values.map(|&(low, high)| (low + rng.f32() * (high - low)).min(high)))
}
