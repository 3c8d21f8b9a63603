//! Comparing costs with those of an earlier `fmagc cost --json`.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::measure::{Function, Identity};
use crate::form;
use crate::input::{self, Input};

const MAX_BASELINE_BYTES: usize = 256 << 20;

#[derive(Deserialize)]
struct Baseline {
    functions: Vec<Function>,
}

pub fn read(path: &Path) -> Result<Vec<Function>> {
    let mut bytes = Vec::new();
    Input::open(path)?.finish(&mut bytes, MAX_BASELINE_BYTES, "baseline size")?;
    let baseline: Baseline =
        serde_json::from_str(&form::decode(path, &bytes)?).with_context(|| {
            format!(
                "{} is not the output of `fmagc cost --json`",
                input::name(path).display()
            )
        })?;
    Ok(baseline.functions)
}

pub struct Comparison<'a> {
    /// For each of today's functions, what it was, unless it is new.
    pub old: Vec<Option<&'a Function>>,
    pub removed: Vec<&'a Function>,
}

impl<'a> Comparison<'a> {
    /// Finds the `new` functions in the baseline. All the `declared` ones take part in that, so
    /// one overload is not held to the cost of another.
    ///
    /// Unless `new` is the whole file, nothing counts as removed.
    pub fn new(
        new: &[Function],
        declared: &[Identity],
        old: &'a [Function],
        is_whole_file: bool,
    ) -> Self {
        let (pairs, left) = pair(declared, old);
        let old = new
            .iter()
            .map(|it| pairs.get(&*it.identity.signature).copied());
        Self {
            old: old.collect(),
            removed: if is_whole_file { left } else { Vec::new() },
        }
    }

    /// A sentence for each figure that has grown.
    pub fn complaints(&self, new: &[Function]) -> Vec<String> {
        let mut complaints = Vec::new();
        for (new, old) in new
            .iter()
            .zip(&self.old)
            .filter_map(|(new, &old)| Some((new, old?)))
        {
            for (what, before, now) in [
                ("instructions", old.instructions, new.instructions),
                ("registers", old.registers, new.registers),
            ] {
                if now > before {
                    let name = &new.identity.signature;
                    complaints.push(format!("`{name}` grew from {before} to {now} {what}"));
                }
            }
        }
        complaints
    }
}

/// What each declared signature was, and the old functions that are left over.
///
/// Functions pair by signature. The rest of one name pair in order, so a function that gains a
/// parameter is still held to its old cost, unless their number changed and leaves that in doubt.
fn pair<'a, 'b>(
    declared: &'b [Identity],
    old: &'a [Function],
) -> (HashMap<&'b str, &'a Function>, Vec<&'a Function>) {
    let mut pairs = HashMap::new();
    let mut left: Vec<_> = old.iter().map(Some).collect();
    let keys: [fn(&Identity) -> &str; 2] = [|it| &it.signature, |it| &it.name];
    for (key, needs_equal_numbers) in keys.into_iter().zip([false, true]) {
        let mut groups = HashMap::<_, (Vec<_>, Vec<_>)>::new();
        for identity in declared
            .iter()
            .filter(|it| !pairs.contains_key(&*it.signature))
        {
            groups
                .entry(key(identity))
                .or_default()
                .0
                .push(&*identity.signature);
        }
        for (place, function) in old
            .iter()
            .enumerate()
            .filter(|&(place, _)| left[place].is_some())
        {
            groups
                .entry(key(&function.identity))
                .or_default()
                .1
                .push(place);
        }
        for (signatures, places) in groups.into_values() {
            if !needs_equal_numbers || signatures.len() == places.len() {
                let taken = places.into_iter().filter_map(|place| left[place].take());
                pairs.extend(signatures.into_iter().zip(taken));
            }
        }
    }
    (pairs, left.into_iter().flatten().collect())
}
