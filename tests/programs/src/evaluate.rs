//! Runs a tree as a CPU would: with real branches, and only along the path taken.

use std::cmp::Ordering;
use std::ops::Range;

use crate::tree::{BOOL, DEFAULT, Expression, Function, Name, Statement, Step, Type};

/// A truth value is one component, 1 or 0.
type Value = Vec<f32>;

/// How far the language pins the outputs down.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// Every value was a short number, so even fast math has to agree.
    Unrounded,
    Exact,
    /// A routine with an error bound ran. Builds still have to agree with each other.
    Approximate,
    /// A routine met a value outside its domain.
    Open,
}

pub struct Meaning {
    pub outputs: Vec<f32>,
    pub certainty: Certainty,
    /// The size of the largest value on the way. It is infinite after a NaN.
    pub largest: f32,
}

enum Leave {
    Break,
    Continue,
    Return(Vec<Value>),
}

struct Evaluator<'f> {
    functions: &'f [Function],
    /// Later entries shadow earlier ones.
    scope: Vec<(Name, Value)>,
    certainty: Certainty,
    largest: f32,
}

pub fn program(functions: &[Function], mut inputs: &[f32]) -> Meaning {
    let main = functions.len() - 1;
    let arguments = functions[main].parameters.iter().map(|parameter| {
        let components = inputs
            .split_off(..parameter.kind.width())
            .unwrap_or_default();
        let read = |(kind, &it)| {
            if kind == BOOL {
                f32::from(it > 0.0)
            } else {
                it
            }
        };
        parameter
            .kind
            .scalars()
            .into_iter()
            .zip(components)
            .map(read)
            .collect()
    });
    let mut evaluator = Evaluator {
        functions,
        scope: Vec::new(),
        certainty: Certainty::Unrounded,
        largest: 0.0,
    };
    Meaning {
        outputs: evaluator.invoke(main, arguments.collect()).concat(),
        certainty: evaluator.certainty,
        largest: evaluator.largest,
    }
}

/// Applies `f` to each component, with scalars broadcast.
fn componentwise(arguments: &[Value], mut f: impl FnMut(&[f32]) -> f32) -> Value {
    let width = arguments.iter().map(Vec::len).max().unwrap_or(0);
    let at = |component: usize| Vec::from_iter(arguments.iter().map(|it| it[component % it.len()]));
    (0..width).map(|component| f(&at(component))).collect()
}

fn infix(operator: &str, a: f32, b: f32) -> f32 {
    let order = a.partial_cmp(&b);
    let (less, greater) = (
        order == Some(Ordering::Less),
        order == Some(Ordering::Greater),
    );
    match operator {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" => a / b,
        "<" => f32::from(less),
        ">" => f32::from(greater),
        "<=" => f32::from(!greater),
        ">=" => f32::from(!less),
        "==" => f32::from(!less && !greater),
        "!=" => f32::from(less || greater),
        "&&" => a * b,
        "||" => a.max(b),
        _ => b,
    }
}

