//! `fmagc explain`

use anyhow::{Context, Result};
use fmag_lang::Code;

use crate::output;

#[derive(clap::Args)]
pub struct Arguments {
    /// A code such as E0101; without one, all codes are listed
    code: Option<String>,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let Some(name) = arguments.code else {
        let line = |code: &Code| format!("{code}  {}\n", code.title());
        return output::print(Code::ALL.iter().map(line).collect::<String>());
    };
    let code = Code::parse(name.trim_matches(['[', ']']))
        .with_context(|| format!("there is no code `{name}`; `fmagc explain` lists them all"))?;
    output::print(code.explain())
}
