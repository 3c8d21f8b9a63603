//! The statements that compute the outputs.
//!
//! A value gets a variable if its author named it, if it is read twice or if it is long. The machine
//! tests `x > 0` and nothing else, so comparisons and logic are put together again here.

use rustc_hash::FxHashMap;

use super::Language;
use super::dialect::Type;
use super::native::{Graph, Node, Operation, Rounding, Value};
use super::writer::Writer;

/// A longer expression gets a variable.
const LONGEST_PART: usize = 40;

/// How tightly an expression holds together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binds {
    Loosely,
    Comparison,
    Sum,
    Product,
    Prefix,
    Whole,
}

type Expression = (String, Binds);

/// What `value > 0` says.
#[derive(Clone, Copy)]
enum Test {
    Greater(Value, Value),
    /// Whether a value's own test comes out so.
    Is(Value, bool),
    /// That, joined to the test of a second value by `&&` or `||`.
    Joined(Value, bool, &'static str, Value),
}

#[derive(Clone, Default)]
struct Readers {
    of_number: usize,
    of_test: usize,
}

struct Body<'b> {
    graph: &'b Graph,
    writer: &'b mut Writer,
    hidden: &'b FxHashMap<Value, String>,
    readers: Vec<Readers>,
    numbers: FxHashMap<Value, Expression>,
    tests: FxHashMap<Value, Expression>,
    temporaries: usize,
}

/// Gives an expression for each output. `given` names the components of the inputs and uniforms.
pub(super) fn write(
    graph: &Graph,
    given: FxHashMap<Value, String>,
    writer: &mut Writer,
) -> Vec<String> {
    let hidden = &super::hidden::declare(graph, &given, writer);
    let whole = |(value, name)| (value, (name, Binds::Whole));
    let mut body = Body {
        graph,
        writer,
        hidden,
        readers: vec![Readers::default(); graph.nodes.len()],
        numbers: given.into_iter().map(whole).collect(),
        tests: FxHashMap::default(),
        temporaries: 0,
    };
    body.count_readers();
    (0..graph.nodes.len()).for_each(|index| body.define(index));
    let outputs = graph.outputs.iter();
    outputs.map(|&it| body.number(it, Binds::Loosely)).collect()
}

fn enclosed((text, binds): &Expression, least: Binds) -> String {
    match *binds < least {
        true => format!("({text})"),
        false => text.clone(),
    }
}

