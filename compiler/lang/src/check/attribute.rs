//! The form of attributes. Their values are checked when they are computed.

use super::{Checker, Report, Target};
use crate::attributes::{AttributeKind, Content, DEFINITIONS, Definition, Home, Naming, Slot};
use crate::parse::{Attribute, ExpressionId, ExpressionKind as E, Name, Parameter};
use crate::types::{Header, Type};
use crate::wording::joined;
use crate::{Code, Diagnostic, Item, habits, spelling};

impl<'db> Checker<'db> {
    pub(super) fn member_attributes(
        &mut self,
        member: &'db Parameter,
        home: Home,
        declared: &Type,
    ) {
        self.attributes(&member.attributes, Some(home));
        let range = Attribute::find(&member.attributes, AttributeKind::Range);
        if let Some(range) = range.filter(|_| !declared.holds(false)) {
            let error = self
                .attribute_error(range, format!("a `{declared}` has no range"))
                .label(format!("on a `{declared}`"));
            self.report(error.fix("remove the attribute", [(self.at(range.tokens), "")]));
        }
    }

    /// Without a home, none is allowed.
    pub(super) fn attributes(&mut self, attributes: &'db [Attribute], home: Option<Home>) {
        let is_library = self.item.file(self.db).is_library(self.db);
        let home = match home {
            Some(Home::Function) if is_library => Some(Home::LibraryFunction),
            _ => home,
        };
        let mut accepted: Vec<(AttributeKind, &Attribute)> = Vec::new();
        for attribute in attributes {
            let error = match attribute.kind() {
                None => self.unknown_attribute(attribute),
                Some(kind) if !home.is_some_and(|home| kind.is_at_home(home)) => {
                    self.misplaced(attribute, kind.definition())
                }
                Some(kind) => match accepted.iter().find(|it| it.0.excludes(kind)) {
                    Some((_, earlier)) => self.one_too_many(attribute, earlier),
                    None => {
                        accepted.push((kind, attribute));
                        self.attribute_arguments(attribute, kind.definition());
                        continue;
                    }
                },
            };
            self.report(error);
        }
    }

