//! Fix All: what `fmagc fix` makes of a file, as an edit.

use fmag_lang::internal::{Span, fixed};

use crate::diagnostics::{Depth, diagnostics};
use crate::{Context, formatting, scratch};

pub struct FixAll {
    pub span: Span,
    pub text: String,
    /// Whether the first quick fix does the same.
    pub is_one_fix: bool,
}

/// There is none if nothing is certain.
pub fn fix_all(context: Context) -> Option<FixAll> {
    let (Context { db, file, .. }, old) = (context, context.source().text());
    let found = diagnostics(context, Depth::Checked);
    let mut once = old.to_owned();
    for edit in found
        .iter()
        .find_map(|it| it.certain_fix())?
        .edits
        .iter()
        .rev()
    {
        once.replace_range(edit.location.span.range(), &edit.replacement);
    }
    let (mut copy, files) = scratch::copy(db, &[file], |it| it.source(db).text().to_owned());
    let new = fixed(&mut copy, files[0]);
    let (span, text) = formatting::difference(old, &new)?;
    Some(FixAll {
        span,
        text,
        is_one_fix: once == new,
    })
}
