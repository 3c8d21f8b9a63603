//! A program in the operations that other languages have built in.

use fmag_bytecode::Interface;
use rustc_hash::FxHashMap;

pub use super::lower::{Edges, lower};

macro_rules! operations {
    ($($variant:ident $name:literal $arity:literal,)*) => {
        /// An operation on scalars. `Select` takes a guard, its value above zero, and the other.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(missing_docs, reason = "each is the library's function of that name")]
        pub enum Operation {
            $($variant,)*
        }

        impl Operation {
            /// Every operation.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name that a routine gives as its `native` fact.
            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }

            /// The number of its operands.
            pub fn arity(self) -> usize {
                [$($arity),*][self as usize]
            }
        }
    };
}

operations! {
    Fma "fma" 3, Select "select" 3, Min "min" 2, Max "max" 2, Abs "abs" 1,
    Div "div" 2, Mod "mod" 2, Sqrt "sqrt" 1, Rsqrt "rsqrt" 1,
    Floor "floor" 1, Ceil "ceil" 1, Round "round" 1, Trunc "trunc" 1, Fract "fract" 1,
    Sin "sin" 1, Cos "cos" 1, Tan "tan" 1,
    Asin "asin" 1, Acos "acos" 1, Atan "atan" 1, Atan2 "atan2" 2,
    Sinh "sinh" 1, Cosh "cosh" 1, Tanh "tanh" 1,
    Exp "exp" 1, Exp2 "exp2" 1, Log "log" 1, Log2 "log2" 1, Pow "pow" 2,
}

/// An operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    /// A component of the inputs.
    Input(usize),
    /// A component of the uniforms.
    Uniform(usize),
    /// The result of an earlier node.
    Node(usize),
    /// The bits of an `f32`.
    Constant(u32),
}

impl Value {
    /// Also what stands for an operand that an operation does not take.
    pub const ZERO: Self = Self::Constant(0);
    pub(super) const ONE: Self = Self::Constant(1.0_f32.to_bits());
    pub(super) const MINUS_ONE: Self = Self::Constant((-1.0_f32).to_bits());

    /// The number, if it is one.
    pub fn constant(self) -> Option<f32> {
        match self {
            Self::Constant(bits) => Some(f32::from_bits(bits)),
            _ => None,
        }
    }

    pub(super) fn node(self) -> Option<usize> {
        match self {
            Self::Node(index) => Some(index),
            _ => None,
        }
    }
}

impl From<f32> for Value {
    fn from(value: f32) -> Self {
        // There is one zero and one NaN.
        let value = if value.is_nan() { f32::NAN } else { value };
        Self::Constant((value + 0.0).to_bits())
    }
}

/// What another compiler may do to a multiply-add.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Rounding {
    /// Anything: it is in fast math.
    Loose,
    /// It is written in the source's order, and another order costs only the last digits.
    Strict,
    /// Nothing: its rounding decides a result.
    Essential,
}

/// One step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    /// What it does.
    pub operation: Operation,
    /// In a multiply-add with a constant factor, that is the second.
    pub operands: [Value; 3],
    pub(super) rounding: Rounding,
}

impl Node {
    pub(super) fn reads(&self) -> &[Value] {
        &self.operands[..self.operation.arity()]
    }
}

/// Straight-line code in which every node is needed, and no two are equal.
#[derive(Clone, Debug)]
pub struct Graph {
    /// What it takes and gives.
    pub interface: Interface,
    /// Each comes after its operands.
    pub nodes: Vec<Node>,
    /// The components of the results.
    pub outputs: Vec<Value>,
    /// The author's names, by node.
    pub(super) names: FxHashMap<usize, String>,
}

impl Graph {
    /// Drops the nodes that no output depends on, and gives what is left of `watched`.
    pub(super) fn prune(&mut self, watched: &[Value]) -> Vec<Value> {
        let mut is_needed = vec![false; self.nodes.len()];
        (self.outputs.iter().filter_map(|it| it.node())).for_each(|it| is_needed[it] = true);
        for (index, node) in self.nodes.iter().enumerate().rev() {
            for read in node.reads().iter().filter_map(|it| it.node()) {
                is_needed[read] |= is_needed[index];
            }
        }
        let (nodes, mut names) = (
            std::mem::take(&mut self.nodes),
            std::mem::take(&mut self.names),
        );
        let mut map = Vec::new();
        let placed =
            |value: Value, map: &[_]| value.node().map_or(value, |it| Value::Node(map[it]));
        for (index, mut node) in nodes.into_iter().enumerate() {
            map.push(self.nodes.len());
            if is_needed[index] {
                node.operands = node.operands.map(|value| placed(value, &map));
                (self.names).extend(names.remove(&index).map(|name| (map[index], name)));
                self.nodes.push(node);
            }
        }
        self.outputs
            .iter_mut()
            .for_each(|it| *it = placed(*it, &map));
        let left = watched
            .iter()
            .filter(|it| it.node().is_some_and(|index| is_needed[index]));
        left.map(|&value| placed(value, &map)).collect()
    }
}
