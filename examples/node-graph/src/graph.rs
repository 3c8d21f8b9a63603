//! An editor's node graph, and its translation through the builder.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use fmag_ir::{FunctionBuilder, Module, Options, Parameter, Program, Signature, Value, compile};
use serde::Deserialize;

/// The graph's symbol in the module. No math routine has this name, whatever the graph is called.
const SYMBOL: &str = "<graph>";

/// Each node reads inputs, numbers and the nodes before it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Graph {
    name: String,
    inputs: Vec<Input>,
    nodes: Vec<Node>,
    outputs: Vec<Wire>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Input {
    id: String,
    /// A known range makes the math routines shorter.
    range: Option<(f32, f32)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Node {
    id: String,
    op: String,
    #[serde(rename = "in")]
    operands: Vec<Wire>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Wire {
    Number(f32),
    From(String),
}

impl Graph {
    pub fn compile(&self) -> Result<Program> {
        let mut f = FunctionBuilder::new(self.signature())?;
        f.set_symbol(SYMBOL);
        let names = self.inputs.iter().map(|input| input.id.as_str());
        let mut values: HashMap<&str, Value> = names.zip(f.inputs()).collect();
        ensure!(values.len() == self.inputs.len(), "two inputs have one id");
        for node in &self.nodes {
            let operands = follow(&mut f, &values, &node.operands)?;
            let value = apply(&mut f, &node.op, &operands)?;
            let id = node.id.as_str();
            ensure!(
                values.insert(id, value).is_none(),
                "`{id}` is defined twice"
            );
        }
        let outputs = follow(&mut f, &values, &self.outputs)?;
        f.ret(&outputs)?;

        let mut module = Module::with_math();
        module.add(f.finish()?);
        let options = Options::default().with_fast_math(true);
        Ok(compile(&module, SYMBOL, &options)?.program)
    }

    fn signature(&self) -> Signature {
        let parameter = |input: &Input| Parameter {
            range: input.range,
            ..Parameter::new(&input.id, 1)
        };
        Signature {
            name: self.name.clone(),
            parameters: self.inputs.iter().map(parameter).collect(),
            results: vec![1; self.outputs.len()],
        }
    }
}

fn follow(
    f: &mut FunctionBuilder,
    values: &HashMap<&str, Value>,
    wires: &[Wire],
) -> Result<Vec<Value>> {
    let follow = |wire: &Wire| match wire {
        Wire::Number(number) => Ok(f.constant(*number)),
        Wire::From(id) => {
            let value = values.get(id.as_str()).copied();
            value.with_context(|| format!("`{id}` is not an input or an earlier node"))
        }
    };
    wires.iter().map(follow).collect()
}

fn apply(f: &mut FunctionBuilder, op: &str, operands: &[Value]) -> Result<Value> {
    Ok(match (op, operands) {
        ("add", &[a, b]) => f.add(a, b)?,
        ("sub", &[a, b]) => f.sub(a, b)?,
        ("mul", &[a, b]) => f.mul(a, b)?,
        // Any other node is a math routine: `div`, `sin`, `pow`, `clamp` and so on.
        _ => f.call(op, operands, 1)?[0],
    })
}
