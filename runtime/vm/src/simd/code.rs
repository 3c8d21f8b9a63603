//! A plan encoded for the kernel, which has one loop for each mix of operand kinds.

use fmag_bytecode::Program;

use crate::plan::{Forwarding, Plan, Rules, Source, Step};

/// Where the kernel finds an operand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Previous,
    Slot,
    Literal,
}

use Kind::{Literal, Previous, Slot};

/// The kinds of `a` and `b`, in the order that a plan keeps.
const FACTORS: [(Kind, Kind); 5] = [
    (Previous, Previous),
    (Previous, Slot),
    (Previous, Literal),
    (Slot, Slot),
    (Slot, Literal),
];

const ADDENDS: [Kind; 3] = [Previous, Slot, Literal];

/// The kinds of the guard and the fallback.
const GUARDS: [Option<(Kind, Kind)>; 5] = [
    None,
    Some((Previous, Previous)),
    Some((Previous, Slot)),
    Some((Slot, Previous)),
    Some((Slot, Slot)),
];

/// One mix of operand kinds.
#[derive(Clone, Copy)]
pub struct Form {
    pub factors: (Kind, Kind),
    pub addend: Kind,
    pub guard: Option<(Kind, Kind)>,
}

impl Form {
    pub const fn numbered(number: u8) -> Self {
        let number = number as usize;
        Self {
            factors: FACTORS[number % FACTORS.len()],
            addend: ADDENDS[number / FACTORS.len() % ADDENDS.len()],
            guard: GUARDS[number / FACTORS.len() / ADDENDS.len()],
        }
    }

    fn number(self) -> u8 {
        fn position<T: PartialEq>(table: &[T], entry: T) -> usize {
            let found = table.iter().position(|other| *other == entry);
            found.expect("a plan makes only the listed forms")
        }
        let rest = position(&GUARDS, self.guard) * ADDENDS.len() + position(&ADDENDS, self.addend);
        (rest * FACTORS.len() + position(&FACTORS, self.factors)) as u8
    }
}

/// A step. Each operand is a slot or the bits of a literal, as its form says.
#[derive(Clone, Copy, Debug)]
pub struct Operation {
    pub form: u8,
    pub stores: bool,
    pub d: u16,
    pub a: u16,
    pub guard: u16,
    pub fallback: u16,
    pub b: u32,
    pub c: u32,
}

impl Operation {
    fn new(step: &Step) -> Self {
        let split = |source| match source {
            Source::Previous => (Previous, 0),
            Source::Slot(slot) => (Slot, slot),
            Source::Literal(value) => (Literal, f32::to_bits(value)),
        };
        let [a, b, c] = [step.a, step.b, step.c].map(split);
        let guard = (step.guard).map(|guard| (split(guard.condition), split(guard.fallback)));
        let form = Form {
            factors: (a.0, b.0),
            addend: c.0,
            guard: guard.map(|(condition, fallback)| (condition.0, fallback.0)),
        };
        Self {
            form: form.number(),
            stores: step.store.is_some(),
            d: step.store.unwrap_or(0) as u16,
            a: a.1 as u16,
            guard: guard.map_or(0, |(condition, _)| condition.1 as u16),
            fallback: guard.map_or(0, |(_, fallback)| fallback.1 as u16),
            b: b.1,
            c: c.1,
        }
    }
}

/// One program. Every slot that it names is below `slots`, which the kernel relies on.
#[derive(Clone, Debug)]
pub struct Code {
    pub operations: Vec<Operation>,
    pub inputs: usize,
    pub zeros: Vec<u32>,
    pub outputs: Vec<u32>,
    pub slots: usize,
}

impl Code {
    pub fn new(program: &Program) -> Self {
        let plan = Plan::new(
            program,
            Rules {
                forwarding: Forwarding::Everything,
                fast_slots: 0,
            },
        );
        Self {
            operations: plan.steps.iter().map(Operation::new).collect(),
            inputs: program.inputs(),
            zeros: plan.zeros,
            outputs: plan.outputs,
            slots: plan.slots as usize,
        }
    }
}
