//! A real program for each lane, against an opcode interpreter that runs the same sources.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;

use anyhow::Result;
use fmag_bench::row;
use fmag_bench::table::{at_least, figure, heading};
use fmag_bench::workload::{self, Workload};
use fmag_bytecode::{Binding, Instruction, Operand, Program, Register, Signature};
use fmag_vm::plan::{Life, assign_slots};

use super::bench::{Bench, DISTINCT_ROWS, Rows, wgsl_header};
use super::native::{Graph, Operation, Value};

/// A warp takes as long as its longest program, so a set has lengths within this factor.
const LIKE_LENGTHS: usize = 3;

/// The fewest programs that make a set.
const SMALLEST_SET: usize = 3;

/// The copies of one effect that stand for emitters with their own uniforms.
const EMITTERS: usize = 64;

type Pair = (Workload, Graph);

pub fn run(bench: &Bench, programs: &[Pair]) -> Result<()> {
    heading(
        "A real program for each lane, dealt at random, in ps a row",
        &[
            "Programs",
            "Instructions",
            "Opcodes",
            "Registers, FMAG and opcodes",
            "FMAG",
            "Opcode interpreter",
            "Ratio (2x)",
        ],
    );
    let mut exact = Vec::from_iter(programs.iter().filter(|(it, _)| it.tolerance.is_none()));
    exact.sort_by_key(|(it, _)| it.program.code().len());
    let mut rest = &exact[..];
    while let Some((shortest, _)) = rest.first() {
        let most = LIKE_LENGTHS * shortest.program.code().len();
        let set = &rest[..rest.partition_point(|(it, _)| it.program.code().len() <= most)];
        if set.len() < SMALLEST_SET {
            rest = &rest[1..];
            continue;
        }
        let names = Vec::from_iter(set.iter().map(|(it, _)| &*it.name)).join(", ");
        compare(bench, &names, set)?;
        let last_build =
            |(exact, _): &&Pair| programs.iter().rfind(|(it, _)| it.name == exact.name);
        let tolerant = Vec::from_iter(set.iter().filter_map(last_build));
        if tolerant.iter().any(|(it, _)| it.tolerance.is_some()) {
            compare(bench, "the same, with the tolerance", &tolerant)?;
        }
        rest = &rest[set.len()..];
    }
    let effects = exact.iter().filter(|(it, _)| it.program.setup().is_some());
    if let Some(&effect) = effects.max_by_key(|(it, _)| it.program.slots().len()) {
        let name = format!("{EMITTERS} copies of {}", effect.0.name);
        compare(bench, &name, &[effect; EMITTERS])?;
    }
    Ok(())
}

fn compare(bench: &Bench, name: &str, set: &[&Pair]) -> Result<()> {
    let widest = |width: fn(&Program) -> usize| set.iter().map(|(it, _)| width(&it.program)).max();
    let [inputs, outputs] = [Program::inputs, Program::outputs].map(|it| widest(it).unwrap_or(0));
    let programs = set
        .iter()
        .map(|(it, _)| widened(&it.program, inputs, outputs));
    let programs = programs.collect::<Result<Vec<_>>>()?;

    let rng = &mut fastrand::Rng::with_seed(1);
    let indices = Vec::from_iter((0..DISTINCT_ROWS).map(|_| rng.u32(..set.len() as u32)));
    let own = Vec::from_iter(
        set.iter()
            .map(|(it, _)| workload::inputs(&it.program, DISTINCT_ROWS)),
    );
    let mut values = vec![0.0; DISTINCT_ROWS * inputs];
    for (row, (values, &index)) in values.chunks_mut(inputs).zip(&indices).enumerate() {
        let width = set[index as usize].0.program.inputs();
        values[..width].copy_from_slice(&own[index as usize][row * width..][..width]);
    }
    let longest = programs
        .iter()
        .max_by_key(|it| it.code().len())
        .expect("a set is not empty");
    let rows = bench.rows_of(longest, values);
    let ours = bench.time_engine(&rows, &programs, &indices)?;

    let (expected, graphs) = (
        bench.results(&rows)?,
        Vec::from_iter(set.iter().map(|it| &it.1)),
    );
    let rival = Opcodes::new(&graphs, inputs, outputs);
    let mut theirs = f64::INFINITY;
    for selects in [false, true] {
        theirs = theirs.min(rival.time(bench, &rows, &indices, selects)?);
        bench.check_near(&rows, "the opcode interpreter", &expected)?;
    }
    let range = |length: fn(&&Pair) -> usize| {
        let lengths = BTreeSet::from_iter(set.iter().map(length));
        let ends = BTreeSet::from_iter(lengths.first().into_iter().chain(lengths.last()));
        Vec::from_iter(ends.iter().map(|it| it.to_string())).join(" to ")
    };
    let registers = programs.iter().map(Program::registers).max();
    row!(
        name,
        range(|(it, _)| it.program.code().len()),
        range(|(_, graph)| graph.nodes.len()),
        format!(
            "{}, {}",
            registers.unwrap_or(0).next_power_of_two(),
            rival.registers
        ),
        figure(ours * 1e12),
        figure(theirs * 1e12),
        at_least(theirs / ours, 2.0),
    );
    Ok(())
}

/// The program with more inputs, which must be zero, and more outputs, which repeat its first.
fn widened(program: &Program, inputs: usize, outputs: usize) -> Result<Program> {
    let mut code = Binding::new(program).program().code().to_vec();
    code.extend((program.outputs()..outputs).map(|output| Instruction {
        d: Register(output as u16),
        a: Register(0),
        b: Operand::Literal(1.0),
        c: Operand::Literal(-0.0),
        guard: Operand::ALWAYS,
    }));
    Ok(Program::fitted(
        Signature::scalars("", inputs, outputs),
        code,
    )?)
}

