//! The figures of each function of a file.

use anyhow::Result;
use fmag_bytecode::{Estimates, Program};
use fmag_lang::{Database, Item};
use serde::{Deserialize, Serialize};

use crate::describe;
use crate::failure::Reported;
use crate::program::CompileOptions;
use crate::source::{Source, can_compile};

/// What tells a function from the others of its file.
#[derive(Clone, Serialize, Deserialize)]
pub struct Identity {
    pub name: String,
    /// The parameter types, as in `shade(f32x2, f32)`. `--entry` takes this.
    #[serde(default)]
    pub signature: String,
}

impl Identity {
    fn of_program(program: &Program) -> Self {
        Self {
            name: program.name().to_owned(),
            signature: describe::signature(program.name(), describe::parameter_types(program)),
        }
    }

    fn of_item(db: &Database, item: Item<'_>) -> Self {
        Self {
            name: item.name(db).to_owned(),
            signature: item.full_name(db),
        }
    }
}

/// The cost of one function. Baselines hold these, so every field that is added must be optional.
#[derive(Serialize, Deserialize)]
pub struct Function {
    #[serde(flatten)]
    pub identity: Identity,
    pub instructions: usize,
    pub registers: usize,
    pub depth: Option<usize>,
    /// Only a function with uniforms has a setup program.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub setup_instructions: Option<usize>,
}

impl Function {
    fn new(identity: Identity, program: &Program) -> Self {
        Self {
            identity,
            instructions: program.code().len(),
            registers: program.registers(),
            depth: Some(program.depth()),
            setup_instructions: program.setup().map(|_| program.setup_instructions()),
        }
    }

    pub fn estimates(&self) -> Estimates {
        Estimates::new(self.registers, self.depth.unwrap_or(0))
    }
}

pub struct Costs {
    /// The functions that were asked for and that compile.
    pub functions: Vec<Function>,
    /// Every function of the file.
    pub declared: Vec<Identity>,
    pub is_fine: bool,
}

impl Costs {
    pub fn of_program(program: &Program) -> Self {
        let identity = Identity::of_program(program);
        Self {
            functions: vec![Function::new(identity.clone(), program)],
            declared: vec![identity],
            is_fine: true,
        }
    }

    /// Prints the diagnostics. Whoever is over a budget, or short of registers in one function,
    /// needs the table most, so those still give costs.
    pub fn of_source(source: &Source<'_>, compile: &CompileOptions) -> Result<Self> {
        let Source { db, file, .. } = source;
        let mut diagnostics = file.diagnostics_with_imports(db, source.options);
        let mut items = source.functions();
        let declared = items.iter().map(|&it| Identity::of_item(db, it)).collect();
        if let Some(name) = &compile.entry {
            match file.entry(db, Some(name)) {
                Ok(entry) => items = vec![entry],
                Err(error) => diagnostics.push(*error),
            }
        }
        if !can_compile(&diagnostics) {
            compile.messages.print(&diagnostics);
            return Err(Reported.into());
        }
        let mut functions = Vec::new();
        source.compile_each(&items, &mut diagnostics, |item, program| {
            functions.push(Function::new(Identity::of_item(db, item), program));
        });
        let is_fine =
            compile.messages.report(&diagnostics).is_ok() && functions.len() == items.len();
        Ok(Self {
            functions,
            declared,
            is_fine,
        })
    }
}
