//! The code of a routine, as a function of what is known about its arguments.
//!
//! A routine chooses its sequence by the ranges of its arguments, and states the range of its
//! result. Planning it tells both, so the program can keep the call as one node until `expand`.

use rustc_hash::FxHashMap;

use crate::analysis::dependence::Dependence;
use crate::analysis::facts::{Analysis, Estimate, Facts};
use crate::function::Label;
use crate::graph::{self, Graph, Node};
use crate::link::Linker;
use crate::op::{Call, Id, Op};
use crate::origin::{Origin, Origins};
use crate::outline::Outline;
use crate::passes::inline::{self, Calls};
use crate::passes::{fold, if_convert, ranges, ternary};
use crate::routine::{Fact, Meaning, Routine};
use crate::{CompileError, Function, Limit, MathMode, Module, Options, Range};

/// The math that is in force in a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Mode {
    /// Whether sums and products may be rearranged.
    pub loose: bool,
    /// The answer to `is_fast`.
    pub fast: bool,
    /// Whether a callee that does not choose for itself is in fast math.
    fast_by_default: bool,
}

impl Mode {
    pub const STRICT: Self = Self::of_build(false);

    pub const fn of_build(fast: bool) -> Self {
        Self {
            loose: fast,
            fast,
            fast_by_default: fast,
        }
    }

    /// The mode of `callee`, called in this one.
    pub fn inside(self, callee: &Function) -> Self {
        let loose = match callee.mode {
            MathMode::Build => self.fast_by_default,
            MathMode::Caller => self.loose,
            MathMode::Fast => true,
            MathMode::Precise => false,
        };
        Self {
            loose,
            fast: if callee.library { self.fast } else { loose },
            fast_by_default: match callee.mode_reaches_callees {
                true => loose,
                false => self.fast_by_default,
            },
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Argument {
    Number(f32),
    Value(Estimate),
    /// The same value as the argument with this index.
    Repeat(usize),
}

impl Argument {
    /// What `analysis` knows of each value where `facts` hold.
    pub fn all(graph: &Graph, analysis: &Analysis, ids: &[Id], facts: Facts) -> Vec<Self> {
        let argument = |(index, &id): (usize, &Id)| {
            let estimate = analysis.estimate(graph, id, facts);
            let is_equal = |&earlier: &Id| {
                analysis.number(earlier) == analysis.number(id)
                    && analysis.estimate(graph, earlier, facts) == estimate
            };
            match (graph.constant(id), ids[..index].iter().position(is_equal)) {
                (Some(number), _) => Self::Number(number),
                (_, Some(earlier)) => Self::Repeat(earlier),
                _ => Self::Value(estimate),
            }
        };
        ids.iter().enumerate().map(argument).collect()
    }
}

/// A call, with all that its code depends on.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Request {
    /// An index among the linked functions.
    pub function: usize,
    /// The caller's.
    pub mode: Mode,
    pub arguments: Vec<Argument>,
}

// A request with a NaN equals no other, and is only planned again.
impl Eq for Request {}

impl std::hash::Hash for Request {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (self.function, self.mode).hash(state);
        for argument in &self.arguments {
            match *argument {
                Argument::Number(number) => number.to_bits().hash(state),
                Argument::Value(estimate) => estimate.hash(state),
                Argument::Repeat(index) => index.hash(state),
            }
        }
    }
}

/// Straight-line code for one request. Its inputs are the arguments.
pub(crate) struct Plan {
    pub request: Request,
    /// The operations after the inputs. Each is needed, and none is a copy or a call.
    pub operations: Box<[Node]>,
    /// The constants that the operations and the results name.
    pub numbers: Box<[f32]>,
    pub results: Box<[(Id, Estimate)]>,
}

impl Plan {
    /// Its first result, by the machine's own arithmetic.
    pub fn evaluate(&self, arguments: &[f32]) -> f32 {
        graph::evaluate(
            &self.operations,
            &self.numbers,
            arguments,
            self.results[0].0,
        )
    }

    /// About how many instructions it takes.
    pub fn length(&self) -> usize {
        self.operations.iter().map(|node| node.op.length()).sum()
    }
}

/// A call without its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Callee {
    pub function: usize,
    pub mode: Mode,
    pub result: usize,
}

/// Links and plans what one compilation needs, each once.
pub(crate) struct Planner<'m> {
    pub linker: Linker<'m>,
    pub origins: Origins,
    /// Statements that inlining has visited.
    pub steps: usize,
    pub poll: &'m dyn Fn(),
    optimize: bool,
    /// Whether the functions that have a tolerance get boundaries.
    pub spends: bool,
    pub plans: Vec<Plan>,
    indices: FxHashMap<Request, u32>,
    /// If present, inlining notes here the user's variable for a node, with its function's index.
    pub variables: Option<FxHashMap<Id, (usize, Label)>>,
}

impl std::ops::Index<Call> for Planner<'_> {
    type Output = Plan;

    fn index(&self, call: Call) -> &Plan {
        &self.plans[call.plan as usize]
    }
}

