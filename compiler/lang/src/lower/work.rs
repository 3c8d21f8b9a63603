//! The limits on unrolling.

use super::control::Loop;
use super::{Lowerer, Outcome, Stop};
use crate::limits::{MAX_UNROLLED, MAX_UNROLLING_STEPS, POLL_INTERVAL};
use crate::parse::{StatementKind, Tokens};
use crate::{Code, Diagnostic};

/// The work of lowering, which is limited for one function and for many together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, salsa::SalsaValue)]
pub(crate) struct Tally {
    /// Those of the functions themselves, with a call as one.
    pub operations: usize,
    pub visited: usize,
}

impl Tally {
    /// Counts a function, and names the limit that is passed, if any.
    pub fn add(&mut self, work: Self) -> Option<String> {
        self.operations = self.operations.saturating_add(work.operations);
        self.visited = self.visited.saturating_add(work.visited);
        self.excess()
    }

    pub fn excess(&self) -> Option<String> {
        if self.operations > MAX_UNROLLED {
            return Some(format!("{MAX_UNROLLED} instructions after unrolling"));
        }
        (self.visited > MAX_UNROLLING_STEPS)
            .then(|| format!("{MAX_UNROLLING_STEPS} steps of unrolling"))
    }
}

impl<'db> Lowerer<'db> {
    /// Counts work that may build nothing, and is where a long loop notices cancellation.
    pub(super) fn visit(&mut self, steps: usize) -> Outcome<'db> {
        let before = self.work.visited;
        self.work.visited += steps;
        if before / POLL_INTERVAL != self.work.visited / POLL_INTERVAL {
            self.db.unwind_if_revision_cancelled();
        }
        self.stay_within_limits()
    }

    /// Counts a copy of so many scalars. A vector's is part of the step that makes it.
    pub(super) fn visit_copy(&mut self, width: usize) -> Outcome<'db> {
        self.visit(width.saturating_sub(4))
    }

    pub(super) fn stay_within_limits(&self) -> Outcome<'db> {
        self.work
            .excess()
            .map_or(Ok(()), |limit| Err(self.too_large(&limit)))
    }

    pub(super) fn count_iterations(&mut self, count: usize) -> Outcome<'db> {
        self.iterations = self.iterations.saturating_add(count);
        if self.iterations > MAX_UNROLLED {
            return Err(self.too_large(&format!("{MAX_UNROLLED} loop iterations")));
        }
        Ok(())
    }

    fn too_large(&self, limit: &str) -> Stop<'db> {
        let message = format!("`{}` is over the limit of {limit}", self.item.name(self.db));
        let header = |open: &Loop| match self.tree[open.statement].kind {
            StatementKind::For { end, .. } | StatementKind::Each { array: end, .. } => {
                self.tree[open.statement].tokens.to(self.tree[end].tokens)
            }
            _ => Tokens::default(),
        };
        let mut headers = self
            .loops
            .iter()
            .map(|open| (self.item.place(header(open)), open.count));
        let Some((outermost, count)) = headers.next() else {
            let error = Diagnostic::new(Code::Limit, self.item.name_place(self.db), message);
            return error
                .label("too large")
                .hint("split the work into several programs")
                .into();
        };
        let mut error = Diagnostic::new(Code::Limit, outermost, message)
            .label(format!("this loop is unrolled {count} times"));
        for (inner, count) in headers.take(4) {
            error = error.cause(inner, format!("and this one {count} times in each"));
        }
        let note = "the machine has no jumps, so every iteration is code";
        error
            .note(note)
            .hint("use fewer iterations, or run the program several times")
            .into()
    }
}
