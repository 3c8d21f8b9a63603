//! Programs as the tuned interpreters read them.
//!
//! Unless the interpreter has chains, a step is four words, of which the first two are `b` and `c`. They are the bits of a literal
//! unless their flag is set, and `a` and the guard are the previous result unless theirs is. `d` is
//! both the fallback and the destination. Four zeros store nothing, and pad.
//!
//! - Shared: the last words are `flags | guard << 16` and `d | a << 16`. A fast slot is given as
//!   its offset in the workgroup's array.
//! - Per lane: the third word has the bytes flags, guard, `a` and `d`, and the fourth has their
//!   high bytes, which only the largest interpreter fetches. A minimum or a maximum has `d` in the
//!   place of the guard.

use fmag_bytecode::{Binding, Program};
use fmag_vm::plan::{Condition, Extremum, Plan, Source, Step};

use super::chains::{Chained, Forms};
use super::{Interpreter, THREADS, UNROLL, longest_piece};
use crate::Mode;
use crate::host::dataflow::Dataflow;
use crate::host::upload::{Code, Piece, STEP_BYTES};

const WORDS: usize = 4;

const A: u32 = 1;
const B: u32 = 1 << 1;
const C: u32 = 1 << 2;
const STORE: u32 = 1 << 3;
const GUARDED: u32 = 1 << 4;
const C_IS_PREVIOUS: u32 = 1 << 5;
const GUARD: u32 = 1 << 6;
const FALLBACK: u32 = 1 << 7;
/// For each lane, where nothing is forwarded, these take the places of two flags that are not needed.
const MIN: u32 = C_IS_PREVIOUS;
const MAX: u32 = FALLBACK;
/// In the shared mode, moves an operand's flag to the one that says that its slot is slow.
const SLOW_SHIFT: u32 = 8;

/// The constants above, for the shaders.
pub const FLAGS: [(&str, u32); 11] = [
    ("A", A),
    ("B", B),
    ("C", C),
    ("STORE", STORE),
    ("GUARDED", GUARDED),
    ("C_IS_PREVIOUS", C_IS_PREVIOUS),
    ("GUARD", GUARD),
    ("FALLBACK", FALLBACK),
    ("MIN", MIN),
    ("MAX", MAX),
    ("SLOW_SHIFT", SLOW_SHIFT),
];

/// The contents of an interpreter's `code` and `table`. Every slot in them is below `slots`, and
/// within the interpreter's file, which the shaders rely on.
pub struct Encoded {
    pub interpreter: Interpreter,
    pub code: Code,
    pub table: Vec<u32>,
    /// Those of the longest program.
    pub pieces: Vec<Piece>,
    /// The distance between the words of one program.
    pub stride: usize,
    pub slots: u32,
    /// For each program, the steps that binding can change, each with the place of its first word.
    pub bindable: Vec<Vec<(usize, Step)>>,
}

impl Encoded {
    /// For the interpreter that suits the programs.
    pub fn new(programs: &[Program], mode: Mode, window_steps: usize) -> Self {
        if mode == Mode::Shared
            && let Some(chained) = Self::if_chains_pay(&programs[0], window_steps)
        {
            return chained;
        }
        let (interpreter, plans) = plan(programs, mode);
        Self::of_plans(interpreter, programs, &plans, window_steps)
    }

    /// For an interpreter with room for the programs' registers.
    pub fn on(interpreter: Interpreter, programs: &[Program], window_steps: usize) -> Self {
        let fits = |program: &Program| program.registers() <= interpreter.capacity();
        assert!(programs.iter().all(fits));
        if interpreter.has_chains {
            let flow = Dataflow::new(&programs[0]);
            let encoded = Chained::new(Forms::fmag(), &flow).encode(interpreter, window_steps);
            return encoded.started(&programs[0]);
        }
        let plan = |program| Plan::new(program, interpreter.rules());
        let plans = Vec::from_iter(programs.iter().map(plan));
        Self::of_plans(interpreter, programs, &plans, window_steps)
    }

    fn if_chains_pay(program: &Program, window_steps: usize) -> Option<Self> {
        // A shorter program spends its time moving rows, and should not wait for a larger pipeline.
        const FEWEST_INSTRUCTIONS: usize = 32;
        let flow = Dataflow::new(program);
        let chained = Chained::new(Forms::fmag(), &flow);
        let fits = |it: &Interpreter| it.has_chains && it.capacity() >= chained.slow_slots();
        let interpreter = Interpreter::all(Mode::Shared).find(fits)?;
        // What an instruction costs without chains, in their unit. The smallest file is all fast.
        let single = if chained.slow_slots() <= 5 { 24 } else { 31 };
        let pays =
            flow.nodes.len() >= FEWEST_INSTRUCTIONS && chained.cost() < single * flow.nodes.len();
        pays.then(|| chained.encode(interpreter, window_steps).started(program))
    }

    fn started(self, program: &Program) -> Self {
        let code = self.code.start(program);
        Self { code, ..self }
    }

    fn of_plans(
        interpreter: Interpreter,
        programs: &[Program],
        plans: &[Plan],
        window_steps: usize,
    ) -> Self {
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
        let mut code = Code::default();
        code.words = vec![0; (size + 1) * WORDS];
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
                    &mut code.words[place..],
                    stride,
                    &step.bound(literals),
                    interpreter,
                );
            }
            bindable.push(steps.filter(|(_, step)| step.is_bindable()).collect());
            start += if stride == 1 { length(plan) * WORDS } else { 1 };
        }
        let longest = longest_piece(window_steps);
        let piece = |first_step| Piece {
            first_step,
            steps: longest.min(steps - first_step),
            offset: first_step * STEP_BYTES,
        };
        Self {
            interpreter,
            code,
            table,
            pieces: (0..steps.max(1)).step_by(longest).map(piece).collect(),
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
            field(guard.tested().unwrap_or(guard.fallback), GUARD),
            field(guard.fallback, FALLBACK),
        )
    });
    let d = (step.store).map_or(fallback, |slot| field(Source::Slot(slot), STORE));
    if interpreter.mode == Mode::PerLane {
        flags &= !(MIN | MAX);
    }
    flags |= match step.guard.map(|guard| guard.condition) {
        None => 0,
        Some(Condition::Positive(_)) => GUARDED,
        Some(Condition::Extremum(Extremum::Min)) => GUARDED | MIN,
        Some(Condition::Extremum(Extremum::Max)) => GUARDED | MAX,
    };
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
