//! Completion, signature help, quick fixes and formatting in the protocol's form.

use fmag_ide::completion::{self, Candidate, Kind};
use fmag_ide::diagnostics::{self, Depth};
use fmag_ide::markup::Markup;
use fmag_ide::{Description, formatting, signature_help};
use fmag_lang::{Code, Span};
use tower_lsp::lsp_types::*;

use super::convert::{Page, markup};
use super::diagnostics::{diagnostic, found_in};

pub fn completion(page: &Page, offset: usize, is_triggered: bool) -> Option<CompletionResponse> {
    let (span, mut candidates) = completion::complete(page.context?, offset);
    if is_triggered {
        // A `/` may also be a division, and a `.` part of `0..`.
        candidates.retain(|candidate| {
            matches!(
                candidate.kind,
                Kind::Swizzle | Kind::Attribute | Kind::File | Kind::Folder
            )
        });
    }
    let item = |(rank, candidate)| completion_item(page, span, rank, candidate);
    Some(
        candidates
            .into_iter()
            .enumerate()
            .map(item)
            .collect::<Vec<_>>()
            .into(),
    )
}

fn completion_item(page: &Page, span: Span, rank: usize, candidate: Candidate) -> CompletionItem {
    let abilities = page.snapshot.abilities;
    let Candidate {
        label,
        kind,
        detail,
        docs,
        snippet,
    } = candidate;
    let snippet = snippet.filter(|_| abilities.snippets);
    CompletionItem {
        kind: Some(match kind {
            Kind::Variable => CompletionItemKind::VARIABLE,
            Kind::Constant => CompletionItemKind::CONSTANT,
            Kind::Function => CompletionItemKind::FUNCTION,
            Kind::Type => CompletionItemKind::STRUCT,
            Kind::Swizzle => CompletionItemKind::FIELD,
            Kind::Attribute => CompletionItemKind::PROPERTY,
            Kind::Keyword => CompletionItemKind::KEYWORD,
            Kind::File => CompletionItemKind::FILE,
            Kind::Folder => CompletionItemKind::FOLDER,
        }),
        detail: Some(detail).filter(|detail| !detail.is_empty()),
        documentation: documentation(&docs, abilities.markdown_in_completions),
        sort_text: Some(format!("{rank:05}")),
        insert_text_format: snippet.is_some().then_some(InsertTextFormat::SNIPPET),
        text_edit: Some(
            TextEdit::new(page.range(span), snippet.unwrap_or_else(|| label.clone())).into(),
        ),
        label,
        ..Default::default()
    }
}

fn documentation(docs: &str, is_markdown: bool) -> Option<Documentation> {
    (!docs.is_empty()).then(|| match is_markdown {
        true => Documentation::MarkupContent(markup(Markup::default().text(docs), true)),
        false => Documentation::String(docs.to_owned()),
    })
}

pub fn signature_help(page: &Page, offset: usize) -> Option<SignatureHelp> {
    let help = signature_help::signature_help(page.context?, offset)?;
    Some(SignatureHelp {
        signatures: help
            .overloads
            .iter()
            .map(|overload| signature(page, overload))
            .collect(),
        active_signature: Some(help.best as u32),
        active_parameter: Some(help.argument as u32),
    })
}

fn signature(page: &Page, overload: &Description) -> SignatureInformation {
    let abilities = page.snapshot.abilities;
    let column = |offset| abilities.encoding.length(&overload.header[..offset]) as u32;
    let parameter = |span: &Span| ParameterInformation {
        label: match abilities.parameter_offsets {
            true => ParameterLabel::LabelOffsets([span.start, span.end].map(column)),
            false => ParameterLabel::Simple(overload.header[span.range()].to_owned()),
        },
        documentation: None,
    };
    SignatureInformation {
        label: overload.header.clone(),
        documentation: documentation(&overload.docs, abilities.markdown_in_signatures),
        parameters: Some(overload.parameters.iter().map(parameter).collect()),
        active_parameter: None,
    }
}

pub fn quick_fixes(page: &Page, params: &CodeActionParams) -> Option<CodeActionResponse> {
    let kinds = params.context.only.as_ref();
    if kinds.is_some_and(|kinds| !kinds.contains(&CodeActionKind::QUICKFIX)) {
        return Some(Vec::new());
    }
    let asked = page.span(params.range);
    let mut actions = Vec::new();
    // Compiling takes time, and clients ask whenever the cursor moves.
    let needs_code = |shown: &Diagnostic| {
        matches!(&shown.code, Some(NumberOrString::String(code))
        if matches!(Code::parse(code), Some(Code::Budget | Code::Attribute)))
    };
    let depth = match params.context.diagnostics.iter().any(needs_code) {
        true => Depth::Compiled,
        false => Depth::Checked,
    };
    for found in found_in(page, depth) {
        let span = found.primary.location.span;
        if span.end < asked.start || asked.end < span.start {
            continue;
        }
        let fixes = found.hints.iter().filter(|hint| !hint.edits.is_empty());
        for (rank, fix) in fixes.enumerate() {
            let edit = |edit: &fmag_lang::Edit| {
                TextEdit::new(page.range(edit.location.span), edit.replacement.clone())
            };
            let changes = [(page.uri.clone(), fix.edits.iter().map(edit).collect())];
            actions.push(CodeActionOrCommand::CodeAction(CodeAction {
                title: diagnostics::capitalized(&fix.message),
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![diagnostic(page, &found)]),
                edit: Some(WorkspaceEdit::new(changes.into())),
                is_preferred: Some(rank == 0),
                ..Default::default()
            }));
        }
    }
    Some(actions)
}

pub fn formatting(page: &Page, (): &()) -> Option<Vec<TextEdit>> {
    let edit = formatting::edit(page.context?.source().text());
    let edit = edit.map(|(span, text)| TextEdit::new(page.range(span), text));
    Some(edit.into_iter().collect())
}
