//! Assembly with errors in the same form as the compiler's.

use fmag_bytecode::{AssemblyError, Program};

use crate::{Code, Diagnostic, Source};

/// Assembles a `.fasm` text.
///
/// ```
/// let source = fmag_lang::Source::new("twice.fasm", ".def twice, 1, 1\n%r0 = fmag %r0, 2\n");
/// let errors = fmag_lang::assemble(&source).unwrap_err();
/// assert!(errors[0].short().starts_with("twice.fasm:2:"));
/// ```
pub fn assemble(source: &Source) -> Result<Program, Vec<Diagnostic>> {
    let convert = |error: AssemblyError| {
        let diagnostic = Diagnostic::new(
            Code::Assembly,
            source.locate(error.span.into()),
            error.message,
        );
        error.hint.into_iter().fold(diagnostic, Diagnostic::hint)
    };
    fmag_bytecode::assemble(source.text())
        .map_err(|errors| errors.into_iter().map(convert).collect())
}
