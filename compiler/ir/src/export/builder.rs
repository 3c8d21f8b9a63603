//! Appends native operations, and simplifies them where that keeps every value.

use rustc_hash::FxHashMap;

use super::native::{Node, Operation, Rounding, Value};

#[derive(Default)]
pub(super) struct Builder {
    pub nodes: Vec<Node>,
    indices: FxHashMap<Node, usize>,
    /// For each node, whether it stays at or above zero however a device rounds.
    is_never_negative: Vec<bool>,
}

impl Builder {
    /// The operands of `value`, if `operation` made it.
    pub fn operands(&self, value: Value, operation: Operation) -> Option<[Value; 3]> {
        let node = self.nodes[value.node()?];
        (node.operation == operation).then_some(node.operands)
    }

    pub fn is_never_negative(&self, value: Value) -> bool {
        match value {
            Value::Node(index) => self.is_never_negative[index],
            _ => value.constant().is_some_and(|number| number >= 0.0),
        }
    }

    pub fn apply(&mut self, operation: Operation, operands: &[Value]) -> Value {
        let operands = std::array::from_fn(|index| *operands.get(index).unwrap_or(&Value::ZERO));
        match (operation, operands.map(Value::constant)) {
            (Operation::Min, [Some(a), Some(b), _]) => a.min(b).into(),
            (Operation::Max, [Some(a), Some(b), _]) => a.max(b).into(),
            (Operation::Abs, [Some(a), ..]) => a.abs().into(),
            _ => self.push(operation, operands, Rounding::Strict),
        }
    }

    pub fn fma(&mut self, [a, b, c]: [Value; 3], rounding: Rounding) -> Value {
        let operands = match [a, b, c].map(Value::constant) {
            [Some(a), Some(b), Some(c)] => return a.mul_add(b, c).into(),
            [Some(a), Some(b), None] if f64::from(a * b) == f64::from(a) * f64::from(b) => {
                [c, Value::ONE, (a * b).into()]
            }
            [Some(_), None, _] => [b, a, c],
            _ => [a, b, c],
        };
        match operands {
            [copied, Value::ONE, Value::ZERO] => copied,
            _ => self.push(Operation::Fma, operands, rounding),
        }
    }

    pub fn negate(&mut self, value: Value) -> Value {
        self.fma([value, Value::MINUS_ONE, Value::ZERO], Rounding::Strict)
    }

    pub fn select(&mut self, guard: Value, then: Value, otherwise: Value) -> Value {
        let operands = match (guard.constant(), self.operands(guard, Operation::Select)) {
            _ if then == otherwise => return then,
            (Some(guard), _) => return if guard > 0.0 { then } else { otherwise },
            (_, Some([inner, Value::ONE, Value::ZERO])) => [inner, then, otherwise],
            (_, Some([inner, Value::ZERO, Value::ONE])) => [inner, otherwise, then],
            _ => [guard, then, otherwise],
        };
        self.push(Operation::Select, operands, Rounding::Strict)
    }

    fn push(&mut self, operation: Operation, operands: [Value; 3], rounding: Rounding) -> Value {
        let node = Node {
            operation,
            operands,
            rounding,
        };
        let next = self.nodes.len();
        let index = *self.indices.entry(node).or_insert(next);
        if index == next {
            let [a, b, c] = operands.map(|operand| self.is_never_negative(operand));
            self.is_never_negative.push(match operation {
                Operation::Fma => c && (a && b || operands[0] == operands[1]),
                Operation::Select => b && c,
                Operation::Min | Operation::Div => a && b,
                Operation::Max => a || b,
                Operation::Abs | Operation::Exp | Operation::Exp2 => true,
                Operation::Sqrt | Operation::Rsqrt | Operation::Pow => a,
                _ => false,
            });
            self.nodes.push(node);
        }
        Value::Node(index)
    }
}
