//! Writes a tree as source, with no more parentheses than C's precedence needs.

use crate::tree::{Expression, Function, Statement, Type};

const PREFIX: u8 = 7;
const POSTFIX: u8 = 8;

pub fn program(functions: &[Function]) -> String {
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
            format!(
                "{}v{}: {}",
                range.unwrap_or_default(),
                parameter.name,
                kind(parameter.kind)
            )
        });
        let results = tuple(function.results.iter().map(|&result| kind(result)));
        format!(
            "fn {name}({}) -> {results} {}\n",
            list(parameters),
            block(&function.body, 0)
        )
    };
    // Items may come in any order.
    functions.iter().enumerate().rev().map(function).collect()
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

fn tuple(items: impl ExactSizeIterator<Item = String>) -> String {
    if items.len() == 1 {
        list(items)
    } else {
        format!("({})", list(items))
    }
}

fn kind(kind: Type) -> String {
    match kind {
        Type::Bool => "bool".to_owned(),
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
            components,
            operator,
            value,
        } => format!(
            "v{name}{} {operator}= {};",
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
        Statement::Break => "break;".to_owned(),
        Statement::Continue => "continue;".to_owned(),
        Statement::Return(values) => format!("return {};", tuple(values.iter().map(whole))),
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
        (
            format!("{name}({})", list(arguments.iter().map(whole))),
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
        Expression::Builtin(name, arguments) => call(name, arguments),
        Expression::Call(callee, arguments) => call(&format!("f{callee}"), arguments),
    };
    if precedence < needed {
        format!("({text})")
    } else {
        text
    }
}
