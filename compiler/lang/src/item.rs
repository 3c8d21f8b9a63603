//! Items and their trees. Each later stage adds the methods that ask for what it computes.

use std::sync::Arc;

use crate::attributes::AttributeKind;
use crate::definition::Definition;
use crate::limits::MAX_ITEMS;
use crate::parse::{
    Declaration, ItemKind, Parsed, Piece, TokenKind, Tokens, Tree, parse_item, tokenize,
};
use crate::source::mark_length;
use crate::{Db, File, Location, Span};

pub use tracked::Item;

#[allow(missing_docs, reason = "salsa generates undocumented methods")]
mod tracked {
    use smol_str::SmolStr;

    use crate::parse::ItemKind;
    use crate::{File, Span};

    /// A function, constant, struct or import. It keeps its identity while it keeps its name.
    #[salsa::tracked(debug)]
    pub struct Item<'db> {
        /// The file that it is in.
        #[returns(copy)]
        pub file: File,
        /// What it declares.
        #[returns(copy)]
        pub declares: ItemKind,
        /// Its name. It is empty for an import, or where the source lacks one.
        #[returns(deref)]
        pub name: SmolStr,
        /// Its text, from the doc comment to the last token.
        #[tracked]
        #[returns(deref)]
        pub text: Box<str>,
        /// Where that text is in the file.
        #[tracked]
        #[returns(copy)]
        pub span: Span,
        /// Where its name is in the file.
        #[tracked]
        #[returns(copy)]
        pub name_span: Span,
    }
}

impl File {
    /// The functions, constants, structs and imports, in source order.
    pub fn items(self, db: &dyn Db) -> &[Item<'_>] {
        outline(db, self).as_deref().unwrap_or_default()
    }

    /// The functions with `@test`, in source order.
    #[doc(hidden)]
    pub fn tests(self, db: &dyn Db) -> Vec<Item<'_>> {
        let items = self.items(db).iter().copied();
        items.filter(|item| item.is_test(db)).collect()
    }

    /// The first item past the limit. A file that has one counts as having no items.
    pub(crate) fn excess_item(self, db: &dyn Db) -> Option<Span> {
        outline(db, self).as_ref().err().copied()
    }

    /// The last item that starts at or before an offset. Half-typed text may end before it.
    pub fn item_at(self, db: &dyn Db, offset: usize) -> Option<Item<'_>> {
        let items = self.items(db);
        let after = items.partition_point(|item| item.span(db).start <= offset);
        items[..after].last().copied()
    }
}

impl<'db> Item<'db> {
    /// Whether it is a function.
    pub fn is_function(self, db: &dyn Db) -> bool {
        self.declares(db) == ItemKind::Function
    }

    /// Whether it is a function with `@test`.
    #[doc(hidden)]
    pub fn is_test(self, db: &dyn Db) -> bool {
        self.is_function(db) && self.syntax(db).attribute(AttributeKind::Test).is_some()
    }

    /// What `-D` or a project gives a constant in place of its own value.
    pub(crate) fn definition(self, db: &'db dyn Db) -> Option<&'db Definition> {
        self.file(db).definition_of(db, self.name(db))
    }

    #[doc(hidden)]
    pub fn is_struct(self, db: &dyn Db) -> bool {
        self.declares(db) == ItemKind::Struct
    }

    /// The syntax tree.
    #[doc(hidden)]
    pub fn syntax(self, db: &'db dyn Db) -> &'db Tree {
        tree(db, self)
    }

    /// Where a run of the tree's tokens is in the file.
    pub fn span_of(self, db: &'db dyn Db, tokens: Tokens) -> Span {
        parse(db, self).span(tokens).shifted(self.span(db).start)
    }

    /// The same span, with its file's text.
    pub fn locate(self, db: &'db dyn Db, tokens: Tokens) -> Location {
        self.file(db).source(db).locate(self.span_of(db, tokens))
    }

    /// How many of the tree's tokens end at or before an offset in the file.
    pub fn tokens_before(self, db: &'db dyn Db, offset: usize) -> u32 {
        parse(db, self).tokens_before(offset.saturating_sub(self.span(db).start))
    }

    /// The doc comment without its slashes, as Markdown. It is empty if there is none.
    pub fn docs(self, db: &'db dyn Db) -> String {
        let text = self.text(db);
        let lines = tokenize(text)
            .take_while(|token| !token.kind.is_keyword() && token.kind != TokenKind::OpenBrace)
            .filter_map(|token| token.doc_line(text));
        lines.collect::<Vec<_>>().join("\n")
    }

    /// The source of a run of tokens. A query that reads it runs again after any edit of the item.
    pub(crate) fn quote(self, db: &'db dyn Db, tokens: Tokens) -> &'db str {
        &self.text(db)[parse(db, self).span(tokens).range()]
    }

    /// What comes before some tokens on their line, if that is only white space.
    pub(crate) fn indentation(self, db: &'db dyn Db, tokens: Tokens) -> Option<&'db str> {
        let before = &self.text(db)[..parse(db, self).span(tokens).start];
        let code = before.trim_end_matches([' ', '\t']);
        code.ends_with(['\n', '\r']).then(|| &before[code.len()..])
    }

    pub(crate) fn place(self, tokens: Tokens) -> Place<'db> {
        Place::Tokens(self, tokens)
    }

    pub(crate) fn name_place(self, db: &'db dyn Db) -> Place<'db> {
        let name = match &self.syntax(db).declaration {
            Declaration::Import { alias, .. } => alias.as_ref(),
            _ => self.syntax(db).name(),
        };
        self.place(name.map_or(Tokens::one(0), |name| name.tokens))
    }
}

/// A place in the source that stays equal when text moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub(crate) enum Place<'db> {
    Tokens(Item<'db>, Tokens),
    /// The start of a file.
    Top(File),
}

impl<'db> Place<'db> {
    pub fn locate(self, db: &'db dyn Db) -> Location {
        match self {
            Self::Tokens(item, tokens) => item.locate(db, tokens),
            Self::Top(file) => {
                let source = file.source(db);
                source.locate(Span::at(mark_length(source.text())))
            }
        }
    }
}

#[salsa::tracked]
pub(crate) fn parse<'db>(db: &'db dyn Db, item: Item<'db>) -> Parsed {
    parse_item(item.text(db), &|| db.unwind_if_revision_cancelled())
}

/// The part of `parse` that edits of comments and spacing leave equal.
#[salsa::tracked(returns(deref))]
fn tree<'db>(db: &'db dyn Db, item: Item<'db>) -> Arc<Tree> {
    parse(db, item).tree.clone()
}

#[salsa::tracked]
fn outline<'db>(db: &'db dyn Db, file: File) -> Result<Vec<Item<'db>>, Span> {
    let (source, poll) = (file.source(db), || db.unwind_if_revision_cancelled());
    let (text, pieces) = (source.text(), file.last_split(db).split(source, &poll));
    if let Some(excess) = pieces.get(MAX_ITEMS) {
        return Err(excess.span);
    }
    let item = |piece: Piece| {
        let (name, own) = (&text[piece.name.range()], &text[piece.span.range()]);
        Item::new(
            db,
            file,
            piece.kind,
            name.into(),
            own.into(),
            piece.span,
            piece.name,
        )
    };
    Ok(pieces.into_iter().map(item).collect())
}
