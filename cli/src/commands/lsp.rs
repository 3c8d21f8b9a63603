//! `fmagc lsp`

use std::io;

use anyhow::Result;

use crate::failure::unless_fine;

#[derive(clap::Args)]
pub struct Arguments {
    /// Changes nothing; some editors pass it
    #[arg(long)]
    stdio: bool,
}

pub fn run(_: Arguments) -> Result<()> {
    unless_fine(fmag_lsp::serve(io::stdin(), io::stdout())?)
}
