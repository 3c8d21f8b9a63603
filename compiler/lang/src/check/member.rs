//! Parameters, structs and their fields.

use rustc_hash::FxHashMap;

use super::{Checker, Mention};
use crate::attributes::Home;
use crate::parse::{ExpressionId, LocalId, Name};
use crate::types::{Struct, Type};
use crate::wording::joined;
use crate::{Code, Diagnostic, spelling};

impl<'db> Checker<'db> {
    /// The type of each parameter or field. Attributes and defaults cannot see any of them.
    pub(super) fn members(&mut self, home: Home) -> Vec<Type> {
        let (tree, mut types) = (self.tree, Vec::new());
        for member in tree.members() {
            let declared = self.single_type(&member.annotation, home.noun());
            self.member_attributes(member, home, &declared);
            if let Some(value) = member.default {
                self.expression(value);
                let why = "the type is declared here";
                self.expect_type(value, &declared, member.annotation.tokens, why);
                self.require_constant(value, "a default");
            }
            types.push(declared);
        }
        let names = tree.members().iter().map(|it| &tree[it.local].name);
        let plural = if home == Home::Field {
            "fields"
        } else {
            "parameters"
        };
        for first in self.refuse_namesakes(names, plural) {
            self.result.locals[first].is_read = true;
        }
        types
    }

    /// Reports each name that is there again, and gives the places of those that came first.
    pub(super) fn refuse_namesakes(
        &mut self,
        names: impl Iterator<Item = &'db Name>,
        plural: &str,
    ) -> Vec<usize> {
        let (mut seen, mut firsts) = (FxHashMap::default(), Vec::new());
        for (index, name) in names.enumerate() {
            if let Some((place, first)) = seen.insert(&name.text, (index, name.tokens)) {
                let message = format!("two {plural} are named `{}`", name.text);
                let error = Diagnostic::new(Code::Duplicate, self.at(name.tokens), message)
                    .label("named again")
                    .cause(self.at(first), "first named here");
                self.report(error.hint("rename one of them"));
                firsts.push(place);
            }
        }
        firsts
    }

    pub(super) fn structure(&mut self, name: &Name, is_broken: bool) {
        self.is_muted = is_broken;
        self.attributes(&self.tree.attributes, None);
        let types = self.members(Home::Field);
        for (facts, declared) in self.result.locals.iter_mut().zip(&types) {
            // No code can name a field by itself.
            (facts.declared, facts.scope.start) = (declared.clone(), u32::MAX);
        }
        if Type::named(&name.text).is_some() {
            let message = format!("`{}` is a built-in type", name.text);
            let error = Diagnostic::new(Code::Duplicate, self.at(name.tokens), message);
            self.report(error.label("defined again").hint("choose another name"));
        }
        let whole = Type::structure(self.db, self.item, types);
        self.within_limits(whole, name.tokens);
    }

    pub(super) fn field(&mut self, base: ExpressionId, owner: &Struct, name: &Name) -> Type {
        let item = owner.item(self.db);
        if let Some(position) = owner.position(&name.text) {
            let mention =
                item.map(|it| (name.tokens, Mention::Member(it, LocalId(position as u32))));
            self.result.mentions.extend(mention);
            return owner.fields[position].declared.clone();
        }
        let (place, names) = (
            self.at(name.tokens),
            owner.fields.iter().map(|it| it.name.as_str()),
        );
        let message = format!("`{}` has no field `{}`", owner.name, name.text);
        let error = Diagnostic::new(Code::Field, place, message)
            .label("no such field")
            .cause(self.at_expression(base), self.type_label(base));
        self.report(match spelling::closest(&name.text, names.clone()) {
            Some(meant) => error.fix(format!("did you mean `{meant}`?"), [(place, meant)]),
            None => error.hint(format!("use {}", some_of(names))),
        })
    }
}

/// "`a`, `b` or `c`", cut short if there are many.
pub(super) fn some_of<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 12;
    let more = (names.len() > MOST_LISTED).then(|| "another".to_owned());
    joined(
        names
            .take(MOST_LISTED)
            .map(|it| format!("`{it}`"))
            .chain(more),
        "or",
    )
}
