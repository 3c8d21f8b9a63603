//! The lengths of arrays. Types need them before any code can run, so they are read from the trees.

use crate::parse::{BinaryOperator as B, Declaration, ExpressionId, ExpressionKind as E, ItemKind};
use crate::{Db, Item};

/// The most expressions that one length looks at. It bounds the recursion, and ends cycles.
const MOST_STEPS: usize = 256;

/// What only the checker of a body knows of an expression.
pub(crate) enum Inside {
    Number(f32),
    /// It names a `let` with this value.
    Alias(ExpressionId),
    Varying,
}

/// The value of an expression made of numbers, operators, `len`, `floor`, `ceil`, `min`, `max`
/// and constants that are made so.
pub(crate) fn plain_number<'db>(
    db: &'db dyn Db,
    item: Item<'db>,
    expression: ExpressionId,
    inside: &dyn Fn(ExpressionId) -> Option<Inside>,
) -> Option<f32> {
    let steps = MOST_STEPS;
    Reading {
        db,
        home: item,
        inside,
        steps,
    }
    .number(item, expression)
}

struct Reading<'a, 'db> {
    db: &'db dyn Db,
    home: Item<'db>,
    inside: &'a dyn Fn(ExpressionId) -> Option<Inside>,
    steps: usize,
}

impl<'db> Reading<'_, 'db> {
    fn number(&mut self, item: Item<'db>, id: ExpressionId) -> Option<f32> {
        self.steps = self.steps.checked_sub(1)?;
        match (item == self.home).then(|| (self.inside)(id)).flatten() {
            Some(Inside::Number(number)) => return Some(number),
            Some(Inside::Alias(value)) => return self.number(item, value),
            Some(Inside::Varying) => return None,
            None => {}
        }
        let tree = item.syntax(self.db);
        let mut number = |id| self.number(item, id);
        match tree[id].kind {
            E::Number(bits) => Some(f32::from_bits(bits)),
            E::Bool(holds) => Some(f32::from(u8::from(holds))),
            E::Group(inner) => number(inner),
            E::Negate(operand) => Some(-number(operand)?),
            E::Not(operand) => Some(1.0 - number(operand)?),
            E::Binary {
                operator,
                left,
                right,
                ..
            } => match (operator, number(left)?, number(right)?) {
                (B::Divide, a, b) => Some(a / b),
                (B::Remainder, a, b) => Some(a % b),
                (_, a, b) => operator.fold(a, b),
            },
            E::Conditional {
                condition,
                then,
                otherwise,
            } => {
                let holds = number(condition)? > 0.0;
                number(if holds { then } else { otherwise })
            }
            E::Call {
                ref callee,
                ref arguments,
            } => self.call(item, id, &callee.text, arguments),
            _ => {
                let (constant, value) = self.constant(item, id)?;
                match constant.definition(self.db) {
                    Some(new) => new.scalar(),
                    None => self.number(constant, value),
                }
            }
        }
    }

    fn call(
        &mut self,
        item: Item<'db>,
        id: ExpressionId,
        name: &str,
        arguments: &[ExpressionId],
    ) -> Option<f32> {
        let [own, imported, _] = item.file(self.db).scope(self.db).lookup(name);
        let is_hidden = !own.is_empty() || !imported.is_empty();
        if is_hidden || item.syntax(self.db).module(id).is_some() {
            return None;
        }
        match (name, arguments) {
            ("len", &[array]) => self.count(item, array),
            ("floor", &[x]) => Some(self.number(item, x)?.floor()),
            ("ceil", &[x]) => Some(self.number(item, x)?.ceil()),
            ("min", &[a, b]) => Some(self.number(item, a)?.min(self.number(item, b)?)),
            ("max", &[a, b]) => Some(self.number(item, a)?.max(self.number(item, b)?)),
            _ => None,
        }
    }

    /// The length of a constant array, by its type or its value as they are written.
    fn count(&mut self, item: Item<'db>, array: ExpressionId) -> Option<f32> {
        self.steps = self.steps.checked_sub(1)?;
        match item.syntax(self.db)[array].kind {
            E::Array(ref elements) => Some(elements.len() as f32),
            E::Repeat { count, .. } => self.number(item, count),
            _ => {
                let (constant, value) = self.constant(item, array)?;
                match &constant.syntax(self.db).declaration {
                    Declaration::Constant {
                        annotation: Some(written),
                        ..
                    } => self.number(constant, *written.parts.first()?.lengths.last()?),
                    _ => self.count(constant, value),
                }
            }
        }
    }

    /// The constant that an expression names, and its value.
    fn constant(&self, item: Item<'db>, id: ExpressionId) -> Option<(Item<'db>, ExpressionId)> {
        let (db, tree) = (self.db, item.syntax(self.db));
        let scope = item.file(db).scope(db);
        let (scope, name) = match &tree[id].kind {
            E::Name(name) => (scope, name),
            E::Swizzle { base, letters } if let E::Name(alias) = &tree[*base].kind => {
                (scope.module(db, alias)?, &letters.text)
            }
            _ => return None,
        };
        let constant = scope.find(db, name, ItemKind::Constant)?.item;
        match constant.syntax(db).declaration {
            Declaration::Constant { value, .. } => Some((constant, value)),
            _ => None,
        }
    }
}
