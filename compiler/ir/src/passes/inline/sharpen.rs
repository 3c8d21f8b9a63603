//! Values on their way to a jump.
//!
//! A fast quotient, root or logarithm may fall just short of a whole number, and `floor` or an index
//! would then be off by a whole step. So they get the strict one. The library allows for the errors
//! of its own calls.

use super::{Frame, Inliner, Value};
use crate::op::{Call, Fma, Id, Op};
use crate::plan::{Argument, Mode, Request};
use crate::routine::Meaning;
use crate::{CompileError, Site};

/// How many operations may lie between a quotient and the jump.
const MOST_STEPS: usize = 4;

impl Inliner<'_, '_> {
    pub(super) fn sharpen(
        &mut self,
        frame: &Frame,
        value: Value,
        site: Site,
    ) -> Result<Value, CompileError> {
        let Value::Node(id) = value else {
            return Ok(value);
        };
        Ok(self
            .sharpened(frame, id, site, MOST_STEPS)?
            .unwrap_or(value))
    }

    /// It looks through what takes whole numbers to whole numbers: extremes, and lines whose
    /// constants are multiples of a half.
    fn sharpened(
        &mut self,
        frame: &Frame,
        id: Id,
        site: Site,
        steps: usize,
    ) -> Result<Option<Value>, CompileError> {
        let source = self.graph.source(id);
        let is_plain = |id: Id| {
            self.graph
                .constant(id)
                .is_some_and(|it| (2.0 * it).fract() == 0.0)
        };
        let op = match self.graph.op(source) {
            Op::Call(_) => return self.strict_call(source, steps == MOST_STEPS),
            _ if steps == 0 => return Ok(None),
            op @ (Op::Min(..) | Op::Max(..) | Op::Abs(_)) => op,
            op @ Op::Fma(Fma { a, b, c })
                if (is_plain(a) || is_plain(b))
                    && (is_plain(c) || b == Id::ONE || b == Id::MINUS_ONE) =>
            {
                op
            }
            _ => return Ok(None),
        };
        let mut changed = Vec::new();
        for read in op.reads().into_iter().map(Id::of_node) {
            if let Some(new) = self.sharpened(frame, read, site, steps - 1)? {
                changed.push((read, self.id(new)));
            }
        }
        let op = op.map(|id| changed.iter().find(|it| it.0 == id).map_or(id, |it| it.1));
        Ok((!changed.is_empty()).then(|| self.emit(frame, op, false, site)))
    }

    /// Roots and logarithms are seldom meant to be whole unless they go straight to the jump.
    fn strict_call(&mut self, source: Id, is_direct: bool) -> Result<Option<Value>, CompileError> {
        let is_rough = |&call: &Call| {
            let request = &self.planner[call].request;
            match (self.planner.routine(call).meaning(), &request.arguments[..]) {
                (Some(Meaning::Quotient), &[_, Argument::Number(b)]) if inverts_closely(b) => false,
                (Some(Meaning::Quotient), _) => request.mode.fast,
                (meaning, _) => is_direct && meaning.is_some() && request.mode.fast,
            }
        };
        let Some(rough) = self.graph.op(source).as_call().filter(is_rough) else {
            return Ok(None);
        };
        let origin = self.graph.nodes[source.index()].origin;
        let caller = self.planner.origins.function(origin);
        if caller.is_some_and(|index| self.planner.linker[index].function.library) {
            return Ok(None);
        }
        let request = Request {
            mode: Mode::STRICT,
            ..self.planner[rough].request.clone()
        };
        let call = self.planner.call(request, rough.arguments(), origin)?;
        let [rough, exact] = [rough, call].map(|it| self.planner[it].results[0].1.range);
        // The other readers get it too, unless they have counted on a narrower range.
        if rough.covers(exact) {
            let node = &mut self.graph.nodes[source.index()];
            (node.op, node.loose) = (Op::Call(call), false);
        }
        Ok(Some(self.push_call(call, false, origin)))
    }
}

/// Whether the product with the rounded reciprocal gives each quotient that is an `f32`.
fn inverts_closely(divisor: f32) -> bool {
    divisor.mul_add(divisor.recip(), -1.0).abs() <= f32::EPSILON / 4.0
}
