//! The overloads of the call that the cursor is in.

use crate::call::OpenCall;
use crate::names::mention_at;
use crate::{Context, Description};

pub struct SignatureHelp<'db> {
    /// Each with the parameter that the cursor is at.
    pub overloads: Vec<(Description<'db>, usize)>,
    /// The overload that fits what has been typed.
    pub best: usize,
}

pub fn signature_help(context: Context<'_>, offset: usize) -> Option<SignatureHelp<'_>> {
    let call = OpenCall::at(context, offset)?;
    let placed = |overload| {
        let parameter = call.parameter(&overload);
        (overload, parameter)
    };
    let overloads = Vec::from_iter(call.overloads(context).into_iter().map(placed));
    let resolved = mention_at(context, call.callee?.start).and_then(|it| it.definition.item());
    let fit = |index: &usize| {
        let (overload, parameter) = &overloads[*index];
        (
            *parameter < overload.parameters.len(),
            overload.item == resolved,
        )
    };
    let best = (0..overloads.len()).rev().max_by_key(fit)?;
    Some(SignatureHelp { overloads, best })
}
