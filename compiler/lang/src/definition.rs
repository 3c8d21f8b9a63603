//! New values for constants, from `-D` or from a project.

use std::fmt;
use std::str::FromStr;

use crate::wording::count;
use crate::{Db, File, Location};

/// One component of a new value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Component {
    Number(f32),
    Bool(bool),
}

impl Component {
    pub fn number(text: &str) -> Result<Self, String> {
        let number = text.parse().ok().filter(|it: &f32| it.is_finite());
        let fault = || format!("`{text}` is not a finite number, `true` or `false`");
        number.map(Self::Number).ok_or_else(fault)
    }
}

/// A new value for a top-level constant: each component in order, or one for all.
#[derive(Clone, Debug, PartialEq)]
pub struct Definition {
    pub(crate) name: String,
    pub(crate) components: Vec<Component>,
    /// Its place in a project. The command line has none.
    pub(crate) place: Option<Location>,
}

/// Reads `NAME=1.5`, `NAME=true`, `NAME=1,0,0` or `NAME=f32x3(1, 0, 0)`.
impl FromStr for Definition {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.split_once('=').filter(|it| !it.0.trim().is_empty());
        let (name, value) = parts.ok_or("expected NAME=VALUE")?;
        let built = value.trim().strip_suffix(')');
        let built = built.and_then(|it| it.split_once('('));
        let built = built.filter(|it| it.0.starts_with("f32"));
        let component = |text: &str| match text.trim_matches([' ', '[', ']']) {
            "true" => Ok(Component::Bool(true)),
            "false" => Ok(Component::Bool(false)),
            number => Component::number(number),
        };
        let components = built.map_or(value, |it| it.1).split(',').map(component);
        Ok(Self {
            name: name.trim().to_owned(),
            components: components.collect::<Result<_, _>>()?,
            place: None,
        })
    }
}

/// As `-D` takes it.
impl fmt::Display for Definition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let texts = self.components.iter().map(|component| match component {
            Component::Number(number) => number.to_string(),
            Component::Bool(flag) => flag.to_string(),
        });
        write!(f, "{}={}", self.name, Vec::from_iter(texts).join(","))
    }
}

impl File {
    /// What `-D` or a project would give a constant of this name in the file.
    #[doc(hidden)]
    pub fn definition_of<'db>(self, db: &'db dyn Db, name: &str) -> Option<&'db Definition> {
        self.definitions(db).iter().rfind(|it| it.name == name)
    }
}

impl Definition {
    /// The new value of a scalar.
    pub(crate) fn scalar(&self) -> Option<f32> {
        match self.components[..] {
            [Component::Number(number)] => Some(number),
            [Component::Bool(flag)] => Some(f32::from(flag)),
            _ => None,
        }
    }

    /// The constant's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The components for a constant, given which of them are `bool`s, or what is wrong with them.
    pub(crate) fn fit(&self, bools: &[bool]) -> Result<Vec<f32>, String> {
        let (given, width) = (self.components.len(), bools.len());
        if given != 1 && given != width {
            return Err(format!("has {}", count(given, "component")));
        }
        let number = |(&component, &is_bool)| match (component, is_bool) {
            (Component::Number(number), false) => Ok(number),
            (Component::Number(number @ (0.0 | 1.0)), true) => Ok(number),
            (Component::Bool(flag), true) => Ok(f32::from(flag)),
            (Component::Number(number), true) => Err(format!("has the number {number}")),
            (Component::Bool(flag), false) => Err(format!("has a `{flag}`")),
        };
        self.components
            .iter()
            .cycle()
            .zip(bools)
            .map(number)
            .collect()
    }
}
