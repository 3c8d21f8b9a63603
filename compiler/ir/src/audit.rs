//! Finds calls whose arguments cannot be right, whatever the inputs are.

use crate::analysis::facts::Estimate;
use crate::origin::Origin;
use crate::passes::inline::{self, Calls};
use crate::plan::{Argument, Mode, Planner, Request};
use crate::routine::Fact;
use crate::{CompileError, Module, Options, Place, Range};

/// A call outside the library that breaks its callee's `@range` or domain wherever it runs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Breach {
    /// The call, from the entry function inward.
    pub at: Vec<Place>,
    /// The symbol that is called.
    pub callee: String,
    /// What is known of each input.
    pub arguments: Vec<Range>,
    /// The input that cannot be in its range, or `None` if the inputs cannot be in the domain.
    pub input: Option<usize>,
}

/// The breaches in a function and its callees, in strict math. This takes only the first pass.
pub fn breaches(
    module: &Module,
    entry: &str,
    poll: &dyn Fn(),
) -> Result<Vec<Breach>, CompileError> {
    let options = Options::default();
    let mut planner = Planner::new(module, entry, &options, poll)?;
    let request = planner.entry(&options);
    Ok(inline::run(&mut planner, &request, Calls::Audit)?.breaches)
}

pub(crate) fn check(
    planner: &mut Planner,
    callee: usize,
    arguments: &[Range],
    call: Origin,
) -> Result<Option<Breach>, CompileError> {
    if !arguments.iter().all(|range| range.has_numbers()) {
        return Ok(None);
    }
    let function = planner.linker[callee].function;
    let mut inputs = function.signature.components().zip(arguments);
    let input = inputs.position(|((parameter, _), known)| {
        (parameter.range).is_some_and(|(low, high)| known.high < low || high < known.low)
    });
    let is_breach = input.is_some() || is_outside_domain(planner, callee, arguments, call)?;
    Ok(is_breach.then(|| Breach {
        at: planner.origins.owned_chain(call),
        callee: function.symbol.clone(),
        arguments: arguments.to_vec(),
        input,
    }))
}

fn is_outside_domain(
    planner: &mut Planner,
    routine: usize,
    arguments: &[Range],
    origin: Origin,
) -> Result<bool, CompileError> {
    let Some(function) = planner.helper(routine, Fact::Domain)? else {
        return Ok(false);
    };
    let argument = |range: &Range| Argument::Value(Estimate::within(range.without_nan()));
    let request = Request {
        function,
        mode: Mode::STRICT,
        arguments: arguments.iter().map(argument).collect(),
    };
    let call = planner.call(request, &[], origin)?;
    Ok(planner[call].results[0].1.range.high <= 0.0)
}
