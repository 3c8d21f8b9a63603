//! From the outline to native operations.
//!
//! A routine with a native counterpart becomes that. Any other is inlined, with the routines that
//! it calls kept as nodes. A hash is expanded whole, because it needs the library's very bits.

use std::iter::zip;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::builder::Builder;
use super::essential;
use super::native::{Graph, Operation, Rounding, Value};
use crate::graph::Node;
use crate::op::{Call, Fma, Id, Op};
use crate::origin::Origin;
use crate::passes::derive;
use crate::passes::inline::Calls;
use crate::plan::{Argument, Planner};
use crate::routine::{Fact, Shape};
use crate::{CompileError, Module, Options, Place, Range};

/// The fraction of a number that is known to get this large is somebody's own hash.
const LEAST_SCRAMBLED: f32 = 1024.0;

/// What becomes of arguments outside a native function's domain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edges {
    /// They give what the library documents.
    Kept,
    /// They give whatever the device does, as in a shader that was written by hand.
    Ignored,
}

/// Names a component of the variable that a [`label`](crate::FunctionBuilder::label) stands for.
pub type Namer<'n> = &'n dyn Fn(Place<&str>, usize) -> Option<String>;

/// The function with the symbol `entry`, and all that it calls.
pub fn lower(
    module: &Module,
    entry: &str,
    options: &Options,
    edges: Edges,
) -> Result<Graph, CompileError> {
    lower_named(module, entry, options, edges, &|_, _| None)
}

pub(super) fn lower_named(
    module: &Module,
    entry: &str,
    options: &Options,
    edges: Edges,
    namer: Namer,
) -> Result<Graph, CompileError> {
    let mut planner = Planner::new(module, entry, options, &|| {})?;
    let (request, function) = (planner.entry(options), planner.linker[0].function);
    planner.variables = Some(FxHashMap::default());
    let (outline, _) = planner.outline(&request, Calls::KeepRoutines, Origin::NONE)?;
    let variables = planner.variables.take().unwrap_or_default();
    let outline = derive::run(outline, &mut planner)?.graph;

    let (mut inputs, mut uniforms) = ((0..).map(Value::Input), (0..).map(Value::Uniform));
    let parameter = |is_uniform| {
        if is_uniform {
            uniforms.next()
        } else {
            inputs.next()
        }
    };
    let mut values = Vec::from_iter(function.uniform_components().flat_map(parameter));
    let mut lowerer = Lowerer {
        planner,
        edges,
        builder: Builder::default(),
        bodies: FxHashMap::default(),
        results: FxHashMap::default(),
        scrambled: Vec::new(),
    };
    let outputs = lowerer.body(&outline, &mut values)?;

    let mut names = FxHashMap::default();
    for (node, value) in zip(&outline.nodes, values) {
        let variable = node.origin.value().and_then(|id| variables.get(&id));
        if let (Some(index), Some(&(function, label))) = (value.node(), variable) {
            let symbol = lowerer.planner.linker[function].function.symbol();
            let site = label.site;
            names.extend(
                namer(Place { symbol, site }, label.component as usize).map(|it| (index, it)),
            );
        }
    }
    let mut graph = Graph {
        interface: function.interface(),
        nodes: lowerer.builder.nodes,
        outputs,
        names,
    };
    let scrambled = graph.prune(&lowerer.scrambled);
    essential::mark(&mut graph, &scrambled);
    Ok(graph)
}

struct Lowerer<'m> {
    planner: Planner<'m>,
    edges: Edges,
    builder: Builder,
    /// The routines that are inlined, by their plans.
    bodies: FxHashMap<u32, Rc<crate::graph::Graph>>,
    /// The results of each plan on each list of arguments.
    results: FxHashMap<(u32, Vec<Value>), Vec<Value>>,
    scrambled: Vec<Value>,
}

fn placed(id: Id, numbers: &[f32], values: &[Value]) -> Value {
    (id.node()).map_or_else(|| numbers[id.index()].into(), |index| values[index])
}

