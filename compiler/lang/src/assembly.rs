//! Assembly with errors in the same form as the compiler's.

use fmag_bytecode::text::confusable;
use fmag_bytecode::{AssemblyError, Program};

use crate::{Code, Diagnostic, Location, Source, Span};

/// Assembles a `.fasm` text.
///
/// ```
/// let source = fmag_lang::Source::new("twice.fasm", ".def twice, 1, 1\n%r0 = fmag %r0, 2\n");
/// let errors = fmag_lang::assemble(&source).unwrap_err();
/// assert!(errors[0].short().starts_with("twice.fasm:2:"));
/// ```
pub fn assemble(source: &Source) -> Result<Program, Vec<Diagnostic>> {
    let convert = |error: AssemblyError| {
        let place = source.locate(error.span.into());
        let edit = replacement(&place);
        let diagnostic = Diagnostic::new(Code::Assembly, place, error.message);
        match error.hint {
            Some(hint) => diagnostic.fix(hint, edit),
            None => diagnostic,
        }
    };
    fmag_bytecode::assemble(source.text())
        .map_err(|errors| errors.into_iter().map(convert).collect())
}

/// The edit for a pasted character, or for the comment sign of another language.
fn replacement(Location { source, span }: &Location) -> Option<(Location, &'static str)> {
    let rest = &source.text()[span.start..];
    let (length, meant) = match rest.chars().next().filter(|_| span.start < span.end)? {
        '#' => (1, ";"),
        '/' if rest.starts_with("//") => (2, ";"),
        other => (other.len_utf8(), confusable(other)?.replacement),
    };
    Some((
        source.locate(Span::new(span.start, span.start + length)),
        meant,
    ))
}
