//! Which of two programs for the same function is the better one.

use fmag_bytecode::Estimates;

use super::{LONG_PROGRAM, PATIENT_SIZE};
use crate::graph::Graph;
use crate::passes::allocate::Code;
use crate::{Limit, Options};

const MARGIN_PERCENT: u64 = 5;

/// Copies and constant loads seldom make up for this many operations.
const CLEAR_LEAD: usize = 16;

/// The slow-downs hold for programs of this length. A shorter one spends more of its time on its
/// rows, and gains less from a smaller interpreter.
const MEASURED_LENGTH: u64 = 256;

/// Lower is better.
pub(crate) type Rank = (usize, usize, bool, u64, usize);

#[derive(Clone, Copy)]
pub(crate) struct Goal {
    /// The registers that the program has to fit.
    pub limit: usize,
    /// The length that it should stay within.
    pub instructions: usize,
    /// The registers that it should stay within.
    pub registers: usize,
}

impl Goal {
    pub fn of(options: &Options) -> Self {
        let limit = options.max_registers.unwrap_or(Limit::Registers.value());
        let (instructions, registers) = options.budget;
        Self {
            limit,
            instructions: instructions.unwrap_or(usize::MAX),
            registers: registers.unwrap_or(limit),
        }
    }

    /// The limit comes first, then the budget, then the time.
    pub fn rank(self, code: &Code) -> Rank {
        (
            code.registers.saturating_sub(self.limit),
            code.length().saturating_sub(self.instructions),
            code.registers > self.registers,
            time(code),
            code.registers,
        )
    }

    pub fn is_met(self, code: &Code) -> bool {
        code.registers <= self.limit.min(self.registers) && code.length() <= self.instructions
    }

    /// Whether the code takes a slow interpreter, or all the registers that it may.
    pub fn is_crowded(self, code: &Code) -> bool {
        code.registers > PATIENT_SIZE || code.registers >= self.limit.min(self.registers)
    }

    /// The most instructions with which a smaller interpreter is worth it. CPUs pay for length
    /// alone, so it has to win by a margin.
    pub fn longest_worthwhile(self, code: &Code, size: usize) -> usize {
        let length = code.length() as u64;
        let even = time(code) * (100 - MARGIN_PERCENT) / 100 / time_per_instruction(size);
        let growth = even.saturating_sub(length) * length.min(MEASURED_LENGTH) / MEASURED_LENGTH;
        self.instructions.min((length + growth) as usize)
    }
}

/// Whether a graph that needs `registers` is so much shorter than another, and hardly wider, that
/// allocating both is idle.
pub(crate) fn is_clearly_better(new: &Graph, registers: usize, old: &Graph) -> bool {
    let length = |graph: &Graph| graph.operations().map(|it| it.1.op.length()).sum::<usize>();
    let width = |graph: &Graph| {
        let last_reads = graph.last_reads();
        let lives = graph
            .operations()
            .scan(graph.inputs(), |live, (index, node)| {
                (node.op)
                    .for_each_read(|read| *live -= usize::from(last_reads[read] as usize == index));
                *live += 1;
                Some(*live)
            });
        lives.max().unwrap_or(0)
    };
    let widest = match new.nodes.len() >= LONG_PROGRAM {
        // So long a program all but never fits the smallest interpreter.
        true if registers <= 2 * interpreter_size(0) => usize::MAX,
        true => width(old) * 9 / 8,
        false => width(old),
    };
    length(new) + CLEAR_LEAD <= length(old) && width(new) <= widest
}

/// The smallest GPU interpreter that has this many registers.
pub(crate) fn interpreter_size(registers: usize) -> usize {
    Estimates::new(registers, 0).interpreter_registers
}

/// How long the code takes on its interpreter.
fn time(code: &Code) -> u64 {
    code.length() as u64 * time_per_instruction(code.registers)
}

/// In thousandths of the smallest interpreter's. Past the measured sizes, each doubling counts as
/// half as much again.
fn time_per_instruction(registers: usize) -> u64 {
    let estimates = Estimates::new(registers, 0);
    match estimates.slowdown {
        Some(slowdown) => (slowdown * 1000.0).round() as u64,
        None => time_per_instruction(estimates.interpreter_registers / 2) * 3 / 2,
    }
}
