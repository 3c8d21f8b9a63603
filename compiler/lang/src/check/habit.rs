//! Calls and idioms of other languages. Each fix gives the value that the call has there.

use super::call::Call;
use super::{Checker, Report};
use crate::habits::{self, Form};
use crate::parse::{BinaryOperator as B, ExpressionId, ExpressionKind as E, ItemKind, Tokens};
use crate::types::Type;
use crate::wording::list;
use crate::{Code, Diagnostic};

impl<'db> Checker<'db> {
    /// Reports a call that fits nothing here, if another language gives it a meaning.
    pub(super) fn foreign_call(&mut self, call: &Call<'db>) -> Option<Type> {
        let name = call.callee.text.as_str();
        let [own, imported, _] = self.scope.lookup(name);
        let is_named = call
            .arguments
            .iter()
            .any(|&it| self.tree.label(it).is_some());
        let (error, template) = match (own, imported) {
            _ if is_named || self.bindings.contains_key(name) => return None,
            ([], []) => self.conversion(call).or_else(|| self.idiom(call))?,
            _ => self.zeroed_struct(call)?,
        };
        // What the fix must be may depend on a type that another error hides.
        if call.types.iter().any(Type::is_unknown) {
            self.result.is_sound = false;
            return Some(Type::Unknown);
        }
        let text = self.instantiate(&template, call.id, call.arguments);
        let advice = match text.len() {
            ..=60 if !text.contains(['\n', '\r']) => format!("write `{text}`"),
            _ => "write it out".into(),
        };
        Some(self.report(error.sure_fix(advice, [(self.at_expression(call.id), &*text)])))
    }

    /// WGSL's `array(1, 2)`.
    pub(super) fn inferred_array(&mut self, call: &Call<'db>) -> Option<Type> {
        let (whole, name) = (self.tree[call.id].tokens, call.callee.text.as_str());
        if name != "array" || call.arguments.is_empty() || self.has_item(name, ItemKind::Function) {
            return None;
        }
        let head = self.at(Tokens::new(whole.start, whole.start + 2));
        let error = Diagnostic::new(
            Code::UnknownFunction,
            head,
            "an array is written in square brackets",
        );
        let edits = [(head, "["), (self.at(whole.last()), "]")];
        Some(
            self.report(
                error
                    .label("unknown function")
                    .sure_fix("write `[…]`", edits),
            ),
        )
    }

    fn idiom(&self, call: &Call<'db>) -> Option<(Report<'db>, String)> {
        let name = call.callee.text.as_str();
        let is_literal = |index: usize| match self.tree[call.arguments[index]].kind {
            E::Negate(operand) => index == 1 && matches!(self.tree[operand].kind, E::Number(_)),
            ref kind => matches!(kind, E::Number(_)),
        };
        let template = match (name, &call.types[..]) {
            ("select" | "mix", [_, _, guard]) if guard.is_truth() => {
                let message =
                    format!("the last argument of `{name}` is a number; for a `bool`, use `?:`");
                let error = self.typed_error(Code::BoolGuard, call.arguments[2], message);
                let note = match name {
                    "select" => {
                        "WGSL's `select(f, t, c)` is `c ? t : f`, but here `select(t, f, g)` is `g > 0 ? t : f`"
                    }
                    _ => "GLSL's `mix(f, t, c)` with a `bool` is `c ? t : f`",
                };
                return Some((error.note(note), "@2 ? @1 : @0".into()));
            }
            ("dot", [Type::Float(1), Type::Float(1)]) => {
                let error =
                    self.typed_error(Code::Arguments, call.arguments[0], "`dot` takes vectors");
                return Some((error, "#0 * #1".into()));
            }
            _ if self.has_item(name, ItemKind::Function) || self.scope.is_incomplete() => {
                return None;
            }
            ("powi" | "powf", [_, _]) => habits::power(is_literal(0) || is_literal(1)),
            ("mul", [a, b]) if a.is_vector() && b.is_vector() => "dot($0, $1)",
            _ => habits::idiom(name, call.arguments.len())?,
        };
        let message = format!("cannot find a function named `{name}`");
        let error = Diagnostic::new(Code::UnknownFunction, self.at(call.callee.tokens), message);
        Some((error.label("unknown function"), template.into()))
    }

