//! The WGSL for a table of forms.

use std::fmt::Write;
use std::ops::Range;

use super::encoding::{LOAD_SLOW, STORE_FAST, STORE_SLOW, place_words};
use super::{Forms, LOADS};

impl Forms {
    /// The steps of an interpreter, to follow its frame.
    pub(in crate::host::interpreter) fn source(&self) -> String {
        format!(
            "const STORE_FAST = {STORE_FAST}u;
            const STORE_SLOW = {STORE_SLOW}u;
            {}
            fn execute(w0: vec4u, p: Value) -> Value {{
                let form = w0.z & 0xFFu;
                var result: Value;
                {}
                return result;
            }}",
            include_str!("steps.wgsl"),
            self.choice(0..self.forms.len()),
        )
    }

    /// Drivers turn a `switch` into a balanced tree of branches. This one has common forms on top.
    fn choice(&self, numbers: Range<usize>) -> String {
        if numbers.len() == 1 {
            return self.step(&self.forms[numbers.start].0);
        }
        let weight = |part: Range<usize>| self.forms[part].iter().map(|it| it.1 + 1).sum::<u32>();
        let Range { start, end } = numbers;
        let imbalance = |&middle: &usize| weight(start..middle).abs_diff(weight(middle..end));
        let middle = (start + 1..end)
            .min_by_key(imbalance)
            .expect("there are two");
        let (low, high) = (self.choice(start..middle), self.choice(middle..end));
        format!("if form < {middle}u {{\n{low}}} else {{\n{high}}}\n")
    }

    fn step(&self, form: &str) -> String {
        let word = |index: usize| format!("w{}.{}", index / 4, ["x", "y", "z", "w"][index % 4]);
        let is_used = |&name: &char| {
            self.links(form)
                .any(|(_, operands)| operands.contains(name))
        };
        let loads = Vec::from_iter(LOADS.chars().filter(is_used));
        let mut body = String::new();
        for (index, name) in loads.iter().enumerate() {
            let (flag, places) = (LOAD_SLOW << index, word(3 + index / 2));
            let half = ["& 0xFFFFu", ">> 16u"][index % 2];
            _ = writeln!(
                body,
                "let {name} = operand(w0.z & {flag}u, {places} {half});"
            );
        }
        let after_places = 3 + place_words(loads.len());
        let mut literals = (0..2).chain(after_places..);
        let mut words = after_places;
        for (link, (operation, operands)) in self.links(form).enumerate() {
            let operand = |letter| match letter {
                'L' => {
                    let index = literals.next().expect("the range has no end");
                    words = words.max(index + 1);
                    format!("Value(bitcast<f32>({}))", word(index))
                }
                '0'..='9' => format!("r{letter}"),
                _ => letter.to_string(),
            };
            let operands = Vec::from_iter(operands.chars().map(operand));
            _ = writeln!(body, "let r{link} = {};", operation.spell(&operands));
        }
        let (vectors, last) = (words.div_ceil(4), self.links(form).count() - 1);
        let fetch = |index| format!("let w{index} = code[at + {index}u];\n");
        let fetches = String::from_iter((1..vectors).map(fetch));
        format!("{fetches}advance({vectors}u);\n{body}result = r{last};\n")
    }
}
