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
        let mut changed = Vec::new();
        for read in inner.into_iter().filter(|id| !id.is_constant()) {
            if changed.iter().all(|&(old, _)| old != read)
                && let Some(new) = self.sharpened(frame, read, site, steps - 1)?
            {
                changed.push((read, self.id(new)));
            }
        }
        let new = op.map(|id| changed.iter().find(|it| it.0 == id).map_or(id, |it| it.1));
        match new {
            Op::Call(call) => self.strict_call(source, call.arguments(), steps == MOST_STEPS),
            _ => Ok((new != op || moves_root).then(|| self.emit(frame, new, false, site))),
        }
    }

    /// Whether this is `(x + offset) * factor`, which might not be 0 at `-offset` once its two
    /// literals are merged.
    fn moves_root(&self, product: Id) -> bool {
        let is_literal = |id: Id| id.is_constant() || self.analysis.dependence(id).is_uniform();
        let loose = |id: Id| {
            let node = &self.graph.nodes[id.node()?];
            node.op.as_fma().filter(|_| node.loose)
        };
        let moves = |sum: Id, factor: Id| {
            let sum = loose(sum).filter(|it| it.c != Id::ZERO && is_literal(factor))?;
            let offset = [sum.c, sum.a].into_iter().find(|&it| is_literal(it))?;
            Some(match [offset, factor].map(|it| self.graph.constant(it)) {
                [Some(offset), Some(k)] => {
                    f64::from(offset * k) != f64::from(offset) * f64::from(k)
                }
                [_, factor] => !factor.is_some_and(is_power_of_two),
            })
        };
        loose(product).is_some_and(|Fma { a, b, .. }| moves(a, b).or(moves(b, a)) == Some(true))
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
            (Some(Meaning::Quotient), &[_, Argument::Number(b)]) if inverts_closely(b) => false,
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
    pub(super) fn steady(&mut self, frame: &Frame, value: Value, site: Site) -> Value {
        match value {
            Value::Node(id) => self.steadied(frame, id, site, MOST_STEPS).unwrap_or(value),
            Value::Number(_) => value,
        }
    }

    fn steadied(&mut self, frame: &Frame, id: Id, site: Site, steps: usize) -> Option<Value> {
        let node = self.graph.nodes[id.node()?];
        let fma = node.op.as_fma().filter(|_| node.loose && steps > 0)?;
        if self.analysis.may_swallow_a_uniform(&self.graph, fma) {
            return Some(self.emit(frame, node.op, false, site));
        }
        let mut factor = |id: Id| {
            let new = (fma.c == Id::ZERO).then(|| self.steadied(frame, id, site, steps - 1));
            new.flatten().map_or(id, |it| self.id(it))
        };
        let a = factor(fma.a);
        let b = if fma.b == fma.a { a } else { factor(fma.b) };
        let new = Fma { a, b, ..fma };
        (new != fma).then(|| self.emit(frame, Op::Fma(new), true, site))
    }
}

/// Whether the product with the rounded reciprocal gives each quotient that is an `f32`.
fn inverts_closely(divisor: f32) -> bool {
    divisor.mul_add(divisor.recip(), -1.0).abs() <= f32::EPSILON / 4.0
}
