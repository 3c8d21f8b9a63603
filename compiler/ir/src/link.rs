//! Resolves the calls that an entry function can reach, and refuses what cannot be inlined.

use rustc_hash::FxHashMap;

use crate::function::Kind;
use crate::routine::Fact;
use crate::{CompileError, Function, Limit, Module, Place, Site, Tolerance};

pub(crate) struct Linked<'m> {
    pub function: &'m Function,
    /// For each of the function's callees, its index among the linked functions.
    pub callees: Vec<usize>,
    /// A lower bound on the steps that inlining takes. It is `None` until the callees are linked.
    least_steps: Option<usize>,
    /// Whether it can reach another function that has a tolerance.
    pub reaches_tolerance: bool,
}

impl Linked<'_> {
    /// Only the innermost tolerance is spent. An outer one is a promise against the build with the
    /// inner curves, and spending it could change which those are.
    pub fn tolerance(&self) -> Option<Tolerance> {
        self.function.tolerance.filter(|_| !self.reaches_tolerance)
    }
}

/// The entry function, at index 0, and all that it calls. A routine's helpers join when asked for.
pub(crate) struct Linker<'m> {
    module: &'m Module,
    linked: Vec<Linked<'m>>,
    indices: FxHashMap<*const Function, usize>,
}

impl<'m> std::ops::Index<usize> for Linker<'m> {
    type Output = Linked<'m>;

    fn index(&self, index: usize) -> &Linked<'m> {
        &self.linked[index]
    }
}

impl<'m> Linker<'m> {
    pub fn new(module: &'m Module, entry: &str) -> Result<Self, CompileError> {
        let mut linker = Self {
            module,
            linked: Vec::new(),
            indices: FxHashMap::default(),
        };
        linker.link(module.get(entry).ok_or_else(|| unknown(entry))?)?;
        refuse_certain_overrun(&linker.linked)?;
        Ok(linker)
    }

    pub fn functions(&self) -> impl Iterator<Item = &Function> {
        self.linked.iter().map(|linked| linked.function)
    }

    pub fn symbols_from(&self, first: usize) -> impl Iterator<Item = &str> {
        self.linked[first..].iter().map(|it| it.function.symbol())
    }

    /// The function that a routine names as a fact, if it has that fact.
    pub fn helper(&mut self, routine: usize, fact: Fact) -> Result<Option<usize>, CompileError> {
        let function = self.linked[routine].function;
        let Some(symbol) = function.routine().and_then(|facts| facts.get(fact)) else {
            return Ok(None);
        };
        let helper = self.called(function, symbol)?;
        let (inputs, outputs) = counts(function);
        let wanted = fact.counts(inputs, outputs).unwrap_or_default();
        check_call(|| place(function, Site::default()), helper, wanted)?;
        self.link(helper).map(Some)
    }

    fn called(&self, caller: &Function, symbol: &str) -> Result<&'m Function, CompileError> {
        let callee = self.module.callee(caller, symbol);
        callee.ok_or_else(|| unknown(symbol))
    }

    /// The function's index, and whether it is new.
    fn enter(&mut self, function: &'m Function) -> (usize, bool) {
        let next = self.linked.len();
        let index = *self.indices.entry(function).or_insert(next);
        self.linked.extend((index == next).then_some(Linked {
            function,
            callees: Vec::new(),
            least_steps: None,
            reaches_tolerance: false,
        }));
        (index, index == next)
    }

    fn link(&mut self, root: &'m Function) -> Result<usize, CompileError> {
        let (root, is_new) = self.enter(root);
        let mut path = Vec::from_iter(is_new.then_some(root));
        while let Some(&caller) = path.last() {
            let linked = &self.linked[caller];
            let Some(symbol) = linked.function.callees.get(linked.callees.len()) else {
                let mut callees = linked.callees.iter().map(|&callee| &self.linked[callee]);
                let reaches =
                    callees.any(|it| it.reaches_tolerance || it.function.tolerance.is_some());
                self.linked[caller].least_steps = Some(check_calls(&self.linked, linked)?);
                self.linked[caller].reaches_tolerance = reaches;
                path.pop();
                continue;
            };
            let (callee, is_new) = self.enter(self.called(linked.function, symbol)?);
            self.linked[caller].callees.push(callee);
            if is_new {
                path.push(callee);
            } else if self.linked[callee].least_steps.is_none() {
                let cycle = path.iter().skip_while(|&&index| index != callee);
                let cycle = cycle.map(|&index| latest_call(&self[index])).collect();
                return Err(CompileError::Recursion { cycle });
            }
        }
        Ok(root)
    }
}

fn unknown(symbol: &str) -> CompileError {
    CompileError::UnknownFunction(symbol.to_owned())
}

fn counts(function: &Function) -> (usize, usize) {
    (function.signature.inputs(), function.signature.outputs())
}

fn check_call(
    at: impl FnOnce() -> Place,
    callee: &Function,
    found: (usize, usize),
) -> Result<(), CompileError> {
    match counts(callee) {
        expected if expected == found => Ok(()),
        expected => Err(CompileError::CallMismatch {
            at: at(),
            callee: callee.symbol.clone(),
            expected,
            found,
        }),
    }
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
            let at = || place(caller.function, call.site);
            check_call(at, callee, (call.arguments, call.results))?;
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
