//! What a function can tell the compiler about a value, and ask it.

use super::{Frame, Inliner, Value};
use crate::op::{Id, Op};
use crate::origin::Origin;
use crate::{Range, Site};

impl Inliner<'_, '_> {
    /// The narrower range belongs to a copy, so that a promise reaches no other use of the value.
    pub(super) fn assume(
        &mut self,
        frame: &Frame,
        value: Value,
        promise: Range,
        origin: Origin,
    ) -> Value {
        let known = self.range(value);
        // A routine's promise about its result does not cover a NaN argument.
        let range = known.intersection(promise.or_nan(frame.function.library));
        match value {
            Value::Node(id) if range != known && range.has_numbers() => {
                Value::Node(self.copy(id, range, origin))
            }
            _ => value,
        }
    }

    fn copy(&mut self, id: Id, range: Range, origin: Origin) -> Id {
        self.analysis.push(&self.graph, Op::copy(id), range);
        self.push(Op::copy(id), false, origin)
    }

    pub(super) fn answer_range_of(&mut self, value: Value) {
        let known = self.range(value);
        // Equal bounds are read as "is this constant".
        let is_usable = known.low < known.high || known.constant().is_some();
        let mut range = if is_usable { known } else { Range::ANY };
        // Code that is chosen for a constant may drop a term that has a slope.
        if let (Value::Node(id), Some(number)) = (value, range.constant())
            && self.may_have_slope(self.analysis.dependence(id))
        {
            range = Range::between(number.next_down(), number.next_up());
        }
        let answer = [range.low, range.high, range.least.min(f32::MAX)];
        self.passing.clear();
        self.passing.extend(answer.map(Value::of));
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
        value: Value,
        inverse: Value,
        site: Site,
    ) -> Value {
        let Value::Node(id) = value else {
            return value;
        };
        let origin = self.origin(frame, site);
        let copy = self.copy(id, self.range(value), origin);
        self.inverses.insert(copy, inverse);
        Value::Node(copy)
    }

    pub(super) fn known_inverse(&self, value: Value) -> Option<Value> {
        let Value::Node(id) = value else {
            return None;
        };
        let mut copies = self.graph.copies(id);
        copies.find_map(|id| self.inverses.get(&id).copied())
    }
}
