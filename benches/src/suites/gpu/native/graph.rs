//! A straight-line program of native operations, simplified as any compiler would.

use std::collections::HashMap;

use super::Operation;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Input(usize),
    Node(usize),
    /// The bits of an `f32`.
    Constant(u32),
}

impl Value {
    pub const ZERO: Self = Self::Constant(0);
    pub const ONE: Self = Self::Constant(1.0_f32.to_bits());
    pub const MINUS_ONE: Self = Self::Constant((-1.0_f32).to_bits());

    pub fn constant(self) -> Option<f32> {
        match self {
            Self::Constant(bits) => Some(f32::from_bits(bits)),
            _ => None,
        }
    }
}

impl From<f32> for Value {
    fn from(value: f32) -> Self {
        // Adding zero leaves one zero of the two.
        Self::Constant((value + 0.0).to_bits())
    }
}

/// Operands that the operation does not take are zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub operation: Operation,
    pub operands: [Value; 3],
}

pub struct Graph {
    pub inputs: usize,
    pub nodes: Vec<Node>,
    pub outputs: Vec<Value>,
    known: HashMap<Node, usize>,
}

impl Graph {
    pub fn new(inputs: usize) -> Self {
        Self {
            inputs,
            nodes: Vec::new(),
            outputs: Vec::new(),
            known: HashMap::new(),
        }
    }

    /// Folds constants and shares equal nodes.
    pub fn push(&mut self, operation: Operation, operands: [Value; 3]) -> Value {
        if let [Some(a), Some(b), Some(c)] = operands.map(Value::constant) {
            return operation.apply([a, b, c]).into();
        }
        let node = Node {
            operation,
            operands,
        };
        Value::Node(*self.known.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            self.nodes.len() - 1
        }))
    }

    fn operands(&self, value: Value, operation: Operation) -> Option<[Value; 3]> {
        let Value::Node(index) = value else {
            return None;
        };
        let node = self.nodes[index];
        (node.operation == operation).then_some(node.operands)
    }

    /// Also drops ones and zeros, merges constant factors, and contracts a product into a sum.
    pub fn fma(&mut self, a: Value, b: Value, c: Value) -> Value {
        let (a, b) = if a.constant().is_some() {
            (b, a)
        } else {
            (a, b)
        };
        let product = |value| match self.operands(value, Operation::FMA)? {
            [x, y, Value::ZERO] => Some((x, y, y.constant())),
            _ => None,
        };
        let operands = match (a.constant(), b.constant(), product(a), product(c)) {
            (_, Some(0.0), ..) => return c,
            (None, Some(1.0), ..) if c == Value::ZERO => return a,
            (Some(a), Some(b), ..) if c.constant().is_none() => {
                return self.fma(c, Value::ONE, (a * b).into());
            }
            (_, Some(outer), Some((x, _, Some(inner))), _) => [x, (inner * outer).into(), c],
            (_, Some(1.0), Some((x, y, _)), _) => [x, y, c],
            (_, Some(1.0), _, Some((x, y, _))) => [x, y, a],
            _ => [a, b, c],
        };
        self.push(Operation::FMA, operands)
    }

    /// Also turns a guard that is only 1 or 0 back into its own guard.
    pub fn select(&mut self, guard: Value, then: Value, otherwise: Value) -> Value {
        match (guard.constant(), self.operands(guard, Operation::SELECT)) {
            _ if then == otherwise => then,
            (Some(guard), _) if guard > 0.0 => then,
            (Some(_), _) => otherwise,
            (_, Some([inner, Value::ONE, Value::ZERO])) => self.select(inner, then, otherwise),
            (_, Some([inner, Value::ZERO, Value::ONE])) => self.select(inner, otherwise, then),
            _ => self.push(Operation::SELECT, [guard, then, otherwise]),
        }
    }

    /// The nodes that `outputs` need, each as late as it can be, which keeps few alive at once.
    pub fn finished(&self, outputs: &[Value]) -> Self {
        let mut graph = Self::new(self.inputs);
        let mut renamed = HashMap::new();
        let rename = |renamed: &HashMap<usize, Value>, value| match value {
            Value::Node(index) => renamed.get(&index).copied().ok_or(index),
            other => Ok(other),
        };
        for &output in outputs {
            let mut stack = Vec::from_iter(rename(&renamed, output).err());
            while let Some(&index) = stack.last() {
                let node = self.nodes[index];
                let operands = node.operands.map(|operand| rename(&renamed, operand));
                if let [Ok(a), Ok(b), Ok(c)] = operands {
                    renamed.insert(index, graph.push(node.operation, [a, b, c]));
                    stack.pop();
                }
                // The oldest first, as in the source.
                stack.extend(operands.into_iter().filter_map(Result::err).min());
            }
            graph.outputs.extend(rename(&renamed, output));
        }
        graph
    }
}
