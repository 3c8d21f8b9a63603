//! Makes well-typed programs at random.

mod aggregates;

use fastrand::Rng;

use crate::tree::{BOOL, Expression, Function, Name, Parameter, SCALAR, Statement, Type};

const NUMBERS: [f32; 12] = [0.0, 1.0, 1.0, 2.0, 2.0, 0.5, 0.25, 3.0, 1.5, 4.0, 0.1, 7.3];
const EXACT_BUILTINS: [(&str, usize); 16] = [
    ("abs", 1),
    ("abs", 1),
    ("min", 2),
    ("max", 2),
    ("clamp", 3),
    ("saturate", 1),
    ("sign", 1),
    ("step", 2),
    ("floor", 1),
    ("ceil", 1),
    ("round", 1),
    ("trunc", 1),
    ("fract", 1),
    ("fma", 3),
    ("fmag", 5),
    ("select", 3),
];
const APPROXIMATE_BUILTINS: [(&str, usize); 6] = [
    ("sqrt", 1),
    ("sin", 1),
    ("exp2", 1),
    ("div", 2),
    ("tanh", 1),
    ("mix", 3),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Binding {
    Fixed,
    Mutable,
    LoopIndex,
}

struct Generator<'g> {
    rng: &'g mut Rng,
    callees: &'g [Function],
    results: Vec<Type>,
    /// Later entries shadow earlier ones.
    scope: Vec<(Name, Type, Binding)>,
    names: usize,
    loops: usize,
    approximates: bool,
    /// Whether it uses more than scalars and vectors.
    has_aggregates: bool,
}

pub fn program(rng: &mut Rng, has_aggregates: bool) -> Vec<Function> {
    let (count, approximates) = (rng.usize(1..=3), rng.u8(..5) == 0);
    let mut functions = Vec::new();
    for index in 0..count {
        let generator = Generator {
            rng,
            callees: &functions,
            results: Vec::new(),
            scope: Vec::new(),
            names: 0,
            loops: 0,
            approximates,
            has_aggregates,
        };
        functions.push(generator.function(index + 1 == count));
    }
    functions
}

pub fn inputs(rng: &mut Rng, main: &Function) -> Vec<f32> {
    let is_tame = rng.bool();
    let mut component = |range: Option<(f32, f32)>| match (range, rng.u8(..12)) {
        (Some((low, high)), roll) if is_tame || roll < 4 => {
            low + (high - low) * f32::from(rng.u8(..=4)) / 4.0
        }
        (Some((low, high)), _) => low + (high - low) * rng.f32(),
        (None, roll) if is_tame || roll < 4 => f32::from(rng.i8(-6..=6)) / 2.0,
        (None, 4) => f32::INFINITY.copysign(rng.f32() - 0.5),
        (None, _) => rng.f32() * 8.0 - 4.0,
    };
    let ranges = main
        .parameters
        .iter()
        .flat_map(|it| vec![it.range; it.kind.width()]);
    ranges.map(&mut component).collect()
}

