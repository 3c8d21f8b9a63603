//! Register allocation.
//!
//! Expects a legal, oriented graph in its final order, and gives the instructions. A register is
//! free again at its value's last read. A guarded operation overwrites its fallback if that dies
//! there, and a copy of it otherwise. A chain of such overwrites that ends in an output starts in
//! that output's register if it can, and a final shuffle places the rest.

mod file;
mod shuffle;

use fmag_bytecode::{Instruction, Operand, Register, Word};

use self::file::{Content, RegisterFile};
use crate::Limit;
use crate::analysis::magnitude::Magnitudes;
use crate::backend::goal::interpreter_size;
use crate::constants::Constants;
use crate::graph::{Graph, Node};
use crate::op::{Fma, Id, Op};
use crate::origin::Origin;

/// How many registers beyond the peak may go to saving an instruction each.
const SPARE_REGISTERS: usize = 4;

pub(crate) struct Code {
    pub instructions: Vec<Instruction>,
    pub origins: Vec<Origin>,
    pub registers: usize,
    pub uniforms: Vec<UniformUse>,
    /// The pool that `uniforms` refer to.
    pub constants: Constants,
}

/// A word that binding writes. Until then it holds 0.
#[derive(Clone, Copy)]
pub(crate) struct UniformUse {
    pub instruction: usize,
    pub word: Word,
    pub value: Id,
}

impl Code {
    /// Also once the instructions have moved into a program.
    pub fn length(&self) -> usize {
        self.origins.len()
    }
}

/// The operation at which the machine's registers run out.
pub(crate) struct Overflow(pub Origin);

/// Nodes that overwrite each other in one register, described at the first of them.
#[derive(Clone, Copy)]
struct Chain {
    /// The last read of its last node.
    end: u32,
    output: Option<u32>,
}

struct Allocator<'g> {
    graph: &'g Graph,
    last_reads: Vec<u32>,
    sizes: Magnitudes,
    file: RegisterFile,
    homes: Vec<usize>,
    origin: Origin,
    code: Code,
}

/// `limit` bounds only the registers that are a matter of choice.
pub(crate) fn run(graph: &Graph, limit: usize) -> Result<Code, Overflow> {
    let last_reads = graph.last_reads();
    let mut homes = Vec::with_capacity(graph.nodes.len());
    homes.extend(0..graph.inputs());
    let mut allocator = Allocator {
        graph,
        sizes: Magnitudes::of(graph),
        file: RegisterFile::default(),
        homes,
        origin: Origin::NONE,
        code: Code {
            instructions: Vec::with_capacity(graph.nodes.len()),
            origins: Vec::with_capacity(graph.nodes.len()),
            registers: 0,
            uniforms: Vec::new(),
            constants: graph.constants.clone(),
        },
        last_reads,
    };
    let chains = allocator.chains();
    allocator.prepare_file(&chains, limit)?;
    let loads_end = end_of_loads(graph);
    for (index, node) in graph.operations() {
        allocator.origin = node.origin;
        allocator.file.loads_follow = index < loads_end;
        allocator.place(index, node.op, chains[index]);
    }
    allocator.origin = Origin::NONE;
    allocator.shuffle();
    allocator.code.registers = allocator.file.count();
    match allocator.code.registers <= Limit::Registers.value() {
        true => Ok(allocator.code),
        false => Err(Overflow(Origin::NONE)),
    }
}

/// The first operation from which on a register need not be set aside for loading constants.
fn end_of_loads(graph: &Graph) -> usize {
    let end = |(index, node): (usize, &Node)| match (node.op, node.op.fallback()) {
        (Op::Fma(value) | Op::Fmag { value, .. }, _) if value.a.is_constant() => Some(index + 1),
        // The last fallback of zero can have that register itself.
        (_, Some(Id::ZERO)) => Some(index),
        (_, fallback) => fallback?.is_constant().then_some(index + 1),
    };
    match graph.outputs.iter().any(|output| output.is_constant()) {
        true => graph.nodes.len(),
        false => graph.operations().rev().find_map(end).unwrap_or(0),
    }
}

