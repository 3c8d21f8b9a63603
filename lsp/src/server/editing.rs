//! Completion, signature help and formatting in the protocol's form.

use fmag_ide::completion::{self, Candidate, Kind};
use fmag_ide::markup::Markup;
use fmag_ide::{Description, Parameter, formatting, signature_help};
use fmag_lang::Span;
use tower_lsp::lsp_types::{CompletionItemKind as K, *};

use super::commands::SHOW_PARAMETERS;
use super::convert::{Page, markup};

pub fn completion(page: &Page, offset: usize, is_triggered: bool) -> Option<CompletionResponse> {
    let files = || match is_triggered {
        true => Vec::new(),
        false => page.snapshot.recent_files(),
    };
    let (span, mut candidates) = completion::complete_among(page.context?, offset, files);
    if is_triggered && !completion::follows_dot(page.context?, offset) {
        // A `/` may also be a division, and a `.` part of `0..`.
        candidates.retain(|candidate| {
            matches!(candidate.kind, Kind::Attribute | Kind::File | Kind::Folder)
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
        import,
    } = candidate;
    let snippet = snippet.filter(|_| abilities.snippets);
    let opens_call =
        kind != Kind::Attribute && snippet.as_ref().is_some_and(|it| it.contains("$0"));
    CompletionItem {
        command: (opens_call && abilities.live_views)
            .then(|| Command::new("Show the parameters".into(), SHOW_PARAMETERS.into(), None)),
        additional_text_edits: import.map(|edit| vec![page.text_edit(&edit)]),
        kind: abilities.completion_kinds.first(match kind {
            Kind::Variable => &[K::VARIABLE],
            Kind::Constant => &[K::CONSTANT, K::VALUE],
            Kind::Function => &[K::FUNCTION],
            Kind::Type => &[K::STRUCT, K::CLASS],
            Kind::Member => &[K::FIELD],
            Kind::Label => &[K::PROPERTY],
            Kind::Module => &[K::MODULE],
            Kind::Attribute => &[K::PROPERTY],
            Kind::Keyword => &[K::KEYWORD],
            Kind::File => &[K::FILE],
            Kind::Folder => &[K::FOLDER, K::MODULE],
        }),
        detail: Some(detail).filter(|detail| !detail.is_empty()),
        documentation: documentation(page, &docs, abilities.markdown_in_completions),
        sort_text: Some(format!("{rank:05}")),
        insert_text_format: snippet.is_some().then_some(InsertTextFormat::SNIPPET),
        text_edit: Some(
            TextEdit::new(page.range(span), snippet.unwrap_or_else(|| label.clone())).into(),
        ),
        label: label.trim_end().to_owned(),
        ..Default::default()
    }
}

fn documentation(page: &Page, docs: &str, is_markdown: bool) -> Option<Documentation> {
    (!docs.is_empty()).then(|| match is_markdown {
        true => {
            Documentation::MarkupContent(markup(page.snapshot, Markup::default().text(docs), true))
        }
        false => Documentation::String(docs.to_owned()),
    })
}

pub fn signature_help(page: &Page, offset: usize) -> Option<SignatureHelp> {
    let help = signature_help::signature_help(page.context?, offset)?;
    Some(SignatureHelp {
        signatures: help
            .overloads
            .iter()
            .map(|(overload, _)| signature(page, overload))
            .collect(),
        active_signature: Some(help.best as u32),
        active_parameter: Some(help.overloads[help.best].1 as u32),
    })
}

fn signature(page: &Page, overload: &Description) -> SignatureInformation {
    let abilities = page.snapshot.abilities;
    let column = |offset| abilities.encoding.length(&overload.header[..offset]) as u32;
    let parameter = |Parameter { span, docs, .. }: &Parameter| ParameterInformation {
        label: match abilities.parameter_offsets {
            true => ParameterLabel::LabelOffsets([span.start, span.end].map(column)),
            false => ParameterLabel::Simple(overload.header[span.range()].to_owned()),
        },
        documentation: documentation(page, docs, abilities.markdown_in_signatures),
    };
    SignatureInformation {
        label: overload.header.clone(),
        documentation: documentation(page, &overload.docs, abilities.markdown_in_signatures),
        parameters: Some(overload.parameters.iter().map(parameter).collect()),
        active_parameter: None,
    }
}

pub fn formatting(page: &Page, (): &()) -> Option<Vec<TextEdit>> {
    let edit = formatting::edit(page.context?.source().text());
    let edit = edit.map(|(span, text)| TextEdit::new(page.range(span), text));
    Some(edit.into_iter().collect())
}
