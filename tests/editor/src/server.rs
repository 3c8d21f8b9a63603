//! `fmagc lsp` without the rest of `fmagc`, so that the tests can watch a real process.

use std::io;
use std::process::ExitCode;

fn main() -> io::Result<ExitCode> {
    let was_orderly = fmag_lsp::serve(io::stdin(), io::stdout())?;
    Ok(ExitCode::from(u8::from(!was_orderly)))
}
