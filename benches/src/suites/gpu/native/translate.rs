//! From source to native operations, by running the text of its IR on symbols. A call of a library
//! function that a GPU has built in becomes one operation, and every other call is inlined.

use std::collections::HashMap;
use std::iter::zip;

use anyhow::{Context, Result, anyhow, bail};
use fmag_ir::Module;
use fmag_lang::Database;

use super::{Graph, Operation, Value};

pub fn translate(source: &str) -> Result<Graph> {
    let mut db = Database::without_files();
    let file = db.set_text("main.sl", source);
    let entry = file
        .entry(&db, None)
        .map_err(|error| anyhow!(error.message))?;
    let (module, symbol) = entry.module(&db).ok().context("it does not compile")?;
    let inputs = module.get(symbol).context("no entry")?.signature().inputs();
    let mut graph = Graph::new(inputs);
    let arguments = Vec::from_iter((0..inputs).map(Value::Input));
    let outputs = inline(&module, &mut graph, symbol, &arguments)?;
    Ok(graph.finished(&outputs))
}

fn inline(
    module: &Module,
    graph: &mut Graph,
    symbol: &str,
    arguments: &[Value],
) -> Result<Vec<Value>> {
    let mut call = Call {
        module,
        graph,
        values: (0..).zip(arguments.iter().copied()).collect(),
        block: "",
        reached: Value::ONE,
        edges: HashMap::new(),
        results: None,
    };
    let text = module.get(symbol).context("no such function")?.to_string();
    for line in text.lines().skip(1) {
        let words = line.split([' ', ',', '(', ')', '"']);
        let words = Vec::from_iter(words.filter(|word| !["", "loose", "}"].contains(word)));
        call.line(&words)
            .with_context(|| format!("in `{line}` of {symbol}"))?;
    }
    call.results.context("it never returns")
}

/// One function, part of the way through its text.
struct Call<'a> {
    module: &'a Module,
    graph: &'a mut Graph,
    values: HashMap<usize, Value>,
    block: &'a str,
    /// Above zero where this block runs.
    reached: Value,
    /// For each block, the blocks that may lead to it, and a value above zero where each does.
    edges: HashMap<&'a str, Vec<(&'a str, Value)>>,
    results: Option<Vec<Value>>,
}

impl<'a> Call<'a> {
    fn line(&mut self, words: &[&'a str]) -> Result<()> {
        match *words {
            [label] if label.ends_with(':') => self.enter(label.trim_end_matches(':')),
            _ if words.is_empty() || self.reached == Value::ZERO => {}
            ["jump", target] => self.leave(target, self.reached),
            ["branch", guard, then, otherwise] => {
                let guard = self.value(guard)?;
                let taken = self.graph.select(guard, self.reached, Value::ZERO);
                let not_taken = self.graph.select(guard, Value::ZERO, self.reached);
                self.leave(then, taken);
                self.leave(otherwise, not_taken);
            }
            ["return", ref values @ ..] => {
                let values = self.all(values)?;
                let earlier = self.results.take().unwrap_or_else(|| values.clone());
                let choose = |(value, other)| self.graph.select(self.reached, value, other);
                self.results = Some(zip(values, earlier).map(choose).collect());
            }
            _ => {
                let equals = words
                    .iter()
                    .position(|&word| word == "=")
                    .context("no `=`")?;
                for (name, value) in zip(&words[..equals], self.compute(&words[equals + 1..])?) {
                    self.values.insert(name[1..].parse()?, value);
                }
            }
        }
        Ok(())
    }

    fn leave(&mut self, target: &'a str, taken: Value) {
        if taken != Value::ZERO {
            self.edges
                .entry(target)
                .or_default()
                .push((self.block, taken));
        }
    }

    fn enter(&mut self, block: &'a str) {
        if !self.block.is_empty() {
            let edges = self.edges.get(block).into_iter().flatten();
            let either = |any, &(_, taken): &_| self.graph.select(taken, Value::ONE, any);
            let mut any = edges.fold(Value::ZERO, either);
            // Where all the open edges meet, the function's flow is whole again.
            self.edges.remove(self.block);
            if self.edges.len() == 1 && self.results.is_none() && any != Value::ZERO {
                any = Value::ONE;
            }
            self.reached = any;
        }
        self.block = block;
    }

    fn value(&self, word: &str) -> Result<Value> {
        match word.strip_prefix('%') {
            Some(number) => self
                .values
                .get(&number.parse()?)
                .copied()
                .context("no value"),
            None => Ok(word.parse::<f32>()?.into()),
        }
    }

    fn all(&self, words: &[&str]) -> Result<Vec<Value>> {
        words.iter().map(|word| self.value(word)).collect()
    }

    fn compute(&mut self, words: &[&str]) -> Result<Vec<Value>> {
        let (name, operands) = match *words {
            ["phi", ref pairs @ ..] => return Ok(vec![self.phi(pairs)?]),
            ["call", name, ref operands @ ..] | [name, ref operands @ ..] => (name, operands),
            [] => bail!("no operation"),
        };
        let (operands, graph) = (self.all(operands)?, &mut *self.graph);
        let value = match (name, operands.as_slice()) {
            ("is_fast", []) => Value::ONE,
            ("range_of", &[x]) => {
                let unknown = [f32::NEG_INFINITY, f32::INFINITY, 0.0];
                let bounds = x.constant().map_or(unknown, |x| [x, x, x.abs()]);
                return Ok(bounds.map(Value::from).to_vec());
            }
            ("copy" | "assume", &[x, ..]) => x,
            ("neg", &[x]) => graph.fma(x, Value::MINUS_ONE, Value::ZERO),
            ("add", &[x, y]) => graph.fma(x, Value::ONE, y),
            ("sub", &[x, y]) => graph.fma(y, Value::MINUS_ONE, x),
            ("mul", &[x, y]) => graph.fma(x, y, Value::ZERO),
            ("div", &[x, Value::Constant(y)]) => {
                graph.fma(x, f32::from_bits(y).recip().into(), Value::ZERO)
            }
            ("fma", &[a, b, c]) => graph.fma(a, b, c),
            ("select", &[then, otherwise, guard]) => graph.select(guard, then, otherwise),
            ("fmag", &[a, b, c, fallback, guard]) => {
                let value = graph.fma(a, b, c);
                graph.select(guard, value, fallback)
            }
            // The library multiplies for these, so that a negative base works.
            ("pow", &[_, y]) if y.constant().is_some_and(|y| y.fract() == 0.0) => {
                return inline(self.module, graph, name, &operands);
            }
            _ => match Operation::named(name) {
                Some(operation) => {
                    let operand = |index| operands.get(index).copied().unwrap_or(Value::ZERO);
                    graph.push(operation, std::array::from_fn(operand))
                }
                None => return inline(self.module, graph, name, &operands),
            },
        };
        Ok(vec![value])
    }

    fn phi(&mut self, pairs: &[&str]) -> Result<Value> {
        let mut merged = None;
        for &(from, taken) in &self.edges[self.block] {
            let pair = pairs.chunks(2).find(|pair| pair[0] == from);
            let value = self.value(pair.context("an edge has no value")?[1])?;
            merged = Some(merged.map_or(value, |other| self.graph.select(taken, value, other)));
        }
        merged.context("no edges")
    }
}
