//! The last instructions of a sequence. The very last must put the wanted values in `r0`, so it is
//! found by filtering on one vector of tests, and no state after it is ever stored.

use fmag_bytecode::Instruction;
use fmag_fit::vectorized;
use fmag_fit::vectorized::{fma, select};

use super::state::{LANES, Lanes, Machine, State};

pub fn with_one(machine: &Machine) -> Option<Vec<Instruction>> {
    let finisher = Finisher::new(machine, &machine.run(&[]));
    let mut guards = [None].into_iter().chain((0..machine.registers).map(Some));
    guards.find_map(|guard| finisher.find(&[], guard, &machine.triples))
}

pub fn with_two(machine: &Machine, prefix: &[Instruction]) -> Option<Vec<Instruction>> {
    let state = machine.run(prefix);
    let mut finisher = Finisher::new(machine, &state);
    let reading = |register| {
        let triples = machine.triples.iter().copied();
        triples
            .filter(|triple| triple.contains(&register))
            .collect()
    };
    let readers: Vec<Vec<[usize; 3]>> = (0..machine.registers).map(reading).collect();
    let mut code = prefix.to_vec();
    vectorized! {
        state.find_successor(#[inline(always)] |step, column| {
            let d = step.d.index();
            finisher.operands[d] = column[0];
            code.truncate(prefix.len());
            code.push(step);
            // An ending that ignored `step` would have been found one length earlier.
            let mut found = finisher.find(&code, None, &readers[d]);
            for guard in 0..machine.registers {
                let triples = if d == 0 || d == guard { &machine.triples } else { &readers[d] };
                if found.is_none() {
                    found = finisher.find(&code, Some(guard), triples);
                }
            }
            finisher.operands[d] = state.columns[d][0];
            found
        })
    }
}

struct Finisher<'a> {
    machine: &'a Machine,
    /// Each operand on the first vector of tests.
    operands: Vec<Lanes>,
    /// Bounds on the result there, which err on the wide side. A NaN bounds nothing.
    low: Lanes,
    high: Lanes,
}

impl<'a> Finisher<'a> {
    fn new(machine: &'a Machine, state: &State) -> Self {
        let bound = |side: f64| {
            std::array::from_fn(|lane| {
                let test = &machine.tests[lane];
                (test.want + side / test.scale) as f32
            })
        };
        Self {
            machine,
            operands: state.columns.iter().map(|column| column[0]).collect(),
            low: bound(-1.0),
            high: bound(1.0),
        }
    }

    #[inline(always)]
    fn find(
        &self,
        code: &[Instruction],
        guard: Option<usize>,
        triples: &[[usize; 3]],
    ) -> Option<Vec<Instruction>> {
        const NAN: Lanes = [f32::NAN; LANES];
        let (mut low, mut high) = (self.low, self.high);
        if let Some(guard) = guard {
            let test = &self.operands[guard];
            if is_outside(&select(test, &NAN, &self.operands[0]), &low, &high) {
                return None;
            }
            (low, high) = (select(test, &low, &NAN), select(test, &high, &NAN));
        }
        for &[a, b, c] in triples {
            let sum = fma(&self.operands[a], &self.operands[b], &self.operands[c]);
            if !is_outside(&sum, &low, &high) {
                let whole = [code, &[self.machine.instruction(0, [a, b, c], guard)]].concat();
                if self.machine.passes(&whole) {
                    return Some(whole);
                }
            }
        }
        None
    }
}

#[inline(always)]
fn is_outside(values: &Lanes, low: &Lanes, high: &Lanes) -> bool {
    let mut is_outside = false;
    for lane in 0..LANES {
        is_outside |= (values[lane] < low[lane]) | (values[lane] > high[lane]);
    }
    is_outside
}
