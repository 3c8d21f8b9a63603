//! Between the features' bytes and paths, and the protocol's positions and URIs.

use std::collections::HashMap;

use fmag_ide::Context;
use fmag_ide::markup::Markup;
use fmag_ide::values::Run;
use fmag_lang::{Edit, Source, Span};
use tower_lsp::lsp_types::{
    Location, MarkupContent, MarkupKind, Position, Range, TextEdit, Url, WorkspaceEdit,
};

use crate::workspace::{Snapshot, Subject};

/// The document that a request is about.
pub struct Page<'a> {
    pub snapshot: &'a Snapshot,
    pub uri: &'a Url,
    pub source: Source,
    /// Absent for assembly and projects.
    pub context: Option<Context<'a>>,
}

impl<'a> Page<'a> {
    pub fn open(snapshot: &'a Snapshot, uri: &'a Url) -> Option<Self> {
        let (source, context) = match snapshot.subject(uri)? {
            Subject::Assembly(source) => (source, None),
            Subject::Project(_) => return None,
            Subject::Source(context) => (context.source().clone(), Some(context)),
        };
        Some(Self {
            snapshot,
            uri,
            source,
            context,
        })
    }

    /// The run whose values the document shows.
    pub fn run(&self) -> Option<(Run<'a>, Context<'a>)> {
        let context = self.context?;
        Some((self.snapshot.run_through(context.file)?, context))
    }

    pub fn offset(&self, position: Position) -> usize {
        let (line, column) = (position.line as usize, position.character as usize);
        self.source
            .offset_at(line, column, self.snapshot.abilities.encoding)
    }

    pub fn span(&self, range: Range) -> Span {
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        Span::new(start.min(end), start.max(end))
    }

    pub fn range(&self, span: Span) -> Range {
        range(self.snapshot, &self.source, span)
    }

    pub fn text_edit(&self, edit: &Edit) -> TextEdit {
        TextEdit::new(self.range(edit.location.span), edit.replacement.clone())
    }
}

fn range(snapshot: &Snapshot, source: &Source, span: Span) -> Range {
    let position = |offset| {
        let (line, column) = source.line_and_column(offset, snapshot.abilities.encoding);
        Position::new(line as u32, column as u32)
    };
    Range::new(position(span.start), position(span.end))
}

/// A place in any file. There is none in a library file if no copy of it can be written.
pub fn location(snapshot: &Snapshot, location: &fmag_lang::Location) -> Option<Location> {
    let uri = snapshot.uri(location.source.path())?;
    let range = range(snapshot, &location.source, location.span);
    Some(Location { uri, range })
}

pub fn workspace_edit<'a>(
    snapshot: &Snapshot,
    edits: impl IntoIterator<Item = (&'a fmag_lang::Location, &'a str)>,
) -> Option<WorkspaceEdit> {
    let mut changes: HashMap<_, Vec<_>> = HashMap::new();
    for (place, text) in edits {
        let Location { uri, range } = location(snapshot, place)?;
        changes
            .entry(uri)
            .or_default()
            .push(TextEdit::new(range, text.to_owned()));
    }
    Some(WorkspaceEdit::new(changes))
}

pub fn markup(snapshot: &Snapshot, markup: &Markup, is_markdown: bool) -> MarkupContent {
    let link = |place: &fmag_lang::Location| {
        let Location { uri, range } = location(snapshot, place)?;
        Some(format!(
            "{uri}#L{},{}",
            range.start.line + 1,
            range.start.character + 1
        ))
    };
    let (kind, value) = match is_markdown {
        true => (MarkupKind::Markdown, markup.to_linked_markdown(&link)),
        false => (MarkupKind::PlainText, markup.to_plain_text()),
    };
    MarkupContent { kind, value }
}
