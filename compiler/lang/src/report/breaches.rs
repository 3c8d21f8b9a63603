//! Calls whose arguments cannot be in the callee's `@range` or domain.

use fmag_ir::Range;
use fmag_ir::internal::{Breach, Fact, breaches};
use rustc_hash::FxHashSet;

use super::Report;
use crate::attributes::AttributeKind;
use crate::check::Target;
use crate::cost::size::{Sizes, outermost, smallest};
use crate::lower::{self, Functions, Linked, Lowered};
use crate::parse::{BinaryOperator as B, Declaration, ExpressionId, ExpressionKind as E, Tree};
use crate::wording::joined;
use crate::{Code, Db, Diagnostic, File, Item};

/// The most operations that are inlined for one file's warnings. A warning is not worth a wait.
const MOST_WORK: usize = 1 << 19;

/// The most items whose constants are looked into. They have all been computed once already.
const MOST_COMPUTING_ITEMS: usize = 1024;

const MOST_WARNINGS: usize = 16;

/// Only the outermost functions are inlined. That reaches the others, with all that their callers
/// know, and keeps a chain of calls linear.
pub(super) fn in_file<'db>(db: &'db dyn Db, file: File, sizes: &Sizes<'db>) -> Vec<Report<'db>> {
    let (mut computing, mut functions) = (Vec::new(), Vec::new());
    let items = (!file.is_library(db)).then(|| file.items(db));
    for &item in items.into_iter().flatten() {
        let tree = item.syntax(db);
        if tree.attribute(AttributeKind::Test).is_none() {
            computing.extend((!constant_calls(db, item, tree).is_empty()).then_some(item));
            functions.extend(sizes.contains_key(&item).then_some(item));
        }
    }
    computing.truncate(MOST_COMPUTING_ITEMS);
    let mut warnings = Vec::<Report>::new();
    let of_constants = computing.into_iter().flat_map(|it| in_constants(db, it));
    let of_bodies = smallest(sizes, outermost(sizes, functions), MOST_WORK).into_iter();
    for warning in of_constants.chain(of_bodies.flat_map(|it| in_body(db, it))) {
        let is_new = |old: &Report| old.primary.location != warning.primary.location;
        if warnings.len() < MOST_WARNINGS && warnings.iter().all(is_new) {
            warnings.push(warning.clone());
        }
    }
    warnings
}

/// A constant's value and the defaults of an item's members, as far as they call or divide.
fn constant_calls<'db>(db: &'db dyn Db, item: Item<'db>, tree: &Tree) -> Vec<ExpressionId> {
    let values = match tree.declaration {
        Declaration::Constant { value, .. } if item.definition(db).is_none() => vec![value],
        _ => Vec::from_iter(tree.members().iter().filter_map(|it| it.default)),
    };
    let calls = |id: ExpressionId| match tree[id].kind {
        E::Call { .. } => matches!(item.meaning(db).target(id), Some(Target::Item(_))),
        E::Binary { operator, .. } => matches!(operator, B::Divide | B::Remainder),
        _ => false,
    };
    Vec::from_iter(values.into_iter().filter(|&it| tree.subtree(it).any(calls)))
}

#[salsa::tracked(returns(deref))]
fn in_constants<'db>(db: &'db dyn Db, item: Item<'db>) -> Vec<Report<'db>> {
    let lowered = lower::lower_unfolded(db, item, &constant_calls(db, item, item.syntax(db)));
    reached_from(db, item, lowered.as_ref().ok())
}

#[salsa::tracked(returns(deref))]
fn in_body<'db>(db: &'db dyn Db, function: Item<'db>) -> Vec<Report<'db>> {
    reached_from(db, function, lower::lower(db, function).as_ref().ok())
}

fn reached_from<'db>(
    db: &'db dyn Db,
    root: Item<'db>,
    own: Option<&Lowered<'db>>,
) -> Vec<Report<'db>> {
    let lowered = |item| match item == root {
        true => own,
        false => lower::lower(db, item).as_ref().ok(),
    };
    let Ok(Linked { module, functions }) = lower::link(root, &[Fact::Domain], lowered) else {
        return Vec::new();
    };
    let poll = || db.unwind_if_revision_cancelled();
    let found = breaches(&module, lower::symbol(db, root), &poll).unwrap_or_default();
    let mut places = FxHashSet::default();
    let firsts = found
        .iter()
        .filter(|it| places.insert(it.at.last().map(|at| (&at.symbol, at.site))));
    let warnings = firsts.filter_map(|breach| describe(db, root.file(db), &functions, breach));
    warnings.take(MOST_WARNINGS).collect()
}

fn describe<'db>(
    db: &'db dyn Db,
    file: File,
    functions: &Functions<'db>,
    breach: &Breach,
) -> Option<Report<'db>> {
    let nodes = breach
        .at
        .iter()
        .map_while(|at| functions.node(&at.symbol, at.site));
    let calls: Vec<_> = nodes
        .map(|(it, node)| (it, it.place(it.syntax(db).tokens_of(node))))
        .collect();
    // A warning lies in the file that it is reported for, so it goes on the last call there.
    let own = calls.iter().rposition(|(item, _)| item.file(db) == file)?;
    let (callee, place) = (functions.item(&breach.callee)?, calls[own].1);
    let name = callee.name(db);
    let mut warning = match breach.input {
        Some(input) => {
            let signature = lower::lower(db, callee).as_ref().ok()?.function.signature();
            let (parameter, _) = signature.components().nth(input)?;
            let ((low, high), given) = (parameter.range?, values(breach.arguments[input]));
            let message = format!(
                "`{name}` is promised `{}` from {low} to {high}, but gets {given}",
                parameter.name
            );
            Diagnostic::new(Code::BrokenPromise, place, message)
                .label("the result is unspecified")
                .cause(callee.name_place(db), "this has the `@range`")
                .hint("change the argument, or widen the range")
        }
        None => {
            let given = joined(breach.arguments.iter().copied().map(values), "and");
            let message = format!("`{name}` gets {given}, which is outside its domain");
            let warning = Diagnostic::new(Code::OutsideDomain, place, message);
            let docs = callee.docs(db);
            let domain = docs
                .split("\n\n")
                .find_map(|it| it.strip_prefix("Domain: "));
            let domain = domain.map(|it| {
                format!(
                    "its domain is {}",
                    it.trim_end_matches('.').replace('\n', " ")
                )
            });
            let warning = warning
                .label("the result means nothing")
                .hint("change the argument, or guard the call with an `if`");
            domain.into_iter().fold(warning, Report::note)
        }
    };
    if let Some(&(_, inner)) = calls[own + 1..].last() {
        warning.add_cause(inner, "the call is in here");
    }
    if let Some(&(_, outer)) = calls[..own].last() {
        warning.add_cause(outer, "when called from here");
    }
    Some(warning)
}

fn values(Range { low, high, .. }: Range) -> String {
    let is_open = |end: f32| end.abs() >= f32::MAX;
    let show = |number: f32| match number.abs() {
        0.0 => "0".to_owned(),
        1e-5..1e9 => number.to_string(),
        _ => format!("{number:e}"),
    };
    match (is_open(low), is_open(high)) {
        _ if low == high => show(low),
        (true, true) => "any number".to_owned(),
        (true, false) => format!("at most {}", show(high)),
        (false, true) => format!("at least {}", show(low)),
        (false, false) => format!("{} to {}", show(low), show(high)),
    }
}
