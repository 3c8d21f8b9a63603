//! Values on their way to a jump or a pole, where fast math's last digit would decide the result.
//!
//! A fast quotient, root or logarithm may fall just short of a whole number, and `floor` or an index
//! would then be off by a whole step. So they get the strict one. The library allows for the errors
//! of its own calls.

use super::{Frame, Inliner, Value};
use crate::cfg::Exit;
use crate::graph::Node;
use crate::op::{Call, Fma, Id, Op, is_power_of_two};
use crate::plan::{Argument, Mode};
use crate::routine::Meaning;
use crate::{CompileError, Site};

/// How many operations may lie between a quotient and the jump.
const MOST_STEPS: usize = 4;

impl Inliner<'_, '_> {
    pub(super) fn sharpen(
        &mut self,
        frame: &Frame,
        value: Value,
        site: Site,
    ) -> Result<Value, CompileError> {
        let Value::Node(id) = value else {
            return Ok(value);
        };
        Ok(self
            .sharpened(frame, id, site, MOST_STEPS)?
            .unwrap_or(value))
    }

    /// It looks through what takes whole numbers to whole numbers: choices, extremes, and lines
    /// whose constants are multiples of a half. In the user's code any variable may be whole too.
    fn sharpened(
        &mut self,
        frame: &Frame,
        id: Id,
        site: Site,
        steps: usize,
    ) -> Result<Option<Value>, CompileError> {
        let (source, is_own) = (self.graph.source(id), !frame.function.library);
        let is_plain = |id: Id| {
            self.graph
                .constant(id)
                .is_some_and(|it| (2.0 * it).fract() == 0.0)
        };
        let is_line = |Fma { a, b, c }: Fma| {
            let is_product = is_own && !a.is_constant() && !b.is_constant();
            (is_product || is_plain(a) || is_plain(b))
                && (is_plain(c) || b == Id::ONE || b == Id::MINUS_ONE)
        };
        let op = self.graph.op(source);
        let moves_root = is_own && self.moves_root(source);
        let inner = match op {
            _ if steps == 0 => Vec::new(),
            Op::Call(call) if is_own && self.is_quotient(call) => vec![call.arguments()[0]],
            Op::Min(..) | Op::Max(..) | Op::Abs(_) => op.operands().collect(),
            Op::Fma(fma) if is_line(fma) => op.operands().collect(),
            Op::Fmag {
                value, fallback, ..
            } if is_own => value.copied().into_iter().chain([fallback]).collect(),
            // A phi cannot be written again, but a call that is made strict in its place reaches it.
            Op::Given if is_own => self.phi_arguments(source),
            _ => Vec::new(),
        };
        let new = self.with_operands(op, inner, |it, read| {
            it.sharpened(frame, read, site, steps - 1)
        })?;
        match new {
            Op::Call(call) => self.strict_call(source, call.arguments(), steps == MOST_STEPS),
            _ => Ok((new != op || moves_root).then(|| self.emit(frame, new, false, site))),
        }
    }

    /// Whether this is `(x + offset) * factor`, which might not be 0 at `-offset` once its two
    /// literals are merged.
    fn moves_root(&self, product: Id) -> bool {
        let moves = |sum: Id, factor: Id| {
            self.is_literal(factor) && self.factor_moves_root(sum, self.graph.constant(factor))
        };
        (self.loose_fma(product)).is_some_and(|Fma { a, b, .. }| moves(a, b) || moves(b, a))
    }

    /// `None` stands for a uniform factor.
    fn factor_moves_root(&self, sum: Id, factor: Option<f32>) -> bool {
        let sum = self.loose_fma(sum).filter(|it| it.c != Id::ZERO);
        let offset = sum.and_then(|it| [it.c, it.a].into_iter().find(|&it| self.is_literal(it)));
        offset.is_some_and(|offset| match (self.graph.constant(offset), factor) {
            (Some(offset), Some(k)) => f64::from(offset * k) != f64::from(offset) * f64::from(k),
            _ => !factor.is_some_and(is_power_of_two),
        })
    }

    fn is_literal(&self, id: Id) -> bool {
        id.is_constant() || self.analysis.dependence(id).is_uniform()
    }

    fn loose_fma(&self, id: Id) -> Option<Fma> {
        let node = &self.graph.nodes[id.node()?];
        node.op.as_fma().filter(|_| node.loose)
    }

    fn phi_arguments(&self, phi: Id) -> Vec<Id> {
        /// How far before a phi its arms are looked for.
        const MOST_BLOCKS: usize = 16;
        let block = self
            .blocks
            .partition_point(|it| it.start as usize <= phi.index());
        let Some(block) = block.checked_sub(1) else {
            return Vec::new();
        };
        let place = phi.index() - self.blocks[block].start as usize;
        let earlier = self.blocks[..block].iter().rev().take(MOST_BLOCKS);
        let arguments = earlier.filter_map(|it| match &it.exit {
            Exit::Jump { target, arguments } if *target as usize == block => arguments.get(place),
            _ => None,
        });
        arguments.copied().collect()
    }

