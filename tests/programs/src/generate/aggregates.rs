//! Structs, arrays, matrices, vectors of truths, and arguments with names.

use super::{Binding, Generator};
use crate::tree::{BOOL, Expression, SCALAR, STRUCTS, Statement, Step, Type};

const ELEMENTS: [&Type; 6] = [
    &SCALAR,
    &SCALAR,
    &BOOL,
    &Type::Number(2),
    &Type::Array(&SCALAR, 2),
    &Type::Struct(0),
];

/// Whether a value of one type has a value of another in it.
fn holds(whole: Type, part: Type) -> bool {
    whole
        .parts()
        .into_iter()
        .any(|it| it == part || holds(it, part))
}

impl Generator<'_> {
    pub(super) fn aggregate_kind(&mut self) -> Type {
        match self.rng.u8(..6) {
            0 => Type::Truth(self.rng.usize(2..=4)),
            1 => Type::Matrix(self.rng.usize(2..=3), self.rng.usize(2..=4)),
            2 | 3 => Type::Struct(self.rng.usize(..STRUCTS.len())),
            _ => self.array_kind(),
        }
    }

    fn array_kind(&mut self) -> Type {
        Type::Array(self.pick(&ELEMENTS), self.rng.usize(1..=4))
    }

    /// Declares a `var`, so that there is a number which is never a constant index.
    pub(super) fn running_index(&mut self) -> Statement {
        let (value, name) = (self.expression(SCALAR, 1), self.fresh_name());
        self.scope.push((name, SCALAR, Binding::Mutable));
        Statement::Bind {
            keyword: "var",
            names: vec![name],
            value,
        }
    }

    fn step(&mut self, whole: Type, part: usize) -> Step {
        let running = self.variable(|kind, binding| (kind, binding) == (SCALAR, Binding::Mutable));
        match (whole, running.filter(|_| self.rng.bool())) {
            (Type::Struct(_), _) => Step::Field(whole, part),
            (_, None) => Step::Element(whole, Expression::Number(part as f32)),
            (_, Some((name, _))) => {
                let offset = Expression::Number(self.pick(&[0.0, 0.5, 1.0, 2.0]));
                Step::Element(
                    whole,
                    Expression::Infix(Expression::Variable(name).into(), "+", offset.into()),
                )
            }
        }
    }

    /// A way into a value, and the type that it leads to.
    pub(super) fn path(&mut self, mut kind: Type) -> (Vec<Step>, Type) {
        let mut path = Vec::new();
        while !kind.parts().is_empty() && self.has_aggregates && !self.seldom(3) {
            let part = self.rng.usize(..kind.parts().len());
            path.push(self.step(kind, part));
            kind = kind.parts()[part];
        }
        (path, kind)
    }

    /// A part of a variable, or of a choice that has it.
    pub(super) fn part(&mut self, wanted: Type) -> Option<Expression> {
        let (name, mut kind) = self.variable(|whole, _| holds(whole, wanted))?;
        let mut value = Expression::Variable(name);
        if self.seldom(8) {
            value = Expression::Conditional([self.comparison(0), value, self.leaf(kind)].into());
        }
        while kind != wanted {
            let parts = kind.parts().into_iter().enumerate();
            let parts = Vec::from_iter(parts.filter(|it| it.1 == wanted || holds(it.1, wanted)));
            let (part, inner) = self.pick(&parts);
            value = Expression::Part(value.into(), self.step(kind, part).into());
            kind = inner;
        }
        Some(value)
    }

    pub(super) fn build(&mut self, kind: Type, depth: usize) -> Expression {
        if let (Type::Array(&element, length), true) = (kind, self.seldom(3)) {
            return Expression::Repeat(self.expression(element, depth).into(), length);
        }
        let parts = kind
            .parts()
            .into_iter()
            .map(|it| self.expression(it, depth / 2))
            .collect();
        Expression::Build(
            kind,
            match kind {
                Type::Struct(index) => {
                    self.name_some(parts, STRUCTS[index].iter().map(|&it| it == SCALAR))
                }
                _ => parts,
            },
        )
    }

    /// Names the last few arguments, and leaves out some of those that have a default.
    pub(super) fn name_some(
        &mut self,
        arguments: Vec<Expression>,
        defaults: impl Iterator<Item = bool>,
    ) -> Vec<Expression> {
        let mut is_naming = false;
        let rewrite = |(name, (argument, has_default))| {
            is_naming |= self.seldom(3);
            match (is_naming, has_default && self.seldom(2)) {
                (false, _) => argument,
                (_, false) => Expression::Named(name, Box::new(argument)),
                (_, true) => Expression::Default,
            }
        };
        arguments
            .into_iter()
            .zip(defaults)
            .enumerate()
            .map(rewrite)
            .collect()
    }

    pub(super) fn aggregate_operation(&mut self, kind: Type, depth: usize) -> Option<Expression> {
        let size = self.rng.usize(2..=3);
        let is_product = self.rng.bool();
        let is_on_left = self.rng.bool();
        let mut product = |left, right| {
            Expression::Product(
                [left, right].map(|it| self.expression(it, depth)).into(),
                size,
            )
        };
        Some(match (kind, is_product) {
            (Type::Number(rows @ 2..), true) if is_on_left => {
                product(Type::Matrix(size, rows), Type::Number(size))
            }
            (Type::Number(columns @ 2..), true) => {
                product(Type::Number(size), Type::Matrix(columns, size))
            }
            (Type::Matrix(columns, rows), true) => {
                product(Type::Matrix(size, rows), Type::Matrix(columns, size))
            }
            (Type::Number(width @ 2..), _) => {
                let kinds = [Type::Truth(width), kind, self.pick(&[kind, SCALAR])];
                Expression::Conditional(kinds.map(|it| self.expression(it, depth)).into())
            }
            (Type::Matrix(columns, rows), _) => match self.rng.u8(..3) {
                0 => Expression::Transpose(
                    self.expression(Type::Matrix(rows, columns), depth).into(),
                    columns,
                ),
                1 => self.infix(kind, &["+", "-"], kind, depth),
                _ => self.infix(SCALAR, &["*"], kind, depth),
            },
            (BOOL, _) => Expression::Reduce(
                self.pick(&["any", "all"]),
                self.expression(Type::Truth(size), depth).into(),
            ),
            _ => return None,
        })
    }

    /// A vector of truths.
    pub(super) fn truths(&mut self, width: usize, depth: usize) -> Expression {
        let (kind, numbers) = (Type::Truth(width), Type::Number(width));
        let others = self.pick(&[(kind, numbers), (BOOL, SCALAR)]);
        match self.rng.u8(..7) {
            0 => Expression::Prefix("!", self.expression(kind, depth).into()),
            1 => self.infix(others.0, &["&&", "||", "!="], kind, depth),
            2 => self.build(kind, depth),
            _ => self.infix(
                numbers,
                &["<", ">", "<=", ">=", "==", "!="],
                others.1,
                depth,
            ),
        }
    }

    pub(super) fn each(&mut self, depth: usize) -> Statement {
        let (kind, array) = match self.variable(|kind, _| matches!(kind, Type::Array(..))) {
            Some((name, kind)) => (kind, Expression::Variable(name)),
            None => {
                let kind = self.array_kind();
                (kind, self.expression(kind, 1))
            }
        };
        let element = (self.fresh_name(), kind.parts()[0]);
        let body = self.loop_body((element.0, element.1, Binding::Fixed), depth);
        Statement::Each {
            element,
            array,
            body,
        }
    }
}
