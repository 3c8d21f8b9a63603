//! The interpreter that runs a short chain of instructions as one step.
//!
//! Decoding a step costs many times its `fma`, and compiled code is full of the same few chains:
//! a comparison and its guarded copy, Horner's rule, a Newton step. So this interpreter has
//! straight-line code for each form in a table. A form does exactly what its instructions do,
//! whatever their literals, and the results between them never reach the register file.
//!
//! A form is written as its links: `fma(xLp) fmag(pLL0x)`. An operand is `L` for a literal, `p`
//! for the result of the step before, a digit for that of an earlier link, or one of [`LOADS`].

mod encoding;
mod forms;
mod shader;

use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::host::dataflow::{Dataflow, Operation, Value};
pub use encoding::Chained;

/// The names of the values that a form takes from the register file.
const LOADS: &str = "xyzuv";

/// The most links in a form.
pub const LONGEST: usize = 4;

/// The forms that an interpreter has code for.
#[derive(Debug)]
pub struct Forms {
    operations: Vec<&'static Operation>,
    /// Each with how often it runs, the commonest first. Its place here is its number.
    forms: Vec<(String, u32)>,
    /// Each form's number, and `None` for what only begins one.
    numbers: FxHashMap<String, Option<usize>>,
}

/// Some consecutive nodes, as a form with its operands.
#[derive(Clone, Debug, Default)]
pub struct Chain {
    /// The form.
    pub text: String,
    nodes: Range<usize>,
    loads: Vec<Value>,
    literals: Vec<Value>,
    /// Whether each operand is a literal or a load of its own. A few such forms fit any node.
    is_plain: bool,
}

impl Chain {
    /// These nodes. `None` if they need too many loads, or a later node reads any but the last.
    pub fn of(flow: &Dataflow, last_reads: &[usize], nodes: Range<usize>) -> Option<Self> {
        let mut chain = Self::default();
        chain.restart(nodes.start, false);
        (nodes.into_iter().all(|_| chain.extend(flow)) && chain.is_closed(last_reads))
            .then_some(chain)
    }

    /// One node in its plain form.
    pub fn plain(flow: &Dataflow, node: usize) -> Self {
        let mut chain = Self::default();
        chain.restart(node, true);
        chain.extend(flow);
        chain
    }

    /// The nodes that it stands for.
    pub fn nodes(&self) -> Range<usize> {
        self.nodes.clone()
    }

    /// About how many machine instructions the step takes.
    pub fn cost(&self) -> usize {
        16 + 7 * self.loads.len() + 4 * self.nodes.len()
    }

    fn restart(&mut self, first: usize, is_plain: bool) {
        self.text.clear();
        self.loads.clear();
        self.literals.clear();
        (self.nodes, self.is_plain) = (first..first, is_plain);
    }

    /// Adds the next node, unless there is none or it needs too many loads.
    fn extend(&mut self, flow: &Dataflow) -> bool {
        let Some(node) = flow.nodes.get(self.nodes.end) else {
            return false;
        };
        if !self.nodes.is_empty() {
            self.text.push(' ');
        }
        self.text.extend([node.operation.name, "("]);
        let swaps =
            node.operation.commutes && self.rank(node.operands[1]) < self.rank(node.operands[0]);
        for index in 0..node.operands.len() {
            let index = if swaps && index < 2 { 1 - index } else { index };
            let Some(letter) = self.letter(node.operands[index]) else {
                return false;
            };
            self.text.push(letter);
        }
        self.text.push(')');
        self.nodes.end += 1;
        true
    }

    /// Orders two factors, so that one form serves both orders.
    fn rank(&self, value: Value) -> usize {
        match value {
            _ if value.is_literal() => usize::MAX,
            Value::Result(node) if node + 1 >= self.nodes.start => self.nodes.end - node,
            _ => LONGEST + 1 + self.load_of(value).unwrap_or(LOADS.len()),
        }
    }

    fn load_of(&self, value: Value) -> Option<usize> {
        let mut loads = self.loads.iter();
        loads.position(|&other| other == value && !self.is_plain)
    }

    fn letter(&mut self, value: Value) -> Option<char> {
        match value {
            _ if value.is_literal() => {
                self.literals.push(value);
                Some('L')
            }
            Value::Result(node) if node + 1 >= self.nodes.start && !self.is_plain => {
                match node.checked_sub(self.nodes.start) {
                    Some(link) => char::from_digit(link as u32, 10),
                    None => Some('p'),
                }
            }
            _ => LOADS.chars().nth(self.load_of(value).unwrap_or_else(|| {
                self.loads.push(value);
                self.loads.len() - 1
            })),
        }
    }

