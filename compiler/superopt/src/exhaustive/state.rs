//! The register file on the test inputs, and the instructions that can follow it.

use fmag_bytecode::{Instruction, Operand, Register};
use fmag_fit::cases::Case;
use fmag_fit::vectorized;
use fmag_fit::vectorized::{fma, select};
use rustc_hash::FxHashSet;

use crate::LowerBound;

pub const LANES: usize = 16;
pub type Lanes = [f32; LANES];

/// A value on every test.
type Column = Vec<Lanes>;

/// The tests, registers and constants of one search.
pub struct Machine {
    /// The tests, repeated to fill whole vectors.
    pub tests: Vec<Case>,
    pub registers: usize,
    /// The registers, then the constants.
    pub operands: Vec<Operand>,
    /// Every `[a, b, c]` by operand, but for swapped factors. Those with literals come first.
    pub triples: Vec<[usize; 3]>,
    inputs: usize,
}

impl Machine {
    pub fn new(tests: &[Case], inputs: usize, bound: &LowerBound) -> Self {
        let registers = bound.registers;
        let names = (0..registers).map(|index| Operand::Register(Register(index as u16)));
        let constants = bound.constants.iter().copied().map(Operand::Literal);
        let operands: Vec<Operand> = names.chain(constants).collect();
        let count = operands.len();
        let factors = (0..registers).flat_map(|a| (a..count).map(move |b| (a, b)));
        let triples = factors.flat_map(|(a, b)| (0..count).map(move |c| [a, b, c]));
        let mut triples: Vec<_> = triples.collect();
        // The first of equal instructions wins, and a literal 0 is cheaper than an unused register.
        triples.sort_by_key(|triple| triple.iter().filter(|&&index| index < registers).count());
        let padded = tests
            .iter()
            .cycle()
            .take(tests.len().next_multiple_of(LANES));
        Self {
            tests: padded.copied().collect(),
            registers,
            operands,
            triples,
            inputs,
        }
    }

    /// The number of instructions that can follow a state.
    pub fn instructions(&self) -> usize {
        self.triples.len() * self.registers * (self.registers + 1)
    }

    pub fn instruction(
        &self,
        d: usize,
        [a, b, c]: [usize; 3],
        guard: Option<usize>,
    ) -> Instruction {
        Instruction {
            d: Register(d as u16),
            a: Register(a as u16),
            b: self.operands[b],
            c: self.operands[c],
            guard: guard.map_or(Operand::ALWAYS, |guard| self.operands[guard]),
        }
    }

    fn run_test(&self, code: &[Instruction], test: &Case) -> [f32; super::MAX_REGISTERS] {
        let mut registers = [0.0; super::MAX_REGISTERS];
        registers[..self.inputs].copy_from_slice(&test.input[..self.inputs]);
        code.iter().for_each(|step| step.execute(&mut registers));
        registers
    }

    pub fn passes(&self, code: &[Instruction]) -> bool {
        let passes = |test: &Case| test.error(self.run_test(code, test)[0]) <= 1.0;
        self.tests.iter().all(passes)
    }

    pub fn run(&self, code: &[Instruction]) -> State<'_> {
        let mut columns = vec![vec![[0.0; LANES]; self.tests.len() / LANES]; self.operands.len()];
        for (lane, test) in self.tests.iter().enumerate() {
            let registers = self.run_test(code, test);
            for (column, operand) in columns.iter_mut().zip(&self.operands) {
                column.as_flattened_mut()[lane] = operand.value(&registers);
            }
        }
        State {
            machine: self,
            columns,
        }
    }
}

pub struct State<'a> {
    machine: &'a Machine,
    /// The value of each operand.
    pub columns: Vec<Column>,
}

impl State<'_> {
    /// Equal for states that differ only in the order of the registers after `r0`.
    pub fn fingerprint(&self) -> u128 {
        let terms = (0..self.machine.registers).map(|index| term(index, &self.columns[index]));
        terms.fold(0, u128::wrapping_add)
    }

    pub fn for_each_fingerprint(&self, mut visit: impl FnMut(Instruction, u128)) {
        let whole = self.fingerprint();
        let without = |index| whole.wrapping_sub(term(index, &self.columns[index]));
        let others: Vec<u128> = (0..self.machine.registers).map(without).collect();
        vectorized! {
            self.find_successor(#[inline(always)] |step, column| {
                let d = step.d.index();
                visit(step, others[d].wrapping_add(term(d, column)));
                None::<()>
            });
        }
    }

    /// Offers each next instruction with the value that it writes, skipping most that repeat.
    #[inline(always)]
    pub fn find_successor<T>(
        &self,
        mut visit: impl FnMut(Instruction, &[Lanes]) -> Option<T>,
    ) -> Option<T> {
        let (guards, destinations) = (self.guards(), self.destinations());
        let mut seen = FxHashSet::default();
        let (mut sum, mut result) = (self.columns[0].clone(), self.columns[0].clone());
        for &triple in &self.machine.triples {
            for (block, sum) in sum.iter_mut().enumerate() {
                let [a, b, c] = triple;
                let columns = &self.columns;
                *sum = fma(&columns[a][block], &columns[b][block], &columns[c][block]);
            }
            if !seen.insert(term(0, &sum)) {
                continue;
            }
            for &d in &destinations {
                for &guard in &guards {
                    for (block, result) in result.iter_mut().enumerate() {
                        *result = match guard {
                            Some(guard) => {
                                let test = &self.columns[guard][block];
                                select(test, &sum[block], &self.columns[d][block])
                            }
                            None => sum[block],
                        };
                    }
                    let found = visit(self.machine.instruction(d, triple, guard), &result);
                    if found.is_some() {
                        return found;
                    }
                }
            }
        }
        None
    }

    /// No guard, and the registers that are positive on some tests only.
    fn guards(&self) -> Vec<Option<usize>> {
        let splits = |&register: &usize| {
            let values = self.columns[register].as_flattened();
            let positive = values.iter().filter(|&&value| value > 0.0).count();
            0 < positive && positive < values.len()
        };
        let registers = (0..self.machine.registers).filter(splits);
        [None].into_iter().chain(registers.map(Some)).collect()
    }

    /// `r0`, and one register for each distinct value among the others.
    fn destinations(&self) -> Vec<usize> {
        let is_new = |&d: &usize| d == 0 || !self.columns[1..d].contains(&self.columns[d]);
        (0..self.machine.registers).filter(is_new).collect()
    }
}

/// A register's share of a fingerprint. With 128 bits, no search is long enough for a collision.
#[inline(always)]
fn term(register: usize, column: &[Lanes]) -> u128 {
    const MULTIPLIER: u128 = 0x2360_ED05_1FC6_5DA4_4385_DF64_9FCC_F645;
    // The sign of a zero and the payload of a NaN never change a later value.
    let word = |value: f32| match value.is_nan() {
        true => u128::from(u32::MAX),
        false => u128::from((value + 0.0).to_bits()),
    };
    let mix = |hash: u128| (hash ^ hash >> 64).wrapping_mul(MULTIPLIER);
    let mut hash = mix(1 + u128::from(register == 0));
    for &[a, b, c, d] in column.as_flattened().as_chunks().0 {
        hash = mix(mix(
            hash ^ (word(a) | word(b) << 32 | word(c) << 64 | word(d) << 96)
        ));
    }
    hash
}
