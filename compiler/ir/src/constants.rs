//! The pool of what an instruction can hold as a literal: numbers, and values of the setup program.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::analysis::magnitude;
use crate::op::{Fma, Id, Op};
use crate::origin::Origin;

/// Interned literals, so that equal ones have equal ids. There is one zero and one NaN.
#[derive(Clone, Debug)]
pub(crate) struct Constants {
    values: Vec<f32>,
    /// Shared between clones until one adds a number, since every pass makes a clone.
    ids: Arc<FxHashMap<u32, Id>>,
    uniforms: Option<Arc<Uniforms>>,
}

/// The values that only binding knows: the uniforms, and then what is computed from them.
#[derive(Clone, Debug, Default)]
struct Uniforms {
    entries: Vec<Uniform>,
    ids: FxHashMap<Op, Id>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Uniform {
    /// Its operands are in the pool.
    pub op: Op,
    pub origin: Origin,
    /// A bound on its size, which is infinite if it may not be finite.
    pub size: f32,
}

impl Default for Constants {
    fn default() -> Self {
        Self {
            values: vec![0.0, 1.0, -1.0],
            ids: Arc::default(),
            uniforms: None,
        }
    }
}

// Only functions are compared, and they hold no uniforms.
impl PartialEq for Constants {
    fn eq(&self, other: &Self) -> bool {
        let bits = |value: &f32| value.to_bits();
        (self.values.iter().map(bits)).eq(other.values.iter().map(bits))
    }
}

impl Constants {
    pub fn intern(&mut self, value: f32) -> Id {
        let value = match value {
            0.0 => return Id::ZERO,
            1.0 => return Id::ONE,
            -1.0 => return Id::MINUS_ONE,
            _ if value.is_nan() => f32::NAN,
            _ => value,
        };
        if let Some(&id) = self.ids.get(&value.to_bits()) {
            return id;
        }
        let id = Id::of_number(self.values.len());
        self.values.push(value);
        let ids = Arc::make_mut(&mut self.ids);
        if ids.len() == ids.capacity() {
            // Growing by less spends more time on moving the table than on filling it.
            ids.reserve((4 * ids.len() + 7).min(1 << 12));
        }
        ids.insert(value.to_bits(), id);
        id
    }

    /// The number that `id` names, if it is one.
    pub fn get(&self, id: Id) -> Option<f32> {
        id.is_number().then(|| self.values[id.index()])
    }

    /// The negation of `id`, if it is a literal.
    pub fn negated(&mut self, id: Id) -> Option<Id> {
        if !id.is_uniform() {
            return self.get(id).map(|value| self.intern(-value));
        }
        let undone = self.uniforms()[id.index()]
            .op
            .as_fma()
            .and_then(Fma::negated);
        Some(undone.unwrap_or_else(|| self.compute(Op::Fma(Fma::negation(id)), None)))
    }

    pub fn values(&self) -> &[f32] {
        &self.values
    }

    pub fn uniforms(&self) -> &[Uniform] {
        self.uniforms.as_ref().map_or(&[], |it| &it.entries)
    }

    /// Adds an input of the setup program. They all come before anything is computed.
    pub fn declare_uniform(&mut self, size: f32) -> Id {
        let (op, origin) = (Op::Given, Origin::NONE);
        self.push_uniform(Uniform { op, origin, size })
    }

    /// The result of an operation on literals. Without an origin, it gets that of an operand.
    pub fn compute(&mut self, op: Op, origin: Option<Origin>) -> Id {
        if let Some(value) = op.evaluate(|id| self.get(id)) {
            return self.intern(value);
        }
        let known = self.uniforms.as_ref().and_then(|it| it.ids.get(&op));
        if let Some(id) = op.as_fma().and_then(Fma::copied).or(known.copied()) {
            return id;
        }
        let latest = op.operands().max().unwrap_or(Id::ZERO);
        let origin = origin.unwrap_or_else(|| self.uniforms()[latest.index()].origin);
        let size = magnitude::of_op(op, |id| self.size(id));
        self.push_uniform(Uniform { op, origin, size })
    }

    /// A bound on the size of a literal before binding makes it finite.
    pub fn size(&self, id: Id) -> f32 {
        match self.get(id) {
            Some(value) => magnitude::or_infinite(value.abs()),
            None => self.uniforms()[id.index()].size,
        }
    }

    fn push_uniform(&mut self, uniform: Uniform) -> Id {
        let uniforms = Arc::make_mut(self.uniforms.get_or_insert_default());
        let id = Id::of_uniform(uniforms.entries.len());
        uniforms.entries.push(uniform);
        uniforms.ids.insert(uniform.op, id);
        id
    }
}
