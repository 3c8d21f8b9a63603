//! `--set`: values for uniforms, and for inputs that are the same in every row.

use anyhow::{Result, bail};
use fmag_bytecode::{BindError, Binding, Leaf, Program};
use fmag_table::{Columns, number};

use crate::messages::MessageOptions;

#[derive(clap::Args)]
pub struct Settings {
    /// The value of a uniform, or of an input for all rows, such as `time=2`, `tint=1,0.5,0` or
    /// `forces.drag=0.1`
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = setting)]
    pub list: Vec<(String, Vec<f32>)>,
}

fn setting(text: &str) -> Result<(String, Vec<f32>), String> {
    let (name, values) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    let value = |word: &str| number::parse(word.trim()).map_err(|why| format!("`{word}` {why}"));
    let values = values.split(',').map(value).collect::<Result<_, _>>()?;
    Ok((name.trim().to_owned(), values))
}

/// A program with the settings applied.
pub struct Settled {
    /// Its `program()` is what runs.
    pub binding: Binding,
    pub inputs: Vec<Leaf>,
    /// For each input register, the value that `--set` gives it.
    pub given: Vec<Option<f32>>,
}

impl Settings {
    /// Applies the settings in order.
    pub fn apply(&self, program: &Program, messages: &MessageOptions) -> Result<Settled> {
        let mut settled = self.apply_all(std::slice::from_ref(program), messages)?;
        Ok(settled.remove(0))
    }

    /// Applies each setting to those of the programs that have its name. At least one must.
    pub fn apply_all(
        &self,
        programs: &[Program],
        messages: &MessageOptions,
    ) -> Result<Vec<Settled>> {
        let mut all: Vec<_> = programs.iter().map(Settled::new).collect();
        for (path, values) in &self.list {
            let mut is_known = false;
            for settled in &mut all {
                is_known |= settled.set(path, values)?;
            }
            if !is_known {
                bail!(
                    "there is no parameter `{}` to set; {}",
                    path.escape_debug(),
                    all[0].offer()
                );
            }
        }
        for warning in all.iter().filter_map(|settled| settled.binding.warning()) {
            messages.warn(warning)?;
        }
        Ok(all)
    }

    /// Whether a setting names this leaf, a part of it or something that holds it.
    pub fn mentions(&self, leaf: &Leaf) -> bool {
        let leaves = std::slice::from_ref(leaf);
        let mut paths = self.list.iter();
        paths.any(|(path, _)| Leaf::select(leaves, path).is_some())
    }
}

impl Settled {
    fn new(program: &Program) -> Self {
        Self {
            binding: Binding::new(program),
            inputs: program.interface().into_owned().inputs,
            given: vec![None; program.inputs()],
        }
    }

    /// Says whether the program has that path. One value stands for all of its components.
    fn set(&mut self, path: &str, values: &[f32]) -> Result<bool, BindError> {
        let spread = |count| match values {
            &[value] => vec![value; count],
            _ => values.to_vec(),
        };
        if let Some(old) = self.binding.get(path) {
            return self.binding.set(path, &spread(old.len())).map(|_| true);
        }
        let Some(components) = Leaf::select(&self.inputs, path) else {
            return Ok(false);
        };
        let values = spread(components.len());
        if values.len() != components.len() {
            let (name, expected, found) = (path.to_owned(), components.len(), values.len());
            return Err(BindError::Count {
                name,
                expected,
                found,
            });
        }
        let targets = Leaf::components(&self.inputs).zip(&mut self.given);
        for (((leaf, component), given), value) in targets.skip(components.start).zip(values) {
            if let Some((low, high)) = leaf.range.filter(|_| !leaf.admits(value)) {
                let name = leaf.component_name(component);
                return Err(BindError::OutOfRange {
                    name,
                    value,
                    low,
                    high,
                });
            }
            *given = Some(value);
        }
        Ok(true)
    }

    fn offer(&self) -> String {
        const MOST: usize = 12;
        let leaves = self.binding.uniforms().iter().chain(&self.inputs);
        let names: Vec<_> = leaves
            .map(|leaf| format!("`{}`", leaf.name.escape_debug()))
            .collect();
        match names.len() {
            0 => "the program has none".to_owned(),
            1..=MOST => format!("the program has {}", names.join(", ")),
            _ => format!(
                "the program has {}, and `fmagc inspect` lists the rest",
                names[..MOST].join(", ")
            ),
        }
    }

    /// The inputs that are left for a table or for the numbers on the command line.
    pub fn columns(&self, has_program_index: bool) -> Columns {
        Columns::of_inputs(&self.inputs, has_program_index).without(|at| self.given[at].is_some())
    }

    /// For each input register, its value where a row gives none.
    pub fn fallbacks(&self) -> impl Iterator<Item = Option<f32>> {
        let default = |(leaf, at): (&Leaf, u32)| Some(leaf.default.as_ref()?[at as usize]);
        let defaults = Leaf::components(&self.inputs).map(default);
        self.given
            .iter()
            .zip(defaults)
            .map(|(given, default)| given.or(default))
    }
}