/// An operation, and which of its operands a step has first, since that one must be a register.
type Opcode = (Operation, usize);

/// The opcodes that cost less to compute for every lane than to branch to.
const CHEAP: [Opcode; 4] = [
    (Operation::FMA, 0),
    (Operation::SELECT, 0),
    (Operation::MIN, 0),
    (Operation::MAX, 0),
];

/// The programs as `per_lane.wgsl` reads them.
struct Opcodes {
    opcodes: Vec<Opcode>,
    programs: Vec<Vec<u32>>,
    inputs: usize,
    outputs: usize,
    registers: u32,
}

impl Opcodes {
    fn new(graphs: &[&Graph], inputs: usize, outputs: usize) -> Self {
        let mut rival = Self {
            opcodes: CHEAP.to_vec(),
            programs: Vec::new(),
            inputs,
            outputs,
            registers: 8,
        };
        graphs.iter().for_each(|graph| rival.add(graph));
        rival
    }

    fn add(&mut self, graph: &Graph) {
        let mut last_loads = HashMap::new();
        let loads = graph.nodes.iter().map(|node| &node.operands[..]);
        for (time, values) in (1..).zip(loads.chain([&graph.outputs[..]])) {
            last_loads.extend(values.iter().map(|&value| (value, time)));
        }
        // Inputs come first, and so have the slots of their numbers.
        let inputs = (0..self.inputs).map(|index| (Value::Input(index), 0));
        let births =
            inputs.chain((0..graph.nodes.len()).map(|index| (Value::Node(index), index + 1)));
        let life = |(value, time)| Life::new(time, *last_loads.get(&value).unwrap_or(&1));
        let (slots, count) = assign_slots(&Vec::from_iter(births.map(life)), 0);
        self.registers = self.registers.max(count.next_power_of_two());
        let inputs = self.inputs;
        let slot = |value| match value {
            Value::Input(index) => Some(slots[index]),
            Value::Node(index) => Some(slots[inputs + index]),
            Value::Constant(_) | Value::Uniform(_) => None,
        };

        let mut words = vec![graph.nodes.len().next_multiple_of(4) as u32];
        let outputs = graph
            .outputs
            .iter()
            .chain(std::iter::repeat(&graph.outputs[0]));
        words.extend(outputs.take(self.outputs).filter_map(|&value| slot(value)));
        for (index, node) in graph.nodes.iter().enumerate() {
            let mut operands = node.operands;
            let first = operands
                .iter()
                .position(|&it| slot(it).is_some())
                .unwrap_or(0);
            operands.swap(0, first);
            let is_literal = slot(operands[0]).is_none();
            let opcode = match (node.operation, first) {
                (operation, 1) if operation.spelling().commutes => (operation, 0),
                // An output that is a constant.
                (operation, _) if is_literal => {
                    operands.swap(0, 1);
                    (operation, 1)
                }
                other => other,
            };
            if !self.opcodes.contains(&opcode) {
                self.opcodes.push(opcode);
            }
            let number = self
                .opcodes
                .iter()
                .take_while(|&&other| other != opcode)
                .count() as u32;
            let [a, b, c] = operands.map(slot);
            let literal = |value| graph.literal(value).map_or(0, f32::to_bits);
            let flags = u32::from(b.is_some()) << 8 | u32::from(c.is_some()) << 9 | 1 << 10;
            words.extend([
                b.unwrap_or(literal(operands[1])),
                c.unwrap_or(literal(operands[2])),
                number | flags | a.unwrap_or(0) << 16 | slots[inputs + index] << 24,
            ]);
        }
        self.programs.push(words);
    }

    /// If `selects`, the cheap opcodes take no branch.
    fn time(&self, bench: &Bench, rows: &Rows, indices: &[u32], selects: bool) -> Result<f64> {
        let mut source = wgsl_header(rows) + include_str!("per_lane.wgsl");
        let constants = [
            ("REGISTERS", self.registers as usize),
            ("PROGRAMS", self.programs.len()),
            ("INPUTS", self.inputs),
            ("OUTPUTS", self.outputs),
            ("SELECTED", if selects { CHEAP.len() } else { 1 }),
        ];
        for (name, value) in constants {
            _ = writeln!(source, "const {name} = {value}u;");
        }
        source += "fn operate(opcode: u32, a: f32, b: f32, c: f32) -> f32 { var x: f32; switch opcode {\n";
        for (number, &(operation, first)) in self.opcodes.iter().enumerate().skip(constants[4].1) {
            let mut operands = ["a", "b", "c"];
            operands.swap(0, first);
            let value = operation.spelling().spell(&operands);
            _ = writeln!(source, "case {number}u: {{ x = {value}; }}");
        }
        source += "default: {} } return x; }\n";
        // SAFETY: every register, program index and row that it is given is in range.
        let kernel = unsafe { bench.application.trusted_wgsl(&source) };
        // The last step is padded to four, and four more are fetched.
        let length = self.programs.iter().map(Vec::len).max().unwrap_or(0) + 3 * 8;
        let words = |at| {
            self.programs
                .iter()
                .map(move |it| it.get(at).copied().unwrap_or(0))
        };
        let code = bench
            .application
            .buffer(&Vec::<u32>::from_iter((0..length).flat_map(words)));
        bench.time_kernel(rows, &kernel, &[&code, &bench.repeated(rows, indices)])
    }
}
