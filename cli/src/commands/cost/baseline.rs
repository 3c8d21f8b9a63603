//! Comparing costs with those of an earlier `fmagc cost --json`.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::Function;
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
        serde_json::from_str(&form::decode(path, bytes)?).with_context(|| {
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
    /// Pairs functions by signature, and those that are left by name, in order. A function that
    /// gains a parameter is thus still held to its old cost.
    ///
    /// Unless `new` is the whole file, nothing counts as removed.
    pub fn new(new: &[Function], old: &'a [Function], is_whole_file: bool) -> Self {
        let mut pairs = vec![None; new.len()];
        let mut left: Vec<_> = old.iter().map(Some).collect();
        let keys: [fn(&Function) -> &str; 2] = [|it| &it.signature, |it| &it.name];
        for key in keys {
            let mut places = HashMap::<_, Vec<_>>::new();
            for (place, function) in left.iter().enumerate().rev() {
                if let Some(function) = *function {
                    places.entry(key(function)).or_default().push(place);
                }
            }
            for (function, pair) in new
                .iter()
                .zip(&mut pairs)
                .filter(|(_, pair)| pair.is_none())
            {
                let place = places.get_mut(key(function)).and_then(Vec::pop);
                *pair = place.and_then(|place| left[place].take());
            }
        }
        Self {
            old: pairs,
            removed: left
                .into_iter()
                .flatten()
                .filter(|_| is_whole_file)
                .collect(),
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
                    let name = &new.signature;
                    complaints.push(format!("`{name}` grew from {before} to {now} {what}"));
                }
            }
        }
        complaints
    }
}