impl Body<'_> {
    fn count_readers(&mut self) {
        self.read(&self.graph.outputs, &[]);
        for (index, node) in self.graph.nodes.iter().enumerate().rev() {
            if self.readers[index].of_test > 0 {
                match self.test_of(Value::Node(index)) {
                    Test::Greater(a, b) => self.read(&[a, b], &[]),
                    Test::Is(a, _) => self.read(&[], &[a]),
                    Test::Joined(a, _, _, b) => self.read(&[], &[a, b]),
                }
            }
            let [a, b, c] = node.operands;
            match node.operation {
                _ if self.readers[index].of_number == 0 => {}
                Operation::Select => self.read(&[b, c], &[a]),
                Operation::Fract if self.writer.language == Language::C => self.read(&[a, a], &[]),
                _ => self.read(node.reads(), &[]),
            }
        }
    }

    fn read(&mut self, numbers: &[Value], tests: &[Value]) {
        (numbers.iter().filter_map(|it| it.node())).for_each(|it| self.readers[it].of_number += 1);
        (tests.iter().filter_map(|it| it.node())).for_each(|it| self.readers[it].of_test += 1);
    }

    fn test_of(&self, value: Value) -> Test {
        let plain = Test::Greater(value, Value::ZERO);
        let Some(index) = value.node() else {
            return plain;
        };
        let node = self.graph.nodes[index];
        let holds = |value: Value| value.constant().map(|number| number > 0.0);
        let is_only_tested =
            self.readers[index].of_number == 0 && !self.graph.names.contains_key(&index);
        match (node.operation, node.operands) {
            (Operation::Select, [guard, a, b]) => match (holds(a), holds(b)) {
                (Some(a), Some(b)) if a != b => Test::Is(guard, a),
                (None, Some(b)) => Test::Joined(guard, !b, if b { "||" } else { "&&" }, a),
                (Some(a), None) => Test::Joined(guard, a, if a { "||" } else { "&&" }, b),
                _ => plain,
            },
            (Operation::Fma, [a, b, c])
                if is_only_tested && node.rounding != Rounding::Essential =>
            {
                match (b, c.constant()) {
                    (Value::MINUS_ONE, _) => Test::Greater(c, a),
                    (Value::ONE, Some(c)) => Test::Greater(a, (-c).into()),
                    _ => plain,
                }
            }
            _ => plain,
        }
    }

    fn define(&mut self, index: usize) {
        let (value, mut name) = (Value::Node(index), self.graph.names.get(&index));
        let Readers { of_number, of_test } = self.readers[index];
        if of_number > 0 {
            let number = self.compute(&self.graph.nodes[index]);
            let number = self.settle(number, Type::Numbers(1), name.take(), of_number);
            self.numbers.insert(value, number);
        }
        if of_test > 0 {
            let test = self.compute_test(value);
            let test = self.settle(test, Type::Truth, name, of_test);
            self.tests.insert(value, test);
        }
    }

    /// Leaves an expression to its one reader, or gives it a variable.
    fn settle(
        &mut self,
        it: Expression,
        kind: Type,
        name: Option<&String>,
        readers: usize,
    ) -> Expression {
        let is_variable =
            it.0.bytes()
                .all(|it| it.is_ascii_alphanumeric() || it == b'_');
        if name.is_none() && (is_variable || readers == 1 && it.0.len() <= LONGEST_PART) {
            return it;
        }
        let wish = name.cloned().unwrap_or_else(|| {
            self.temporaries += 1;
            format!("t{}", self.temporaries)
        });
        (self.writer.declare(&wish, kind, &it.0), Binds::Whole)
    }

    fn number(&mut self, value: Value, least: Binds) -> String {
        let expression = self.numbers.entry(value).or_insert_with(|| {
            let text = self.writer.number(value.constant().unwrap_or_default());
            let is_negative = text.starts_with('-');
            (
                text,
                if is_negative {
                    Binds::Prefix
                } else {
                    Binds::Whole
                },
            )
        });
        enclosed(expression, least)
    }

    fn test(&mut self, value: Value, least: Binds) -> String {
        match self.tests.get(&value) {
            Some(test) => enclosed(test, least),
            None => enclosed(&self.compute_test(value), least),
        }
    }

    fn compute_test(&mut self, value: Value) -> Expression {
        match self.test_of(value) {
            Test::Greater(a, b) => {
                let is_reversed = a.constant().is_some();
                let [a, b] = [a, b].map(|it| self.number(it, Binds::Sum));
                match is_reversed {
                    true => (format!("{b} < {a}"), Binds::Comparison),
                    false => (format!("{a} > {b}"), Binds::Comparison),
                }
            }
            Test::Is(a, holds) => self.outcome(a, holds),
            Test::Joined(a, holds, operator, b) => {
                let a = enclosed(&self.outcome(a, holds), Binds::Comparison);
                let b = self.test(b, Binds::Comparison);
                (format!("{a} {operator} {b}"), Binds::Loosely)
            }
        }
    }

    fn outcome(&mut self, value: Value, holds: bool) -> Expression {
        match (holds, self.tests.get(&value)) {
            // `<=` would be false with a NaN.
            (false, _) => (
                format!("!{}", self.test(value, Binds::Whole)),
                Binds::Prefix,
            ),
            (true, Some(test)) => test.clone(),
            (true, None) => self.compute_test(value),
        }
    }

    fn compute(&mut self, node: &Node) -> Expression {
        let (language, [a, b, c]) = (self.writer.language, node.operands);
        match node.operation {
            Operation::Fma if node.rounding != Rounding::Essential => match (b, c) {
                (Value::MINUS_ONE, Value::ZERO) => {
                    (format!("-{}", self.number(a, Binds::Whole)), Binds::Prefix)
                }
                (_, Value::ZERO) => self.infix(a, '*', b),
                (Value::MINUS_ONE, _) => self.infix(c, '-', a),
                (Value::ONE, _) => match c.constant().filter(|&number| number < 0.0) {
                    Some(negative) => self.infix(a, '-', (-negative).into()),
                    None => self.infix(a, '+', c),
                },
                _ => self.call(node),
            },
            Operation::Div => self.infix(a, '/', b),
            Operation::Select if language == Language::Wgsl => {
                let [then, otherwise] = [b, c].map(|it| self.number(it, Binds::Loosely));
                let test = self.test(a, Binds::Loosely);
                (format!("select({otherwise}, {then}, {test})"), Binds::Whole)
            }
            Operation::Select => {
                let [then, otherwise] = [b, c].map(|it| self.number(it, Binds::Sum));
                let test = self.test(a, Binds::Comparison);
                (format!("{test} ? {then} : {otherwise}"), Binds::Loosely)
            }
            Operation::Rsqrt if language == Language::C => (
                format!("1.0f / sqrtf({})", self.number(a, Binds::Loosely)),
                Binds::Product,
            ),
            Operation::Fract if language == Language::C => {
                let a = self.number(a, Binds::Whole);
                (format!("{a} - floorf({a})"), Binds::Sum)
            }
            _ => self.call(node),
        }
    }

    fn infix(&mut self, a: Value, operator: char, b: Value) -> Expression {
        let (binds, right) = match operator {
            '+' | '-' => (Binds::Sum, Binds::Product),
            _ => (Binds::Product, Binds::Prefix),
        };
        let (a, b) = (self.number(a, binds), self.number(b, right));
        (format!("{a} {operator} {b}"), binds)
    }

    fn call(&mut self, node: &Node) -> Expression {
        let argument = |&value: &Value| match self.hidden.get(&value) {
            Some(name) if node.rounding == Rounding::Essential => name.clone(),
            _ => self.number(value, Binds::Loosely),
        };
        let arguments = Vec::from_iter(node.reads().iter().map(argument)).join(", ");
        let function = self.writer.language.function(node.operation);
        (format!("{function}({arguments})"), Binds::Whole)
    }
}