    fn attribute_error(&self, attribute: &Attribute, message: impl Into<String>) -> Report<'db> {
        Diagnostic::new(Code::Attribute, self.at(attribute.tokens), message)
    }

    fn one_too_many(&self, attribute: &Attribute, earlier: &Attribute) -> Report<'db> {
        let message = format!(
            "`@{}` cannot follow `@{}`",
            attribute.name.text, earlier.name.text
        );
        self.attribute_error(attribute, message)
            .label("one too many")
            .cause(self.at(earlier.tokens), "this came first")
            .fix("remove it", [(self.at(attribute.tokens), "")])
    }

    fn misplaced(&self, attribute: &Attribute, definition: &Definition) -> Report<'db> {
        let homes = joined(definition.homes.iter().map(|it| it.noun()), "or");
        let message = format!("`@{}` belongs before {homes}", definition.name);
        self.attribute_error(attribute, message)
            .label("not allowed here")
            .hint("move it there, or remove it")
    }

    fn unknown_attribute(&self, attribute: &Attribute) -> Report<'db> {
        let offered = DEFINITIONS
            .iter()
            .filter(|it| it.homes != [Home::LibraryFunction]);
        let (name, names) = (&attribute.name.text, offered.map(|it| it.name));
        let error = self.attribute_error(attribute, format!("there is no attribute `@{name}`"));
        let error = error.label("unknown attribute");
        if habits::is_stage_attribute(name) {
            return error.sure_fix("remove it", [(self.at(attribute.tokens), "")]);
        }
        if let Some(meant) = spelling::closest(name, names.clone()) {
            let edit = (self.at(attribute.name.tokens), meant);
            return error.fix(format!("did you mean `@{meant}`?"), [edit]);
        }
        let names = joined(names.map(|it| format!("`@{it}`")), "and");
        error
            .note(format!("the attributes are {names}"))
            .fix("remove it", [(self.at(attribute.tokens), "")])
    }

    fn attribute_arguments(&mut self, attribute: &Attribute, definition: &Definition) {
        if let Some(error) = self.wrong_form(attribute, definition) {
            self.report(error);
            return;
        }
        for (slot, value) in attribute.slots() {
            match slot.content {
                Content::Number => self.attribute_number(definition, value),
                Content::Word(_) | Content::Function => self.attribute_word(slot, value),
            }
        }
    }

    fn wrong_form(&self, attribute: &Attribute, definition: &Definition) -> Option<Report<'db>> {
        let named = definition
            .slots
            .iter()
            .filter(|it| it.naming != Naming::Never);
        let names: Vec<_> = named.map(|it| it.name).collect();
        let mut labels = attribute.arguments.iter().filter_map(|it| it.0.as_ref());
        let is_unknown = |label: &&Name| !names.is_empty() && !names.contains(&&*label.text);
        if let Some(label) = labels.find(is_unknown) {
            return Some(self.unknown_label(definition, label, &names));
        }
        let mut filled: Vec<_> = attribute.slots().map(|(slot, _)| slot.name).collect();
        filled.sort_unstable();
        filled.dedup();
        (filled.len() < attribute.arguments.len().max(definition.fewest)).then(|| {
            let message = format!("`@{}` takes {}", definition.name, definition.takes);
            self.attribute_error(attribute, message)
                .label("wrong arguments")
                .hint(format!("write it like `{}`", definition.example))
        })
    }

    fn unknown_label(&self, definition: &Definition, label: &Name, names: &[&str]) -> Report<'db> {
        let (text, place) = (label.text.as_str(), self.at(label.tokens));
        let message = format!("there is no {} for `{text}`", definition.name);
        let error = Diagnostic::new(Code::Attribute, place, message).label(expected(names));
        let names = names.iter().copied();
        let abbreviated = names
            .clone()
            .find(|it| it.starts_with(text.trim_end_matches('s')));
        match spelling::closest(text, names).or(abbreviated) {
            Some(meant) => error.fix(format!("did you mean `{meant}`?"), [(place, meant)]),
            None => error.hint("remove it"),
        }
    }

    fn attribute_number(&mut self, definition: &Definition, value: ExpressionId) {
        let found = self.expression(value);
        if found == Type::F32 {
            self.require_constant(value, "an attribute's value");
        } else if !found.is_unknown() {
            let message = format!("`@{}` takes `f32` values, not `{found}`", definition.name);
            let error = self.typed_error(Code::Attribute, value, message);
            self.report(error.hint("write one number"));
        }
    }

    fn attribute_word(&mut self, slot: &Slot, value: ExpressionId) {
        // A word is no value, but an expression without a type would stand for an error.
        self.result.types[value.index()] = Type::F32;
        let word = match &self.tree[value].kind {
            E::Name(word) => word.as_str(),
            _ => "",
        };
        let is_scalar = |it: &&Item| {
            it.function_header(self.db)
                .is_some_and(Header::takes_scalars)
        };
        let wanted = match slot.content {
            Content::Word([]) if !word.is_empty() => return,
            Content::Word([]) => "expected a word".into(),
            Content::Word(words) if words.contains(&word) => return,
            Content::Word(words) => expected(words),
            _ => match self
                .scope
                .lookup(word)
                .into_iter()
                .flatten()
                .find(is_scalar)
            {
                // Naming a function does not call it, so it is no recursion.
                Some(&function) => {
                    self.result.targets[value.index()] = Some(Target::Item(function));
                    return;
                }
                None => "expected the name of a function of `f32` values".into(),
            },
        };
        let message = format!("`{:.40}` cannot be the {}", self.quote(value), slot.name);
        let error = Diagnostic::new(Code::Attribute, self.at_expression(value), message);
        self.report(error.label(wanted));
    }
}

fn expected(words: &[&str]) -> String {
    format!(
        "expected {}",
        joined(words.iter().map(|it| format!("`{it}`")), "or")
    )
}
