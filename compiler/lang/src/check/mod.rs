//! Names and types within one item.
//!
//! An expression with an error gets [`Type::Unknown`], which fits everywhere, and nothing is
//! reported inside a statement that has a syntax error. So each mistake gives one diagnostic.

mod arguments;
mod array;
mod attribute;
mod call;
mod constant;
mod constructor;
mod expression;
mod flow;
mod generic;
mod habit;
mod inference;
mod member;
mod mismatch;
mod module;
mod name;
mod operator;
mod place;
mod statement;
mod swizzle;
mod written;

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use array::element_at;
pub(crate) use flow::never_read;
pub(crate) use swizzle::component;

use crate::intrinsic::Intrinsic;
use crate::item::Place;
use crate::limits::MAX_DIAGNOSTICS;
use crate::names::Scope;
use crate::parse::{Declaration, ExpressionId, LocalId, StatementId, Tokens, Tree};
use crate::types::Type;
use crate::{Code, Db, Diagnostic, Item};

/// What a name, a call or an operator refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, salsa::SalsaValue)]
pub enum Target<'db> {
    /// A parameter, variable or loop index.
    Local(LocalId),
    /// A function, a constant, or a struct that is built. `/` and `%` refer to the prelude's `div` and `rem`.
    Item(Item<'db>),
    /// An intrinsic.
    Intrinsic(Intrinsic),
    /// The constructor of the expression's type.
    Constructor,
}