    /// A constructor with arguments that only another language allows.
    fn conversion(&self, call: &Call<'db>) -> Option<(Report<'db>, String)> {
        let name = call.callee.text.as_str();
        let built = Type::named(habits::type_name(name).unwrap_or(name))?;
        let error = |message: String| {
            Diagnostic::new(Code::Constructor, self.at_expression(call.id), message)
        };
        let unknown = || self.no_such_type(call.callee);
        Some(match (&built, &call.types[..]) {
            (_, []) => (
                error(format!("`{built}` needs its components")).label("no arguments"),
                zero(&built),
            ),
            (Type::Bool, [Type::Float(1)]) => (
                error(format!("`{name}` is not a function")).label("there are no casts"),
                "#0 != 0".into(),
            ),
            (&Type::Matrix { columns, rows }, [_, _, ..]) if habits::is_hlsl_matrix(name) => {
                let arguments =
                    list((0..call.types.len().min(16)).map(|index| format!("${index:x}")));
                let template = format!("transpose(f32x{rows}x{columns}({arguments}))");
                (call.types.len() <= 16).then(|| (unknown().note(habits::HLSL_ROWS), template))?
            }
            (&Type::Matrix { columns, rows }, [only])
                if Type::named(name).is_none() && !habits::is_hlsl_matrix(name) =>
            {
                let entry = |column: u8, row: u8| match *only {
                    Type::Float(1) if column == row => Some("$0".to_owned()),
                    Type::Float(1) | Type::Unknown => Some("0".to_owned()),
                    Type::Float(4) if columns * rows == 4 => {
                        Some(format!("#0[{}]", 2 * column + row))
                    }
                    Type::Matrix { columns, rows } if column < columns && row < rows => {
                        Some(format!("#0[{column}][{row}]"))
                    }
                    Type::Matrix { .. } => Some(u8::from(column == row).to_string()),
                    _ => None,
                };
                let entries = (0..columns * rows).map(|at| entry(at / rows, at % rows));
                (
                    unknown(),
                    format!("{built}({})", list(entries.collect::<Option<Vec<_>>>()?)),
                )
            }
            _ => return None,
        })
    }

    /// WGSL's `Ray()`, which also stands in for GLSL's `Ray r;`.
    fn zeroed_struct(&self, call: &Call<'db>) -> Option<(Report<'db>, String)> {
        /// The fix spells out each field, and fields nest.
        const WIDEST: usize = 1024;
        let name = call.callee.text.as_str();
        let found = self.scope.find(self.db, name, ItemKind::Struct)?;
        let header = found.item.call_header(self.db)?;
        let is_plain = call.arguments.is_empty() && !header.has_default.contains(&true);
        (is_plain && !header.result.is_unknown() && header.result.width() <= WIDEST).then(|| {
            let message = format!("`{name}` needs a value for each field");
            let error = Diagnostic::new(Code::Arguments, self.at_expression(call.id), message);
            (error.label("no arguments"), zero(&header.result))
        })
    }

    /// The text that takes the place of `whole`.
    pub(super) fn instantiate(
        &self,
        template: &str,
        whole: ExpressionId,
        arguments: &[ExpressionId],
    ) -> String {
        let argument = |&id: &ExpressionId| {
            let form = match self.tree[id].kind {
                E::Conditional { .. } => Form::Choice,
                E::Binary { .. } | E::Negate(_) | E::Not(_) => Form::Operation,
                _ => Form::Operand,
            };
            (self.quote(id), form)
        };
        let tokens = self.tree[whole].tokens;
        let word = |index| self.item.quote(self.db, Tokens::one(index));
        let opens = ["(", "[", ",", "=", "+=", "-=", "*=", "/=", "return"]
            .contains(&word(tokens.start.saturating_sub(1)));
        let stands_alone = opens && [")", "]", ",", ";"].contains(&word(tokens.end));
        habits::instantiate(
            template,
            &Vec::from_iter(arguments.iter().map(argument)),
            stands_alone,
        )
    }