    fn is_closed(&self, last_reads: &[usize]) -> bool {
        let inner = &last_reads[self.nodes.start..self.nodes.end - 1];
        inner.iter().all(|&reader| reader < self.nodes.end)
    }
}

impl Forms {
    /// The forms for FMAG code.
    pub fn fmag() -> &'static Self {
        static FORMS: LazyLock<Forms> = LazyLock::new(|| {
            let forms = forms::FORMS
                .iter()
                .map(|&(text, count)| (text.to_owned(), count));
            let operations = [Operation::FMA, Operation::FMAG, Operation::COPY];
            Forms::new(&operations, forms.collect())
        });
        &FORMS
    }

    /// Up to 256 forms, each with how often it runs. They include the plain form of every node.
    pub fn new(operations: &[&'static Operation], mut forms: Vec<(String, u32)>) -> Self {
        assert!(forms.len() <= 256, "a form's number is a byte");
        forms.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let mut numbers = FxHashMap::default();
        for (number, (text, _)) in forms.iter().enumerate() {
            for (end, _) in text.match_indices(' ') {
                numbers.entry(text[..end].to_owned()).or_insert(None);
            }
            numbers.insert(text.clone(), Some(number));
        }
        Self {
            operations: operations.to_vec(),
            forms,
            numbers,
        }
    }

    /// The cheapest steps for some code.
    pub fn cover(&self, flow: &Dataflow) -> Vec<Chain> {
        // A plain form may make the step before it store its result.
        const STORE: usize = 3;
        let (last_reads, count) = (flow.last_reads(), flow.nodes.len());
        // From each node on: the least cost, and the length of the first step unless it is plain.
        let mut best = vec![(0, None); count + 1];
        let mut chain = Chain::default();
        for first in (0..count).rev() {
            chain.restart(first, true);
            chain.extend(flow);
            best[first] = (chain.cost() + STORE + best[first + 1].0, None);
            chain.restart(first, false);
            while chain.extend(flow)
                && let Some(number) = self.numbers.get(&chain.text)
            {
                let cost = chain.cost() + best[chain.nodes.end].0;
                if number.is_some() && chain.is_closed(&last_reads) && cost < best[first].0 {
                    best[first] = (cost, Some(chain.nodes.len()));
                }
            }
        }
        let (mut steps, mut first) = (Vec::new(), 0);
        while first < count {
            let chain = (best[first].1)
                .and_then(|links| Chain::of(flow, &last_reads, first..first + links));
            let chain = chain.unwrap_or_else(|| Chain::plain(flow, first));
            first = chain.nodes.end;
            steps.push(chain);
        }
        steps
    }

    fn links<'a>(&self, form: &'a str) -> impl Iterator<Item = (&'static Operation, &'a str)> {
        form.split(' ').map(|link| {
            let parts = link.trim_end_matches(')').split_once('(');
            let (name, operands) = parts.expect("a link has its operands in brackets");
            let operation = self.operations.iter().find(|it| it.name == name);
            (*operation.expect("the operation is listed"), operands)
        })
    }
}

#[cfg(test)]
mod tests {
    use fmag_bytecode::{Binding, Program, Signature};
    use fmag_vm::{Shape, random, same_bits};

    use super::*;
    use crate::host::dataflow::Node;
    use crate::host::interpreter::encoding::Encoded;
    use crate::host::interpreter::{Interpreted, Interpreter};
    use crate::host::probe::meets_subnormal;
    use crate::host::transfer;
    use crate::{Gpu, Mode};

    /// One node for the previous result, and then the form on the other inputs.
    fn flow_of(form: &str) -> Dataflow {
        let mut literals = random::inputs(2, 20).into_iter();
        let mut operand = |letter| match (letter, LOADS.find(letter), char::to_digit(letter, 10)) {
            ('L', ..) => Value::Literal(literals.next().unwrap().to_bits()),
            (_, Some(load), _) => Value::Input(load),
            (.., link) => Value::Result(link.map_or(0, |link| link as usize + 1)),
        };
        let first = Node {
            operation: Operation::FMA,
            operands: [5, 6, 7].map(Value::Input).to_vec(),
        };
        let links = Forms::fmag().links(form).map(|(operation, operands)| Node {
            operation,
            operands: operands.chars().map(&mut operand).collect(),
        });
        let nodes = Vec::from_iter([first].into_iter().chain(links));
        Dataflow {
            inputs: 8,
            outputs: vec![Value::Result(nodes.len() - 1)],
            nodes,
        }
    }

