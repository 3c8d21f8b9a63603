//! A sequence as a function of the source language.

use fmag_bytecode::text::KEYWORDS;
use fmag_bytecode::{Parameter, Program};
use fmag_fit::graph::{Graph, Source};

use crate::problem::Allowance;

/// Which of a function's values are `bool`. Bytecode does not say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Booleans {
    /// Whether the first parameter is one, and the second.
    pub parameters: [bool; 2],
    /// Whether the result is one.
    pub result: bool,
}

pub(crate) fn function(program: &Program, booleans: Booleans, tolerance: Allowance) -> String {
    let parameters = renamed(&program.signature().parameters);
    let mut body = Body::new(&parameters);
    let mut values = vec!["0.0".to_owned()];
    let mut declarations = Vec::new();
    for (parameter, is_bool) in parameters.iter().zip(booleans.parameters) {
        if is_bool {
            declarations.push(format!("{}: bool", parameter.name));
            values.push(body.bind(&format!("{} ? 1.0 : 0.0", parameter.name)));
        } else {
            declarations.push(declaration(parameter));
            values.extend((0..parameter.width).map(|index| parameter.component_name(index)));
        }
    }
    let graph = Graph::from_program(program);
    for node in &graph.nodes {
        let operand = |source| match source {
            Source::Value(value) => String::clone(&values[value]),
            Source::Literal(literal) => format!("{literal:?}"),
        };
        let (a, b, c) = (&values[node.a], operand(node.b), operand(node.c));
        let call = match node.guard {
            Some(guard) => {
                let (fallback, test) = (&values[guard.fallback], &values[guard.test]);
                format!("fmag({a}, {b}, {c}, {fallback}, {test})")
            }
            None => format!("fma({a}, {b}, {c})"),
        };
        values.push(body.bind(&call));
    }
    let (kind, comparison) = match (booleans.result, tolerance.is_exact()) {
        (false, _) => ("f32", ""),
        (true, true) => ("bool", " > 0.0"),
        // An approximate 0 may be positive.
        (true, false) => ("bool", " > 0.5"),
    };
    let name = Some(program.name()).filter(|name| is_identifier(name));
    format!(
        "@precise\nfn {}({}) -> {kind} {{\n{}    return {}{comparison};\n}}\n",
        name.unwrap_or("main"),
        declarations.join(", "),
        body.text,
        values[graph.output],
    )
}

/// Statements that each give a value a new name.
struct Body {
    text: String,
    prefix: String,
    count: usize,
}

impl Body {
    fn new(parameters: &[Parameter]) -> Self {
        let is_taken = |prefix: &str| {
            let mut rests = parameters
                .iter()
                .filter_map(|it| it.name.strip_prefix(prefix));
            rests.any(|rest| rest.parse::<usize>().is_ok())
        };
        let mut prefix = "t".to_owned();
        while is_taken(&prefix) {
            prefix.push('t');
        }
        Self {
            text: String::new(),
            prefix,
            count: 0,
        }
    }

    fn bind(&mut self, value: &str) -> String {
        self.count += 1;
        let name = format!("{}{}", self.prefix, self.count);
        self.text += &format!("    let {name} = {value};\n");
        name
    }
}

/// Assembly and the builder allow any names, even the same one twice, but source does not.
fn renamed(parameters: &[Parameter]) -> Vec<Parameter> {
    let is_free = |name: &&str| parameters.iter().all(|other| other.name != *name);
    let mut spare = ["x", "y", "z"].into_iter().filter(is_free);
    let mut renamed = parameters.to_vec();
    for (index, parameter) in renamed.iter_mut().enumerate() {
        let is_repeated = parameters[..index]
            .iter()
            .any(|it| it.name == parameter.name);
        if is_repeated || !is_identifier(&parameter.name) {
            parameter.name = spare
                .next()
                .expect("there are at most two parameters")
                .to_owned();
        }
    }
    renamed
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name
            .chars()
            .all(|it| it == '_' || it.is_ascii_alphanumeric())
        && !KEYWORDS.contains(&name)
}

fn declaration(parameter: &Parameter) -> String {
    let range = parameter
        .range
        .map(|(low, high)| format!("@range({low:?}, {high:?}) "));
    let kind = if parameter.width == 1 { "f32" } else { "f32x2" };
    format!("{}{}: {kind}", range.unwrap_or_default(), parameter.name)
}
