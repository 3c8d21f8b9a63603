//! The start of planning: the instructions that matter, with minima and maxima made one step.

use fmag_bytecode::{Instruction, Operand, Program, Register};

use super::Extremum;

/// An instruction that can take effect and that reaches an output.
#[derive(Clone, Copy)]
pub struct Live {
    pub instruction: Instruction,
    /// If this is set, it takes the place of the guard.
    pub extremum: Option<Extremum>,
    /// The setup results that take the places of `b`, `c` and the guard.
    pub bound: [Option<usize>; 3],
}

/// An instruction with NaN for each literal that binding can change. That equals no number, so no
/// rule here applies to it, and a guard of NaN is not unconditional.
fn masked(program: &Program, index: usize) -> (Instruction, [Option<usize>; 3]) {
    let (mut step, bound) = (program.code()[index], program.slots_of(index));
    for (operand, result) in [&mut step.b, &mut step.c, &mut step.guard]
        .into_iter()
        .zip(bound)
    {
        if result.is_some() {
            *operand = Operand::Literal(f32::NAN);
        }
    }
    (step, bound)
}

/// The live instructions, in order.
pub fn instructions(program: &Program, finds_extrema: bool) -> Vec<Live> {
    let mut needed = vec![false; program.registers()];
    needed[..program.outputs()].fill(true);
    let mut live: Vec<Live> = Vec::new();
    // Whether the latest entry is an extremum that is the last to read its operand.
    let mut can_absorb = false;
    for index in (0..program.code().len()).rev() {
        let (mut instruction, bound) = masked(program, index);
        let can_run = !matches!(instruction.guard, Operand::Literal(guard) if guard <= 0.0);
        if !(can_run && std::mem::take(&mut needed[instruction.d.index()])) {
            continue;
        }
        let before = index.checked_sub(1).filter(|_| finds_extrema);
        let extremum = before.and_then(|it| as_extremum(&masked(program, it).0, &instruction));
        let is_last_read = !needed[instruction.a.index()];
        if extremum.is_some() {
            // The fallback stands in, so that the comparison is dead unless another reads it.
            instruction.guard = Operand::Register(instruction.d);
        }
        for read in instruction.reads() {
            needed[read.index()] = true;
        }
        match live
            .last_mut()
            .map(|next| (&mut next.instruction, &mut next.bound))
        {
            Some((next, next_bound)) if can_absorb && only_copies(next, &instruction) => {
                *next_bound = bound;
                (next.a, next.b, next.c) = (instruction.a, instruction.b, instruction.c);
            }
            _ => live.push(Live {
                instruction,
                extremum,
                bound,
            }),
        }
        can_absorb = extremum.is_some() && is_last_read;
    }
    live.reverse();
    live
}

/// Whether `select` copies a value, or its negation, where `comparison` finds it beyond `d`. A
/// rounded difference has the sign of the exact one, and is NaN only where neither is greater.
fn as_extremum(comparison: &Instruction, select: &Instruction) -> Option<Extremum> {
    let (guard, value, kept) = (select.guard.register()?, select.a, select.d);
    let is_shaped = comparison.is_unconditional()
        && comparison.d == guard
        && matches!(select.c, Operand::Literal(0.0))
        && guard != value
        && guard != kept
        && value != kept;
    let weight = |register: Register| match comparison.c.register()? {
        addend if addend == register => Some(1.0),
        _ if comparison.a == register => unit(comparison.b),
        _ => None,
    };
    match (weight(value)? * unit(select.b)?, weight(kept)?) {
        (1.0, -1.0) if is_shaped => Some(Extremum::Max),
        (-1.0, 1.0) if is_shaped => Some(Extremum::Min),
        _ => None,
    }
}

fn unit(operand: Operand) -> Option<f32> {
    match operand {
        Operand::Literal(unit @ (1.0 | -1.0)) => Some(unit),
        _ => None,
    }
}

/// Whether `copy`, which adds a zero, gives the very bits that `producer` computes.
fn only_copies(copy: &Instruction, producer: &Instruction) -> bool {
    // Adding +0 changes only -0, and a sum with an addend this large cannot underflow to that.
    let is_never_minus_zero = matches!(producer.c, Operand::Literal(c) if c.abs() > 1e-18);
    producer.is_unconditional()
        && producer.d == copy.a
        && copy.b == Operand::Literal(1.0)
        && (is_never_minus_zero || copy.c == Operand::Literal(-0.0))
}
