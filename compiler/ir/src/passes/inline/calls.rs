//! Enters and leaves the functions that are inlined.

use super::{Calls, Frame, Inliner, Sizes, Value};
use crate::op::{Id, Op};
use crate::origin::Origin;
use crate::plan::Mode;
use crate::routine::{Fact, Routine};
use crate::trace::Event;
use crate::{CompileError, Range, Site, Tolerance, audit};

impl<'m> Inliner<'_, 'm> {
    /// Begins a call with the arguments in `passing`. `mode` is the caller's.
    pub(super) fn open(&mut self, index: usize, call: Origin, mode: Mode) -> Frame<'m> {
        let function = self.planner.linker[index].function;
        let frame = Frame {
            function,
            index,
            call,
            mode: mode.inside(function),
            block: 0,
            statement: self.passing.len(),
            base: self.sizes(),
        };
        for (position, (parameter, _)) in function.signature.components().enumerate() {
            let mut argument = self.passing[position];
            if let Some((low, high)) = parameter.range {
                argument = self.assume(&frame, argument, Range::between(low, high), call);
            }
            self.values.push(argument);
        }
        let end = frame.base.values + function.statements.len();
        self.values.resize(end, Value::Number(0.0));
        self.arrivals
            .resize(frame.base.arrivals + function.blocks.len() + 1, None);
        self.planner.steps += function.statements.len() / 16;
        frame
    }

    pub(super) fn call(
        &mut self,
        frame: &mut Frame<'m>,
        callee: usize,
        arguments: &[Id],
        site: Site,
    ) -> Result<(), CompileError> {
        self.passing.clear();
        for &argument in arguments {
            self.passing.push(self.operand(frame, argument));
        }
        let Sizes {
            origins, output, ..
        } = self.sizes();
        let call = self.origin(frame, site);
        if self.calls == Calls::Audit && !frame.function.library {
            let ranges = Vec::from_iter(self.passing.iter().map(|&value| self.range(value)));
            let breach = audit::check(self.planner, callee, &ranges, call)?;
            self.breaches.extend(breach);
        }
        if self.traces(frame) {
            self.mark_arguments(frame, callee, site);
        }
        let is_trace = self.calls == Calls::Trace;
        // A gradient looks inside a routine that says nothing of its slope.
        let is_whole = |facts: &Routine| {
            facts.get(Fact::Derivative).is_some()
                || facts.shape().is_some()
                || !self.may_have_slope(self.passing_dependence())
        };
        let stays = self.calls != Calls::InlineAll
            && (self.planner.linker[callee].function.routine()).is_some_and(is_whole)
            && (is_trace || self.passing.iter().any(|value| value.number().is_none()));
        // The setup program is in strict math. The library's own helpers count on their caller's.
        let is_setup = (stays || !frame.function.library) && self.passing_dependence().is_uniform();
        let mode = if is_setup { Mode::STRICT } else { frame.mode };
        if stays {
            let call = if is_trace {
                Self::trace_routine
            } else {
                Self::call_routine
            };
            call(self, &Frame { mode, ..*frame }, callee, site)?;
            self.define_passing(frame);
        } else {
            if is_trace && !self.planner.linker[callee].function.library {
                self.mark(frame, Event::Call { callee }, site, &[]);
            }
            if self.planner.linker[callee].tolerance().is_some() {
                self.bound_passing(None, call);
            }
            self.callers.push(*frame);
            *frame = self.open(callee, call, mode);
            (frame.base.origins, frame.base.output) = (origins, output);
        }
        Ok(())
    }

    /// Puts a boundary on each value in `passing`. The caller's code is then chosen for results
    /// that the tolerance has moved.
    fn bound_passing(&mut self, tolerance: Option<Tolerance>, origin: Origin) {
        for index in 0..self.passing.len() {
            if let Value::Node(id) = self.passing[index]
                && self.planner.spends
                && !self.analysis.dependence(id).is_uniform()
            {
                let op = Op::Boundary(id, tolerance);
                let range = self
                    .analysis
                    .apply(&self.graph, op, false, self.facts)
                    .range;
                self.analysis.push(&self.graph, op, range);
                self.passing[index] = Value::Node(self.push(op, false, origin));
            }
        }
    }

    /// Hands the results in `passing` to the caller, if there is one.
    pub(super) fn return_from(&mut self, frame: &mut Frame<'m>) -> bool {
        if let Some(variables) = self
            .planner
            .variables
            .as_mut()
            .filter(|_| !frame.function.library)
        {
            // A value keeps its first label in the outermost function that gives it one.
            for &(statement, label) in frame.function.labels.iter().rev() {
                if let Value::Node(id) = self.values[frame.base.values + statement.index()] {
                    variables.insert(self.graph.source(id), (frame.index, label));
                }
            }
        }
        let Some(caller) = self.callers.pop() else {
            return false;
        };
        if self.traces(frame) {
            self.mark(frame, Event::Return, Site::default(), &[]);
        }
        if let tolerance @ Some(_) = self.planner.linker[frame.index].tolerance() {
            self.bound_passing(tolerance, frame.call);
        }
        let Frame { base, .. } = *frame;
        if self.sizes().output == base.output {
            self.planner.origins.truncate(base.origins);
        }
        self.values.truncate(base.values);
        self.arrivals.truncate(base.arrivals);
        self.edges.truncate(base.edges);
        *frame = caller;
        self.define_passing(frame);
        true
    }
}
