//! Arrays, and indices.

use super::{Checker, Report, Target};
use crate::intrinsic::Intrinsic;
use crate::item::Place;
use crate::parse::{ExpressionId, ExpressionKind as E, LocalKind, Tokens};
use crate::types::{Inside, Type, plain_number};
use crate::{Code, Diagnostic};

/// The element that a constant index names.
pub(crate) fn element_at<'db>(
    place: Place<'db>,
    index: f32,
    whole: &Type,
) -> Result<usize, Box<Report<'db>>> {
    let last = whole.element().map_or(0, |(_, count)| count - 1);
    let problem = if index.fract() != 0.0 {
        "is not a whole number"
    } else if !(0.0..=last as f32).contains(&index) {
        "is out of range"
    } else {
        return Ok(index as usize);
    };
    let article = if whole.is_truth() { "a" } else { "an" };
    let message = format!("the index {index} of {article} `{whole}` {problem}");
    let error = Diagnostic::new(Code::Index, place, message).label(format!("this is {index}"));
    Err(error.hint(format!("use an index from 0 to {last}")).into())
}

impl<'db> Checker<'db> {
    pub(super) fn array(&mut self, id: ExpressionId, elements: &[ExpressionId]) -> Type {
        let first = self.element(elements[0]);
        for &element in &elements[1..] {
            if *self.result.type_of(element) != first {
                let why = format!("the first element is `{first}`");
                self.expect_type(element, &first, self.tree[elements[0]].tokens, &why);
                return Type::Unknown;
            }
        }
        self.within_limits(
            Type::array(first, elements.len()),
            self.tree[id].tokens.first(),
        )
    }

    /// The type of an expression that an array is to hold.
    pub(super) fn element(&mut self, value: ExpressionId) -> Type {
        match self.type_of(value) {
            Type::Tuple(_) => self.misplaced_tuple(self.tree[value].tokens, "an element"),
            single => single,
        }
    }

    /// The type `[element; length]`, written at `whole`.
    pub(super) fn repeated(&mut self, element: Type, length: ExpressionId, whole: Tokens) -> Type {
        let found = self.type_of(length);
        if found.is_unknown() {
            return found;
        }
        if found != Type::F32 {
            let message = format!("a length must be an `f32`, not `{found}`");
            return self.report(
                self.typed_error(Code::Array, length, message)
                    .hint("write a whole number"),
            );
        }
        let place = self.at_expression(length);
        let Some(number) = plain_number(self.db, self.item, length, &|id| self.inside(id)) else {
            let error = Diagnostic::new(Code::Array, place, "a length must be a plain constant");
            let hint = "use numbers, operators, `len`, `floor`, `ceil`, `min`, `max`, and names for such values";
            return self.report(error.label("not known when types are checked").hint(hint));
        };
        let Some(count) = Type::length(number) else {
            let error = Diagnostic::new(
                Code::Array,
                place,
                "a length must be a whole number, 1 or more",
            );
            return self.report(
                error
                    .label(format!("this is {number}"))
                    .hint("write a count, such as `8`"),
            );
        };
        self.within_limits(Type::array(element, count), whole)
    }

    fn inside(&self, id: ExpressionId) -> Option<Inside> {
        Some(match (self.result.target(id)?, &self.tree[id].kind) {
            (Target::Local(local), _) => match (
                self.tree[local].kind,
                self.result.locals[local.index()].initializer,
            ) {
                (LocalKind::Let, Some(value)) => Inside::Alias(value),
                _ => Inside::Varying,
            },
            (Target::Intrinsic(Intrinsic::Len), E::Call { arguments, .. }) => {
                Inside::Number(self.result.type_of(*arguments.first()?).element()?.1 as f32)
            }
            _ => return None,
        })
    }

    pub(super) fn index(&mut self, base: ExpressionId, index: ExpressionId) -> Type {
        let (whole, position) = (self.type_of(base), self.type_of(index));
        let element = whole.element().map(|it| it.0);
        if element.is_none() && !whole.is_unknown() {
            let error = self.typed_error(Code::Index, base, format!("cannot index `{whole}`"));
            return self.report(error.hint(match whole {
                Type::Tuple(_) => "take the tuple apart with `let (a, b) = …`",
                Type::Struct(_) => "name a field after a `.`",
                _ => "only vectors, matrices and arrays have elements; remove the index",
            }));
        }
        if position != Type::F32 && !position.is_unknown() {
            let message = format!("an index must be an `f32`, not `{position}`");
            self.report(
                self.typed_error(Code::Index, index, message)
                    .hint("write a whole number"),
            );
        } else if self.result.is_constant(index) {
            self.require_constant(index, "an index");
        }
        if let (E::Number(bits), Some(_)) = (&self.tree[index].kind, &element)
            && let Err(error) = element_at(self.at_expression(index), f32::from_bits(*bits), &whole)
        {
            self.report(*error);
        }
        element.unwrap_or_default()
    }

    /// The type of the `x` in `for x in array`.
    pub(super) fn looped_over(&mut self, array: ExpressionId) -> Type {
        let found = match self.expression(array) {
            Type::Array(array) => return array.element.clone(),
            Type::Unknown => return Type::Unknown,
            other => other,
        };
        let message = format!("a loop goes through a range or an array, not through `{found}`");
        let (error, text) = (
            self.typed_error(Code::LoopBound, array, message),
            self.quote(array),
        );
        self.report(match found.element() {
            Some((_, count)) => error.hint(format!("count through `0..{count}`, and index it")),
            None if found == Type::F32 => error.fix(
                "count from 0",
                [(self.at_expression(array), &*format!("0..{text}"))],
            ),
            None => error.hint("write `for i in 0..4` or `for x in array`"),
        })
    }
}