    fn evaluate(flow: &Dataflow, inputs: &[f32]) -> f32 {
        let mut results: Vec<f32> = Vec::new();
        for node in &flow.nodes {
            let value = |&operand: &Value| match operand {
                Value::Input(index) => inputs[index],
                Value::Result(index) => results[index],
                Value::Literal(bits) => f32::from_bits(bits),
                _ => unreachable!(),
            };
            results.push(match Vec::from_iter(node.operands.iter().map(value))[..] {
                [a, b, c] => a.mul_add(b, c),
                [a, b, c, guard, _] if guard > 0.0 => a.mul_add(b, c),
                [.., last] => last,
                [] => unreachable!(),
            });
        }
        results[results.len() - 1]
    }

    #[test]
    fn every_form_is_found_and_does_what_its_links_do() {
        let Some(gpu) = Gpu::for_tests() else { return };
        let interpreter = Interpreter::all(Mode::Shared)
            .find(|it| it.has_chains)
            .unwrap();
        let program = Program::fitted(Signature::scalars("", 8, 1), Vec::new()).unwrap();
        let inputs = random::inputs(1, 8 * 64);
        for (form, _) in forms::FORMS {
            let flow = flow_of(form);
            assert_eq!(Forms::fmag().cover(&flow)[1].text, *form);
            let encoded =
                Chained::new(Forms::fmag(), &flow).encode(interpreter, gpu.window_steps());
            let pipeline = gpu.pipeline(interpreter).unwrap();
            let code = Interpreted::of(gpu, Shape::of(&program), encoded, pipeline).unwrap();
            let mut found = [0.0; 64];
            transfer::run(code.runnable(), None, &inputs, &mut found).unwrap();
            let mut rows = inputs.chunks(8).zip(found);
            assert!(
                rows.all(|(row, found)| same_bits(evaluate(&flow, row), found)),
                "{form}"
            );
        }
    }

    #[test]
    fn bound_chains_run_in_pieces() {
        let Some(gpu) = Gpu::for_tests() else { return };
        let interpreter = Interpreter::of_chains(16);
        let size = random::Size {
            inputs: 3,
            outputs: 5,
            registers: 7,
            instructions: 150,
        };
        for seed in 0..60 {
            let generate = [random::program, random::wild_program][seed as usize % 2];
            let programs = [random::with_uniforms(seed, &generate(seed, size))];
            let encoded = Encoded::on(interpreter, &programs, 32);
            let pipeline = gpu.pipeline(interpreter).unwrap();
            let mut code =
                Interpreted::of(gpu, Shape::of(&programs[0]), encoded, pipeline).unwrap();
            let (mut binding, inputs) =
                (Binding::new(&programs[0]), random::wild_inputs(seed, 3 * 9));
            for _ in 0..2 {
                let (program, mut found) = (binding.program(), [0.0; 5 * 9]);
                transfer::run(code.runnable(), None, &inputs, &mut found).unwrap();
                for (row, found) in inputs.chunks(3).zip(found.chunks(5)) {
                    let mut pairs = fmag_vm::evaluate(program, row)
                        .unwrap()
                        .into_iter()
                        .zip(found);
                    let agrees = pairs.all(|(expected, &found)| same_bits(expected, found));
                    assert!(agrees || meets_subnormal(program, row), "seed {seed}");
                }
                binding.set("u", &random::wild_inputs(seed, 4)).unwrap();
                code.bind(0, binding.literals());
            }
        }
    }

    #[test]
    fn only_code_with_chains_gets_their_interpreter() {
        let horner = "%r1 = fmag %r1, %r0, 0.5, 1\n".repeat(40) + "%r0 = fmag %r1, 2, 0, 1";
        let horner = fmag_bytecode::assemble(&format!(".def horner, 1, 1\n{horner}")).unwrap();
        let size = random::Size {
            inputs: 3,
            outputs: 1,
            registers: 8,
            instructions: 256,
        };
        let has_chains = |program| {
            Encoded::new(&[program], Mode::Shared, 4096)
                .interpreter
                .has_chains
        };
        assert_eq!(
            [horner, random::program(1, size)].map(has_chains),
            [true, false]
        );
    }
}
