//! A short trial run that finds the least work that lowering a function will take.
//!
//! Unrolling up to a limit takes seconds, and a refusal must not. An iteration that makes no choice
//! builds code that depends only on which variables are known. Once two iterations start alike in
//! that, all the rest cost the same, so a survey counts them and moves on. The values of the
//! variables are wrong from then on, so the survey ends at the next choice.

use super::{Lowerer, Outcome, Stop, Tally};
use crate::constants::Pending;
use crate::syntax::{StatementId, StatementKind};
use crate::{Code, Db, Item};

/// Fewer iterations are run, which keeps the values right.
const FEWEST_SKIPPED: f32 = 64.0;

/// A survey gives up after this many looks at whether it is cancelled.
const MOST_POLLS: usize = 8;

#[derive(Default)]
pub(super) struct Survey {
    choices: usize,
    polls: usize,
    has_skipped: bool,
}

pub(super) struct Mark {
    /// Which components of the variables that the loop assigns to are known.
    known: Vec<bool>,
    choices: usize,
    work: Tally,
    iterations: usize,
}

/// It fails only for a function that is certain to pass a limit.
#[salsa::tracked]
pub(crate) fn least_work<'db>(db: &'db dyn Db, item: Item<'db>) -> Outcome<'db, Tally> {
    least_work_with(db, item, &Pending::default())
}

pub(super) fn least_work_with<'db>(
    db: &'db dyn Db,
    item: Item<'db>,
    pending: &Pending<'db>,
) -> Outcome<'db, Tally> {
    let tree = item.tree(db);
    let has_loop = tree
        .statements
        .iter()
        .any(|it| matches!(it.kind, StatementKind::For { .. }));
    let function = tree
        .function()
        .filter(|_| has_loop && !item.file(db).is_library(db));
    let Some((function, Ok(mut lowerer))) =
        function.map(|it| (it, Lowerer::new(db, item, pending)))
    else {
        return Ok(Tally::default());
    };
    lowerer.survey = Some(Survey::default());
    match lowerer.enter_function(function) {
        Err(Stop::Error(error)) if error.code == Code::Limit => Err(Stop::Error(error)),
        _ => Ok(lowerer.work),
    }
}

impl<'db> Lowerer<'_, 'db> {
    /// Comes before anything whose code depends on the value of a variable.
    pub(super) fn note_choice(&mut self) -> Outcome<'db> {
        match &mut self.survey {
            Some(survey) if survey.has_skipped => return Err(Stop::Unsound),
            Some(survey) => survey.choices += 1,
            None => {}
        }
        Ok(())
    }

    /// The condition on top of the stack makes a choice if it is known. Otherwise both ways are built.
    pub(super) fn note_condition(&mut self) -> Outcome<'db> {
        match self.stack.last().and_then(|it| it.known()) {
            Some(_) => self.note_choice(),
            None => Ok(()),
        }
    }

    pub(super) fn end_long_survey(&mut self) -> Outcome<'db> {
        match &mut self.survey {
            Some(survey) if survey.polls == MOST_POLLS => return Err(Stop::Unsound),
            Some(survey) => survey.polls += 1,
            None => {}
        }
        Ok(())
    }

    /// In a survey, counts the iterations that are `left` of the innermost loop, if it can.
    pub(super) fn skip_iterations(
        &mut self,
        statement: StatementId,
        left: f32,
    ) -> Outcome<'db, bool> {
        let Some(survey) = self.survey.as_ref().filter(|_| left >= FEWEST_SKIPPED) else {
            return Ok(false);
        };
        let now = Mark {
            known: self
                .snapshot(statement)
                .iter()
                .map(|it| it.known().is_some())
                .collect(),
            choices: survey.choices,
            work: self.work,
            iterations: self.iterations,
        };
        let mark = &mut self.loops.last_mut().ok_or(Stop::Unsound)?.mark;
        let Some(before) = mark.take_if(|it| it.known == now.known && it.choices == now.choices)
        else {
            *mark = Some(now);
            return Ok(false);
        };
        let rest = |now: usize, before: usize| (now - before).saturating_mul(left as usize);
        self.work.add(Tally {
            operations: rest(now.work.operations, before.work.operations),
            visited: rest(now.work.visited, before.work.visited),
        });
        self.stay_within_limits()?;
        self.count_iterations(rest(now.iterations, before.iterations))?;
        self.survey.iter_mut().for_each(|it| it.has_skipped = true);
        Ok(true)
    }
}
