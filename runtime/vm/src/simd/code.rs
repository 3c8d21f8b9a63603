//! A plan encoded for the kernels.

use fmag_bytecode::{BindError, Binding, Program, Setup};

use super::form::{Form, HOLDING, Kind, PLAIN, Test};
use crate::plan::{Condition, Extremum, Forwarding, Guard, Plan, Rules, Source, Step};

/// Slot 0 is the one that a kernel can hold in machine registers.
const RULES: Rules = Rules {
    forwarding: Forwarding::Everything,
    fast_slots: 1,
    extrema: true,
};

/// Few enough operations for a processor to learn the jumps between them on the first tile.
const STAGE_LENGTH: usize = 256;

/// A step. Each operand is a slot or the bits of a literal, as its form says.
#[derive(Clone, Copy, Debug)]
pub struct Operation {
    /// Its number among the [`PLAIN`] forms, with its target: twice the form's, plus 1 to store.
    pub plain_form: u16,
    /// The same among the [`HOLDING`] forms.
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    pub holding_form: u16,
    pub d: u32,
    pub a: u32,
    pub b: u32,
    pub c: u32,
    pub guard: u32,
    pub fallback: u32,
}

impl Operation {
    fn new(step: &Step) -> Self {
        let word = |source| match source {
            Source::Previous => 0,
            Source::Slot(slot) => slot,
            Source::Literal(value) => f32::to_bits(value),
            Source::Bound(_) => unreachable!("the step is bound"),
        };
        let kind = |source, first_slot| match source {
            Source::Previous => Kind::Previous,
            Source::Slot(0) => first_slot,
            Source::Slot(_) => Kind::Slot,
            Source::Literal(_) | Source::Bound(_) => Kind::Literal,
        };
        let (a, b) = match (step.a, step.b) {
            (held @ Source::Slot(0), other @ Source::Slot(_)) => (other, held),
            in_order => in_order,
        };
        let form = |first_slot| {
            let kind = |source| kind(source, first_slot);
            let test = |condition| match condition {
                Condition::Positive(source) => Test::Positive(kind(source)),
                Condition::Extremum(Extremum::Min) => Test::Min,
                Condition::Extremum(Extremum::Max) => Test::Max,
            };
            Form {
                factors: (kind(a), kind(b)),
                addend: kind(step.c),
                guard: (step.guard).map(|guard| (test(guard.condition), kind(guard.fallback))),
            }
        };
        let d = step.store.map_or(Source::Previous, Source::Slot);
        Self {
            plain_form: PLAIN.number_with_target(form(Kind::Slot), kind(d, Kind::Slot)) as u16,
            holding_form: HOLDING.number_with_target(form(Kind::Held), kind(d, Kind::Held)) as u16,
            d: word(d),
            a: word(a),
            b: word(b),
            c: word(step.c),
            guard: step.guard.and_then(Guard::tested).map_or(0, word),
            fallback: step.guard.map_or(0, |guard| word(guard.fallback)),
        }
    }
}

/// One program. Slot 0 and every slot that it names are below `slots`, which the kernels rely on.
#[derive(Clone, Debug)]
pub struct Code {
    pub operations: Vec<Operation>,
    /// Where each stage ends. Several tiles run one stage before the next, so no result is
    /// forwarded between stages.
    pub stage_ends: Vec<usize>,
    /// No operation stores to these, or to `zero`.
    pub inputs: Vec<u32>,
    /// The slot that holds +0. One for each output follows it.
    pub zero: u32,
    pub outputs: Vec<u32>,
    pub slots: usize,
    setup: Option<Setup>,
    /// The steps that binding can change, each with its place among the operations.
    bindable: Vec<(usize, Step)>,
}

impl Code {
    pub fn new(program: &Program) -> Self {
        let mut plan = Plan::new(program, RULES);
        let zero = separate_ends(&mut plan);
        let start = program.setup().map(|_| Binding::new(program));
        let literals = start.as_ref().map_or(&[][..], Binding::literals);
        let steps = plan.steps.iter().copied();
        Self {
            operations: (steps
                .clone()
                .map(|step| Operation::new(&step.bound(literals))))
            .collect(),
            setup: program.setup().cloned(),
            bindable: steps
                .enumerate()
                .filter(|(_, step)| step.is_bindable())
                .collect(),
            stage_ends: stage_ends(&plan.steps),
            inputs: plan.inputs,
            zero,
            outputs: plan.outputs,
            slots: plan.slots as usize,
        }
    }

    pub fn bind(&mut self, binding: &Binding) -> Result<(), BindError> {
        if binding.setup() != self.setup.as_ref() {
            return Err(BindError::OtherProgram);
        }
        for (index, step) in &self.bindable {
            self.operations[*index] = Operation::new(&step.bound(binding.literals()));
        }
        Ok(())
    }
}

