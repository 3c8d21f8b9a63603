//! Written types.

use super::{Checker, Mention, Report};
use crate::parse::{ItemKind, Name, TYPE_NAMES, Tokens, TypeName, TypePart};
use crate::types::{Excess, Type, struct_type};
use crate::{Code, Diagnostic, habits, spelling};

impl<'db> Checker<'db> {
    /// The type of a function's result.
    pub(super) fn result_type(&mut self, written: &'db TypeName) -> Type {
        self.refuse_namesakes(
            written.parts.iter().filter_map(|it| it.label.as_ref()),
            "results",
        );
        self.parts(written)
    }

    pub(super) fn written_type(&mut self, written: &TypeName) -> Type {
        for part in &written.parts {
            if let Some(label) = &part.label {
                let whole = self.at(Tokens::new(label.tokens.start, part.tokens.start));
                let error =
                    Diagnostic::new(Code::Tuple, whole, "only a function's results have names");
                self.report(
                    error
                        .label("not a result")
                        .fix("remove the name", [(whole, "")]),
                );
            }
        }
        self.parts(written)
    }

    fn parts(&mut self, written: &TypeName) -> Type {
        let mut part = |part: &TypePart| {
            let element = self.named_type(part);
            let lengths = part.lengths.iter();
            lengths.fold(element, |element, &length| {
                self.expression(length);
                self.repeated(element, length, part.tokens)
            })
        };
        let whole = Type::of_parts(written.parts.iter().map(&mut part));
        self.result.is_sound &= !whole.is_unknown();
        whole
    }

    fn named_type(&mut self, part: &TypePart) -> Type {
        let name = &part.name;
        if let Some(alias) = part
            .module
            .as_ref()
            .filter(|it| !self.is_alias(&it.text, it.tokens))
        {
            let message = format!("no import is named `{}`", alias.text);
            let error = Diagnostic::new(Code::UnknownType, self.at(alias.tokens), message);
            let hint = format!("name one, as in `import \"./{0}.sl\" as {0};`", alias.text);
            return self.report(error.label("unknown import").hint(hint));
        }
        match (self.scope.struct_named(self.db, part), &part.module) {
            (Some(found), _) => {
                self.mention(name.tokens, Mention::Type(found.item));
                self.depend_on(found.item, name.tokens);
                match found.rival {
                    Some(rival) => self.ambiguous(&name.text, name.tokens, [found.item, rival]),
                    None => struct_type(self.db, found.item).clone(),
                }
            }
            (None, Some(alias)) => match self.scope.module(self.db, &alias.text) {
                Some(module) => self.not_in_module(module, &alias.text, name, ItemKind::Struct),
                None => Type::Unknown,
            },
            _ if name.text.is_empty() => Type::Unknown,
            _ => Type::named(&name.text).unwrap_or_else(|| {
                self.unknown_type(name);
                habits::type_name(&name.text)
                    .and_then(Type::named)
                    .unwrap_or_default()
            }),
        }
    }

    pub(super) fn within_limits(&mut self, outcome: Result<Type, Excess>, tokens: Tokens) -> Type {
        outcome.unwrap_or_else(|limit| {
            let message = format!("this is over the limit of {limit}");
            let error = Diagnostic::new(Code::Limit, self.at(tokens), message).label("too large");
            self.report(error.hint("split it into several values"))
        })
    }

    /// The type of `what`, which cannot be a tuple.
    pub(super) fn single_type(&mut self, written: &TypeName, what: &str) -> Type {
        match self.written_type(written) {
            Type::Tuple(_) => self.misplaced_tuple(written.tokens, what),
            single => single,
        }
    }

    pub(super) fn misplaced_tuple(&mut self, tokens: Tokens, what: &str) -> Type {
        let error = Diagnostic::new(
            Code::Tuple,
            self.at(tokens),
            format!("{what} cannot be a tuple"),
        );
        let error = error.label("a tuple is only a function's result");
        self.report(error.hint(format!("use a struct, or {what} for each value")))
    }

    pub(super) fn no_such_type(&self, name: &Name) -> Report<'db> {
        let message = format!("there is no type `{}`", name.text);
        Diagnostic::new(Code::UnknownType, self.at(name.tokens), message).label("unknown type")
    }

    pub(super) fn unknown_type(&mut self, name: &Name) {
        // A `class` of this name has had its error, and so has an import that may have held it.
        let may_be_imported = self.scope.is_incomplete() && habits::type_name(&name.text).is_none();
        if may_be_imported || self.has_item(&name.text, ItemKind::Invalid) {
            self.result.is_sound = false;
            return;
        }
        let (text, place) = (name.text.as_str(), self.at(name.tokens));
        let mut error = self.no_such_type(name);
        if habits::is_integer(text) {
            error = error
                .note("`/` keeps the fraction: to divide as integers do, write `trunc(a / b)`");
        }
        self.report(if let Some(ours) = habits::type_name(text) {
            let advice = match ours {
                "f32" => "every number is an `f32`".into(),
                _ => format!("here it is called `{ours}`"),
            };
            let note = habits::is_hlsl_matrix(text).then_some(habits::HLSL_ROWS);
 note.into_iter().fold(error, Report::note).sure_fix(advice, [(place, ours)])
        } else if let Some(advice) = habits::missing_feature(text) {
            error.hint(advice)
        } else {
            let note = "the built-in types are `f32`, `f32x2` to `f32x4`, `f32x2x2` to `f32x4x4`, `bool` and `boolx2` to `boolx4`";
            let is_wrong_width = text.starts_with("f32x") || text.starts_with("boolx");
            let names = self.candidates(self.scope, text, ItemKind::Struct).chain(TYPE_NAMES.iter().copied());
            match spelling::closest(text, names).filter(|_| !is_wrong_width) {
                Some(meant) => error.fix(format!("did you mean `{meant}`?"), [(place, meant)]),
                None => self.suggest_import(error, text).unwrap_or_else(|error| error.note(note)),
            }
        });
    }
}
