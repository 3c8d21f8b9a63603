//! Prints a function in another language, with that language's own `sqrt`, `sin` and `min`.
//!
//! `lower` turns the outline into a graph of `native` operations, with the guards of `edges`.
//! `essential` finds the steps that no compiler may rearrange, and `frame` and `body` print it.

mod body;
mod builder;
mod dialect;
mod edges;
mod essential;
mod frame;
mod hidden;
mod identifiers;
mod lower;
pub mod native;
mod writer;

use std::fmt;
use std::str::FromStr;

use self::identifiers::{Identifiers, plain};
pub use self::lower::Namer;
use self::lower::{Edges, lower_named};
use crate::{CompileError, Module, Options};

/// A language that a function can be exported in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Language {
    /// C99, which is also valid C++.
    C,
    /// GLSL 4.00, GLSL ES 3.20 or later.
    Glsl,
    /// HLSL for shader model 5 or later.
    Hlsl,
    /// The Metal Shading Language.
    Msl,
    /// The WebGPU Shading Language.
    Wgsl,
}

impl Language {
    /// Every language.
    pub const ALL: &[Self] = &[Self::C, Self::Glsl, Self::Hlsl, Self::Msl, Self::Wgsl];

    /// The name that `--lang` takes.
    pub fn name(self) -> &'static str {
        ["c", "glsl", "hlsl", "msl", "wgsl"][self as usize]
    }

    /// How the name of such a file usually ends, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Msl => "metal",
            _ => self.name(),
        }
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Language {
    type Err = ExportError;

    fn from_str(name: &str) -> Result<Self, ExportError> {
        let language = Self::ALL.iter().find(|language| language.name() == name);
        (language.copied()).ok_or_else(|| ExportError::UnknownLanguage(name.to_owned()))
    }
}

/// Why an [`Export`] cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    /// No [`Language`] has this name.
    #[error("there is no language {0:?}; there are c, glsl, hlsl, msl and wgsl")]
    UnknownLanguage(String),
    /// A function cannot have this name.
    #[error(
        "a function cannot be called {0:?}: a name starts with a letter, has at most {longest} \
         ASCII letters, digits and single underscores between them, and is no reserved word \
         or name of math.h",
        longest = identifiers::LONGEST
    )]
    InvalidName(String),
}

/// The language to print a function in, and what to call it there.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Export {
    language: Language,
    name: Option<String>,
}

impl Export {
    /// The function will be called `fmag_` and its own name.
    pub fn new(language: Language) -> Self {
        let name = None;
        Self { language, name }
    }

    /// The same export under another name, which must be free in all the languages.
    pub fn with_name(self, name: impl Into<String>) -> Result<Self, ExportError> {
        let name = name.into();
        if !Identifiers::new().allows(&name) {
            return Err(ExportError::InvalidName(name));
        }
        let name = Some(name);
        Ok(Self { name, ..self })
    }
}

/// The function with the symbol `entry` and all that it calls, as one function in another language.
///
/// ```
/// use fmag_ir::{Export, FunctionBuilder, Language, Module, Options, Signature, export};
///
/// let mut f = FunctionBuilder::new(Signature::scalars("wave", 1, 1))?;
/// let sine = f.call("sin", &f.inputs(), 1)?;
/// f.ret(&sine)?;
/// let mut module = Module::with_math();
/// module.add(f.finish()?);
///
/// let text = export(&module, "wave", &Options::default(), &Export::new(Language::Hlsl))?;
/// assert!(text.ends_with("float fmag_wave(float r0) {\n    return sin(r0);\n}\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn export(
    module: &Module,
    entry: &str,
    options: &Options,
    export: &Export,
) -> Result<String, CompileError> {
    export_named(module, entry, options, export, &|_, _| None)
}

/// [`export`], with the front end's names for its variables.
pub fn export_named(
    module: &Module,
    entry: &str,
    options: &Options,
    export: &Export,
    namer: Namer,
) -> Result<String, CompileError> {
    let graph = lower_named(module, entry, options, Edges::Kept, namer)?;
    let usual = || plain(&format!("fmag_{}", graph.interface.name));
    let name = export.name.clone().unwrap_or_else(usual);
    Ok(frame::print(&graph, export.language, &name))
}