    fn is_quotient(&self, call: Call) -> bool {
        self.planner.routine(call).meaning() == Some(Meaning::Quotient)
    }

    /// The call at `source` on these arguments, if they are new or it is too rough. Roots and
    /// logarithms are seldom meant to be whole unless they go straight to the jump.
    fn strict_call(
        &mut self,
        source: Id,
        arguments: &[Id],
        is_direct: bool,
    ) -> Result<Option<Value>, CompileError> {
        let Node {
            op: Op::Call(old),
            origin,
            ..
        } = self.graph.nodes[source.index()]
        else {
            return Ok(None);
        };
        let mut request = self.planner[old].request.clone();
        let is_rough = match (self.planner.routine(old).meaning(), &request.arguments[..]) {
            (Some(Meaning::Quotient), &[_, Argument::Number(b)]) if inverts_closely(b) => {
                request.mode.fast && self.factor_moves_root(arguments[0], Some(b.recip()))
            }
            (Some(Meaning::Quotient), _) => request.mode.fast,
            (meaning, _) => is_direct && meaning.is_some() && request.mode.fast,
        };
        let is_same = arguments == old.arguments();
        let caller = self.planner.origins.function(origin);
        if is_same && !is_rough
            || caller.is_some_and(|index| self.planner.linker[index].function.library)
        {
            return Ok(None);
        }
        request.mode = Mode::STRICT;
        if !is_same {
            request.arguments = Argument::all(&self.graph, &self.analysis, arguments, self.facts);
        }
        let call = self.planner.call(request, arguments, origin)?;
        let [rough, exact] = [old, call].map(|it| self.planner[it].results[0].1.range);
        // The other readers get it too, unless they have counted on a narrower range.
        if is_same && rough.covers(exact) {
            let node = &mut self.graph.nodes[source.index()];
            (node.op, node.loose) = (Op::Call(call), false);
        }
        Ok(Some(self.push_call(call, false, origin)))
    }

    /// A divisor or the like, with its sum done as written if a uniform could vanish from it.
    pub(super) fn steady(
        &mut self,
        frame: &Frame,
        value: Value,
        site: Site,
    ) -> Result<Value, CompileError> {
        let Value::Node(id) = value else {
            return Ok(value);
        };
        Ok(self.steadied(frame, id, site, MOST_STEPS)?.unwrap_or(value))
    }

    /// It looks through what takes tiny numbers to tiny numbers.
    fn steadied(
        &mut self,
        frame: &Frame,
        id: Id,
        site: Site,
        steps: usize,
    ) -> Result<Option<Value>, CompileError> {
        let node = id.node().map(|index| self.graph.nodes[index]);
        let Some(Node {
            op, loose, origin, ..
        }) = node.filter(|_| steps > 0)
        else {
            return Ok(None);
        };
        let inner = match op {
            Op::Min(..) | Op::Max(..) | Op::Abs(_) => true,
            _ if !loose => false,
            Op::Fma(fma) if self.analysis.may_swallow_a_uniform(&self.graph, fma) => {
                return Ok(Some(self.emit(frame, op, false, site)));
            }
            Op::Fma(fma) => fma.c == Id::ZERO,
            Op::Call(call) => self.planner.routine(call).meaning() == Some(Meaning::Root),
            _ => false,
        };
        let reads = op.operands().filter(|_| inner).collect();
        let new = self.with_operands(op, reads, |it, read| {
            it.steadied(frame, read, site, steps - 1)
        })?;
        Ok(match new {
            _ if new == op => None,
            Op::Call(call) => {
                let mut request = self.planner[call].request.clone();
                request.arguments =
                    Argument::all(&self.graph, &self.analysis, call.arguments(), self.facts);
                let call = self.planner.call(request, call.arguments(), origin)?;
                Some(self.push_call(call, loose, origin))
            }
            _ => Some(self.emit(frame, new, loose, site)),
        })
    }

    /// The operation with the new value that `change` gives for some of these operands.
    fn with_operands(
        &mut self,
        op: Op,
        reads: Vec<Id>,
        mut change: impl FnMut(&mut Self, Id) -> Result<Option<Value>, CompileError>,
    ) -> Result<Op, CompileError> {
        let mut changed = Vec::new();
        for read in reads.into_iter().filter(|id| !id.is_constant()) {
            if changed.iter().all(|&(old, _)| old != read)
                && let Some(new) = change(self, read)?
            {
                changed.push((read, self.id(new)));
            }
        }
        Ok(op.map(|id| changed.iter().find(|it| it.0 == id).map_or(id, |it| it.1)))
    }
}

/// Whether the product with the rounded reciprocal gives each quotient that is an `f32`.
fn inverts_closely(divisor: f32) -> bool {
    divisor.mul_add(divisor.recip(), -1.0).abs() <= f32::EPSILON / 4.0
}
