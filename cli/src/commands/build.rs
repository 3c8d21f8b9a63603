//! `fmagc build`

mod programs;

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueHint;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use fmag_bytecode::disassemble;
use fmag_ir::Pass;
use fmag_lang::wording::count;

use crate::failure::{Reported, usage};
use crate::form::Form;
use crate::input::is_standard;
use crate::output::{self, Contents, Output};
use crate::program::CompileOptions;
use crate::{depfile, terminal};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Emit {
    /// Bytecode
    Fmag,
    /// Assembly
    Asm,
    /// The optimizer's form of the program
    Ir,
}

#[derive(clap::Args)]
pub struct Arguments {
    /// The program, `-` for standard input, or a project's folder [default: the `programs` of the
    /// nearest fmag.toml]
    #[arg(value_hint = ValueHint::AnyPath)]
    file: Option<PathBuf>,

    /// Where to write, or `-` for standard output [default: FILE, ending in .fmag; for text,
    /// standard output]. For a project it is a folder
    #[arg(short, long, value_name = "OUT", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,

    /// What to write [default: fmag, or asm if OUT ends in .fasm]
    #[arg(long, value_name = "FORM", value_enum)]
    emit: Option<Emit>,

    /// Write the IR as it is after this pass [default: orient, the last before registers]
    #[arg(long, value_name = "PASS", value_parser = pass())]
    after: Option<Pass>,

    /// Also write the files that OUT depends on, for make or ninja [default PATH: OUT.d]
    #[arg(long, value_name = "PATH", value_hint = ValueHint::FilePath)]
    depfile: Option<Option<PathBuf>>,

    /// Say what was written and what it costs, as is always done on a terminal
    #[arg(short, long)]
    verbose: bool,

    #[command(flatten)]
    pub compile: CompileOptions,
}

fn pass() -> impl TypedValueParser<Value = Pass> {
    let names = PossibleValuesParser::new(Pass::ALL.iter().map(|pass| pass.name()));
    names.try_map(|name| name.parse::<Pass>())
}

impl Arguments {
    fn emit(&self) -> Result<Emit> {
        let named = self.output.as_deref().and_then(Form::of_name);
        match (self.emit, self.after) {
            (None | Some(Emit::Ir), Some(_)) => Ok(Emit::Ir),
            (Some(_), Some(_)) => usage("`--after` goes with `--emit ir`"),
            (Some(emit), None) => Ok(emit),
            (None, None) if named == Some(Form::Assembly) => Ok(Emit::Asm),
            (None, None) => Ok(Emit::Fmag),
        }
    }

    fn depfile(&self, file: &Path, target: &Path) -> Result<Option<PathBuf>> {
        let Some(path) = self.depfile.clone() else {
            return Ok(None);
        };
        if is_standard(file) || is_standard(target) {
            return usage("`--depfile` needs both FILE and OUT to be files");
        }
        let path = path.unwrap_or_else(|| target.with_added_extension("d"));
        if output::is_same_place(&path, target) {
            return usage("the depfile and the output need different names");
        }
        Ok(Some(path))
    }
}

pub fn run(arguments: Arguments) -> Result<()> {
    let emit = arguments.emit()?;
    let file = match arguments.file.as_deref() {
        Some(file) if is_standard(file) || !file.is_dir() => file,
        folder => return programs::build_all(&arguments, emit, folder),
    };
    let target = arguments.output.clone().unwrap_or_else(|| match emit {
        Emit::Fmag => output::beside(file),
        Emit::Asm | Emit::Ir => "-".into(),
    });
    build(&arguments, emit, file, &target)
}

fn build(arguments: &Arguments, emit: Emit, file: &Path, target: &Path) -> Result<()> {
    let depfile = arguments.depfile(file, target)?;
    let (bytes, files, cost) = translate(arguments, emit, file)?;
    let contents = match emit {
        Emit::Fmag => Contents::Program(Form::Bytecode),
        Emit::Asm => Contents::Program(Form::Assembly),
        Emit::Ir => Contents::Text,
    };
    let output = Output::create(target, contents, &files)?;
    // A new output beside an old depfile would look up to date when it is not.
    if let Some(depfile) = depfile {
        Output::create(&depfile, Contents::Text, &files)?.save(&depfile::rules(target, &files)?)?;
    }
    output.save(&bytes)?;
    if !is_standard(target) && (arguments.verbose || terminal::is_watched()) {
        let cost = cost.map(|it| format!(": {it}")).unwrap_or_default();
        let messages = &arguments.compile.messages;
        messages.note(format_args!("wrote {}{cost}", target.display()));
    }
    Ok(())
}

/// The bytes to write, the files that they came from, and the cost of a program.
fn translate(
    arguments: &Arguments,
    emit: Emit,
    file: &Path,
) -> Result<(Vec<u8>, Vec<PathBuf>, Option<String>)> {
    let compile = &arguments.compile;
    if emit != Emit::Ir {
        let loaded = compile.load_to_ship(file)?;
        let bytes = match emit {
            Emit::Asm => disassemble(&loaded.program).into_bytes(),
            _ => loaded.program.to_bytes(),
        };
        let instructions = count(loaded.program.code().len(), "instruction");
        let registers = count(loaded.program.registers(), "register");
        return Ok((
            bytes,
            loaded.files,
            Some(format!("{instructions}, {registers}")),
        ));
    }
    let source = compile.open_source(file, "--emit ir")?;
    let item = source.build()?.item();
    let (module, symbol) = item.module(&source.db).map_err(|_| Reported)?;
    let pass = arguments.after.unwrap_or(Pass::Orient);
    let text = fmag_ir::dump(&module, symbol, &source.options, pass)?;
    Ok((text.into_bytes(), source.files(), None))
}
