//! Quick fixes in the protocol's form.

use fmag_ide::diagnostics::{Depth, capitalized};
use fmag_ide::function::Function;
use fmag_ide::{fixing, imports};
use fmag_lang::{Code, Edit};
use serde_json::json;
use tower_lsp::lsp_types::*;

use super::commands::{APPLY_EDIT, SET_INPUTS, hide_values};
use super::convert::Page;
use super::diagnostics::{diagnostic, found_in};

pub fn actions(page: &Page, params: &CodeActionParams) -> Option<CodeActionResponse> {
    let mut actions = Vec::new();
    if is_asked(params, &CodeActionKind::QUICKFIX) {
        actions.extend(quick_fixes(page, params));
    }
    // Clients ask for every kind whenever the cursor moves.
    let is_wanted = params.context.only.is_some() || !actions.is_empty();
    if is_wanted && is_asked(params, &CodeActionKind::SOURCE_FIX_ALL) {
        actions.extend(fix_all(page, params));
    }
    if params.context.only.is_none() {
        actions.extend(toggle_values(page, params.range));
    }
    Some(
        actions
            .into_iter()
            .filter_map(|action| fitted(page, action))
            .collect(),
    )
}

/// The codes of the diagnostics that the client shows at the cursor.
pub fn shown_codes(params: &CodeActionParams) -> impl Iterator<Item = Code> {
    params
        .context
        .diagnostics
        .iter()
        .filter_map(|shown| match &shown.code {
            Some(NumberOrString::String(code)) => Code::parse(code),
            _ => None,
        })
}

/// A kind also asks for those below it.
fn is_asked(params: &CodeActionParams, kind: &CodeActionKind) -> bool {
    let covers = |asked: &CodeActionKind| {
        let rest = kind.as_str().strip_prefix(asked.as_str());
        asked.as_str().is_empty() || rest.is_some_and(|it| it.is_empty() || it.starts_with('.'))
    };
    (params.context.only.as_ref()).is_none_or(|only| only.iter().any(covers))
}

/// The action in a form that the client can carry out.
fn fitted(page: &Page, mut action: CodeAction) -> Option<CodeActionOrCommand> {
    let abilities = page.snapshot.abilities;
    if abilities.action_literals {
        action
            .is_preferred
            .take_if(|_| !abilities.preferred_actions);
        return Some(action.into());
    }
    if action.edit.is_none() {
        return action.command.map(Into::into);
    }
    let command = Command::new(
        action.title,
        APPLY_EDIT.into(),
        Some(vec![json!(action.edit)]),
    );
    abilities.applies_edits.then(|| command.into())
}

/// Unless it is asked for by its kind, it is offered only where it does more than one quick fix.
fn fix_all(page: &Page, params: &CodeActionParams) -> Option<CodeAction> {
    let all = fixing::fix_all(page.context?);
    let all = all.filter(|it| params.context.only.is_some() || !it.is_one_fix)?;
    let edits = vec![TextEdit::new(page.range(all.span), all.text)];
    Some(CodeAction {
        title: "Apply all certain fixes".to_owned(),
        kind: Some(CodeActionKind::SOURCE_FIX_ALL),
        edit: Some(WorkspaceEdit::new([(page.uri.clone(), edits)].into())),
        ..Default::default()
    })
}

/// On the name of a function.
fn toggle_values(page: &Page, range: Range) -> Option<CodeAction> {
    let (context, offset) = (page.context?, page.offset(range.start));
    let function = Function::at(context, offset).filter(|it| it.name_span().touches(offset))?;
    let subject = json!({ "textDocument": { "uri": page.uri }, "id": function.id() });
    let command = match page
        .snapshot
        .chosen()
        .is_some_and(|it| it.item == function.item)
    {
        true => hide_values(),
        false => Command::new("Show values".into(), SET_INPUTS.into(), Some(vec![subject])),
    };
    (!context.file.is_library(context.db)).then(|| CodeAction {
        title: command.title.clone(),
        command: Some(command),
        ..Default::default()
    })
}

fn quick_fixes(page: &Page, params: &CodeActionParams) -> Vec<CodeAction> {
    // Compiling takes time, and clients ask whenever the cursor moves.
    let needs_code = |code| matches!(code, Code::Budget | Code::Attribute);
    let depth = match shown_codes(params).any(needs_code) {
        true => Depth::Compiled,
        false => Depth::Checked,
    };
    let (asked, mut actions) = (page.span(params.range), Vec::new());
    for found in found_in(page, depth) {
        let span = found.primary.location.span;
        if span.end < asked.start || asked.end < span.start {
            continue;
        }
        // A name that exists elsewhere is likelier than a misspelt one.
        let files = || page.snapshot.recent_files();
        let imports = page
            .context
            .map(|it| imports::fixes(it, &found, files))
            .unwrap_or_default();
        let fixes = imports
            .iter()
            .chain(&found.hints)
            .filter(|hint| !hint.edits.is_empty());
        actions.extend(fixes.enumerate().map(|(rank, fix)| CodeAction {
            title: capitalized(&fix.message),
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![diagnostic(page, &found)]),
            edit: Some(in_page(page, &fix.edits)),
            is_preferred: Some(rank == 0),
            ..Default::default()
        }));
    }
    actions
}

fn in_page(page: &Page, edits: &[Edit]) -> WorkspaceEdit {
    let edits = edits.iter().map(|edit| page.text_edit(edit));
    WorkspaceEdit::new([(page.uri.clone(), edits.collect())].into())
}
