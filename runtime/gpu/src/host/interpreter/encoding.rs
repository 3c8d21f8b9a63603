//! Programs as the tuned interpreters read them.
//!
//! A step is four words, of which the first two are `b` and `c`. They are the bits of a literal
//! unless their flag is set, and `a` and the guard are the previous result unless theirs is. `d` is
//! both the fallback and the destination. Four zeros store nothing, and pad.
//!
//! - Shared: the last words are `flags | guard << 16` and `d | a << 16`. A fast slot is given as
//!   its offset in the workgroup's array.
//! - Per lane: the third word has the bytes flags, guard, `a` and `d`, and the fourth has their
//!   high bytes, which only the largest interpreter fetches.

use fmag_bytecode::{Binding, Program};
use fmag_vm::plan::{Plan, Source, Step};

use super::{Interpreter, THREADS, UNROLL};
use crate::Mode;

const WORDS: usize = 4;

const A: u32 = 1;
const B: u32 = 1 << 1;
const C: u32 = 1 << 2;
const STORE: u32 = 1 << 3;
const GUARDED: u32 = 1 << 4;
const C_IS_PREVIOUS: u32 = 1 << 5;
const GUARD: u32 = 1 << 6;
const FALLBACK: u32 = 1 << 7;
/// In the shared mode, moves an operand's flag to the one that says that its slot is slow.
const SLOW_SHIFT: u32 = 8;

/// The constants above, for the shaders.
pub const FLAGS: [(&str, u32); 9] = [
    ("A", A),
    ("B", B),
    ("C", C),
    ("STORE", STORE),
    ("GUARDED", GUARDED),
    ("C_IS_PREVIOUS", C_IS_PREVIOUS),
    ("GUARD", GUARD),
    ("FALLBACK", FALLBACK),
    ("SLOW_SHIFT", SLOW_SHIFT),
];

/// The contents of an interpreter's `code` and `table`. Every slot in them is below `slots`, and
/// within the interpreter's file, which the shaders rely on.
pub struct Encoded {
    pub interpreter: Interpreter,
    pub code: Vec<u32>,
    pub table: Vec<u32>,
    /// The steps of the longest program, with its padding.
    pub steps: usize,
    /// The distance between the words of one program.
    pub stride: usize,
    pub slots: u32,
    /// For each program, the steps that binding can change, each with the place of its first word.
    pub bindable: Vec<Vec<(usize, Step)>>,
}

impl Encoded {
    /// For the interpreter that suits the programs.
    pub fn new(programs: &[Program], mode: Mode) -> Self {
        let (interpreter, plans) = plan(programs, mode);
        Self::of_plans(interpreter, programs, &plans)
    }

    /// For an interpreter with room for the programs' registers.
    pub fn on(interpreter: Interpreter, programs: &[Program]) -> Self {
        assert!(
            programs
                .iter()
                .all(|it| it.registers() <= interpreter.capacity())
        );
        let plan = |program| Plan::new(program, interpreter.rules());
        let plans = Vec::from_iter(programs.iter().map(plan));
        Self::of_plans(interpreter, programs, &plans)
    }

    fn of_plans(interpreter: Interpreter, programs: &[Program], plans: &[Plan]) -> Self {
        let length = |plan: &Plan| plan.steps.len().next_multiple_of(UNROLL);
        let steps = plans.iter().map(length).max().unwrap_or(0);
        let total: usize = plans.iter().map(length).sum();
        // Side by side, the words that a warp fetches together share cache lines. But one long
        // program among short ones would leave most of that layout empty.
        let (stride, size) = match steps.saturating_mul(plans.len()) {
            side_by_side if side_by_side <= 4 * total => (plans.len(), side_by_side),
            _ => (1, total),
        };
        // One step more, since a buffer cannot be empty.
        let mut code = vec![0; (size + 1) * WORDS];
        let mut table = vec![0; plans.len()];
        let (mut start, mut bindable) = (0, Vec::new());
        for (index, (plan, program)) in plans.iter().zip(programs).enumerate() {
            table[index] = table.len() as u32;
            table.extend([start, length(plan), plan.zeros.len()].map(|field| field as u32));
            table.extend(plan.inputs.iter().chain(&plan.outputs).chain(&plan.zeros));
            let binding = program.setup().map(|_| Binding::new(program));
            let literals = binding.as_ref().map_or(&[][..], Binding::literals);
            let places = (start..).step_by(WORDS * stride);
            let steps = places.zip(plan.steps.iter().copied());
            for (place, step) in steps.clone() {
                write(
                    &mut code[place..],
                    stride,
                    &step.bound(literals),
                    interpreter,
                );
            }
            bindable.push(steps.filter(|(_, step)| step.is_bindable()).collect());
            start += if stride == 1 { length(plan) * WORDS } else { 1 };
        }
        Self {
            interpreter,
            code,
            table,
            steps,
            stride,
            slots: most_slots(plans),
            bindable,
        }
    }
}

