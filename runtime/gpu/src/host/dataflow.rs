//! A program as operations on values, with no registers. Baking and chains both start from it.

use fmag_bytecode::Program;
use fmag_vm::plan::{Forwarding, Plan, Rules, Source};

/// Something that a node can compute.
#[derive(Debug, PartialEq, Eq)]
pub struct Operation {
    /// Its name in a chain.
    pub name: &'static str,
    /// Its WGSL, on the operands `A` to `E` of the type `Value`.
    pub wgsl: &'static str,
    /// Whether `A` and `B` may change places.
    pub commutes: bool,
}

impl Operation {
    /// An instruction that always takes effect.
    pub const FMA: &Self = &Self::new("fma", "fma(A, B, C)", true);
    /// An instruction with its guard and its fallback.
    pub const FMAG: &Self = &Self::new("fmag", "select(E, fma(A, B, C), D > Value())", true);
    /// Its operand.
    pub const COPY: &Self = &Self::new("copy", "A", false);

    /// An operation with these fields.
    pub const fn new(name: &'static str, wgsl: &'static str, commutes: bool) -> Self {
        Self {
            name,
            wgsl,
            commutes,
        }
    }

    /// Its WGSL on these operands.
    pub fn spell(&self, operands: &[impl AsRef<str>]) -> String {
        let mut text = String::new();
        for character in self.wgsl.chars() {
            match "ABCDE".find(character) {
                Some(index) => text += operands[index].as_ref(),
                None => text.push(character),
            }
        }
        text
    }
}

/// An operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Value {
    /// An input, by its number.
    Input(usize),
    /// The result of an earlier node.
    Result(usize),
    /// What a register holds before it is written.
    Zero,
    /// The bits of a constant.
    Literal(u32),
    /// A result of the setup program.
    Bound(usize),
}

impl Value {
    /// Whether it is a word of the code.
    pub fn is_literal(self) -> bool {
        matches!(self, Self::Literal(_) | Self::Bound(_))
    }
}

/// One operation with its operands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node {
    /// What it computes.
    pub operation: &'static Operation,
    /// As many as that takes.
    pub operands: Vec<Value>,
}

/// Straight-line code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dataflow {
    /// The number of inputs.
    pub inputs: usize,
    /// Each comes after its operands.
    pub nodes: Vec<Node>,
    /// None of them is a literal.
    pub outputs: Vec<Value>,
}

impl Dataflow {
    /// The live instructions. Of the literals, only a guard's value has a say in the nodes.
    pub fn new(program: &Program) -> Self {
        let rules = Rules {
            forwarding: Forwarding::Nothing,
            fast_slots: 0,
            extrema: false,
        };
        let plan = Plan::new(program, rules);
        let mut slots = vec![Value::Zero; plan.slots as usize];
        for (index, &slot) in plan.inputs.iter().enumerate() {
            slots[slot as usize] = Value::Input(index);
        }
        let mut nodes = Vec::with_capacity(plan.steps.len());
        let mut push = |operation, operands| {
            nodes.push(Node {
                operation,
                operands,
            });
            Value::Result(nodes.len() - 1)
        };
        for step in &plan.steps {
            let value = |source| match source {
                Source::Slot(slot) => slots[slot as usize],
                Source::Literal(value) => Value::Literal(f32::to_bits(value)),
                Source::Bound(result) => Value::Bound(result as usize),
                Source::Previous => unreachable!("nothing is forwarded"),
            };
            let mut operands = Vec::with_capacity(5);
            operands.extend(step.sources().map(value));
            if let Some(guard @ Value::Bound(_)) = operands.get_mut(3) {
                *guard = push(Operation::COPY, vec![*guard]);
            }
            let operation = step.guard.map_or(Operation::FMA, |_| Operation::FMAG);
            let slot = step.store.expect("nothing is forwarded");
            slots[slot as usize] = push(operation, operands);
        }
        Self {
            inputs: plan.inputs.len(),
            nodes,
            outputs: Vec::from_iter(plan.outputs.iter().map(|&slot| slots[slot as usize])),
        }
    }

    /// For each node, the last one that reads its result. The outputs come after the nodes.
    pub fn last_reads(&self) -> Vec<usize> {
        let mut last_reads = Vec::from_iter(0..self.nodes.len());
        let readers = self.nodes.iter().map(|node| &node.operands[..]);
        for (index, operands) in readers.chain(self.outputs.chunks(1)).enumerate() {
            for operand in operands {
                if let Value::Result(read) = *operand {
                    last_reads[read] = index;
                }
            }
        }
        last_reads
    }
}
