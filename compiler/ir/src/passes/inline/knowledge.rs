//! What a function can tell the compiler about a value, and ask it.

use super::{Frame, Inliner};
use crate::op::{Id, Op};
use crate::origin::Origin;
use crate::passes::fold;
use crate::{Range, Site};

/// How many promises about a value may hide the offer of its inverse.
const MOST_COPIES: usize = 8;

impl Inliner<'_> {
    /// The narrower range belongs to a copy, so that a promise reaches no other use of the value.
    pub(super) fn assume(
        &mut self,
        frame: &Frame,
        value: Id,
        promise: Range,
        origin: Origin,
    ) -> Id {
        let known = self.range(value);
        // A routine's promise about its result does not cover a NaN argument.
        let range = known.intersection(promise.or_nan(frame.function.library));
        if range == known || !range.has_numbers() || value.is_constant() {
            return value;
        }
        self.analysis.push(&self.graph, Op::copy(value), range);
        self.graph.push(Op::copy(value), origin)
    }

    pub(super) fn answer_range_of(&mut self, value: Id) {
        let known = self.range(value);
        // Equal bounds are read as "is this constant".
        let is_usable = known.low < known.high || known.constant().is_some();
        let range = if is_usable { known } else { Range::ANY };
        let answer = [range.low, range.high, range.least.min(f32::MAX)];
        self.passing.clear();
        self.passing
            .extend(answer.map(|bound| self.graph.constants.intern(bound)));
        self.range_questions += 1;
    }

    pub(super) fn observe(&mut self, frame: &Frame, values: &[Id], site: Site) {
        let mut joined = self.observed.remove(&site).unwrap_or_default();
        joined.resize(joined.len().max(values.len()), Range::EMPTY);
        for (range, &value) in joined.iter_mut().zip(values) {
            *range = range.union(self.range(self.operand(frame, value)));
        }
        self.observed.insert(site, joined);
    }

    /// The offer belongs to a copy, so that it reaches only code in which `inverse` is defined.
    pub(super) fn offer_inverse(
        &mut self,
        frame: &Frame,
        value: Id,
        inverse: Id,
        site: Site,
    ) -> Id {
        if value.is_constant() {
            return value;
        }
        let origin = self.origin(frame, site);
        (self.analysis).push(&self.graph, Op::copy(value), self.range(value));
        let copy = self.graph.push(Op::copy(value), origin);
        self.inverses.insert(copy, inverse);
        copy
    }

    pub(super) fn known_inverse(&self, value: Id) -> Id {
        let copies = std::iter::successors(Some(value), |&id| fold::copied(self.graph.op(id)));
        let offered = copies
            .take(MOST_COPIES)
            .find_map(|id| self.inverses.get(&id));
        offered.copied().unwrap_or(Id::ZERO)
    }
}
