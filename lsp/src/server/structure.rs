//! Symbols, semantic tokens and folding ranges in the protocol's form.

#![expect(
    deprecated,
    reason = "symbols have a field `deprecated` that must be given"
)]

use fmag_ide::folding::{self, FoldKind};
use fmag_ide::symbols::{self, Kind, Symbol};
use fmag_ide::{assembly, highlighting};
use fmag_lang::Span;
use tower_lsp::lsp_types::*;

use super::convert::{Page, location};
use crate::abilities::Kinds;
use crate::workspace::Snapshot;

pub fn document_symbols(page: &Page, (): &()) -> Option<DocumentSymbolResponse> {
    let symbols = symbols::in_file(page.context?).into_iter();
    let kinds = page.snapshot.abilities.document_symbol_kinds;
    Some(match page.snapshot.abilities.nested_symbols {
        true => DocumentSymbolResponse::Nested(symbols.map(|it| nested(page, it, kinds)).collect()),
        false => DocumentSymbolResponse::Flat(
            symbols
                .filter_map(|symbol| flat(page.snapshot, symbol, kinds))
                .collect(),
        ),
    })
}

fn nested(page: &Page, symbol: Symbol, kinds: Kinds) -> DocumentSymbol {
    let kind = symbol_kind(&symbol, kinds);
    let fields = Vec::from_iter(symbol.fields.into_iter().map(|it| nested(page, it, kinds)));
    DocumentSymbol {
        kind,
        range: page.range(symbol.extent.span),
        selection_range: page.range(symbol.name_span),
        name: symbol.name,
        detail: Some(symbol.detail),
        tags: None,
        deprecated: None,
        children: Some(fields).filter(|it| !it.is_empty()),
    }
}

pub fn workspace_symbols(snapshot: &Snapshot, query: &str) -> Vec<SymbolInformation> {
    let contexts = snapshot
        .all_files()
        .into_iter()
        .map(|file| snapshot.context(file));
    let symbols = symbols::search(contexts, query).into_iter();
    symbols
        .filter_map(|symbol| flat(snapshot, symbol, snapshot.abilities.workspace_symbol_kinds))
        .collect()
}

fn flat(snapshot: &Snapshot, symbol: Symbol, kinds: Kinds) -> Option<SymbolInformation> {
    Some(SymbolInformation {
        kind: symbol_kind(&symbol, kinds),
        location: location(snapshot, &symbol.extent)?,
        name: symbol.name,
        tags: None,
        deprecated: None,
        container_name: None,
    })
}

/// A symbol must have a kind, and a client that lists its own copes with others.
fn symbol_kind(symbol: &Symbol, known: Kinds) -> SymbolKind {
    let choices = match symbol.kind {
        Kind::Function => [SymbolKind::FUNCTION, SymbolKind::METHOD],
        Kind::Constant => [SymbolKind::CONSTANT, SymbolKind::VARIABLE],
        Kind::Struct => [SymbolKind::STRUCT, SymbolKind::CLASS],
        Kind::Field => [SymbolKind::FIELD, SymbolKind::PROPERTY],
    };
    known.first(&choices).unwrap_or(choices[0])
}

pub fn semantic_tokens(page: &Page, range: &Option<Range>) -> Option<SemanticTokens> {
    let text = page.source.text();
    let asked = range.map_or(Span::new(0, text.len()), |range| page.span(range));
    let mut highlights = match page.context {
        Some(context) => highlighting::highlights(context, asked),
        None => assembly::highlights(text, asked),
    };
    highlights.retain(|it| page.snapshot.abilities.token_classes[it.class as usize]);
    let mut previous = Position::default();
    let encode = |highlight: highlighting::Highlight| {
        let Range { start, end } = page.range(highlight.span);
        let before = std::mem::replace(&mut previous, start);
        let margin = if before.line == start.line {
            before.character
        } else {
            0
        };
        SemanticToken {
            delta_line: start.line - before.line,
            delta_start: start.character - margin,
            length: end.character - start.character,
            token_type: highlight.class as u32,
            token_modifiers_bitset: highlight.modifiers,
        }
    };
    Some(SemanticTokens {
        result_id: None,
        data: highlights.into_iter().map(encode).collect(),
    })
}

pub fn folds(page: &Page, (): &()) -> Option<Vec<FoldingRange>> {
    let abilities = page.snapshot.abilities;
    let convert = |fold: folding::Fold| FoldingRange {
        start_line: fold.first_line as u32,
        end_line: fold.last_line as u32,
        kind: match fold.kind {
            FoldKind::Brackets => None,
            FoldKind::Comment => abilities.comment_folds.then_some(FoldingRangeKind::Comment),
            FoldKind::Imports => abilities.import_folds.then_some(FoldingRangeKind::Imports),
        },
        ..Default::default()
    };
    let folds = folding::folds(page.context?.source());
    let most = abilities.most_folds.unwrap_or(usize::MAX);
    Some(folds.into_iter().take(most).map(convert).collect())
}
