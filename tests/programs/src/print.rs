//! Writes a tree as source, with no more parentheses than C's precedence needs.

use crate::tree::{
    BOOL, DEFAULT, Expression, Function, Name, SCALAR, STRUCTS, Statement, Step, Type,
};

const PREFIX: u8 = 7;
const POSTFIX: u8 = 8;

/// `uniforms` are parameters of `main`.
pub fn program(functions: &[Function], uniforms: &[Name]) -> String {
    let function = |(index, function): (usize, &Function)| {
        let name = if index + 1 == functions.len() {
            "main".to_owned()
        } else {
            format!("f{index}")
        };
        let parameters = function.parameters.iter().map(|parameter| {
            let range = parameter
                .range
                .map(|(low, high)| format!("@range({low}, {high}) "));
            let is_uniform = name == "main" && uniforms.contains(&parameter.name);
            let declared = member(parameter.name, parameter.kind, parameter.has_default);
            [
                if is_uniform { "@uniform " } else { "" },
                &range.unwrap_or_default(),
                &declared,
            ]
            .concat()
        });
        let results = tuple(function.results.iter().map(|&result| kind(result)));
        format!(
            "fn {name}({}) -> {results} {}\n",
            list(parameters),
            block(&function.body, 0)
        )
    };
    // Items may come in any order.
    let mut text: String = functions.iter().enumerate().rev().map(function).collect();
    for (index, fields) in STRUCTS.iter().enumerate().rev() {
        let fields = fields
            .iter()
            .enumerate()
            .map(|(name, &it)| member(name, it, it == SCALAR));
        if text.contains(&format!("S{index}")) {
            text += &format!("struct S{index} {{ {} }}\n", list(fields));
        }
    }
    text
}

pub fn member(name: Name, declared: Type, has_default: bool) -> String {
    let default = has_default.then(|| format!(" = {DEFAULT}"));
    format!("v{name}: {}{}", kind(declared), default.unwrap_or_default())
}

pub fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

pub fn tuple(items: impl ExactSizeIterator<Item = String>) -> String {
    if items.len() == 1 {
        list(items)
    } else {
        format!("({})", list(items))
    }
}

pub fn kind(whole: Type) -> String {
    match whole {
        BOOL => "bool".to_owned(),
        Type::Truth(width) => format!("boolx{width}"),
        Type::Matrix(columns, rows) => format!("f32x{columns}x{rows}"),
        Type::Array(element, length) => format!("[{}; {length}]", kind(*element)),
        Type::Struct(index) => format!("S{index}"),
        Type::Number(1) => "f32".to_owned(),
        Type::Number(width) => format!("f32x{width}"),
    }
}

fn block(statements: &[Statement], depth: usize) -> String {
    let indent = "    ".repeat(depth);
    let line = |it| [&indent, "    ", &statement(it, depth + 1), "\n"].concat();
    format!(
        "{{\n{}{indent}}}",
        statements.iter().map(line).collect::<String>()
    )
}

fn statement(statement: &Statement, depth: usize) -> String {
    match statement {
        Statement::Bind {
            keyword,
            names,
            value,
        } => {
            let names = tuple(names.iter().map(|name| format!("v{name}")));
            format!("{keyword} {names} = {};", whole(value))
        }
        Statement::Assign {
            name,
            path,
            components,
            operator,
            value,
        } => format!(
            "v{name}{}{} {operator}= {};",
            path.iter().map(step).collect::<String>(),
            swizzle(components),
            whole(value)
        ),
        Statement::If(arms, otherwise) => {
            let arms = arms
                .iter()
                .map(|(test, body)| format!("if {} {}", whole(test), block(body, depth)));
            let last = (!otherwise.is_empty()).then(|| block(otherwise, depth));
            arms.chain(last).collect::<Vec<_>>().join(" else ")
        }
        Statement::For {
            index,
            start,
            end,
            body,
        } => format!(
            "for v{index} in {}..{} {}",
            whole(start),
            whole(end),
            block(body, depth)
        ),
        Statement::Each {
            element: (name, _),
            array,
            body,
        } => format!("for v{name} in {} {}", whole(array), block(body, depth)),
        Statement::Break => "break;".to_owned(),
        Statement::Continue => "continue;".to_owned(),
        Statement::Return(values) => format!("return {};", tuple(values.iter().map(whole))),
    }
}