fn most_slots(plans: &[Plan]) -> u32 {
    plans.iter().map(|plan| plan.slots).max().unwrap_or(0)
}

/// The smallest interpreter's plans have no fast slots, so they count the values alive at once.
fn plan(programs: &[Program], mode: Mode) -> (Interpreter, Vec<Plan>) {
    let plan_for = |interpreter: Interpreter| -> Vec<Plan> {
        let plan = |program| Plan::new(program, interpreter.rules());
        programs.iter().map(plan).collect()
    };
    let smallest = Interpreter::fitting(mode, 0);
    let mut plans = plan_for(smallest);
    let mut interpreter = Interpreter::fitting(mode, most_slots(&plans) as usize);
    if interpreter.rules() != smallest.rules() {
        plans = plan_for(interpreter);
    }
    if let Some(roomier) = interpreter.roomier()
        && is_scattered(&plans[0], interpreter.fast_slots)
    {
        (interpreter, plans) = (roomier, plan_for(roomier));
    }
    (interpreter, plans)
}

/// Whether the steps touch well over one slow slot each. Compiled programs seldom do.
fn is_scattered(plan: &Plan, fast_slots: u32) -> bool {
    let is_slow = |source: &Source| matches!(*source, Source::Slot(slot) if slot >= fast_slots);
    let touches = plan.steps.iter();
    let touches = touches.flat_map(|step| step.sources().chain(step.store.map(Source::Slot)));
    touches.filter(is_slow).count() > plan.steps.len() * 5 / 4
}

/// Puts the words of a bound step at the start of `code`, `stride` apart.
pub fn write(code: &mut [u32], stride: usize, step: &Step, interpreter: Interpreter) {
    for (index, word) in encode(step, interpreter).into_iter().enumerate() {
        code[index * stride] = word;
    }
}

fn encode(step: &Step, interpreter: Interpreter) -> [u32; WORDS] {
    let mut flags = 0;
    let mut field = |source, flag| {
        let (field, flag) = match (source, interpreter.mode) {
            (Source::Previous, _) => (0, if flag == C { C_IS_PREVIOUS } else { 0 }),
            (Source::Literal(value), _) => (f32::to_bits(value), 0),
            (Source::Bound(_), _) => unreachable!("the step is bound"),
            (Source::Slot(slot), Mode::PerLane) => (slot, flag),
            (Source::Slot(slot), Mode::Shared) => match slot.checked_sub(interpreter.fast_slots) {
                Some(slow) => (slow, flag << SLOW_SHIFT),
                None => (slot * THREADS, flag),
            },
        };
        flags |= flag;
        field
    };
    let (a, b, c) = (field(step.a, A), field(step.b, B), field(step.c, C));
    let (guard, fallback) = step.guard.map_or((0, 0), |guard| {
        (
            field(guard.tested().expect("the rules allow no extrema"), GUARD),
            field(guard.fallback, FALLBACK),
        )
    });
    let d = (step.store).map_or(fallback, |slot| field(Source::Slot(slot), STORE));
    if step.guard.is_some() {
        flags |= GUARDED;
    }
    match interpreter.mode {
        Mode::Shared => [b, c, flags | guard << 16, d | a << 16],
        Mode::PerLane => {
            let bytes = |shift| [flags, guard, a, d].map(|field: u32| (field >> shift) as u8);
            [
                b,
                c,
                u32::from_le_bytes(bytes(0)),
                u32::from_le_bytes(bytes(8)),
            ]
        }
    }
}