/// What a name refers to, where it is no expression's [`Target`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, salsa::SalsaValue)]
#[non_exhaustive]
pub enum Mention<'db> {
    /// A struct, in a written type.
    Type(Item<'db>),
    /// A field after a `.`, or the parameter or field that an argument is named for.
    Member(Item<'db>, LocalId),
    /// An import, by the name after its `as`.
    Module(Item<'db>),
}

/// The meaning of an item's [`Tree`].
#[derive(Clone, Debug, Default, PartialEq, Eq, salsa::SalsaValue)]
pub struct Semantics<'db> {
    types: Vec<Type>,
    targets: Vec<Option<Target<'db>>>,
    /// The expressions whose target is only the likeliest of several.
    guesses: FxHashSet<ExpressionId>,
    locals: Vec<LocalFacts>,
    mentions: Vec<(Tokens, Mention<'db>)>,
    /// Whether each expression can be computed while compiling.
    constants: Vec<bool>,
    /// Each item that this one refers to, with the first place where it does.
    pub(crate) uses: Vec<(Item<'db>, Tokens)>,
    /// For each `if` and `for`, the variables from outside it that it assigns to.
    pub(crate) assigned: FxHashMap<StatementId, Vec<LocalId>>,
    pub(crate) diagnostics: Vec<Diagnostic<Place<'db>>>,
    /// Whether there is no error and every type is known, so that the item can be lowered.
    pub(crate) is_sound: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct LocalFacts {
    declared: Type,
    /// The tokens where its name is in scope.
    scope: Tokens,
    initializer: Option<ExpressionId>,
    is_read: bool,
    is_assigned: bool,
    /// Whether a loop bound or an index needs its value while compiling.
    is_folded: bool,
    /// The first `gradient` that is taken by it.
    gradient: Option<ExpressionId>,
}

impl<'db> Semantics<'db> {
    /// The type of an expression.
    pub fn type_of(&self, expression: ExpressionId) -> &Type {
        &self.types[expression.index()]
    }

    /// What a name, a call, a `/` or a `%` refers to. A call that fits no overload has the nearest.
    pub fn target(&self, expression: ExpressionId) -> Option<Target<'db>> {
        self.targets[expression.index()]
    }

    /// Whether an error leaves the [target](Self::target) of an expression in doubt.
    pub fn is_guess(&self, expression: ExpressionId) -> bool {
        self.guesses.contains(&expression)
    }

    /// Whether the item has no error, and uses nothing whose type is unknown.
    pub fn is_sound(&self) -> bool {
        self.is_sound
    }

    /// The type of a local.
    pub fn local_type(&self, local: LocalId) -> &Type {
        &self.locals[local.index()].declared
    }

    /// The locals in scope after so many [tokens](Item::tokens_before), in source order.
    /// A later one shadows an earlier one of the same name.
    pub fn locals_at(&self, tokens_before: u32) -> impl Iterator<Item = LocalId> {
        let scopes = (0..).zip(self.locals.iter().map(|local| local.scope));
        scopes
            .filter(move |(_, scope)| (scope.start..=scope.end).contains(&tokens_before))
            .map(|(index, _)| LocalId(index))
    }

    /// The functions and constants that the item refers to, each once.
    pub fn used_items(&self) -> impl Iterator<Item = Item<'db>> {
        self.uses.iter().map(|&(item, _)| item)
    }

    /// The names of types, fields, arguments and imports, each with what it refers to.
    pub fn mentions(&self) -> &[(Tokens, Mention<'db>)] {
        &self.mentions
    }

    pub(crate) fn is_constant(&self, expression: ExpressionId) -> bool {
        self.constants[expression.index()]
    }

    /// Whether a `gradient` is taken by the local.
    pub(crate) fn is_variable(&self, local: LocalId) -> bool {
        self.locals[local.index()].gradient.is_some()
    }

    pub(crate) fn is_folded(&self, local: LocalId) -> bool {
        self.locals[local.index()].is_folded
    }
}

type Report<'db> = Diagnostic<Place<'db>>;

struct Checker<'db> {
    db: &'db dyn Db,
    item: Item<'db>,
    tree: &'db Tree,
    scope: Scope<'db>,
    result: Semantics<'db>,
    /// The locals in scope, by name.
    bindings: FxHashMap<&'db str, LocalId>,
    /// Each local in scope, in order, with the one that it shadows.
    shadowed: Vec<(LocalId, Option<LocalId>)>,
    /// The latest local of each name that has gone out of scope.
    expired: FxHashMap<&'db str, LocalId>,
    /// Which diagnostic tells of each unknown name.
    unknown: FxHashMap<&'db str, usize>,
    used: FxHashSet<Item<'db>>,
    /// The locals that the open `if` and `for` statements have assigned to so far.
    assignments: Vec<LocalId>,
    loop_depth: usize,
    /// Whether the current statement has a syntax error.
    is_muted: bool,
}

impl<'db> Item<'db> {
    /// The type of each expression and local, and what each name refers to.
    #[doc(hidden)]
    pub fn meaning(self, db: &'db dyn Db) -> &'db Semantics<'db> {
        inference::prepare(db, self);
        check(db, self)
    }

    /// The items of the same file that this one refers to.
    pub(crate) fn uses_in_file(self, db: &'db dyn Db) -> impl Iterator<Item = Self> {
        let file = self.file(db);
        self.meaning(db)
            .used_items()
            .filter(move |used| used.file(db) == file)
    }
}

#[salsa::tracked]
fn check<'db>(db: &'db dyn Db, item: Item<'db>) -> Semantics<'db> {
    let tree = item.syntax(db);
    let mut checker = Checker {
        db,
        item,
        tree,
        scope: item.file(db).scope(db),
        result: Semantics {
            types: vec![Type::Unknown; tree.expressions.len()],
            targets: vec![None; tree.expressions.len()],
            constants: vec![true; tree.expressions.len()],
            locals: vec![LocalFacts::default(); tree.locals.len()],
            is_sound: !tree.has_errors,
            ..Semantics::default()
        },
        bindings: FxHashMap::default(),
        shadowed: Vec::new(),
        expired: FxHashMap::default(),
        unknown: FxHashMap::default(),
        used: FxHashSet::default(),
        assignments: Vec::new(),
        loop_depth: 0,
        is_muted: false,
    };
    match &tree.declaration {
        Declaration::Function(function) => checker.function(function),
        Declaration::Constant {
            annotation, value, ..
        } => {
            checker.constant(annotation.as_ref(), *value);
        }
        &Declaration::Struct {
            ref name,
            is_broken,
            ..
        } => checker.structure(name, is_broken),
        Declaration::Import { alias, .. } => checker.import(alias.as_ref()),
        Declaration::Invalid => {}
    }
    let mut result = checker.result;
    let locals = result.locals.iter().map(|it| &it.declared);
    result.is_sound &= !result.types.iter().chain(locals).any(Type::is_unknown);
    result
}

impl<'db> Checker<'db> {
    fn type_of(&self, expression: ExpressionId) -> Type {
        self.result.type_of(expression).clone()
    }

    fn at(&self, tokens: Tokens) -> Place<'db> {
        self.item.place(tokens)
    }

    fn at_expression(&self, expression: ExpressionId) -> Place<'db> {
        self.at(self.tree[expression].tokens)
    }

    fn at_local(&self, local: LocalId) -> Place<'db> {
        self.at(self.tree[local].name.tokens)
    }

    /// The source of an expression. Only errors use it, since it ties the query to the text.
    fn quote(&self, expression: ExpressionId) -> &'db str {
        self.item.quote(self.db, self.tree[expression].tokens)
    }

    /// An error at an expression, labelled with its type.
    fn typed_error(&self, code: Code, at: ExpressionId, message: impl Into<String>) -> Report<'db> {
        Diagnostic::new(code, self.at_expression(at), message).label(self.type_label(at))
    }

    fn type_label(&self, expression: ExpressionId) -> String {
        format!("this is `{}`", self.result.type_of(expression))
    }

    fn has_room(&self) -> bool {
        !self.is_muted && self.result.diagnostics.len() <= MAX_DIAGNOSTICS
    }

    /// Records a diagnostic, and gives the type of the expression that has it.
    fn report(&mut self, diagnostic: Report<'db>) -> Type {
        self.result.is_sound &= !diagnostic.is_error();
        if self.has_room() {
            self.result.diagnostics.push(diagnostic);
        }
        Type::Unknown
    }

    fn refer(&mut self, expression: ExpressionId, target: Target<'db>, tokens: Tokens) {
        self.result.targets[expression.index()] = Some(target);
        if let Target::Item(item) = target {
            self.depend_on(item, tokens);
        }
    }

    fn mention(&mut self, tokens: Tokens, mention: Mention<'db>) {
        self.result.mentions.push((tokens, mention));
    }

    /// Notes for an editor what was probably meant. A guess must not count as recursion.
    fn guess(&mut self, expression: ExpressionId, target: Target<'db>) {
        self.result.guesses.insert(expression);
        self.result.targets[expression.index()] = Some(target);
    }

    fn depend_on(&mut self, item: Item<'db>, tokens: Tokens) {
        if self.used.insert(item) {
            self.result.uses.push((item, tokens));
        }
    }
}
