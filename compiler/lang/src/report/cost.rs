//! Programs that cost too much: for a `@budget`, for `--max-registers` or for the machine.

use fmag_ir::CompileError;
use rustc_hash::FxHashMap;

use super::Report;
use crate::attributes::AttributeKind;
use crate::build::{Built, Cause, Failure};
use crate::item::Place;
use crate::lower::{self, Budget, Functions, Stop};
use crate::wording::{count, list};
use crate::{Code, Db, Diagnostic, Item, Options};

const MOST_LABELS: usize = 4;
const MOST_NAMES: usize = 24;

/// How many budgets of a file keep their programs for later. Calls are inlined, so the programs of
/// all its functions can be far larger than the file.
const MOST_KEPT_PROGRAMS: usize = 32;

impl<'db> Failure<'db> {
    /// What the code generator had against it. It is `None` if the cause is an error in the
    /// source, which is among the diagnostics of that error's file.
    pub fn diagnostic(&self, db: &'db dyn Db) -> Option<Diagnostic> {
        Some(refusal(db, self)?.map(|place| place.locate(db)))
    }
}

pub(super) fn refusal<'db>(db: &'db dyn Db, failure: &Failure<'db>) -> Option<Report<'db>> {
    let (name, place) = (failure.item.name(db), failure.item.name_place(db));
    Some(match &failure.cause {
        Cause::Source => return None,
        Cause::Registers(limit, fewest) => {
            let (limit, needed) = (count(*limit, "register"), fewest.program().registers());
            let message = format!("`{name}` does not fit in {limit}: the fewest found is {needed}");
            let error = Diagnostic::new(Code::Registers, place, message)
                .label(format!("needs {needed}, even with values computed again"));
            with_peak(db, error, fewest).hint(format!(
                "allow `--max-registers {needed}`, or keep fewer values live at once"
            ))
        }
        Cause::Refused(error, functions) => refused(db, failure.item, error, functions),
    })
}

fn refused<'db>(
    db: &'db dyn Db,
    item: Item<'db>,
    error: &CompileError,
    functions: &Functions<'db>,
) -> Report<'db> {
    let (name, place) = (item.name(db), item.name_place(db));
    let CompileError::TooLarge { limit, at } = error else {
        let message = format!("`{name}` cannot be compiled: {error}");
        return Diagnostic::new(Code::Internal, place, message).label("refused");
    };
    let message = format!("`{name}` is over the limit of {limit}");
    let mut error = Diagnostic::new(Code::Limit, place, message).label("too large");
    let nodes = at
        .iter()
        .map_while(|place| functions.node(&place.symbol, place.site));
    for (item, node) in nodes
        .take_while(|(item, _)| !item.file(db).is_library(db))
        .take(2)
    {
        error.add_cause(
            item.place(item.syntax(db).tokens_of(node)),
            "the limit is passed in here",
        );
    }
    let note = "every call is inlined and every loop unrolled, so their costs multiply";
    error
        .note(note)
        .hint("make fewer calls, or split the work into several programs")
}

/// A budget is about the code that ships, so it is held against the optimized function. `rank`
/// counts the budgets before it in the file.
pub(super) fn overruns<'db>(
    db: &'db dyn Db,
    item: Item<'db>,
    options: Options,
    rank: usize,
) -> Vec<Report<'db>> {
    let budget = match lower::budget(db, item) {
        Ok(budget) => budget,
        Err(Stop::Error(error)) => return vec![*error],
        Err(Stop::Unsound) => return Vec::new(),
    };
    let bounded = options.with_optimize(true);
    let both = [bounded, bounded.with_max_registers(None)];
    let mut refused = None;
    for options in both
        .into_iter()
        .take(1 + usize::from(bounded.max_registers.is_some()))
    {
        let once = (rank >= MOST_KEPT_PROGRAMS).then(|| item.compile_once(db, options));
        match once
            .as_ref()
            .map_or_else(|| item.compile(db, options), Result::as_ref)
        {
            Ok(built) => return excess(db, built, budget, bounded),
            Err(failure) => refused = refusal(db, failure),
        }
    }
    Vec::from_iter(refused)
}

