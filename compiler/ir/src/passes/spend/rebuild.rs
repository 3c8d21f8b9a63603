//! The program before and after the walk.

use rustc_hash::FxHashMap;

use super::Spender;
use crate::CompileError;
use crate::graph::{Graph, Node};
use crate::op::{Call, Fma, Id, Op};
use crate::origin::Origin;
use crate::outline::{Outline, Rewriter};
use crate::plan::{Argument, Planner};
use crate::routine::Meaning;

/// A reciprocal has one variable and a quotient two, so the walk sees `a / b` as `a * (1 / b)`.
/// These are the calls by the products, which come back unless the reciprocal becomes a curve.
pub(super) struct Quotients(FxHashMap<usize, Call>);

impl Quotients {
    pub fn split(old: &Outline, planner: &mut Planner) -> Result<(Outline, Self), CompileError> {
        let (mut new, mut map) = (Rewriter::new(old, planner), old.graph.input_map());
        let (mut quotients, mut inverses) = (FxHashMap::default(), FxHashMap::default());
        for index in old.graph.needed(&old.graph.readers()) {
            let mut node = old.graph.nodes[index];
            node.op = node.op.map(|id| id.through(&map));
            if let Op::Call(call) = node.op
                && new.planner.routine(call).meaning() == Some(Meaning::Quotient)
                && let mut request = new.planner[call].request.clone()
                && let [Argument::Value(_), Argument::Value(divisor)] = request.arguments[..]
                && !divisor.dependence.is_uniform()
                && let &[a, b] = call.arguments()
            {
                request.arguments[0] = Argument::Number(1.0);
                let inverse = new.planner.call(request, &[Id::ONE, b], node.origin)?;
                let (op, estimate) = (Op::Call(inverse), new.planner[inverse].results[0].1);
                let origin = node.origin.computing(None);
                let keep = || new.keep(Node { op, origin, ..node }, estimate);
                node.op = Op::Fma(Fma::product(
                    a,
                    *inverses.entry(inverse).or_insert_with(keep),
                ));
                quotients.insert(new.graph.nodes.len(), call);
            }
            map[index] = new.keep(node, old.estimates[index]);
        }
        let outputs = old.graph.outputs.iter().map(|id| id.through(&map));
        Ok((new.finish(outputs.collect()), Self(quotients)))
    }
}

impl Spender<'_, '_> {
    /// Puts the curves and the variants in, and plans each call anew whose arguments they move.
    pub(super) fn rebuild(&mut self, quotients: &Quotients) -> Result<Graph, CompileError> {
        let old = &self.outline.graph;
        let (mut graph, mut map) = (old.blank(), old.input_map());
        let mut has_moved = vec![false; old.nodes.len()];
        for (index, &(mut node)) in old.operations() {
            if let Some((cone, fitted)) = self.fits.get(&index) {
                let origin = old.nodes[cone.routines[0].index()].origin.computing(None);
                map[index] = splice(&mut graph, &fitted.graph, cone.base.through(&map), origin);
                has_moved[index] = true;
                continue;
            }
            let is_exact = |fma: Fma| !self.fits.contains_key(&fma.b.index());
            match (node.op, quotients.0.get(&index)) {
                (Op::Boundary(value, _), _) => {
                    map[index] = value.through(&map);
                    continue;
                }
                (Op::Fma(product), Some(&call)) if is_exact(product) => node.op = Op::Call(call),
                _ => {}
            }
            let variant = self.variants.get(&index);
            has_moved[index] =
                variant.is_some() || node.op.reads().iter().any(|&read| has_moved[read]);
            if let (Op::Call(call), true) = (&mut node.op, has_moved[index]) {
                let mut request = self.request(*call);
                for (argument, id) in request.arguments.iter_mut().zip(call.arguments()) {
                    if let (Argument::Value(estimate), Some(read)) = (argument, id.node())
                        && let Some(moves) =
                            self.demands[read].allowance.filter(|_| has_moved[read])
                    {
                        estimate.range = moves.widen(estimate.range);
                    }
                }
                let mut arguments = call.arguments().to_vec();
                if let Some(variant) = variant {
                    request = variant.in_place_of(request);
                    arguments.extend(variant.errors.map(|it| graph.constants.intern(it)));
                }
                let planned = self.planner.call(request, &arguments, node.origin)?;
                *call = planned.with_result(call.result.into());
            }
            node.op = node.op.map(|id| id.through(&map));
            map[index] = graph.push_node(node);
        }
        graph.outputs = old.outputs.iter().map(|id| id.through(&map)).collect();
        Ok(graph)
    }
}

/// Appends `curve` of `input`.
fn splice(graph: &mut Graph, curve: &Graph, input: Id, origin: Origin) -> Id {
    let mut map = vec![input];
    for (_, node) in curve.operations() {
        let op = node.op.map(|id| match curve.constant(id) {
            Some(number) => graph.constants.intern(number),
            None => map[id.index()],
        });
        map.push(graph.push(op, origin));
    }
    curve.outputs[0].through(&map)
}
