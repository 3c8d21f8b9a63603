//! Items, and what can be asked of one.

use std::sync::Arc;

use fmag_ir::Range;

use crate::build::{self, Built, Failure};
use crate::check::{self, Semantics};
use crate::source::mark_length;
use crate::syntax::{ItemKind, Parsed, TokenKind, Tokens, Tree, parse_item, tokenize};
use crate::types::{self, Header};
use crate::wording::list;
use crate::{Budget, Db, File, Location, Node, Options, Span, Type, constants, lower};

pub use tracked::Item;

#[allow(missing_docs, reason = "salsa generates undocumented methods")]
mod tracked {
    use smol_str::SmolStr;

    use crate::syntax::ItemKind;
    use crate::{File, Span};

    /// A function, constant or import. It keeps its identity while it keeps its name.
    #[salsa::tracked(debug)]
    pub struct Item<'db> {
        /// The file that it is in.
        #[returns(copy)]
        pub file: File,
        /// What it declares.
        #[returns(copy)]
        pub kind: ItemKind,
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

impl<'db> Item<'db> {
    /// Whether it is a function.
    pub fn is_function(self, db: &dyn Db) -> bool {
        self.kind(db) == ItemKind::Function
    }

    /// The syntax tree.
    pub fn tree(self, db: &'db dyn Db) -> &'db Tree {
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
            .take_while(|token| !token.kind.is_keyword())
            .filter(|token| token.kind == TokenKind::DocComment)
            .map(|token| &text[token.span.start + "///".len()..token.span.end])
            .map(|line| line.strip_prefix(' ').unwrap_or(line).trim_end());
        lines.collect::<Vec<_>>().join("\n")
    }

    /// The parameters and the result, if it is a function.
    pub fn header(self, db: &'db dyn Db) -> Option<&'db Header> {
        types::header(db, self).as_ref()
    }

    /// `fn name(x: f32) -> f32` or `const NAME: f32`, however the source spaces it.
    pub fn declaration(self, db: &'db dyn Db) -> String {
        let name = self.name(db);
        match self.header(db) {
            Some(header) => format!("fn {name}{header}"),
            None => format!("const {name}: {}", self.constant_type(db)),
        }
    }

    /// `shade(f32x2, f32)`, which tells overloads apart and [names an entry](File::entry).
    pub fn full_name(self, db: &'db dyn Db) -> String {
        let types = self
            .header(db)
            .into_iter()
            .flat_map(Header::parameter_types);
        format!("{}({})", self.name(db), list(types))
    }

    /// The type of each expression and local, and what each name refers to.
    pub fn semantics(self, db: &'db dyn Db) -> &'db Semantics<'db> {
        check::check(db, self)
    }

    /// The type of a constant.
    pub fn constant_type(self, db: &'db dyn Db) -> &'db Type {
        constants::constant_type(db, self)
    }

    /// The components of a constant, unless it has an error. A `bool` is 1 or 0.
    pub fn constant_value(self, db: &'db dyn Db) -> Option<&'db [f32]> {
        let value = constants::constant_value(db, self).as_ref().ok()?;
        Some(&value.0)
    }

    /// The function as IR, with every function that it calls, and its symbol in that module.
    pub fn module(self, db: &'db dyn Db) -> Result<(fmag_ir::Module, &'db str), Failure<'db>> {
        let linked = build::link(db, self, &constants::Pending::default())?;
        Ok((linked.module, build::symbol(db, self)))
    }

    /// The function as a program. Its `@budget` is not checked: that is a diagnostic of the file.
    pub fn compile(
        self,
        db: &'db dyn Db,
        options: Options,
    ) -> Result<&'db Built<'db>, &'db Failure<'db>> {
        build::compile(db, build::request(db, self, options)).as_ref()
    }

    /// The same program, which the database does not keep. As calls are inlined, the programs of
    /// all the functions of a file can be far larger than any one of them.
    pub fn compile_once(
        self,
        db: &'db dyn Db,
        options: Options,
    ) -> Result<Built<'db>, Failure<'db>> {
        build::compile_once(db, self, options)
    }

    /// What the function's `@budget` allows. Both bounds are `None` if it has none.
    pub fn budget(self, db: &'db dyn Db) -> Budget {
        lower::budget(db, self)
            .as_ref()
            .copied()
            .unwrap_or_default()
    }

    /// The range of each component of a local, joined over all iterations of the loops around it.
    ///
    /// The node is the local's declaration, or a name that reads it or assigns to it. The answer
    /// is `None` if the function does not compile or no path reaches the node.
    pub fn ranges_at(self, db: &'db dyn Db, node: Node, options: Options) -> Option<&'db [Range]> {
        let request = build::request(db, self, options.with_max_registers(None));
        let built = build::compile_observed(db, request).as_ref()?;
        built.compiled().observed(node.site())
    }

    /// The items of the same file that this one refers to.
    pub(crate) fn uses_in_file(self, db: &'db dyn Db) -> impl Iterator<Item = Self> {
        let file = self.file(db);
        self.semantics(db)
            .used_items()
            .filter(move |used| used.file(db) == file)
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
        let name = self.tree(db).name();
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
