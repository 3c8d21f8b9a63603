//! The values of attributes.

use fmag_ir::internal::{Fact, Routine};
use fmag_ir::{MathMode, Tolerance};

use super::{Helper, Lowerer, Outcome, Stop, symbol};
use crate::attributes::AttributeKind;
use crate::check::Target;
use crate::parse::{self, Attribute};

use crate::{Code, Db, Diagnostic, Item};

/// What `@budget` allows a function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, salsa::SalsaValue)]
#[non_exhaustive]
pub struct Budget {
    /// The most instructions.
    pub instructions: Option<usize>,
    /// The most registers.
    pub registers: Option<usize>,
}

impl<'db> Item<'db> {
    /// What the function's `@budget` allows. Both bounds are `None` if it has none.
    pub fn budget(self, db: &'db dyn Db) -> Budget {
        super::budget(db, self).unwrap_or_default()
    }
}

impl<'db> Lowerer<'db> {
    /// Tells the builder what the function's attributes say of its math.
    pub(super) fn declare_math(&mut self) -> Outcome<'db> {
        let is_library = self.item.file(self.db).is_library(self.db);
        let [fast, precise] =
            [AttributeKind::Fast, AttributeKind::Precise].map(|it| self.tree.attribute(it));
        self.builder.set_math_mode(match (fast, precise) {
            (Some(_), _) => MathMode::Fast,
            (_, Some(_)) => MathMode::Precise,
            _ if is_library => MathMode::Caller,
            _ => MathMode::Build,
        });
        let reaches_callees = fast.or(precise).is_some_and(|it| !it.arguments.is_empty());
        self.builder.set_mode_reaches_callees(reaches_callees);
        self.builder.set_library(is_library);
        let tolerance = self.tree.attribute(AttributeKind::Tolerance);
        let tolerance = tolerance.map(|it| self.tolerance(it)).transpose()?;
        self.builder.set_tolerance(tolerance);
        let Some(attribute) = self.tree.attribute(AttributeKind::Routine) else {
            return Ok(());
        };
        let mut routine = Routine::default();
        for (slot, value) in attribute.slots() {
            let fact = Fact::named(slot.name).ok_or(Stop::Unsound)?;
            let text = match (self.semantics.target(value), &self.tree[value].kind) {
                (Some(Target::Item(item)), _) => {
                    self.helpers.push(Helper { fact, item });
                    symbol(self.db, item)
                }
                (_, parse::ExpressionKind::Name(word)) => word.as_str(),
                _ => return Err(Stop::Unsound),
            };
            routine = routine.with(fact, text);
        }
        self.build(|builder| builder.set_routine(routine))
    }

    fn tolerance(&mut self, attribute: &Attribute) -> Outcome<'db, Tolerance> {
        let mut parts = [0.0; 2];
        for (slot, value) in attribute.slots() {
            let number = self.number(value)?;
            if Tolerance::new(number, 0.0).is_none() {
                let message = "a tolerance must be finite, and 0 or more";
                let error = Diagnostic::new(Code::Attribute, self.at(value), message);
                let error = error.label(format!("this is {number}"));
                return Err(error.hint("write a small number, such as `0.002`").into());
            }
            parts[usize::from(slot.name == "relative")] = number;
        }
        Tolerance::new(parts[0], parts[1]).ok_or(Stop::Unsound)
    }

    pub(super) fn range(&mut self, attribute: &Attribute) -> Outcome<'db, (f32, f32)> {
        let [first, second] = [0, 1].map(|index| attribute.arguments[index].1);
        let (low, high) = (self.number(first)?, self.number(second)?);
        let place = self.item.place(attribute.tokens);
        let error = |message| {
            Diagnostic::new(Code::Attribute, place, message)
                .label(format!("this is from {low} to {high}"))
        };
        if !low.is_finite() || !high.is_finite() {
            return Err(error("the bounds of `@range` must be finite")
                .hint("use a large number, such as `1e30`")
                .into());
        }
        if low > high {
            let quote = |id: parse::ExpressionId| self.item.quote(self.db, self.tree[id].tokens);
            let edits = [
                (self.at(first), quote(second)),
                (self.at(second), quote(first)),
            ];
            return Err(error("the least value of `@range` must come first")
                .fix("swap the bounds", edits)
                .into());
        }
        Ok((low, high))
    }

    pub(super) fn budget(&mut self) -> Outcome<'db, Budget> {
        let budget = self.tree.attribute(AttributeKind::Budget);
        let mut count = |name| Some(self.count(budget?.argument(name)?));
        Ok(Budget {
            instructions: count("instructions").transpose()?,
            registers: count("registers").transpose()?,
        })
    }

    fn count(&mut self, value: parse::ExpressionId) -> Outcome<'db, usize> {
        let number = self.number(value)?;
        if number.fract() != 0.0 || number < 0.0 {
            let message = "a budget must be a whole number, 0 or more";
            let error = Diagnostic::new(Code::Attribute, self.at(value), message);
            let error = error.label(format!("this is {number}"));
            return Err(error.hint("write a count, such as `64`").into());
        }
        Ok(number as usize)
    }
}
