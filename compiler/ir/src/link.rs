//! Resolves the calls that an entry function can reach, and refuses what cannot be inlined.

use rustc_hash::FxHashMap;

use crate::function::Kind;
use crate::{CompileError, Function, Limit, Module, Place, Site};

pub(crate) struct Linked<'m> {
    pub function: &'m Function,
    /// For each of the function's callees, its index among the linked functions.
    pub callees: Vec<usize>,
    /// A lower bound on the steps that inlining takes. It is `None` until the callees are linked.
    least_steps: Option<usize>,
}

/// The entry function, at index 0, and all that it calls.
pub(crate) fn link<'m>(module: &'m Module, entry: &str) -> Result<Vec<Linked<'m>>, CompileError> {
    let unknown = |symbol: &str| CompileError::UnknownFunction(symbol.to_owned());
    let open = |function| Linked {
        function,
        callees: Vec::new(),
        least_steps: None,
    };
    let entry = module.get(entry).ok_or_else(|| unknown(entry))?;
    let mut linked = vec![open(entry)];
    let mut indices = FxHashMap::from_iter([(std::ptr::from_ref(entry), 0)]);
    let mut path = vec![0];
    while let Some(&caller) = path.last() {
        let function = linked[caller].function;
        let Some(symbol) = function.callees.get(linked[caller].callees.len()) else {
            linked[caller].least_steps = Some(check_calls(&linked, &linked[caller])?);
            path.pop();
            continue;
        };
        let called = module
            .callee(function, symbol)
            .ok_or_else(|| unknown(symbol))?;
        let callee = *indices
            .entry(std::ptr::from_ref(called))
            .or_insert(linked.len());
        linked[caller].callees.push(callee);
        if callee == linked.len() {
            linked.push(open(called));
            path.push(callee);
        } else if linked[callee].least_steps.is_none() {
            let cycle = path.iter().skip_while(|&&index| index != callee);
            let cycle = cycle.map(|&index| latest_call(&linked[index])).collect();
            return Err(CompileError::Recursion { cycle });
        }
    }
    refuse_certain_overrun(&linked)?;
    Ok(linked)
}

struct Call {
    statement: usize,
    site: Site,
    callee: usize,
    arguments: usize,
    results: usize,
}

fn calls(function: &Function) -> impl Iterator<Item = Call> {
    let statements = function.statements.iter().enumerate();
    statements.filter_map(|(index, statement)| match &statement.kind {
        Kind::Call {
            callee,
            arguments,
            results,
        } => Some(Call {
            statement: index,
            site: statement.site,
            callee: *callee as usize,
            arguments: arguments.len(),
            results: *results as usize,
        }),
        _ => None,
    })
}

fn place(function: &Function, site: Site) -> Place {
    let symbol = function.symbol.clone();
    Place { symbol, site }
}

fn latest_call(caller: &Linked) -> Place {
    let call = calls(caller.function).find(|call| call.callee + 1 == caller.callees.len());
    place(
        caller.function,
        call.map_or(Site::default(), |call| call.site),
    )
}

/// Checks each call against its callee's signature, and gives the caller's `least_steps`.
fn check_calls(linked: &[Linked], caller: &Linked) -> Result<usize, CompileError> {
    if !caller.callees.is_empty() {
        for call in calls(caller.function) {
            let callee = linked[caller.callees[call.callee]].function;
            let expected = (callee.signature.inputs(), callee.signature.outputs());
            if expected != (call.arguments, call.results) {
                return Err(CompileError::CallMismatch {
                    at: place(caller.function, call.site),
                    callee: callee.symbol.clone(),
                    expected,
                    found: (call.arguments, call.results),
                });
            }
        }
    }
    let own = caller.function.blocks[0].statements.len();
    Ok(certain_calls(linked, caller).fold(own, |sum, (_, steps)| sum.saturating_add(steps)))
}

/// The site and the least steps of each call in the entry block, which no branch can remove.
fn certain_calls(linked: &[Linked], caller: &Linked) -> impl Iterator<Item = (Site, usize)> {
    let entry = &caller.function.blocks[0].statements;
    calls(caller.function)
        .take_while(|call| entry.contains(&call.statement))
        .map(|call| {
            let callee = &linked[caller.callees[call.callee]];
            (call.site, callee.least_steps.unwrap_or(0))
        })
}

/// Calls that double at each level are refused here, at once, instead of after millions of steps.
fn refuse_certain_overrun(linked: &[Linked]) -> Result<(), CompileError> {
    let entry = &linked[0];
    if entry.least_steps.unwrap_or(0) <= Limit::Steps.value() {
        return Ok(());
    }
    let largest = certain_calls(linked, entry).max_by_key(|&(_, steps)| steps);
    Err(CompileError::TooLarge {
        limit: Limit::Instructions,
        at: Vec::from_iter(largest.map(|(site, _)| place(entry.function, site))),
    })
}
