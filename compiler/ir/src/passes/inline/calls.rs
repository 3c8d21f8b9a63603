//! Enters and leaves the functions that are inlined.

use super::{Frame, Inliner, Sizes};
use crate::op::{Id, Op};
use crate::origin::Origin;
use crate::{MathMode, Range, Site};

/// A routine of at least this many operations is worth sharing instead of specializing.
const COSTLY_ROUTINE: usize = 10;

impl<'m> Inliner<'m> {
    /// Begins a call with the arguments in `passing`. `loose` and `fast` are the caller's.
    pub(super) fn open(
        &mut self,
        index: usize,
        call: Origin,
        loose: bool,
        fast: bool,
    ) -> Frame<'m> {
        let function = self.linked[index].function;
        if self.constants[index].is_empty() {
            let own = function.constants.values().iter();
            self.constants[index] = own.map(|&k| self.graph.constants.intern(k)).collect();
        }
        let loose = match function.mode {
            MathMode::Build => self.fast_math,
            MathMode::Caller => loose,
            MathMode::Fast => true,
            MathMode::Precise => false,
        };
        let frame = Frame {
            function,
            index,
            call,
            loose,
            fast: if function.library { fast } else { loose },
            block: 0,
            statement: self.passing.len(),
            base: self.sizes(),
            routine_argument: None,
        };
        for (position, (parameter, _)) in function.signature.components().enumerate() {
            let mut argument = self.passing[position];
            if let Some((low, high)) = parameter.range {
                argument = self.assume(&frame, argument, Range::between(low, high), call);
            }
            self.values.push(argument);
        }
        self.values
            .resize(frame.base.values + function.statements.len(), Id::ZERO);
        self.arrivals
            .resize(frame.base.arrivals + function.blocks.len() + 1, None);
        self.steps += function.statements.len() / 16;
        frame
    }

    pub(super) fn call(
        &mut self,
        frame: &mut Frame<'m>,
        callee: usize,
        arguments: &[Id],
        site: Site,
    ) {
        self.passing.clear();
        for &argument in arguments {
            self.passing.push(self.operand(frame, argument));
        }
        let Sizes {
            origins, output, ..
        } = self.sizes();
        let call = self.origin(frame, site);
        let enters_library = self.linked[callee].function.library && !frame.function.library;
        let routine_argument = enters_library.then(|| self.share(callee, call)).flatten();
        let caller = *frame;
        self.callers.push(caller);
        *frame = self.open(callee, call, caller.loose, caller.fast);
        frame.routine_argument = routine_argument;
        (frame.base.origins, frame.base.output) = (origins, output);
    }

    /// Hides what a branch has added to the last argument's range, if the routine was already
    /// expanded for that value. Both expansions are then the same, and one inverse of a divisor
    /// is cheaper than a general one beside a special one.
    fn share(&mut self, routine: usize, call: Origin) -> Option<(Id, Range)> {
        let argument = *self.passing.last().filter(|id| !id.is_constant())?;
        let (number, range) = (self.analysis.number(argument), self.range(argument));
        match self.expanded.get(&(routine, number)) {
            Some(&wider) if wider != range && wider.union(range) == wider => {
                self.analysis.push(&self.graph, Op::Given, wider);
                *self.passing.last_mut()? = self.graph.push(Op::copy(argument), call);
                None
            }
            _ => Some((number, range)),
        }
    }

    /// Hands the results in `passing` to the caller, if there is one.
    pub(super) fn return_from(&mut self, frame: &mut Frame<'m>) -> bool {
        let Some(caller) = self.callers.pop() else {
            return false;
        };
        let Frame { base, .. } = *frame;
        let emitted = self.sizes().output - base.output;
        if let Some((number, range)) = frame.routine_argument
            && emitted >= COSTLY_ROUTINE
            && self.range_questions > base.range_questions
        {
            self.expanded.insert((frame.index, number), range);
        }
        if emitted == 0 {
            self.origins.truncate(base.origins);
        }
        self.values.truncate(base.values);
        self.arrivals.truncate(base.arrivals);
        self.edges.truncate(base.edges);
        *frame = caller;
        self.define_passing(frame);
        true
    }
}
