//! Hovers, lenses and inlay hints in the protocol's form.

use std::collections::HashSet;

use fmag_ide::function::Function;
use fmag_ide::hints::{self, HintKind};
use fmag_ide::{assembly, hover};
use fmag_lang::{Item, Span};
use serde_json::json;
use tower_lsp::lsp_types::*;

use super::commands::{DISASSEMBLE, PREVIEW, SHOW_ERROR, hide_values};
use super::convert::{Page, location, markup};

/// Up to this many functions, lenses come complete, for clients that never resolve one.
const EAGER_LENSES: usize = 50;

pub fn hover(page: &Page, offset: usize) -> Option<Hover> {
    let (span, mut text) = match page.context {
        Some(context) => hover::hover(context, offset)?,
        None => assembly::hover(&page.source, offset)?,
    };
    if let Some(values) = page
        .run()
        .and_then(|(run, context)| run.hover(context, span.start))
    {
        text.lead_with(values);
    }
    let text = markup(
        page.snapshot,
        &text,
        page.snapshot.abilities.markdown_in_hovers,
    );
    Some(Hover {
        contents: HoverContents::Markup(text),
        range: Some(page.range(span)),
    })
}

pub fn lenses(page: &Page) -> Option<Vec<CodeLens>> {
    let context = page.context?;
    let mut lenses = Vec::new();
    if !page.snapshot.settings.code_lens {
        return Some(lenses);
    }
    let functions = Function::all(context);
    let is_eager = functions.len() <= EAGER_LENSES;
    let affordable = is_eager.then(|| Function::affordable(context, &functions));
    let chosen = page.snapshot.chosen().map(|function| function.item);
    for function in functions {
        let range = page.range(function.name_span());
        let (command, data) = match &affordable {
            Some(affordable) => (Some(cost_command(page, function, affordable)), None),
            None => (None, Some(page.uri.as_str().into())),
        };
        lenses.push(CodeLens {
            range,
            command,
            data,
        });
        if chosen == Some(function.item) {
            lenses.push(CodeLens {
                range,
                command: Some(hide_values()),
                data: None,
            });
        }
        if page.snapshot.abilities.live_views && function.is_renderable() {
            let command = Some(function_command(
                page,
                function,
                "Preview".to_owned(),
                PREVIEW,
            ));
            lenses.push(CodeLens {
                range,
                command,
                data: None,
            });
        }
    }
    Some(lenses)
}

pub fn resolve_lens(page: &Page, lens: &CodeLens) -> Option<CodeLens> {
    let function = Function::at(page.context?, page.offset(lens.range.start))?;
    let affordable = Function::affordable(function.context, &[function]);
    Some(CodeLens {
        command: Some(cost_command(page, function, &affordable)),
        ..lens.clone()
    })
}

fn cost_command<'a>(
    page: &Page,
    function: Function<'a>,
    affordable: &HashSet<Item<'a>>,
) -> Command {
    if !affordable.contains(&function.item) {
        let title = "Too large to count while typing: hover for its cost";
        return function_command(page, function, title.to_owned(), DISASSEMBLE);
    }
    let (title, error) = function.summary();
    match error.and_then(|place| location(page.snapshot, &place)) {
        Some(Location { uri, range }) => Command::new(
            title,
            SHOW_ERROR.to_owned(),
            Some(vec![json!(uri), json!(range)]),
        ),
        None => function_command(page, function, title, DISASSEMBLE),
    }
}

fn function_command(page: &Page, function: Function, title: String, command: &str) -> Command {
    Command::new(
        title,
        command.to_owned(),
        Some(vec![json!(page.uri), json!(function.id())]),
    )
}

pub fn hints(page: &Page, range: &Range) -> Option<Vec<InlayHint>> {
    let asked = page.span(*range);
    let values = page.run().map(|(run, context)| run.hints(context, asked));
    let mut hints = values.unwrap_or_default();
    hints.extend(hints::hints(page.context?, asked));
    hints.sort_by_key(|hint| hint.offset);
    // A value of 1 and then `7 instr` would read as 17.
    for next in 1..hints.len() {
        if hints[next - 1].kind == HintKind::Value && hints[next - 1].offset == hints[next].offset {
            hints[next].label.insert_str(0, "· ");
        }
    }
    let convert = |hint: hints::Hint| InlayHint {
        position: page.range(Span::at(hint.offset)).start,
        label: hint.label.into(),
        kind: (hint.kind == HintKind::Type).then_some(InlayHintKind::TYPE),
        text_edits: None,
        tooltip: None,
        padding_left: Some(hint.kind != HintKind::Type),
        padding_right: None,
        data: None,
    };
    Some(hints.into_iter().map(convert).collect())
}