impl Allocator<'_> {
    fn dies(&self, node: usize, at: usize) -> bool {
        self.last_reads[node] as usize == at
    }

    /// The node that the operation at `index` overwrites in place.
    fn overwritten(&self, index: usize) -> Option<usize> {
        let fallback = self.graph.nodes[index].op.fallback()?.node()?;
        self.dies(fallback, index).then_some(fallback)
    }

    fn chains(&self) -> Vec<Chain> {
        let alone = |&end: &u32| Chain { end, output: None };
        let mut chains: Vec<_> = self.last_reads.iter().map(alone).collect();
        for (register, output) in self.graph.outputs.iter().enumerate().rev() {
            output
                .node()
                .inspect(|&node| chains[node].output = Some(register as u32));
        }
        for (index, _) in self.graph.operations().rev() {
            if let Some(fallback) = self.overwritten(index) {
                chains[fallback] = chains[index];
            }
        }
        chains
    }

    /// The most registers that hold needed values at once.
    fn peak(&self) -> Result<usize, Overflow> {
        let graph = self.graph;
        let mut live = (0..graph.inputs())
            .filter(|&input| self.is_read(input))
            .count();
        let mut peak = graph.inputs().max(graph.outputs.len());
        for (index, node) in graph.operations() {
            let is_copied = node.op.fallback().is_some() && self.overwritten(index).is_none();
            peak = peak.max(live + usize::from(is_copied));
            live += 1;
            (node.op).for_each_read(|read| live -= usize::from(self.dies(read, index)));
            peak = peak.max(live);
            live -= usize::from(!self.is_read(index));
            if peak > Limit::Registers.value() {
                return Err(Overflow(node.origin));
            }
        }
        Ok(peak)
    }

    fn is_read(&self, node: usize) -> bool {
        self.last_reads[node] as usize > node
    }

    fn prepare_file(&mut self, chains: &[Chain], limit: usize) -> Result<(), Overflow> {
        let graph = self.graph;
        // Times count two steps an operation: before it reads, and when it writes.
        let mut claims = vec![file::NEVER; graph.outputs.len()];
        for (index, node) in graph.operations() {
            if let (Some(output), None) = (chains[index].output, self.overwritten(index)) {
                claims[output as usize] = match node.op.fallback() {
                    Some(Id::ZERO) if output as usize >= graph.inputs() => 0,
                    Some(_) => 2 * index as u32,
                    None => 2 * index as u32 + 1,
                };
            }
        }
        for (register, &output) in graph.outputs.iter().enumerate().skip(graph.inputs()) {
            claims[register] = if output == Id::ZERO {
                0
            } else {
                claims[register]
            };
        }
        let peak = self.peak()?;
        let budget = (peak + SPARE_REGISTERS)
            .min(interpreter_size(peak))
            .min(limit);
        let inputs = (0..graph.inputs()).map(|input| (self.content(input), self.is_read(input)));
        self.file = RegisterFile::new(inputs, claims, peak, budget);
        Ok(())
    }

    fn content(&self, node: usize) -> Content {
        match self.sizes.is_finite(self.graph, Id::of_node(node)) {
            true => Content::Finite,
            false => Content::Unknown,
        }
    }

    fn place(&mut self, index: usize, op: Op, chain: Chain) {
        let output = chain.output.map(|output| output as usize);
        let (now, until) = (2 * index as u32, 2 * chain.end + 1);
        let overwritten = self.overwritten(index);
        let home = match op {
            Op::Fmag {
                value,
                fallback,
                guard,
            } => {
                let home = match overwritten {
                    Some(fallback) => self.homes[fallback],
                    None => {
                        let zero =
                            (fallback == Id::ZERO).then(|| self.file.take_zero(output, until));
                        let home = zero
                            .flatten()
                            .unwrap_or_else(|| self.file.take(output, now, until));
                        self.assign(home, fallback);
                        home
                    }
                };
                self.emit(home, value, guard);
                self.release_operands(index, overwritten);
                home
            }
            Op::Fma(value) => {
                self.release_operands(index, None);
                let home = self.file.take(output, now, until);
                self.emit(home, value, Id::ONE);
                home
            }
            _ => unreachable!("orientation leaves only fma and fmag"),
        };
        self.file.write(home, self.content(index));
        self.homes.push(home);
        if !self.is_read(index) {
            self.file.release(home);
        }
    }

    fn release_operands(&mut self, index: usize, overwritten: Option<usize>) {
        self.graph.nodes[index].op.for_each_read(|read| {
            if self.dies(read, index) && Some(read) != overwritten {
                self.file.release(self.homes[read]);
            }
        });
    }

    /// Puts a value in a register, unless it is the zero that is there already.
    fn assign(&mut self, register: usize, value: Id) {
        if value != Id::ZERO || self.file.content(register) != Content::Zero {
            self.emit(register, Fma::copy(value), Id::ONE);
            let content = value
                .node()
                .map_or(Content::Finite, |node| self.content(node));
            self.file.write(register, content);
        }
    }

    fn emit(&mut self, d: usize, Fma { a, b, c }: Fma, guard: Id) {
        let (a, b, c) = match a.node() {
            Some(node) => (self.homes[node], b, c),
            None => (self.file.finite(d, guard != Id::ONE), Id::ZERO, a),
        };
        let b = self.operand(b, Word::B);
        let c = self.operand(c, Word::C);
        let guard = self.operand(guard, Word::Guard);
        self.push(d, a, b, c, guard);
    }

    fn push(&mut self, d: usize, a: usize, b: Operand, c: Operand, guard: Operand) {
        let (d, a) = (register(d), register(a));
        self.code
            .instructions
            .push(Instruction { d, a, b, c, guard });
        self.code.origins.push(self.origin);
    }

    /// A word of the next instruction.
    #[inline(always)]
    fn operand(&mut self, value: Id, word: Word) -> Operand {
        if let Some(node) = value.node() {
            return Operand::Register(register(self.homes[node]));
        }
        Operand::Literal(self.graph.constant(value).unwrap_or_else(|| {
            self.code.uniforms.push(UniformUse {
                instruction: self.code.instructions.len(),
                word,
                value,
            });
            0.0
        }))
    }
}

/// An index past the machine's limit wraps here, and [`run`] then refuses the whole program.
fn register(index: usize) -> Register {
    Register(index as u16)
}
