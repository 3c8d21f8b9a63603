//! The directives that describe inputs, uniforms and results.

use super::AssemblyError;
use super::line::Line;
use crate::{Leaf, MAX_REGISTERS};

#[derive(Clone, Copy)]
enum Kind {
    Input,
    Uniform,
    Result,
}

#[derive(Default)]
pub(super) struct Declarations {
    /// The inputs, the uniforms and the results.
    pub leaves: [Vec<Leaf>; 3],
    /// Whose last leaf `.default`, `.bool` and `.doc` describe.
    last: Option<Kind>,
}

impl Declarations {
    pub const DIRECTIVES: [&str; 6] =
        [".param", ".uniform", ".result", ".default", ".bool", ".doc"];

    pub fn is_over_a_limit(&self) -> bool {
        self.leaves.iter().any(|list| list.len() > MAX_REGISTERS)
    }

    /// Reads the rest of a line that starts with one of [`Self::DIRECTIVES`].
    pub fn read(&mut self, directive: &str, line: &mut Line<'_>) -> Result<(), AssemblyError> {
        let (kind, leaf) = match directive {
            ".param" => (Kind::Input, parameter(line)?),
            ".uniform" => (Kind::Uniform, parameter(line)?),
            ".result" => (Kind::Result, result(line)?),
            _ => return self.describe(directive, line),
        };
        self.leaves[kind as usize].push(leaf);
        self.last = Some(kind);
        Ok(())
    }

    fn describe(&mut self, directive: &str, line: &mut Line<'_>) -> Result<(), AssemblyError> {
        let last = self.last;
        let Some(leaf) = last.and_then(|kind| self.leaves[kind as usize].last_mut()) else {
            let error = line.error(format!("`{directive}` has nothing to describe"));
            return Err(error.with_hint("put it after a `.param`, a `.uniform` or a `.result`"));
        };
        match directive {
            ".bool" => leaf.is_bool = true,
            ".doc" => leaf.doc = line.name()?,
            _ if matches!(last, Some(Kind::Result)) => {
                return Err(line.error("a result has no default"));
            }
            _ => leaf.default = Some(default(line, leaf)?),
        }
        Ok(())
    }
}

fn width(line: &mut Line<'_>) -> Result<u32, AssemblyError> {
    line.word("a width from 1 to 4", |word| {
        word.parse().ok().filter(|width| (1..=4).contains(width))
    })
}

fn parameter(line: &mut Line<'_>) -> Result<Leaf, AssemblyError> {
    let leaf = Leaf::new(line.name()?, width(line.punctuation(',', "a width")?)?);
    if line.is_finished() {
        return Ok(leaf);
    }
    let mut bound = |what| line.punctuation(',', what)?.literal(what);
    let (low, high) = (bound("the least value")?, bound("the greatest value")?);
    if low > high {
        return Err(line.error(format!("the range ends below its start of {low:?}")));
    }
    Ok(leaf.with_range(low, high))
}

fn result(line: &mut Line<'_>) -> Result<Leaf, AssemblyError> {
    let mut leaf = Leaf::new("", width(line)?);
    if !line.is_finished() {
        leaf.name = line.punctuation(',', "a name")?.name()?;
    }
    Ok(leaf)
}

fn default(line: &mut Line<'_>, leaf: &Leaf) -> Result<Vec<f32>, AssemblyError> {
    let component = |index| {
        let what = format!("the default of `{}`", leaf.component_name(index));
        if index > 0 {
            line.punctuation(',', &what)?;
        }
        let number = |word: &str| word.parse().ok().filter(|value: &f32| !value.is_nan());
        match line.word(&what, number)? {
            value if leaf.admits(value) => Ok(value),
            _ => Err(line.error(format!("{what} is outside its range"))),
        }
    };
    (0..leaf.width).map(component).collect()
}
