//! Calls of routines, which stay nodes with the ranges that their plans give.

use super::{Frame, Inliner, Value};
use crate::op::{Call, Fma, Op};
use crate::origin::Origin;
use crate::plan::{Argument, Request};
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
            self.passing[0] = self.sharpen(frame, self.passing[0], site)?;
        }
        if let Some(index) = facts
            .and_then(Routine::meaning)
            .and_then(Meaning::steep_argument)
        {
            self.passing[index] = self.steady(frame, self.passing[index], site)?;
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

    pub(super) fn push_call(&mut self, call: Call, loose: bool, origin: Origin) -> Value {
        let estimate = self.planner[call].results[usize::from(call.result)].1;
        (self.analysis).push_estimated(&self.graph, (Op::Call(call), loose), estimate);
        Value::Node(self.push(Op::Call(call), loose, origin))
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