    /// Warns of what is valid here, but means something else in other languages.
    pub(super) fn false_friend(&mut self, id: ExpressionId) {
        let warning = match self.tree[id].kind {
            E::Negate(operand) if matches!(self.tree[operand].kind, E::Negate(_)) => {
                self.decrement(id)
            }
            E::Binary {
                operator: operator @ (B::Equal | B::NotEqual),
                left,
                right,
                ..
            } if self.are_same(left, right) => self.self_comparison(id, operator, left),
            _ => None,
        };
        if let Some(warning) = warning {
            self.report(warning);
        }
    }

    /// `--n`, or the `n-- - 1` that is read as `n - --1`.
    fn decrement(&self, id: ExpressionId) -> Option<Report<'db>> {
        let start = self.tree[id].tokens.start;
        let pairs = [start.saturating_sub(1), start].map(|first| Tokens::new(first, first + 2));
        let signs = pairs
            .into_iter()
            .find(|&it| self.item.quote(self.db, it) == "--")?;
        let warning = Diagnostic::new(
            Code::FalseFriend,
            self.at(signs),
            "`--` does not subtract 1",
        );
        let hint = "write `-= 1` as a statement of its own, or remove both signs";
        Some(
            warning
                .label("these are two minus signs, which cancel")
                .hint(hint),
        )
    }

    fn are_same(&self, left: ExpressionId, right: ExpressionId) -> bool {
        let is_same =
            |(a, b): (ExpressionId, ExpressionId)| match (&self.tree[a].kind, &self.tree[b].kind) {
                (a @ (E::Name(_) | E::Number(_)), b) => a == b,
                (E::Swizzle { letters: a, .. }, E::Swizzle { letters: b, .. }) => a.text == b.text,
                (a, b) => std::mem::discriminant(a) == std::mem::discriminant(b),
            };
        // Reading the text ties the check to it, so that comes last.
        self.tree
            .subtree(left)
            .zip(self.tree.subtree(right))
            .all(is_same)
            && self.quote(left) == self.quote(right)
    }

    fn self_comparison(
        &self,
        id: ExpressionId,
        operator: B,
        operand: ExpressionId,
    ) -> Option<Report<'db>> {
        let is_literal = matches!(self.tree[operand].kind, E::Number(_));
        let is_sound = operator == B::Equal && self.item.is_test(self.db);
        if is_literal || is_sound || !matches!(self.type_of(operand), Type::Float(_)) {
            return None;
        }
        let (always, not) = if operator == B::Equal {
            ("true", "!")
        } else {
            ("false", "")
        };
        let (place, test) = (
            self.at_expression(id),
            format!("{not}isnan({})", self.quote(operand)),
        );
        let warning = Diagnostic::new(
            Code::FalseFriend,
            place,
            "comparing a value with itself does not test for NaN",
        );
        let warning = warning.label(format!("this may be `{always}` even for a NaN"));
        Some(match self.type_of(operand) {
            Type::Float(1) => warning.sure_fix(format!("call `{not}isnan`"), [(place, &*test)]),
            _ => warning.hint("call `isnan` on each component"),
        })
    }
}

/// The value of a type whose numbers are all 0, as source.
fn zero(of: &Type) -> String {
    match of {
        Type::Array(array) => format!("[{}; {}]", zero(&array.element), array.length),
        Type::Struct(it) => format!(
            "{of}({})",
            list(it.fields.iter().map(|it| zero(&it.declared)))
        ),
        _ => habits::zero(&of.to_string()),
    }
}
