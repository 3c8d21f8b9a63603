//! The cheaper code that a routine declares for an allowance. It serves where no curve does: for
//! two arguments, or for a very wide range.

use super::Spender;
use super::allowance::Allowance;
use crate::CompileError;
use crate::plan::{Argument, Request};
use crate::routine::Fact;

/// A function, and the absolute and relative error that follow the routine's arguments.
#[derive(Clone, Copy)]
pub(super) struct Variant {
    function: usize,
    pub errors: [f32; 2],
}

impl Variant {
    pub fn in_place_of(self, mut request: Request) -> Request {
        request.function = self.function;
        request.arguments.extend(self.errors.map(Argument::Number));
        request
    }
}

impl Spender<'_, '_> {
    /// Takes the variant for a call if that is shorter, and gives what is left for the arguments.
    pub(super) fn take_variant(
        &mut self,
        index: usize,
        allowance: Allowance,
    ) -> Result<Option<Allowance>, CompileError> {
        let node = self.outline.graph.nodes[index];
        let Some(call) = self.costly_call(node.op) else {
            return Ok(None);
        };
        let request = self.request(call);
        let Some(function) = self.planner.helper(request.function, Fact::Cheaper)? else {
            return Ok(None);
        };
        let is_last = call.arguments().iter().all(|&it| self.upstream(it) == 0);
        // The relative part should go by the value from before the arguments moved, hence the gap.
        let (own, left) = if is_last { (1.0, 0.0) } else { (0.6, 0.35) };
        let own = allowance.share(own);
        let variant = Variant {
            function,
            errors: [own.absolute as f32, own.relative as f32],
        };
        let cheaper = (self.planner).call(variant.in_place_of(request), &[], node.origin)?;
        let saved = (self.planner[call].length()).saturating_sub(self.planner[cheaper].length());
        if saved == 0 {
            return Ok(None);
        }
        self.note(index, allowance, Ok(saved));
        self.variants.insert(index, variant);
        Ok(Some(allowance.share(left)))
    }
}
