//! A straight-line program of native operations, simplified as any compiler would.

use std::collections::HashMap;

use fmag_gpu::internal::{self as engine, Dataflow};

use super::{Operation, schedule};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Input(usize),
    Node(usize),
    /// The bits of an `f32`.
    Constant(u32),
    /// One of the values that the host computes. Nothing may be assumed about it.
    Uniform(usize),
}

impl Value {
    pub const ZERO: Self = Self::Constant(0);
    pub const ONE: Self = Self::Constant(1.0_f32.to_bits());

    fn is_literal(self) -> bool {
        matches!(self, Self::Constant(_) | Self::Uniform(_))
    }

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
    pub uniforms: Vec<f32>,
    known: HashMap<Node, Value>,
}

impl Graph {
    pub fn new(inputs: usize) -> Self {
        Self {
            inputs,
            nodes: Vec::new(),
            outputs: Vec::new(),
            uniforms: Vec::new(),
            known: HashMap::new(),
        }
    }

    pub fn uniform(&mut self, value: f32) -> Value {
        self.uniforms.push(value);
        Value::Uniform(self.uniforms.len() - 1)
    }

    /// The number that a constant or a uniform is now.
    pub fn literal(&self, value: Value) -> Option<f32> {
        match value {
            Value::Uniform(index) => Some(self.uniforms[index]),
            _ => value.constant(),
        }
    }

    /// Folds constants, hoists what depends on uniforms alone, and shares equal nodes.
    pub fn push(&mut self, operation: Operation, operands: [Value; 3]) -> Value {
        if let [Some(a), Some(b), Some(c)] = operands.map(Value::constant) {
            return operation.apply([a, b, c]).into();
        }
        let node = Node {
            operation,
            operands,
        };
        if let Some(&known) = self.known.get(&node) {
            return known;
        }
        let value = match operands.map(|it| self.literal(it)) {
            [Some(a), Some(b), Some(c)] => self.uniform(operation.apply([a, b, c])),
            _ => self.append(node),
        };
        self.known.insert(node, value);
        value
    }

    fn append(&mut self, node: Node) -> Value {
        self.nodes.push(node);
        Value::Node(self.nodes.len() - 1)
    }

    /// Multiplies instead, where the host can find the reciprocal.
    pub fn divide(&mut self, a: Value, b: Value) -> Value {
        if b.is_literal() {
            let reciprocal = self.push(Operation::DIV, [Value::ONE, b, Value::ZERO]);
            return self.fma(a, reciprocal, Value::ZERO);
        }
        self.push(Operation::DIV, [a, b, Value::ZERO])
    }

    fn operands(&self, value: Value, operation: Operation) -> Option<[Value; 3]> {
        let Value::Node(index) = value else {
            return None;
        };
        let node = self.nodes[index];
        (node.operation == operation).then_some(node.operands)
    }

    /// Also drops ones and zeros, merges literal factors, and contracts a product into a sum.
    pub fn fma(&mut self, a: Value, b: Value, c: Value) -> Value {
        let (a, b) = if a.is_literal() { (b, a) } else { (a, b) };
        if a.is_literal() && !c.is_literal() {
            let product = self.push(Operation::FMA, [a, b, Value::ZERO]);
            return self.fma(c, Value::ONE, product);
        }
        let product = |value| match self.operands(value, Operation::FMA)? {
            [x, y, Value::ZERO] => Some((x, y)),
            _ => None,
        };
        let operands = match (b, product(a), product(c)) {
            (Value::ZERO, ..) => return c,
            (Value::ONE, ..) if c == Value::ZERO => return a,
            (Value::ONE, Some((x, y)), _) => [x, y, c],
            (Value::ONE, _, Some((x, y))) => [x, y, a],
            (_, Some((x, inner)), _) if b.is_literal() && inner.is_literal() => {
                [x, self.push(Operation::FMA, [inner, b, Value::ZERO]), c]
            }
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

    /// Only the nodes that `outputs` need, in a good order.
    pub fn finished(&self, outputs: &[Value]) -> Self {
        let mut graph = Self::new(self.inputs);
        graph.uniforms = self.uniforms.clone();
        let mut renamed = HashMap::new();
        for index in schedule::order(&self.nodes, outputs) {
            let mut node = self.nodes[index];
            node.operands = node.operands.map(|it| *renamed.get(&it).unwrap_or(&it));
            renamed.insert(Value::Node(index), graph.append(node));
        }
        for output in outputs {
            let output = match *renamed.get(output).unwrap_or(output) {
                literal if literal.is_literal() => graph.append(Node {
                    operation: Operation::COPY,
                    operands: [literal, Value::ZERO, Value::ZERO],
                }),
                value => value,
            };
            graph.outputs.push(output);
        }
        graph
    }

    /// The same for the engine's interpreter.
    pub fn dataflow(&self) -> Dataflow {
        let value = |&value: &Value| match value {
            Value::Input(index) => engine::Value::Input(index),
            Value::Node(index) => engine::Value::Result(index),
            Value::Constant(bits) => engine::Value::Literal(bits),
            Value::Uniform(index) => engine::Value::Literal(self.uniforms[index].to_bits()),
        };
        let node = |node: &Node| engine::Node {
            operation: node.operation.spelling(),
            operands: node.operands[..node.operation.arity()]
                .iter()
                .map(value)
                .collect(),
        };
        Dataflow {
            inputs: self.inputs,
            nodes: self.nodes.iter().map(node).collect(),
            outputs: self.outputs.iter().map(value).collect(),
        }
    }
}
