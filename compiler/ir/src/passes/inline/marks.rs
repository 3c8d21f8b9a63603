//! Notes what a [trace](crate::trace) must know: observed values, calls, promises and domains.

use super::{Calls, Frame, Inliner, Value};
use crate::routine::Fact;
use crate::trace::{Event, Mark};
use crate::{CompileError, Site};

/// A mark takes memory where a step takes only time, so the limit on steps must come sooner.
const STEPS_OF_A_MARK: usize = 8;

impl Inliner<'_, '_> {
    /// Whether the frame runs code that a trace follows, which the library's is not.
    pub(super) fn traces(&self, frame: &Frame) -> bool {
        self.calls == Calls::Trace && !frame.function.library
    }

    pub(super) fn mark(&mut self, frame: &Frame, event: Event, site: Site, values: &[Value]) {
        let start = self.marked.len();
        for &value in values {
            let id = self.id(value);
            self.marked.push(id);
        }
        self.planner.steps += STEPS_OF_A_MARK + values.len();
        self.marks.push(Mark {
            event,
            function: frame.index,
            site,
            slots: start..self.marked.len(),
            block: self.blocks.len() - 1,
        });
    }

    /// Marks the promises that a call makes for the arguments in `passing`.
    pub(super) fn mark_arguments(&mut self, frame: &Frame, callee: usize, site: Site) {
        let signature = &self.planner.linker[callee].function.signature;
        for (input, (parameter, _)) in signature.components().enumerate() {
            if let Some((low, high)) = parameter.range {
                let values = [self.passing[input], Value::of(low), Value::of(high)];
                self.mark(frame, Event::Argument { callee, input }, site, &values);
            }
        }
    }

    /// As `call_routine`, and also computes whether the arguments are in the routine's domain.
    pub(super) fn trace_routine(
        &mut self,
        frame: &Frame,
        routine: usize,
        site: Site,
    ) -> Result<(), CompileError> {
        let Some(domain) = self.planner.helper(routine, Fact::Domain)? else {
            return self.call_routine(frame, routine, site);
        };
        let given = self.passing.clone();
        self.call_routine(frame, domain, site)?;
        let holds = std::mem::replace(&mut self.passing, given.clone());
        self.call_routine(frame, routine, site)?;
        let arguments = given.len();
        let values = [&holds[..], &given, &self.passing].concat();
        self.mark(frame, Event::Domain { routine, arguments }, site, &values);
        Ok(())
    }
}