fn step(step: &Step) -> String {
    match step {
        Step::Field(_, name) => format!(".v{name}"),
        Step::Element(_, index) => format!("[{}]", whole(index)),
    }
}

fn swizzle(components: &[usize]) -> String {
    let letters = if components.first() == Some(&2) {
        b"rgba"
    } else {
        b"xyzw"
    };
    let dot = components.first().map(|_| '.');
    dot.into_iter()
        .chain(components.iter().map(|&at| char::from(letters[at])))
        .collect()
}

fn whole(value: &Expression) -> String {
    expression(value, 0)
}

fn expression(value: &Expression, needed: u8) -> String {
    let call = |name: &str, arguments: &[Expression]| {
        // Those with names come last, and backward.
        let plain = arguments
            .iter()
            .filter(|it| !matches!(it, Expression::Named(..) | Expression::Default));
        let named = arguments
            .iter()
            .filter(|it| matches!(it, Expression::Named(..)));
        (
            format!("{name}({})", list(plain.chain(named.rev()).map(whole))),
            POSTFIX,
        )
    };
    let (text, precedence) = match value {
        Expression::Number(value) => (format!("{value:?}").replace(".0", ""), POSTFIX),
        Expression::Variable(name) => (format!("v{name}"), POSTFIX),
        Expression::Prefix(operator, inner) => {
            (format!("{operator}{}", expression(inner, POSTFIX)), PREFIX)
        }
        Expression::Infix(left, operator, right) => {
            let own = match *operator {
                "||" => 1,
                "&&" => 2,
                "==" | "!=" => 3,
                "+" | "-" => 5,
                "*" | "/" => 6,
                _ => 4,
            };
            (
                format!(
                    "{} {operator} {}",
                    expression(left, own),
                    expression(right, own + 1)
                ),
                own,
            )
        }
        Expression::Conditional(parts) => {
            let [test, then, otherwise] = &**parts;
            (
                format!(
                    "{} ? {} : {}",
                    expression(test, 1),
                    whole(then),
                    whole(otherwise)
                ),
                0,
            )
        }
        Expression::Swizzle(vector, components) => {
            (expression(vector, POSTFIX) + &swizzle(components), POSTFIX)
        }
        Expression::Index(vector, at) => {
            (format!("{}[{at}]", expression(vector, POSTFIX)), POSTFIX)
        }
        Expression::Construct(width, parts) => call(&format!("f32x{width}"), parts),
        Expression::Part(value, next) => (expression(value, POSTFIX) + &step(next), POSTFIX),
        Expression::Build(Type::Array(..), parts) => {
            (format!("[{}]", list(parts.iter().map(whole))), POSTFIX)
        }
        Expression::Build(built, parts) => call(&kind(*built), parts),
        Expression::Repeat(element, count) => (format!("[{}; {count}]", whole(element)), POSTFIX),
        Expression::Product(factors, _) => (
            format!(
                "{} * {}",
                expression(&factors[0], 6),
                expression(&factors[1], 7)
            ),
            6,
        ),
        Expression::Transpose(matrix, _) => (format!("transpose({})", whole(matrix)), POSTFIX),
        Expression::Reduce(name, truths) => (format!("{name}({})", whole(truths)), POSTFIX),
        Expression::Named(name, value) => (format!("v{name} = {}", whole(value)), 0),
        Expression::Default => unreachable!("a call leaves it out"),
        Expression::Builtin(name, arguments) => call(name, arguments),
        Expression::Call(callee, arguments) => call(&format!("f{callee}"), arguments),
    };
    if precedence < needed {
        format!("({text})")
    } else {
        text
    }
}
