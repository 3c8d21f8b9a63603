//! Calls of routines, which stay nodes with the ranges that their plans give.

use super::{Frame, Inliner, Value};
use crate::op::{Call, Fma, Op};
use crate::origin::Origin;
use crate::plan::{Argument, Mode, Request};
use crate::routine::{Meaning, Routine, Shape};
use crate::{CompileError, Site};

/// A routine of at least this many operations is cheaper once than in two special forms.
const COSTLY_ROUTINE: usize = 10;

impl Inliner<'_, '_> {
    /// Replaces the arguments in `passing` by the results.
    pub(super) fn call_routine(
        &mut self,
        frame: &Frame,
        routine: usize,
        site: Site,
    ) -> Result<(), CompileError> {
        if let Some(product) = self.offered_quotient(frame, routine) {
            self.passing = vec![self.emit(frame, Op::Fma(product), frame.mode.loose, site)];
            return Ok(());
        }
        let facts = self.planner.linker[routine].function.routine();
        if let Some(Shape::Steps | Shape::Teeth) = facts.and_then(Routine::shape) {
            self.passing[0] = self.strictly(self.passing[0])?;
        }
        let dependence = self.passing_dependence();
        let (ids, origin) = (self.passing_ids(), self.origin(frame, site));
        let mut arguments = Argument::all(&self.graph, &self.analysis, &ids, self.facts);
        // A condition around a second call does not make it specialize: equal calls get equal
        // code, and a divisor that is used twice is inverted once.
        let mut first_time = None;
        if let (Some(Argument::Value(known)), Some(&id)) = (arguments.last_mut(), ids.last()) {
            let key = (routine, self.analysis.number(id));
            match self.planned.get(&key) {
                Some(earlier) if earlier.range.covers(known.range) => *known = *earlier,
                _ => first_time = Some((key, *known)),
            }
        }
        let request = Request {
            function: routine,
            mode: frame.mode,
            arguments,
        };
        let call = self.planner.call(request, &ids, origin)?;
        let length = self.planner[call].operations.len();
        self.planned
            .extend(first_time.filter(|_| length >= COSTLY_ROUTINE));
        self.deferred += length.saturating_sub(1);

        self.passing.clear();
        let loose = frame.mode.loose && frame.mode.fast;
        for index in 0..self.planner[call].results.len() {
            let plan = &self.planner[call];
            let (result, _) = plan.results[index];
            let value = match result.is_constant() && !self.may_have_slope(dependence) {
                true => Value::Number(plan.numbers[result.index()]),
                false => self.push_call(call.with_result(index), loose, origin),
            };
            self.passing.push(value);
        }
        Ok(())
    }

    fn push_call(&mut self, call: Call, loose: bool, origin: Origin) -> Value {
        let estimate = self.planner[call].results[usize::from(call.result)].1;
        (self.analysis).push_estimated(&self.graph, (Op::Call(call), loose), estimate);
        Value::Node(self.push(Op::Call(call), loose, origin))
    }

    /// A fast quotient, root or logarithm may fall just short of a whole number, and a routine
    /// that jumps there would be off by a whole step. So it gets the strict one. The library
    /// allows for the errors of its own calls.
    fn strictly(&mut self, value: Value) -> Result<Value, CompileError> {
        let Value::Node(id) = value else {
            return Ok(value);
        };
        let source = self.graph.source(id);
        let is_rough = |&call: &Call| {
            let request = &self.planner[call].request;
            match (self.planner.routine(call).meaning(), &request.arguments[..]) {
                (Some(Meaning::Quotient), &[_, Argument::Number(b)]) if inverts_closely(b) => false,
                (meaning, _) => meaning.is_some() && request.mode.fast,
            }
        };
        let Some(rough) = self.graph.op(source).as_call().filter(is_rough) else {
            return Ok(value);
        };
        let origin = self.graph.nodes[source.index()].origin;
        let caller = self.planner.origins.function(origin);
        if caller.is_some_and(|index| self.planner.linker[index].function.library) {
            return Ok(value);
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
        Ok(self.push_call(call, false, origin))
    }

    /// In fast math, the product with the inverse that `with_inverse` offered for a divisor.
    fn offered_quotient(&mut self, frame: &Frame, routine: usize) -> Option<Fma> {
        let [dividend, divisor] = self.passing[..].try_into().ok()?;
        let inverse = self.known_inverse(divisor).filter(|_| frame.mode.fast)?;
        let meaning = self.planner.linker[routine].function.routine()?.meaning();
        (meaning == Some(Meaning::Quotient))
            .then(|| Fma::product(self.id(dividend), self.id(inverse)))
    }
}

/// Whether the product with the rounded reciprocal gives each quotient that is an `f32`.
fn inverts_closely(divisor: f32) -> bool {
    divisor.mul_add(divisor.recip(), -1.0).abs() <= f32::EPSILON / 4.0
}
