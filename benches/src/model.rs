//! Fidget's `.vm` models: implicit surfaces in x, y and z, one operation a line.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

/// An operation: its name in a model, its `.sl` with `A` and `B` for operands, and its meaning.
type Operation = (&'static str, &'static str, fn(f64, f64) -> f64);

const OPERATIONS: &[Operation] = &[
    ("add", "A + B", |a, b| a + b),
    ("sub", "A - B", |a, b| a - b),
    ("mul", "A * B", |a, b| a * b),
    ("div", "A / B", |a, b| a / b),
    ("min", "min(A, B)", f64::min),
    ("max", "max(A, B)", f64::max),
    ("neg", "-A", |a, _| -a),
    ("square", "A * A", |a, _| a * a),
    ("abs", "abs(A)", |a, _| a.abs()),
    ("sqrt", "sqrt(A)", |a, _| a.sqrt()),
    ("sin", "sin(A)", |a, _| a.sin()),
    ("cos", "cos(A)", |a, _| a.cos()),
    ("exp", "exp(A)", |a, _| a.exp()),
    ("ln", "log(A)", |a, _| a.ln()),
];

const AXES: [&str; 3] = ["x", "y", "z"];

#[derive(Clone, Copy)]
enum Node {
    Axis(usize),
    Constant(f64),
    /// An operation with one operand has it twice.
    Apply(&'static Operation, [usize; 2]),
}

/// One model. Its value is that of its last line, and is negative inside the surface.
pub struct Model {
    /// The file's name, without the extension.
    pub name: String,
    /// The file.
    pub path: PathBuf,
    nodes: Vec<Node>,
}

impl Model {
    /// The `.vm` files of a folder, smallest first.
    pub fn all(folder: &Path) -> Result<Vec<Self>> {
        let entries = folder.read_dir();
        let mut models = Vec::new();
        for entry in entries.with_context(|| format!("cannot read {}", folder.display()))? {
            let path = entry?.path();
            if path.extension().is_some_and(|extension| extension == "vm") {
                models.push(Self::read(&path)?);
            }
        }
        ensure!(!models.is_empty(), "{} has no .vm files", folder.display());
        models.sort_by_key(|model| (model.nodes.len(), model.name.clone()));
        Ok(models)
    }

    /// Reads one file.
    pub fn read(path: &Path) -> Result<Self> {
        let read = || parse(&std::fs::read_to_string(path)?);
        Ok(Self {
            name: path.file_stem().unwrap_or_default().display().to_string(),
            path: path.to_owned(),
            nodes: read().with_context(|| format!("cannot read {}", path.display()))?,
        })
    }

    /// The number of operations, constants and axes.
    pub fn nodes(&self) -> usize {
        self.nodes.len()
    }

    /// The model as `fn main(x, y, z)`. If `ranged`, it promises inputs in [-1, 1].
    pub fn source(&self, ranged: bool) -> String {
        self.function("main", ranged)
    }

    /// A program for `fmagc render`: the slice z = 0, white inside.
    pub fn picture_source(&self, ranged: bool) -> String {
        self.function("model", ranged)
            + "\nfn main(@range(0, 1) uv: f32x2) -> f32 {\n    \
               return model(uv.x * 2 - 1, uv.y * 2 - 1, 0) < 0 ? 1 : 0;\n}\n"
    }

    fn function(&self, name: &str, ranged: bool) -> String {
        let promise = if ranged { "@range(-1, 1) " } else { "" };
        let parameters = AXES.map(|axis| format!("{promise}{axis}: f32")).join(", ");
        let mut text = format!("fn {name}({parameters}) -> f32 {{\n");
        for (index, &node) in self.nodes.iter().enumerate() {
            let value = match node {
                Node::Axis(axis) => AXES[axis].to_owned(),
                Node::Constant(value) => format!("{value:?}"),
                Node::Apply((_, form, _), [a, b]) => form
                    .replace('A', &format!("v{a}"))
                    .replace('B', &format!("v{b}")),
            };
            text += &format!("    let v{index} = {value};\n");
        }
        text + &format!("    return v{};\n}}\n", self.nodes.len() - 1)
    }

    /// The value at a point, in f64.
    pub fn evaluate(&self, point: [f32; 3]) -> f64 {
        let mut values: Vec<f64> = Vec::with_capacity(self.nodes.len());
        for &node in &self.nodes {
            values.push(match node {
                Node::Axis(axis) => point[axis].into(),
                Node::Constant(value) => value,
                Node::Apply((_, _, meaning), [a, b]) => meaning(values[a], values[b]),
            });
        }
        values[values.len() - 1]
    }
}

fn parse(text: &str) -> Result<Vec<Node>> {
    let (mut nodes, mut names) = (Vec::new(), HashMap::new());
    for (number, line) in (1..).zip(text.lines()) {
        let words: Vec<&str> = line.split_whitespace().collect();
        if let Some((name, rest)) = words.split_first().filter(|_| !line.starts_with('#')) {
            nodes.push(parse_node(rest, &names).with_context(|| format!("line {number}"))?);
            names.insert(*name, nodes.len() - 1);
        }
    }
    ensure!(!nodes.is_empty(), "it has no operations");
    Ok(nodes)
}

fn parse_node(words: &[&str], names: &HashMap<&str, usize>) -> Result<Node> {
    let operand = |name| (names.get(name).copied()).with_context(|| format!("no value `{name}`"));
    Ok(match *words {
        ["var-x"] => Node::Axis(0),
        ["var-y"] => Node::Axis(1),
        ["var-z"] => Node::Axis(2),
        ["const", number] => Node::Constant(number.parse()?),
        [name, a @ b] | [name, a, b] => {
            let count = |form: &str| 2 + usize::from(form.contains('B'));
            let fits = |(known, form, _): &&Operation| *known == name && count(form) == words.len();
            let operation = OPERATIONS.iter().find(fits);
            let operation = operation.with_context(|| format!("unknown operation `{name}`"))?;
            Node::Apply(operation, [operand(a)?, operand(b)?])
        }
        _ => bail!("expected a name, an operation and its operands"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_converts_and_evaluates() {
        let model = Model {
            name: String::new(),
            path: PathBuf::new(),
            nodes: parse("# A slab\n_a var-y\n_b const 0.5\n_c square _a\n_d sub _c _b").unwrap(),
        };
        assert_eq!(model.evaluate([9.0, 2.0, 9.0]), 3.5);
        assert!(
            model
                .source(false)
                .contains("v2 = v0 * v0;\n    let v3 = v2 - v1;")
        );
        for broken in ["", "_a neg _b", "_a var-x\n_b add _a", "_a const x"] {
            assert!(parse(broken).is_err(), "{broken}");
        }
    }
}
