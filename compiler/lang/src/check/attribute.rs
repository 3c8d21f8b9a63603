//! The form of attributes. Their values are checked when they are computed.

use super::{Checker, Report};
use crate::syntax::{Attribute, Name, Parameter};
use crate::{Code, Diagnostic, Type, spelling};

/// The name of each attribute, an example of it, and what it does.
pub const ATTRIBUTES: [(&str, &str, &str); 4] = [
    (
        "range",
        "@range(0, 1)",
        "Promises the least and the greatest value of a parameter.",
    ),
    (
        "budget",
        "@budget(instructions = 100, registers = 16)",
        "Makes it an error for a function to cost more.",
    ),
    (
        "fast",
        "@fast",
        "Compiles the function's body with fast math.",
    ),
    (
        "precise",
        "@precise",
        "Keeps the function's body in strict math.",
    ),
];

const BUDGETS: [&str; 2] = ["instructions", "registers"];

impl<'db> Checker<'_, 'db> {
    pub(super) fn function_attributes(&mut self) {
        self.attributes(&self.tree.attributes, &["budget", "fast", "precise"]);
    }

    pub(super) fn refuse_attributes(&mut self) {
        self.attributes(&self.tree.attributes, &[]);
    }

    pub(super) fn parameter_attributes(&mut self, parameter: &'db Parameter, declared: &Type) {
        self.attributes(&parameter.attributes, &["range"]);
        if let (Type::Bool, Some(range)) = (
            declared,
            parameter
                .attributes
                .iter()
                .find(|it| it.name.text == "range"),
        ) {
            let error = self
                .attribute_error(range, "a `bool` has no range")
                .label("on a `bool`");
            self.report(error.fix("remove the attribute", [(self.at(range.tokens), "")]));
        }
    }

    fn attributes(&mut self, attributes: &'db [Attribute], allowed: &[&str]) {
        let mut accepted: Vec<&Attribute> = Vec::new();
        for attribute in attributes {
            let name = attribute.name.text.as_str();
            let is_mode = |name: &str| matches!(name, "fast" | "precise");
            let clashes =
                |it: &&&Attribute| it.name.text == name || is_mode(name) && is_mode(&it.name.text);
            let error = if !allowed.contains(&name) {
                Some(self.misplaced(attribute))
            } else if let Some(earlier) = accepted.iter().find(clashes) {
                let message = format!("`@{name}` cannot follow `@{}`", earlier.name.text);
                let error = self
                    .attribute_error(attribute, message)
                    .label("one too many");
                let error = error.cause(self.at(earlier.tokens), "this came first");
                Some(error.fix("remove it", [(self.at(attribute.tokens), "")]))
            } else {
                accepted.push(attribute);
                self.wrong_form(attribute)
            };
            match error {
                Some(error) => drop(self.report(error)),
                None => self.attribute_values(attribute),
            }
        }
    }

    fn attribute_error(&self, attribute: &Attribute, message: impl Into<String>) -> Report<'db> {
        Diagnostic::new(Code::Attribute, self.at(attribute.tokens), message)
    }

    fn misplaced(&self, attribute: &Attribute) -> Report<'db> {
        let (name, names) = (attribute.name.text.as_str(), ATTRIBUTES.map(|it| it.0));
        if names.contains(&name) {
            let home = if name == "range" {
                "a parameter"
            } else {
                "a function"
            };
            let error = self.attribute_error(attribute, format!("`@{name}` belongs before {home}"));
            return error
                .label("not allowed here")
                .hint("move it there, or remove it");
        }
        let error = self.attribute_error(attribute, format!("there is no attribute `@{name}`"));
        let error = error.label("unknown attribute");
        match spelling::closest(name, names) {
            Some(meant) => error.fix(
                format!("did you mean `@{meant}`?"),
                [(self.at(attribute.name.tokens), meant)],
            ),
            None => error
                .note("the attributes are `@range`, `@budget`, `@fast` and `@precise`")
                .fix("remove it", [(self.at(attribute.tokens), "")]),
        }
    }

    fn wrong_form(&self, attribute: &Attribute) -> Option<Report<'db>> {
        let name = attribute.name.text.as_str();
        let labels: Vec<_> = attribute
            .arguments
            .iter()
            .map(|(label, _)| label.as_ref())
            .collect();
        let is_unknown = |label: &&Name| !BUDGETS.contains(&label.text.as_str());
        let problem = match (name, &labels[..]) {
            ("range", [None, None]) | ("fast" | "precise", []) => return None,
            ("range", _) => "takes the least and the greatest value",
            ("budget", _)
                if let Some(label) = labels.iter().copied().flatten().find(is_unknown) =>
            {
                return Some(self.unknown_budget(label));
            }
            ("budget", [Some(_)]) => return None,
            ("budget", [Some(first), Some(second)]) if first.text != second.text => return None,
            ("budget", _) => "takes `instructions`, `registers` or both, by name",
            _ => "takes no arguments",
        };
        let example = ATTRIBUTES.iter().find(|it| it.0 == name)?.1;
        let error = self.attribute_error(attribute, format!("`@{name}` {problem}"));
        Some(
            error
                .label("wrong arguments")
                .hint(format!("write it like `{example}`")),
        )
    }

    fn unknown_budget(&self, label: &Name) -> Report<'db> {
        let (text, place) = (label.text.as_str(), self.at(label.tokens));
        let error = Diagnostic::new(
            Code::Attribute,
            place,
            format!("there is no budget for `{text}`"),
        );
        let error = error.label("expected `instructions` or `registers`");
        let abbreviated = BUDGETS
            .into_iter()
            .find(|it| it.starts_with(text.trim_end_matches('s')));
        match spelling::closest(text, BUDGETS).or(abbreviated) {
            Some(meant) => error.fix(format!("did you mean `{meant}`?"), [(place, meant)]),
            None => error.hint("remove it"),
        }
    }

    fn attribute_values(&mut self, attribute: &Attribute) {
        for &(_, value) in &attribute.arguments {
            let found = self.expression(value);
            if found == Type::F32 {
                self.require_constant(value, "an attribute's value");
            } else if !found.is_unknown() {
                let message = format!(
                    "`@{}` takes `f32` values, not `{found}`",
                    attribute.name.text
                );
                self.report(
                    self.typed_error(Code::Attribute, value, message)
                        .hint("write one number"),
                );
            }
        }
    }
}
