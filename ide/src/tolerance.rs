//! What a tolerance allowed each call, and what that saved.

use std::collections::BTreeMap;

use fmag_ir::{Spending, Tolerance};
use fmag_lang::Node;
use fmag_lang::cost::Cost;
use fmag_lang::internal::attributes::AttributeKind;
use fmag_lang::wording::count;

use crate::function::Function;
use crate::markup::Markup;

const SHOWN_ROUTINES: usize = 8;

pub fn of_function(markup: &mut Markup, cost: Cost) {
    let calls = cost.spending(None);
    if !calls.is_empty() || cost.saved() > 0 {
        markup.text(format!(
            "The tolerance saves {}.",
            count(cost.saved(), "instruction")
        ));
        markup.text(describe(&calls));
    }
}

/// A function with no tolerance of its own may be under that of its file's entry.
pub fn of_node<'db>(markup: &mut Markup, function: Function<'db>, node: Node) {
    let Function { context, item } = function;
    let spending = |it: Function<'db>| Some(it.compiled()?.spending(Some((item, node))));
    if let Some(calls) = spending(function).filter(|it| !it.is_empty()) {
        markup.text(describe(&calls));
    } else if let Ok(entry) = context.file.entry(context.db, None)
        && entry
            .syntax(context.db)
            .attribute(AttributeKind::Tolerance)
            .is_some()
        && let Some(calls) = spending(Function {
            item: entry,
            context,
        })
        .filter(|it| !it.is_empty())
    {
        markup.text(format!(
            "Under the tolerance of `{}`:",
            entry.name(context.db)
        ));
        markup.text(describe(&calls));
    }
}

/// A line for each routine and outcome, the most saved first.
fn describe(calls: &[(&str, &Spending)]) -> String {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for &(name, call) in calls {
        let key = (name, call.obstacle.map(|it| it.to_string()));
        groups.entry(key).or_default().push(call);
    }
    let saved = |calls: &[&Spending]| calls.iter().map(|it| it.saved).sum::<usize>();
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(_, calls)| std::cmp::Reverse(saved(calls)));
    let lines = groups
        .iter()
        .take(SHOWN_ROUTINES)
        .map(|((name, obstacle), calls)| {
            let times = if calls.len() > 1 {
                format!(" ×{}", calls.len())
            } else {
                String::new()
            };
            let outcome = match obstacle {
                Some(obstacle) => format!("nothing: {obstacle}"),
                None => format!("about {}", count(saved(calls), "instruction")),
            };
            format!(
                "- `{name}`{times} was allowed {}, and saved {outcome}.\n",
                allowance(calls)
            )
        });
    let hidden = groups.len().checked_sub(SHOWN_ROUTINES + 1);
    lines
        .chain(hidden.map(|it| format!("- and {} more", it + 1)))
        .collect()
}

fn allowance(calls: &[&Spending]) -> String {
    let mut all = Vec::from_iter(calls.iter().map(|it| it.allowed));
    let size = |it: &Tolerance| it.absolute() + it.relative();
    all.sort_by(|a, b| size(a).total_cmp(&size(b)));
    match [all[0], all[all.len() - 1]].map(|it| it.to_string()) {
        [_, most] if most == "0" => "no error".to_owned(),
        [least, most] if least == most => format!("an error of `{most}`"),
        [least, most] => format!("errors from `{least}` to `{most}`"),
    }
}