impl<'m> Planner<'m> {
    /// The entry function gets the index 0.
    pub fn new(
        module: &'m Module,
        entry: &str,
        options: &Options,
        poll: &'m dyn Fn(),
    ) -> Result<Self, CompileError> {
        let linker = Linker::new(module, entry)?;
        let mut origins = Origins::default();
        origins.name(|first| linker.symbols_from(first));
        Ok(Self {
            linker,
            origins,
            steps: 0,
            poll,
            optimize: options.optimize,
            spends: false,
            plans: Vec::new(),
            indices: FxHashMap::default(),
            variables: None,
        })
    }

    /// The request for the entry function, on any inputs in their ranges.
    pub fn entry(&self, options: &Options) -> Request {
        let entry = self.linker[0].function;
        let inputs = entry.signature.components().zip(entry.uniform_components());
        let arguments = inputs.map(|((input, _), is_uniform)| {
            let range = (input.range).map_or(Range::ANY, |(low, high)| Range::between(low, high));
            Argument::Value(Estimate::within(range).depending_on(match is_uniform {
                true => Dependence::UNIFORM,
                false => Dependence::ROW,
            }))
        });
        Request {
            function: 0,
            mode: Mode::of_build(options.fast_math),
            arguments: arguments.collect(),
        }
    }

    pub fn too_large(&self, limit: Limit, origin: Origin) -> CompileError {
        let at = self.origins.owned_chain(origin);
        CompileError::TooLarge { limit, at }
    }

    pub fn function(&self, call: Call) -> &'m Function {
        self.linker[self[call].request.function].function
    }

    pub fn callee(&self, call: Call) -> Callee {
        let Request { function, mode, .. } = self[call].request;
        Callee {
            function,
            mode,
            result: call.result.into(),
        }
    }

    /// About how many instructions an operation takes.
    pub fn length(&self, op: Op) -> usize {
        op.as_call().map_or(op.length(), |call| self[call].length())
    }

    /// The facts of the routine that is called.
    pub fn routine(&self, call: Call) -> &'m Routine {
        self.function(call).routine().unwrap_or(Routine::NONE)
    }

    /// The function that a routine names as a fact, if it has that fact.
    pub fn helper(&mut self, routine: usize, fact: Fact) -> Result<Option<usize>, CompileError> {
        let helper = self.linker.helper(routine, fact)?;
        self.origins.name(|first| self.linker.symbols_from(first));
        Ok(helper)
    }

    /// The call that gives the first result of `request`, made at `origin`.
    pub fn call(
        &mut self,
        request: Request,
        arguments: &[Id],
        origin: Origin,
    ) -> Result<Call, CompileError> {
        let plan = match self.indices.get(&request) {
            Some(&plan) => plan,
            None => {
                let plan = self.plan(request.clone(), origin)?;
                self.plans.push(plan);
                self.indices.insert(request, self.plans.len() as u32 - 1);
                self.plans.len() as u32 - 1
            }
        };
        Ok(Call::new(plan, arguments))
    }

    fn plan(&mut self, request: Request, origin: Origin) -> Result<Plan, CompileError> {
        let (outline, mut estimates) = self.outline(&request, Calls::InlineAll, origin)?;
        // Intervals lose hold of Newton's steps, and take the root of a finite size for a NaN.
        let routine = self.linker[request.function].function.routine();
        if let (Some(Meaning::Root), [Argument::Value(square)]) =
            (routine.and_then(Routine::meaning), &request.arguments[..])
        {
            estimates[0].range.may_be_nan &= !(square.range.is_finite() && square.range.low >= 0.0);
        }
        let graph = &outline.graph;
        if graph.has_variables() {
            let symbol = self.linker[request.function].function.symbol();
            let message = format!("the routine `{symbol}` takes a gradient");
            return Err(CompileError::Internal(message));
        }
        let needed = graph.rebuild(graph.needed(&graph.readers()), |graph, _, node| {
            fold::copied(node.op).unwrap_or_else(|| graph.push_node(node))
        });
        Ok(Plan {
            request,
            operations: needed.nodes[needed.inputs()..].into(),
            numbers: needed.constants.values().into(),
            results: needed.outputs.iter().copied().zip(estimates).collect(),
        })
    }

    /// The flat body of a function that is called at `origin`, and what is known of its results.
    pub fn outline(
        &mut self,
        request: &Request,
        calls: Calls,
        origin: Origin,
    ) -> Result<(Outline, Vec<Estimate>), CompileError> {
        let mut inlined = inline::run(self, request, calls).map_err(|mut error| {
            if let CompileError::TooLarge { at, .. } = &mut error {
                at.splice(..0, self.origins.owned_chain(origin));
            }
            error
        })?;
        if ranges::is_wanted(&inlined.cfg.graph, self.optimize) {
            ranges::run(&mut inlined.cfg.graph, &inlined.findings);
            ternary::run(&mut inlined.cfg);
        }
        let outline = Outline::new(if_convert::run(inlined.cfg), &inlined.analysis);
        Ok((outline, inlined.results))
    }
}