fn excess<'db>(
    db: &'db dyn Db,
    built: &Built<'db>,
    budget: Budget,
    options: Options,
) -> Vec<Report<'db>> {
    let item = built.item();
    let (length, registers) = (built.program().code().len(), built.program().registers());
    let too_long = budget.instructions.filter(|&most| length > most);
    let too_wide = budget.registers.filter(|&most| registers > most);
    let too_long = too_long
        .map(|most| with_largest_costs(db, overrun(db, item, "instruction", length, most), built));
    let too_wide = too_wide.map(|most| {
        let error = with_peak(db, overrun(db, item, "register", registers, most), built);
        with_fewest(db, error, item, options.with_max_registers(Some(most)))
    });
    let raise = |(error, needed): (Option<Report<'db>>, usize)| {
        let error = error?;
        let edit = (error.primary.location, &*needed.to_string());
        Some(error.fix(format!("raise the budget to {needed}"), [edit]))
    };
    [(too_long, length), (too_wide, registers)]
        .into_iter()
        .filter_map(raise)
        .collect()
}

fn overrun<'db>(
    db: &'db dyn Db,
    item: Item<'db>,
    unit: &str,
    needed: usize,
    most: usize,
) -> Report<'db> {
    let tree = item.syntax(db);
    let budget = tree.attribute(AttributeKind::Budget);
    let value = budget.and_then(|it| it.argument(&format!("{unit}s")));
    let place = value.map_or(item.name_place(db), |value| item.place(tree[value].tokens));
    let message = format!(
        "`{}` needs {}, but its budget is {most}",
        item.name(db),
        count(needed, unit)
    );
    Diagnostic::new(Code::Budget, place, message).label(format!("over by {}", needed - most))
}

fn with_largest_costs<'db>(
    db: &'db dyn Db,
    mut error: Report<'db>,
    built: &Built<'db>,
) -> Report<'db> {
    let (item, mut costs) = (built.item(), FxHashMap::default());
    for instruction in 0..built.program().code().len() {
        if let Some(node) = built.own_node(instruction) {
            *costs.entry(item.syntax(db).tokens_of(node)).or_insert(0) += 1;
        }
    }
    let mut costs: Vec<_> = costs.into_iter().filter(|&(_, cost)| cost > 1).collect();
    costs.sort_by_key(|&(tokens, cost)| (std::cmp::Reverse(cost), tokens.start, tokens.end));
    for (tokens, cost) in costs.into_iter().take(MOST_LABELS - 1) {
        error.add_cause(item.place(tokens), count(cost, "instruction"));
    }
    error
}

fn with_fewest<'db>(
    db: &'db dyn Db,
    error: Report<'db>,
    item: Item<'db>,
    bounded: Options,
) -> Report<'db> {
    match item
        .compile_once(db, bounded)
        .map_err(|failure| failure.cause)
    {
        Ok(fitted) => {
            let (most, length) = (
                bounded.max_registers.unwrap_or(0),
                fitted.program().code().len(),
            );
            let length = count(length, "instruction");
            error.hint(format!(
                "`--max-registers {most}` makes it fit by computing values again, in {length}"
            ))
        }
        Err(Cause::Registers(_, fewest)) => error.note(format!(
            "even with values computed again, the fewest found is {}",
            fewest.program().registers()
        )),
        Err(_) => error,
    }
}

fn with_peak<'db>(db: &'db dyn Db, mut error: Report<'db>, built: &Built<'db>) -> Report<'db> {
    let (item, peak) = (built.item(), built.peak(db));
    let place =
        |node: crate::parse::Node| -> Place<'db> { item.place(item.syntax(db).tokens_of(node)) };
    if let Some(node) = peak.node {
        error.add_cause(place(node), "the peak is here");
    }
    let names = peak
        .live
        .iter()
        .take(MOST_NAMES)
        .map(|value| match value.registers {
            1 => value.description.clone(),
            many => format!("{} ({many})", value.description),
        });
    let more = if peak.live.len() > MOST_NAMES {
        ", …"
    } else {
        ""
    };
    let when = if peak.node.is_some() {
        ""
    } else {
        " (where values come in or go out)"
    };
    error.note(format!("live at the peak{when}: {}{more}", list(names)))
}
