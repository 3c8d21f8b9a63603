//! Programs that are made of a trace, so that an engine can run them on many rows.

use std::ops::Range;

use fmag_bytecode::Interface;

use super::{Event, Mark, Trace};
use crate::function::{BasicBlock, Exit, Kind, Statement};
use crate::graph::Graph;
use crate::op::{Fma, Id, Op};
use crate::origin::Origin;
use crate::{
    CompileError, Function, FunctionBuilder, Module, Options, Program, Signature, Site,
    compile_cancellable,
};

impl Trace {
    /// The program that takes what the entry takes, and gives the `components` of the last of
    /// `marks` on its path, or zeros if it meets none. They may follow the entry's first result,
    /// and are then filled up to four.
    pub fn last_value<'m>(
        &self,
        marks: impl IntoIterator<Item = &'m Mark>,
        components: Range<usize>,
        follows_result: bool,
        poll: &dyn Fn(),
    ) -> Result<Program, CompileError> {
        let (mut graph, mut last) = (self.graph.clone(), vec![Id::ZERO; components.len()]);
        for mark in marks {
            let slots = self.graph.outputs[mark.slots.clone()].iter();
            for (last, &value) in last.iter_mut().zip(slots.skip(components.start)) {
                *last = graph.push(
                    Op::select(value, *last, self.runs[mark.block]),
                    Origin::NONE,
                );
            }
        }
        let mut function = self.entry.clone();
        function.signature.results = vec![last.len() as u32];
        if follows_result {
            let first = self.graph.outputs[self.results.start];
            last.resize(4, Id::ZERO);
            last.insert(0, graph.push(Op::copy(first), Origin::NONE));
            function.signature.results = vec![1, 4];
        }
        if let Some(description) = &mut function.description {
            description.results = Interface::from(&function.signature).results;
        }
        graph.outputs = last;
        self.compile(function, &graph, &Options::default(), poll)
    }

    /// The program that takes all of the entry's parameters as inputs, and gives 0 unless its path
    /// breaks a promise, leaves a domain, or observes a NaN or an infinity at a watched mark.
    pub fn alarm(
        &self,
        is_watched: impl Fn(&Mark) -> bool,
        poll: &dyn Fn(),
    ) -> Result<Program, CompileError> {
        let (mut graph, mut alarm) = (self.graph.clone(), Id::ZERO);
        let mut push = |op| graph.push(op, Origin::NONE);
        for mark in &self.marks {
            let (slots, runs) = (
                &self.graph.outputs[mark.slots.clone()],
                self.runs[mark.block],
            );
            let (watched, faults) = match (mark.event, slots) {
                (Event::Observed, _) if is_watched(mark) => (slots, Vec::new()),
                (Event::Domain { .. }, &[holds, ..]) if holds != Id::ONE => {
                    (&[][..], vec![push(Op::select(Id::ZERO, Id::ONE, holds))])
                }
                (Event::Argument { .. } | Event::Assumption, &[value, low, high]) => {
                    let excesses = [Fma::difference(low, value), Fma::difference(value, high)];
                    (&slots[..1], excesses.map(|it| push(Op::Fma(it))).into())
                }
                _ => continue,
            };
            let mut raised = alarm;
            for &value in watched {
                // Zero times a NaN or an infinity is a NaN.
                raised = push(Op::Fma(Fma::new(value, Id::ZERO, raised)));
            }
            for fault in faults {
                raised = push(Op::select(Id::ONE, raised, fault));
            }
            alarm = push(Op::select(raised, alarm, runs));
        }
        let signature = Signature::scalars("alarm", self.graph.inputs(), 1);
        let blank = FunctionBuilder::new(signature).and_then(|mut builder| {
            let zero = builder.constant(0.0);
            builder.ret(&[zero])?;
            builder.finish()
        });
        let blank = blank.map_err(|error| CompileError::Internal(error.to_string()))?;
        let options = Options::default().with_optimize(false);
        graph.outputs = vec![alarm];
        self.compile(blank, &graph, &options, poll)
    }

    /// Compiles `function` with `graph`, which extends the trace's own, in place of its body.
    fn compile(
        &self,
        mut function: Function,
        graph: &Graph,
        options: &Options,
        poll: &dyn Fn(),
    ) -> Result<Program, CompileError> {
        let graph = graph.reordered(on_demand(graph, self.graph.nodes.len()));
        let statement = |op| Statement {
            kind: Kind::Op { op, loose: false },
            site: Site::default(),
        };
        function.statements = graph.nodes.iter().map(|node| statement(node.op)).collect();
        function.blocks = vec![BasicBlock {
            statements: 0..graph.nodes.len(),
            exit: Exit::Return(graph.outputs.into()),
            exit_site: Site::default(),
        }];
        function.constants = graph.constants;
        function.callees.clear();
        function.labels.clear();
        function.tolerance = None;
        let (symbol, mut module) = (function.symbol.clone(), Module::new());
        module.add(function);
        Ok(compile_cancellable(&module, &symbol, options, poll)?.program)
    }
}

/// The nodes from `first` on, each right after what it needs, so that few wait in registers.
fn on_demand(graph: &Graph, first: usize) -> Vec<usize> {
    let mut is_met = vec![false; graph.nodes.len()];
    is_met[..graph.inputs()].fill(true);
    let roots = (first..graph.nodes.len()).rev();
    let (mut work, mut order) = (Vec::from_iter(roots.map(|it| (it, false))), Vec::new());
    while let Some((node, has_operands)) = work.pop() {
        if has_operands {
            order.push(node);
        } else if !std::mem::replace(&mut is_met[node], true) {
            work.push((node, true));
            (graph.nodes[node].op).for_each_read(|read| work.push((read, false)));
        }
    }
    order
}
