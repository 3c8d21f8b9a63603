//! Chains as their interpreter reads them.
//!
//! A step starts with four words: its first two literals, `form | flags | d << 16`, and the places
//! of its first two loads. The other places follow, two to a word, and then the other literals,
//! padded to four words. A fast slot's place is its offset in the workgroup's array.

use fmag_vm::plan::{Life, assign_slots};
use rustc_hash::FxHashMap;

use super::{Chain, Forms};
use crate::host::dataflow::{Dataflow, Value};
use crate::host::interpreter::encoding::Encoded;
use crate::host::interpreter::{CHAINS_FAST_SLOTS, Interpreter, longest_piece};
use crate::host::upload::{Code, THREADS};

pub const STORE_FAST: u32 = 1 << 8;
pub const STORE_SLOW: u32 = 1 << 9;
/// Says that the first load is slow. Those of the others follow it.
pub const LOAD_SLOW: u32 = 1 << 10;

/// The steps of one program, and a slot for each value that they or the outputs load.
pub struct Chained<'a> {
    forms: &'a Forms,
    flow: &'a Dataflow,
    steps: Vec<Chain>,
    slots: FxHashMap<Value, u32>,
    slot_count: u32,
}

impl<'a> Chained<'a> {
    pub fn new(forms: &'a Forms, flow: &'a Dataflow) -> Self {
        let steps = forms.cover(flow);
        // Step `i` happens at time `i + 1`. Every input needs a slot, even one that is never read.
        let mut last_loads: FxHashMap<_, _> =
            (0..flow.inputs).map(|it| (Value::Input(it), 1)).collect();
        let loads = steps.iter().map(|step| &step.loads).chain([&flow.outputs]);
        for (time, values) in (1..).zip(loads) {
            last_loads.extend(values.iter().map(|&value| (value, time)));
        }
        let first = (0..flow.inputs).map(Value::Input).chain([Value::Zero]);
        let births = (first.map(|value| (value, 0))).chain(steps.iter().map(result).zip(1..));
        let life = |(value, time)| Some((value, Life::new(time, *last_loads.get(&value)?)));
        let (values, lives): (Vec<_>, Vec<_>) = births.filter_map(life).unzip();
        let (slots, slot_count) = assign_slots(&lives, CHAINS_FAST_SLOTS);
        Self {
            forms,
            flow,
            steps,
            slots: values.into_iter().zip(slots).collect(),
            slot_count,
        }
    }

    pub fn slow_slots(&self) -> usize {
        self.slot_count.saturating_sub(CHAINS_FAST_SLOTS) as usize
    }

    /// In the unit of [`Chain::cost`].
    pub fn cost(&self) -> usize {
        self.steps.iter().map(Chain::cost).sum()
    }

    /// For an interpreter of these forms with enough slow slots.
    pub fn encode(&self, interpreter: Interpreter, window_steps: usize) -> Encoded {
        assert!(interpreter.has_chains && self.slow_slots() <= interpreter.capacity());
        let mut code = Code::default();
        let mut pieces = vec![code.start_piece(0, 0)];
        for step in &self.steps {
            let words = self.words(step);
            let last = pieces[pieces.len() - 1];
            if last.steps + words.len() / 4 > longest_piece(window_steps) {
                pieces.push(code.start_piece(last.first_step + last.steps, 0));
            }
            pieces.last_mut().expect("there is one").steps += words.len() / 4;
            words.into_iter().for_each(|word| code.push(word));
        }
        let zero = self.slots.get(&Value::Zero);
        let inputs = (0..self.flow.inputs).map(Value::Input);
        let ends = inputs.chain(self.flow.outputs.iter().copied());
        let mut table = vec![1, 0, 0, u32::from(zero.is_some())];
        table.extend(ends.map(|value| self.slots[&value]).chain(zero.copied()));
        Encoded {
            interpreter,
            code,
            table,
            pieces,
            stride: 1,
            slots: self.slot_count,
            bindable: vec![Vec::new()],
        }
    }

    fn words(&self, step: &Chain) -> Vec<Value> {
        let place = |slot: u32| match slot.checked_sub(CHAINS_FAST_SLOTS) {
            Some(slow) => (slow, true),
            None => (slot * THREADS, false),
        };
        let mut head = self.forms.numbers[&step.text].expect("it is a whole form") as u32;
        if let Some(&slot) = self.slots.get(&result(step)) {
            let (place, is_slow) = place(slot);
            head |= place << 16 | if is_slow { STORE_SLOW } else { STORE_FAST };
        }
        let mut places = [0; 3];
        for (index, value) in step.loads.iter().enumerate() {
            let (place, is_slow) = place(self.slots[value]);
            head |= (u32::from(is_slow) * LOAD_SLOW) << index;
            places[index / 2] |= place << (index % 2 * 16);
        }
        let (first, others) = step.literals.split_at(step.literals.len().min(2));
        let mut words = first.to_vec();
        words.resize(2, Value::Literal(0));
        let places = &places[..place_words(step.loads.len())];
        words.extend(
            [head]
                .iter()
                .chain(places)
                .map(|&word| Value::Literal(word)),
        );
        words.extend(others);
        words.resize(words.len().next_multiple_of(4), Value::Literal(0));
        words
    }
}

fn result(step: &Chain) -> Value {
    Value::Result(step.nodes.end - 1)
}

/// The words that the places of so many loads take.
pub fn place_words(loads: usize) -> usize {
    loads.div_ceil(2).max(1)
}
