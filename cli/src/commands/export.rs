//! `fmagc export`

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueHint;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use fmag_lang::{Export, Language};

use crate::failure::{Reported, usage};
use crate::output::{Contents, Output};
use crate::program::CompileOptions;

#[derive(clap::Args)]
pub struct Arguments {
    /// The source, or `-` for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,

    /// The language to print it in
    #[arg(long, value_parser = language())]
    lang: Language,

    /// What to call the function [default: fmag_ENTRY]
    #[arg(long, value_name = "N")]
    name: Option<String>,

    /// Where to write, or `-` for standard output
    #[arg(short, long, value_name = "OUT", value_hint = ValueHint::FilePath, default_value = "-")]
    output: PathBuf,

    #[command(flatten)]
    pub compile: CompileOptions,
}

fn language() -> impl TypedValueParser<Value = Language> {
    let names = PossibleValuesParser::new(Language::ALL.iter().map(|language| language.name()));
    names.try_map(|name| name.parse::<Language>())
}

pub fn run(arguments: Arguments) -> Result<()> {
    let (export, compile) = (Export::new(arguments.lang), &arguments.compile);
    let export = match arguments.name.map(|name| export.clone().with_name(name)) {
        Some(Err(error)) => return usage(format!("invalid value for `--name`: {error}")),
        Some(Ok(named)) => named,
        None => export,
    };
    let source = compile.open_source(&arguments.file, "export")?;
    source.refuse_test()?;
    let text = source
        .build()?
        .item()
        .export(&source.db, source.options, &export);
    let text = text.map_err(|failure| {
        compile
            .messages
            .print(failure.diagnostic(&source.db).as_slice());
        Reported
    })?;
    Output::create(&arguments.output, Contents::Text, &source.files())?.save(text.as_bytes())
}
