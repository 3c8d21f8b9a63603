//! The first half of planning: steps on variables, which are yet to be given slots.
//!
//! A variable is a register from one unconditional write to the next, so that a guarded step
//! writes the variable that it falls back on.

use fmag_bytecode::{Operand, Program, Register};

use super::live::{self, Live};
use super::{Condition, Forwarding, Guard, Plan, Rules, Source, Step};

/// When a variable needs a slot. Step `i` happens at time `i + 1`, and loads before it stores.
#[derive(Clone, Copy, Debug)]
pub struct Life {
    pub(super) first_store: u32,
    pub(super) last_load: u32,
}

impl Life {
    /// A life between two times, of which the second is later.
    pub fn new(first_store: usize, last_load: usize) -> Self {
        Self {
            first_store: first_store as u32,
            last_load: last_load as u32,
        }
    }
}

/// A plan whose slots are the numbers of variables, and the life of each.
pub fn plan(program: &Program, rules: Rules) -> (Plan, Vec<Life>) {
    let mut planner = Planner {
        forwarding: rules.forwarding,
        registers: vec![Content::default(); program.registers()],
        lives: Vec::new(),
        zeros: Vec::new(),
        steps: Vec::new(),
    };
    let inputs = (0..program.inputs()).map(|register| planner.variable_of(register));
    let inputs = inputs.collect();
    planner.zeros.clear();
    for live in live::instructions(program, rules.extrema) {
        planner.push(live);
    }
    let outputs = (0..program.outputs()).map(|register| planner.load(register));
    let plan = Plan {
        inputs,
        outputs: outputs.collect(),
        zeros: planner.zeros,
        steps: planner.steps,
        slots: planner.lives.len() as u32,
    };
    (plan, planner.lives)
}

/// What a register holds.
#[derive(Clone, Copy, Default)]
struct Content {
    /// `None` until something loads it.
    variable: Option<u32>,
    /// The time of the last write, which is 0 for its first value.
    written: u32,
}

struct Planner {
    forwarding: Forwarding,
    registers: Vec<Content>,
    lives: Vec<Life>,
    zeros: Vec<u32>,
    steps: Vec<Step>,
}

impl Planner {
    fn now(&self) -> u32 {
        self.steps.len() as u32 + 1
    }

    fn push(&mut self, live: Live) {
        let instruction = live.instruction;
        let (a, b) = match instruction.b {
            Operand::Register(b) if self.is_previous(b) => (b, Operand::Register(instruction.a)),
            b => (instruction.a, b),
        };
        let fallback = Operand::Register(instruction.d);
        let [bound_b, bound_c, bound_guard] =
            live.bound.map(|result| Some(Source::Bound(result? as u32)));
        let step = Step {
            a: self.source(Operand::Register(a), Forwarding::Factor),
            b: bound_b.unwrap_or_else(|| self.source(b, Forwarding::Everything)),
            c: bound_c.unwrap_or_else(|| self.source(instruction.c, Forwarding::AddendAndGuard)),
            guard: (!instruction.is_unconditional()).then(|| Guard {
                condition: match live.extremum {
                    Some(extremum) => Condition::Extremum(extremum),
                    None => Condition::Positive(bound_guard.unwrap_or_else(|| {
                        self.source(instruction.guard, Forwarding::AddendAndGuard)
                    })),
                },
                fallback: self.source(fallback, Forwarding::Everything),
            }),
            store: None,
        };
        let written = self.now();
        let d = &mut self.registers[instruction.d.index()];
        let variable = step.guard.and(d.variable);
        *d = Content { variable, written };
        self.steps.push(step);
    }

    fn is_previous(&self, register: Register) -> bool {
        !self.steps.is_empty() && self.registers[register.index()].written + 1 == self.now()
    }

    /// `needs` is the forwarding that covers this operand.
    fn source(&mut self, operand: Operand, needs: Forwarding) -> Source {
        match operand {
            Operand::Literal(value) => Source::Literal(value),
            Operand::Register(r) if self.forwarding >= needs && self.is_previous(r) => {
                Source::Previous
            }
            Operand::Register(r) => Source::Slot(self.load(r.index())),
        }
    }

    /// Makes the step that last wrote `register` store it, and keeps its variable alive till now.
    fn load(&mut self, register: usize) -> u32 {
        let variable = self.variable_of(register);
        if let Some(writer) = self.registers[register].written.checked_sub(1) {
            self.steps[writer as usize].store = Some(variable);
        }
        self.lives[variable as usize].last_load = self.now();
        variable
    }

    fn variable_of(&mut self, register: usize) -> u32 {
        let Content { variable, written } = &mut self.registers[register];
        *variable.get_or_insert_with(|| {
            let variable = self.lives.len() as u32;
            self.lives.push(Life {
                first_store: *written,
                last_load: *written + 1,
            });
            if *written == 0 {
                self.zeros.push(variable);
            }
            variable
        })
    }
}
