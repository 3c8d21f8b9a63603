//! A `?:` that chooses for each component.
//!
//! It is lowered once for each, as a `?:` of scalars, so that each arm has the ranges that its own
//! condition gives. The parts of it that do not work component by component are computed before.

use rustc_hash::FxHashMap;

use super::Lowerer;
use super::expression::Step;
use crate::check::Target;
use crate::parse::{ExpressionId, ExpressionKind as E};
use crate::types::Type;

#[derive(Default)]
pub(super) struct Lanes {
    /// The component that is being lowered. Meanwhile every expression counts as a scalar.
    pub current: Option<usize>,
    /// Where the stack has each part that was computed before.
    parts: FxHashMap<ExpressionId, usize>,
}

impl Lowerer<'_> {
    /// Whether each component depends only on the same component of the operands.
    pub(super) fn is_lanewise(&mut self, id: ExpressionId) -> bool {
        let type_of = |id| self.semantics.type_of(id);
        type_of(id).has_components()
            && match (&self.tree[id].kind, self.semantics.target(id)) {
                (E::Group(_) | E::Negate(_) | E::Not(_), _) => true,
                (&E::Binary { left, right, .. }, _) => {
                    type_of(left).broadcast(type_of(right)).is_some()
                }
                (&E::Conditional { condition, .. }, _) => *type_of(condition) != Type::Bool,
                (E::Call { .. }, Some(Target::Item(callee))) => self.is_componentwise(callee),
                (E::Call { .. }, Some(Target::Intrinsic(intrinsic))) => !intrinsic.is_generic(),
                _ => false,
            }
    }

    pub(super) fn plan_lanes(&mut self, choice: ExpressionId) {
        let (mut work, mut parts) = (vec![choice], Vec::new());
        let mut shared = self.stack.len()..self.stack.len();
        while let Some(id) = work.pop() {
            if self.is_lanewise(id) {
                work.extend(self.tree[id].kind.children().rev());
            } else {
                self.lanes.parts.insert(id, shared.end);
                shared.end += self.width(id);
                parts.push(id);
            }
        }
        self.steps.extend([Step::Drop(shared), Step::Lane(None)]);
        for lane in (0..self.width(choice)).rev() {
            self.steps
                .extend([Step::Enter(choice), Step::Lane(Some(lane))]);
        }
        self.steps.extend(parts.into_iter().rev().map(Step::Enter));
    }

    /// Pushes the current component of a part that was computed before, if this is one.
    pub(super) fn read_lane(&mut self, id: ExpressionId) -> bool {
        let place = self.lanes.current.and_then(|lane| {
            Some(self.lanes.parts.get(&id)? + lane % self.semantics.type_of(id).width())
        });
        place
            .inspect(|&at| self.stack.push(self.stack[at]))
            .is_some()
    }
}