impl Generator<'_> {
    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())]
    }

    /// Whether to use one of the constructs for aggregates, once in so many times.
    fn seldom(&mut self, times: u8) -> bool {
        self.has_aggregates && self.rng.u8(..times) == 0
    }

    fn kind(&mut self) -> Type {
        if self.seldom(3) {
            return self.aggregate_kind();
        }
        match self.rng.usize(..9) {
            0 => BOOL,
            width @ 2..=4 => Type::Number(width),
            _ => SCALAR,
        }
    }

    fn function(mut self, is_main: bool) -> Function {
        let is_scalar = self.rng.u8(..4) == 0;
        let mut parameters = Vec::new();
        for name in 0..self.rng.usize(1..=3) {
            let kind = if is_scalar { SCALAR } else { self.kind() };
            // The default of a field need not lie in the range.
            let takes_range = !kind.scalars().contains(&BOOL) && !matches!(kind, Type::Struct(_));
            let is_ranged = is_main && takes_range && self.rng.u8(..3) == 0;
            let range = is_ranged.then(|| self.pick(&[(0.0, 1.0), (-1.0, 1.0), (1.0, 5.0)]));
            self.scope.push((name, kind, Binding::Fixed));
            let has_default = !is_main && kind == SCALAR && self.seldom(2);
            parameters.push(Parameter {
                name,
                kind,
                range,
                has_default,
            });
        }
        self.names = parameters.len();
        self.results = match is_scalar {
            true => vec![SCALAR],
            false => (0..self.pick(&[1, 1, 2, 3])).map(|_| self.kind()).collect(),
        };
        let mut body = vec![self.bind("var"), self.bind("var")];
        if self.has_aggregates {
            body.push(self.running_index());
        }
        body.extend((0..self.rng.usize(1..=5)).map(|_| self.statement(3)));
        body.push(self.result());
        Function {
            parameters,
            results: self.results,
            body,
        }
    }

    fn result(&mut self) -> Statement {
        let kinds = self.results.clone();
        Statement::Return(
            kinds
                .into_iter()
                .map(|kind| self.expression(kind, 2))
                .collect(),
        )
    }

    fn block(&mut self, depth: usize, may_leave: bool) -> Vec<Statement> {
        let outer = self.scope.len();
        let mut block = Vec::from_iter((0..self.rng.usize(..=3)).map(|_| self.statement(depth)));
        match self.rng.u8(..6) {
            0 if may_leave => block.push(self.result()),
            1 | 2 if may_leave && self.loops > 0 => block.push(Statement::Break),
            3 if may_leave && self.loops > 0 => block.push(Statement::Continue),
            _ => {}
        }
        self.scope.truncate(outer);
        block
    }

    fn statement(&mut self, depth: usize) -> Statement {
        match self.rng.u8(..12) {
            0..4 if depth > 0 => {
                let count = self.pick(&[1, 1, 1, 2, 3]);
                let arm = |_| (self.expression(BOOL, 2), self.block(depth - 1, true));
                let arms = (0..count).map(arm).collect();
                let has_else = self.rng.bool();
                Statement::If(
                    arms,
                    if has_else {
                        self.block(depth - 1, true)
                    } else {
                        Vec::new()
                    },
                )
            }
            4 | 5 if depth > 1 && self.seldom(2) => self.each(depth),
            4 | 5 if depth > 1 => self.repetition(depth),
            6 => self.bind("let"),
            7 => self.bind("var"),
            _ => self.assignment().unwrap_or_else(|| self.bind("var")),
        }
    }

    fn repetition(&mut self, depth: usize) -> Statement {
        let outer = self.variable(|_, binding| binding == Binding::LoopIndex);
        let start = Expression::Number(self.pick(&[0.0, 0.0, 1.0]));
        let end = match outer.filter(|_| self.rng.bool()) {
            Some((outer, _)) => Expression::Variable(outer),
            None => Expression::Number(f32::from(self.rng.u8(1..=6))),
        };
        let index = self.fresh_name();
        let body = self.loop_body((index, SCALAR, Binding::LoopIndex), depth);
        Statement::For {
            index,
            start,
            end,
            body,
        }
    }

    fn loop_body(&mut self, variable: (Name, Type, Binding), depth: usize) -> Vec<Statement> {
        self.scope.push(variable);
        self.loops += 1;
        let mut body = Vec::from_iter(self.assignment());
        body.extend(self.block(depth - 1, false));
        self.loops -= 1;
        self.scope.pop();
        body
    }

    fn fresh_name(&mut self) -> Name {
        self.names += 1;
        self.names - 1
    }

    fn bind(&mut self, keyword: &'static str) -> Statement {
        let binding = if keyword == "var" {
            Binding::Mutable
        } else {
            Binding::Fixed
        };
        let tuple = self
            .callees
            .iter()
            .position(|callee| callee.results.len() > 1);
        let (kinds, value) = match tuple.filter(|_| keyword == "let" && self.rng.bool()) {
            Some(callee) => (
                self.callees[callee].results.clone(),
                self.call(callee, 1, 2),
            ),
            None => {
                let kind = self.kind();
                (vec![kind], self.expression(kind, 3))
            }
        };
        let shadows = kinds.len() == 1 && self.rng.u8(..6) == 0;
        let mut names = Vec::new();
        for kind in kinds {
            let name = if shadows {
                self.rng.usize(..self.names)
            } else {
                self.fresh_name()
            };
            self.scope.push((name, kind, binding));
            names.push(name);
        }
        Statement::Bind {
            keyword,
            names,
            value,
        }
    }

    fn assignment(&mut self) -> Option<Statement> {
        let (name, whole) = self.variable(|_, binding| binding == Binding::Mutable)?;
        let (path, mut kind) = self.path(whole);
        let mut components = Vec::new();
        if matches!(kind, Type::Number(2..)) && self.rng.bool() {
            components.extend(0..kind.width());
            self.rng.shuffle(&mut components);
            components.truncate(self.rng.usize(1..=kind.width()));
            kind = Type::Number(components.len());
        }
        let operator = if !matches!(kind, Type::Number(_)) {
            ""
        } else {
            self.pick(&["", "+", "-", "*"])
        };
        let is_broadcast = !operator.is_empty() && self.rng.bool();
        Some(Statement::Assign {
            name,
            path,
            components,
            operator,
            value: self.expression(if is_broadcast { SCALAR } else { kind }, 2),
        })
    }

    fn variable(&mut self, fits: impl Fn(Type, Binding) -> bool) -> Option<(Name, Type)> {
        let scope = &self.scope;
        let is_visible = |at: usize| scope[at + 1..].iter().all(|later| later.0 != scope[at].0);
        let found = (0..scope.len()).filter(|&at| is_visible(at) && fits(scope[at].1, scope[at].2));
        let (name, kind, _) = scope[self.rng.choice(found.collect::<Vec<_>>())?];
        Some((name, kind))
    }

    fn expression(&mut self, kind: Type, depth: usize) -> Expression {
        if self.seldom(4)
            && let Some(part) = self.part(kind)
        {
            return part;
        }
        if depth == 0 || self.rng.u8(..5) == 0 {
            return self.leaf(kind);
        }
        let depth = depth - 1;
        let callee = self.callees.iter().rposition(|callee| {
            callee.results == [kind] || callee.is_scalar() && matches!(kind, Type::Number(_))
        });
        if self.seldom(5)
            && let Some(operation) = self.aggregate_operation(kind, depth)
        {
            return operation;
        }
        match (self.rng.u8(..10), callee, kind) {
            (0, _, _) => Expression::Conditional(Box::new(
                [BOOL, kind, kind].map(|kind| self.expression(kind, depth)),
            )),
            (1, Some(callee), _) => self.call(callee, kind.width(), depth),
            (_, _, BOOL) => self.condition(depth),
            (_, _, Type::Number(width)) => self.arithmetic(width, depth),
            (_, _, Type::Truth(width)) => self.truths(width, depth),
            _ => self.build(kind, depth),
        }
    }

    fn leaf(&mut self, kind: Type) -> Expression {
        let exact = self.variable(|other, _| other == kind);
        let vector = self.variable(|other, _| matches!(other, Type::Number(2..)));
        match (self.rng.u8(..10), exact, vector, kind) {
            (0..6, Some((name, _)), _, _) => Expression::Variable(name),
            (_, _, _, BOOL) => self.comparison(0),
            (0..8, _, Some((name, from)), Type::Number(width)) => {
                self.swizzle(Expression::Variable(name), from.width(), width)
            }
            (_, _, _, SCALAR) if self.rng.u8(..30) == 0 => Expression::Number(3e38),
            (_, _, _, SCALAR) => Expression::Number(self.pick(&NUMBERS)),
            (_, _, _, Type::Number(width)) => self.construct(width, 0),
            (_, _, _, Type::Truth(width)) => {
                self.infix(Type::Number(width), &["<", ">"], SCALAR, 0)
            }
            _ => self.build(kind, 0),
        }
    }

    fn swizzle(&mut self, vector: Expression, from: usize, width: usize) -> Expression {
        let components = Vec::from_iter((0..width).map(|_| self.rng.usize(..from)));
        match width == 1 && self.rng.u8(..4) == 0 {
            true => Expression::Index(Box::new(vector), components[0]),
            false => Expression::Swizzle(Box::new(vector), components),
        }
    }

    fn construct(&mut self, width: usize, depth: usize) -> Expression {
        let mut missing = if self.rng.u8(..4) == 0 { 1 } else { width };
        let mut parts = Vec::new();
        while missing > 0 {
            let part = self.rng.usize(1..=missing.min(width - 1));
            parts.push(self.expression(Type::Number(part), depth));
            missing -= part;
        }
        Expression::Construct(width, parts)
    }

    fn condition(&mut self, depth: usize) -> Expression {
        match self.rng.u8(..7) {
            0 => Expression::Prefix("!", Box::new(self.expression(BOOL, depth))),
            1 | 2 => self.infix(BOOL, &["&&", "||"], BOOL, depth),
            _ => self.comparison(depth),
        }
    }

    fn comparison(&mut self, depth: usize) -> Expression {
        self.infix(
            SCALAR,
            &["<", "<", ">", ">", "<=", ">=", "==", "!="],
            SCALAR,
            depth,
        )
    }

    fn infix(
        &mut self,
        left: Type,
        operators: &[&'static str],
        right: Type,
        depth: usize,
    ) -> Expression {
        let [left, right] = [left, right].map(|kind| Box::new(self.expression(kind, depth)));
        Expression::Infix(left, self.pick(operators), right)
    }

    fn arithmetic(&mut self, width: usize, depth: usize) -> Expression {
        let kind = Type::Number(width);
        match self.rng.u8(..12) {
            0 => Expression::Prefix("-", Box::new(self.expression(kind, depth))),
            1 if width > 1 => self.construct(width, depth),
            2 => {
                let from = self.rng.usize(2..=4);
                let vector = self.expression(Type::Number(from), depth);
                self.swizzle(vector, from, width)
            }
            3 => {
                let divisor = Box::new(Expression::Number(self.pick(&[2.0, 4.0, 0.5])));
                Expression::Infix(Box::new(self.expression(kind, depth)), "/", divisor)
            }
            4..7 => {
                let approximates = self.approximates && self.rng.bool();
                let (name, count) = match approximates {
                    true => self.pick(&APPROXIMATE_BUILTINS),
                    false => self.pick(&EXACT_BUILTINS),
                };
                Expression::Builtin(name, self.broadcast(width, count, depth))
            }
            _ => {
                let (left, right) = self.pick(&[(kind, kind), (kind, SCALAR), (SCALAR, kind)]);
                self.infix(left, &["+", "-", "*"], right, depth)
            }
        }
    }

    /// Arguments of which at least one has the width, and the others may be scalars.
    fn broadcast(&mut self, width: usize, count: usize, depth: usize) -> Vec<Expression> {
        let wide = self.rng.usize(..count);
        let argument = |position| {
            let is_wide = position == wide || self.rng.bool();
            self.expression(Type::Number(if is_wide { width } else { 1 }), depth)
        };
        (0..count).map(argument).collect()
    }

    fn call(&mut self, callee: usize, width: usize, depth: usize) -> Expression {
        let function = &self.callees[callee];
        let arguments = match function.is_scalar() {
            true => self.broadcast(width, function.parameters.len(), depth),
            false => function
                .parameters
                .iter()
                .map(|it| self.expression(it.kind, depth))
                .collect(),
        };
        let defaults = function
            .parameters
            .iter()
            .map(|it| it.has_default && width == 1);
        Expression::Call(callee, self.name_some(arguments, defaults))
    }
}