impl Lowerer<'_> {
    /// `values` starts with the inputs, and gets the value of each node.
    fn body(
        &mut self,
        graph: &crate::graph::Graph,
        values: &mut Vec<Value>,
    ) -> Result<Vec<Value>, CompileError> {
        let (numbers, readers) = (graph.constants.values(), graph.readers());
        for (index, node) in graph.operations() {
            let value = |id| placed(id, numbers, values);
            values.push(match node.op {
                _ if readers[index] == 0 => Value::ZERO,
                Op::Call(call) => {
                    let key = (
                        call.plan,
                        Vec::from_iter(call.arguments().iter().copied().map(value)),
                    );
                    if !self.results.contains_key(&key) {
                        let results = self.call(call, &key.1, node.origin)?;
                        self.results.insert(key.clone(), results);
                    }
                    self.results[&key][usize::from(call.result)]
                }
                _ => arithmetic(&mut self.builder, node, value),
            });
        }
        let outputs = graph.outputs.iter();
        Ok(outputs.map(|&id| placed(id, numbers, values)).collect())
    }

    fn call(
        &mut self,
        call: Call,
        arguments: &[Value],
        origin: Origin,
    ) -> Result<Vec<Value>, CompileError> {
        let is_hash = self.planner.routine(call).shape() == Some(Shape::Scrambled);
        if is_hash || arguments.iter().all(|it| it.constant().is_some()) {
            let results = expand(&mut self.builder, &self.planner, call, arguments);
            self.scrambled.extend(&results);
            return Ok(results);
        }
        if let Some(operation) = self.counterpart(call, arguments) {
            return Ok(vec![self.native(operation, call, arguments)]);
        }
        // This recurses only as deep as the library's routines call each other.
        if !self.bodies.contains_key(&call.plan) {
            let request = self.planner[call].request.clone();
            let (body, _) = self
                .planner
                .outline(&request, Calls::KeepRoutines, origin)?;
            self.bodies.insert(call.plan, Rc::new(body.graph));
        }
        self.body(&self.bodies[&call.plan].clone(), &mut arguments.to_vec())
    }

    fn counterpart(&self, call: Call, arguments: &[Value]) -> Option<Operation> {
        let name = self.planner.routine(call).get(Fact::Native)?;
        let fits = |it: &&Operation| it.name() == name && it.arity() == arguments.len();
        match *Operation::ALL.iter().find(fits)? {
            // The library multiplies for these, so that a negative base works.
            Operation::Pow
                if arguments[1]
                    .constant()
                    .is_some_and(|y| (2.0 * y).fract() == 0.0) =>
            {
                None
            }
            // The languages' own are inexact, and disagree on the sign.
            Operation::Mod if self.edges == Edges::Kept => None,
            // A routine of these names has edges of its own.
            Operation::Fma | Operation::Select | Operation::Min | Operation::Max => None,
            operation => Some(operation),
        }
    }

    fn native(&mut self, operation: Operation, call: Call, arguments: &[Value]) -> Value {
        if self.edges == Edges::Ignored {
            return self.builder.apply(operation, arguments);
        }
        let request = &self.planner[call].request;
        let mut ranges = Vec::new();
        for argument in &request.arguments {
            ranges.push(match *argument {
                Argument::Number(number) => Range::exactly(number),
                Argument::Value(estimate) => estimate.range,
                Argument::Repeat(earlier) => ranges[earlier],
            });
        }
        let size = ranges[0].high.max(-ranges[0].low);
        if operation == Operation::Fract && (LEAST_SCRAMBLED..f32::INFINITY).contains(&size) {
            self.scrambled.push(arguments[0]);
        }
        let at_zero = |builder: &mut _| expand(builder, &self.planner, call, &[Value::ZERO])[0];
        match (operation, arguments) {
            (Operation::Div, &[a, b]) if request.mode.fast => self.builder.fast_quotient(a, b),
            _ => self.builder.guarded(operation, arguments, &ranges, at_zero),
        }
    }
}

/// The library's own code for a call.
fn expand(builder: &mut Builder, planner: &Planner, call: Call, arguments: &[Value]) -> Vec<Value> {
    let (plan, mut values) = (&planner[call], arguments.to_vec());
    for node in &plan.operations {
        values.push(arithmetic(builder, node, |id| {
            placed(id, &plan.numbers, &values)
        }));
    }
    let results = plan.results.iter();
    Vec::from_iter(results.map(|result| placed(result.0, &plan.numbers, &values)))
}

fn arithmetic(builder: &mut Builder, node: &Node, value: impl Fn(Id) -> Value) -> Value {
    let rounding = if node.loose {
        Rounding::Loose
    } else {
        Rounding::Strict
    };
    let operands = |Fma { a, b, c }| [a, b, c].map(&value);
    match node.op {
        Op::Fma(fma) => builder.fma(operands(fma), rounding),
        Op::Fmag {
            value: fma,
            fallback,
            guard,
        } => {
            let taken = builder.fma(operands(fma), rounding);
            builder.select(value(guard), taken, value(fallback))
        }
        Op::Min(a, b) => builder.apply(Operation::Min, &[value(a), value(b)]),
        Op::Max(a, b) => builder.apply(Operation::Max, &[value(a), value(b)]),
        Op::Abs(a) => builder.apply(Operation::Abs, &[value(a)]),
        op => unreachable!("{op:?} is gone once derivatives are taken"),
    }
}