/// Gives each input, the zero and each output a slot that holds nothing else, so that it can lie
/// in the caller's memory. Returns the zero's.
fn separate_ends(plan: &mut Plan) -> u32 {
    let shared = plan.slots.max(1);
    let zero = shared + plan.inputs.len() as u32;
    // Where the latest value of each of the plan's slots is.
    let mut homes = vec![zero; shared as usize];
    for (slot, own) in plan.inputs.iter_mut().zip(shared..) {
        homes[std::mem::replace(slot, own) as usize] = own;
    }
    let mut outputs = vec![None; shared as usize];
    for (&slot, own) in plan.outputs.iter().zip(zero + 1..) {
        outputs[slot as usize] = Some(own);
    }
    let last_store = |step: &Step| outputs[step.store? as usize].take();
    let targets = Vec::from_iter(plan.steps.iter().rev().map(last_store));
    for (step, target) in plan.steps.iter_mut().zip(targets.into_iter().rev()) {
        (step.loads_mut()).for_each(|slot| *slot = homes[*slot as usize]);
        if let Some(slot) = &mut step.store {
            let home = target.unwrap_or(*slot);
            homes[std::mem::replace(slot, home) as usize] = home;
        }
    }
    (plan.outputs.iter_mut()).for_each(|slot| *slot = homes[*slot as usize]);
    plan.slots = zero + 1 + plan.outputs.len() as u32;
    zero
}

fn stage_ends(steps: &[Step]) -> Vec<usize> {
    let mut ends = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        let length = index - ends.last().unwrap_or(&0);
        if length >= STAGE_LENGTH && step.sources().all(|source| source != Source::Previous) {
            ends.push(index);
        }
    }
    ends.push(steps.len());
    ends
}

#[cfg(test)]
mod tests {
    use super::super::{Batch, File, InstructionSet, Kernels};
    use super::*;
    use crate::{random, same_bits};

    const SLOTS: u32 = 7;

    /// A step of this form, on a different slot for each operand.
    fn step(form: Form, target: Kind) -> Step {
        let source = |kind, slot| match kind {
            Kind::Previous => Source::Previous,
            Kind::Slot => Source::Slot(slot),
            Kind::Literal => Source::Literal(slot as f32 / 7.0),
            Kind::Held => Source::Slot(0),
        };
        Step {
            a: source(form.factors.0, 1),
            b: source(form.factors.1, 2),
            c: source(form.addend, 3),
            guard: form.guard.map(|(test, fallback)| Guard {
                condition: match test {
                    Test::Positive(guard) => Condition::Positive(source(guard, 4)),
                    Test::Min => Condition::Extremum(Extremum::Min),
                    Test::Max => Condition::Extremum(Extremum::Max),
                },
                fallback: source(fallback, 5),
            }),
            store: (target != Kind::Previous).then_some(if target == Kind::Held { 0 } else { 4 }),
        }
    }

    fn execute(step: &Step, slots: &mut [f32], previous: f32) -> f32 {
        let value = |source| match source {
            Source::Previous => previous,
            Source::Slot(slot) => slots[slot as usize],
            Source::Literal(value) => value,
            Source::Bound(_) => unreachable!(),
        };
        let fma = value(step.a).mul_add(value(step.b), value(step.c));
        let result = step.guard.map_or(fma, |guard| {
            let fallback = value(guard.fallback);
            let is_taken = match guard.condition {
                Condition::Positive(source) => value(source) > 0.0,
                Condition::Extremum(Extremum::Min) => fma < fallback,
                Condition::Extremum(Extremum::Max) => fma > fallback,
            };
            if is_taken { fma } else { fallback }
        });
        step.store.inspect(|&slot| slots[slot as usize] = result);
        result
    }

    #[test]
    fn every_kernel_runs_every_form() {
        const ROWS: usize = 230;
        let inputs = random::wild_inputs(1, ROWS * SLOTS as usize);
        // The last slot is the previous result on its way in and out.
        let copy = |a, store| Step {
            a,
            b: Source::Literal(1.0),
            c: Source::Literal(-0.0),
            guard: None,
            store,
        };
        let [load, save] = [copy(Source::Slot(6), None), copy(Source::Previous, Some(6))];
        let forms = (0..HOLDING.count()).map(|number| HOLDING.numbered(number));
        for step in forms.flat_map(|form| HOLDING.places.iter().map(move |&to| step(form, to))) {
            let mut expected = inputs.clone();
            for slots in expected.chunks_mut(SLOTS as usize) {
                slots[6] = execute(&step, slots, slots[6]);
            }
            let code = Code {
                // With a second stage, slot 0 is loaded and stored.
                operations: [load, step, save, load]
                    .iter()
                    .map(Operation::new)
                    .collect(),
                stage_ends: vec![3, 4],
                inputs: (0..SLOTS).collect(),
                zero: SLOTS,
                outputs: (0..SLOTS).collect(),
                slots: SLOTS as usize + 1,
                setup: None,
                bindable: Vec::new(),
            };
            for kernels in InstructionSet::available().filter_map(Kernels::new) {
                let mut found = vec![0.0; inputs.len()];
                kernels.run(
                    &code,
                    ROWS,
                    Batch::Rows(&inputs, &mut found),
                    &mut File::default(),
                );
                let agrees = found.iter().zip(&expected).all(|(&a, &b)| same_bits(a, b));
                assert!(agrees, "{}: {step:?}", kernels.set);
            }
        }
    }
}