impl Evaluator<'_> {
    fn doubt(&mut self, certainty: Certainty) {
        self.certainty = self.certainty.max(certainty);
    }

    fn invoke(&mut self, index: usize, arguments: Vec<Value>) -> Vec<Value> {
        let function = &self.functions[index];
        let names = function.parameters.iter().map(|parameter| parameter.name);
        let caller = std::mem::replace(&mut self.scope, names.zip(arguments).collect());
        let leave = self.block(&function.body);
        self.scope = caller;
        match leave {
            Err(Leave::Return(results)) => results,
            _ => unreachable!("a generated function ends in a return"),
        }
    }

    fn block(&mut self, statements: &[Statement]) -> Result<(), Leave> {
        let outer = self.scope.len();
        let leave = statements
            .iter()
            .try_for_each(|statement| self.statement(statement));
        self.scope.truncate(outer);
        leave
    }

    fn statement(&mut self, statement: &Statement) -> Result<(), Leave> {
        match statement {
            Statement::Bind { names, value, .. } => {
                let values = match value {
                    Expression::Call(callee, arguments) => self.call(*callee, arguments),
                    _ => vec![self.value(value)],
                };
                self.scope.extend(names.iter().copied().zip(values));
            }
            Statement::Assign {
                name,
                path,
                components,
                operator,
                value,
            } => {
                let (value, mut new) = (self.value(value), self.variable(*name).clone());
                let mut part = &mut new[..];
                for step in path {
                    part = &mut part[self.follow(step)];
                }
                let all = Vec::from_iter(0..part.len());
                let components = if components.is_empty() {
                    &all
                } else {
                    components
                };
                for (position, &at) in components.iter().enumerate() {
                    part[at] = infix(operator, part[at], value[position % value.len()]);
                }
                self.note(&new);
                *self.variable(*name) = new;
            }
            Statement::If(arms, otherwise) => {
                let taken = arms.iter().find(|(test, _)| self.value(test)[0] > 0.0);
                self.block(taken.map_or(otherwise, |(_, body)| body))?;
            }
            Statement::For {
                index,
                start,
                end,
                body,
            } => {
                let steps = self.value(start)[0] as u8..self.value(end)[0] as u8;
                self.repeat(*index, steps.map(|it| vec![f32::from(it)]), body)?;
            }
            Statement::Each {
                element: (name, kind),
                array,
                body,
            } => {
                let array = self.value(array);
                self.repeat(*name, array.chunks(kind.width()).map(Vec::from), body)?;
            }
            Statement::Break => return Err(Leave::Break),
            Statement::Continue => return Err(Leave::Continue),
            Statement::Return(values) => return Err(Leave::Return(self.values(values))),
        }
        Ok(())
    }

    fn repeat(
        &mut self,
        name: Name,
        values: impl Iterator<Item = Value>,
        body: &[Statement],
    ) -> Result<(), Leave> {
        for value in values {
            self.scope.push((name, value));
            let leave = self.block(body);
            self.scope.pop();
            match leave {
                Ok(()) | Err(Leave::Continue) => {}
                Err(Leave::Break) => break,
                Err(leave) => return Err(leave),
            }
        }
        Ok(())
    }

    /// The scalars that a step leads to.
    fn follow(&mut self, step: &Step) -> Range<usize> {
        let (parts, at) = match step {
            Step::Field(whole, at) => (whole.parts(), *at),
            Step::Element(whole, index) => {
                let (parts, index) = (whole.parts(), self.value(index)[0]);
                let at = (0..parts.len()).rfind(|&it| index >= it as f32);
                (parts, at.unwrap_or(0))
            }
        };
        let start = parts[..at].iter().copied().map(Type::width).sum();
        start..start + parts[at].width()
    }

    /// Each sum rounds as `dot` does.
    fn product(&mut self, left: &[f32], right: &[f32], terms: usize) -> Value {
        let (rows, mut result) = (left.len() / terms, Vec::new());
        for (column, row) in right
            .chunks(terms)
            .flat_map(|it| (0..rows).map(move |row| (it, row)))
        {
            let mut sum = left[row] * column[0];
            for term in 1..terms {
                let (a, b) = (left[term * rows + row], column[term]);
                self.note(&[sum, a * b]);
                sum = a.mul_add(b, sum);
            }
            result.push(sum);
        }
        result
    }

    fn variable(&mut self, name: Name) -> &mut Value {
        let entry = self.scope.iter_mut().rfind(|entry| entry.0 == name);
        &mut entry.expect("a generated name is in scope").1
    }

    fn values(&mut self, expressions: &[Expression]) -> Vec<Value> {
        expressions
            .iter()
            .map(|expression| self.value(expression))
            .collect()
    }

    fn note(&mut self, value: &[f32]) {
        let sizes = value.iter().map(|x| x.abs().min(f32::INFINITY));
        self.largest = sizes.fold(self.largest, f32::max);
        if !value
            .iter()
            .all(|x| x.abs() <= 32.0 && (x * 16.0).fract() == 0.0)
        {
            self.doubt(Certainty::Exact);
        }
    }

    fn value(&mut self, expression: &Expression) -> Value {
        let value = match expression {
            Expression::Number(value) => vec![*value],
            Expression::Variable(name) => self.variable(*name).clone(),
            Expression::Prefix("!", inner) => self.value(inner).iter().map(|x| 1.0 - x).collect(),
            Expression::Prefix(_, inner) => self.value(inner).iter().map(|x| -x).collect(),
            Expression::Infix(left, operator, right) => {
                let operands = [self.value(left), self.value(right)];
                componentwise(&operands, |x| infix(operator, x[0], x[1]))
            }
            Expression::Conditional(parts) => match self.value(&parts[0])[..] {
                [test] => self.value(&parts[if test > 0.0 { 1 } else { 2 }]),
                _ => componentwise(&self.values(&parts[..]), |x| {
                    x[if x[0] > 0.0 { 1 } else { 2 }]
                }),
            },
            Expression::Swizzle(vector, components) => {
                let vector = self.value(vector);
                components.iter().map(|&at| vector[at]).collect()
            }
            Expression::Index(vector, at) => vec![self.value(vector)[*at]],
            Expression::Construct(width, parts) => self
                .values(parts)
                .concat()
                .into_iter()
                .cycle()
                .take(*width)
                .collect(),
            Expression::Builtin(name, arguments) => {
                componentwise(&self.values(arguments), |x| self.builtin(name, x))
            }
            Expression::Call(callee, arguments) => self.call(*callee, arguments).concat(),
            Expression::Part(whole, step) => self.value(whole)[self.follow(step)].to_vec(),
            Expression::Build(_, parts) => self.values(parts).concat(),
            Expression::Repeat(element, count) => self.value(element).repeat(*count),
            Expression::Product(factors, terms) => {
                let factors = self.values(&factors[..]);
                self.product(&factors[0], &factors[1], *terms)
            }
            Expression::Transpose(matrix, rows) => {
                let matrix = self.value(matrix);
                (0..*rows)
                    .flat_map(|row| matrix.chunks(*rows).map(move |it| it[row]))
                    .collect()
            }
            Expression::Reduce("any", truths) => vec![f32::from(self.value(truths).contains(&1.0))],
            Expression::Reduce(_, truths) => vec![f32::from(!self.value(truths).contains(&0.0))],
            Expression::Named(_, value) => self.value(value),
            Expression::Default => vec![DEFAULT],
        };
        self.note(&value);
        value
    }

    fn call(&mut self, callee: usize, arguments: &[Expression]) -> Vec<Value> {
        let arguments = self.values(arguments);
        if !self.functions[callee].is_scalar() {
            return self.invoke(callee, arguments);
        }
        let scalars = |x: &[f32]| x.iter().map(|&scalar| vec![scalar]).collect();
        vec![componentwise(&arguments, |x| {
            self.invoke(callee, scalars(x))[0][0]
        })]
    }

    fn builtin(&mut self, name: &str, x: &[f32]) -> f32 {
        let is_intrinsic = matches!(name, "fma" | "fmag" | "select");
        if !is_intrinsic && !x.iter().all(|x| x.is_finite()) {
            self.doubt(Certainty::Open);
        }
        match name {
            "fma" => x[0].mul_add(x[1], x[2]),
            "fmag" if x[4] > 0.0 => x[0].mul_add(x[1], x[2]),
            "fmag" => x[3],
            "select" => x[if x[2] > 0.0 { 0 } else { 1 }],
            "abs" => x[0].abs(),
            "min" => x[0].min(x[1]),
            "max" => x[0].max(x[1]),
            "clamp" => x[0].max(x[1]).min(x[2]),
            "saturate" => x[0].clamp(0.0, 1.0),
            "sign" => f32::from(x[0] > 0.0) - f32::from(x[0] < 0.0),
            "step" => f32::from(x[1] >= x[0]),
            "floor" => x[0].floor(),
            "ceil" => x[0].ceil(),
            "round" => x[0].round_ties_even(),
            "trunc" => x[0].trunc(),
            "fract" => x[0] - x[0].floor(),
            _ => self.approximate(name, x),
        }
    }

    fn approximate(&mut self, name: &str, x: &[f32]) -> f32 {
        self.doubt(Certainty::Approximate);
        match name {
            "sqrt" => x[0].sqrt(),
            "sin" => x[0].sin(),
            "exp2" => x[0].exp2(),
            "div" => x[0] / x[1],
            "tanh" => x[0].tanh(),
            _ => x[0] * (1.0 - x[2]) + x[1] * x[2],
        }
    }
}
