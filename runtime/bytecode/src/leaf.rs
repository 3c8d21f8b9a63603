//! The scalars and vectors that an entry function's parameters and results flatten to.

use std::ops::Range;

use crate::signature::component_name;
use crate::{Parameter, ValidationError};

/// An input, a uniform or a result.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Leaf {
    /// Its path, such as `gain`, `p.position` or `stops[2]`. Empty for a result without a name.
    pub name: String,
    /// The number of components, 1 to 4.
    pub width: u32,
    /// The promised least and greatest value of every component. A result has none.
    pub range: Option<(f32, f32)>,
    /// The value of each component where none is given. A result has none.
    pub default: Option<Vec<f32>>,
    /// Whether it is a `bool`, which is read as `> 0` and written as 1 or 0.
    pub is_bool: bool,
    /// Its doc comment, for a tooltip. It may be empty.
    pub doc: String,
}

impl Leaf {
    /// A leaf of numbers with no range, default or doc comment.
    pub fn new(name: impl Into<String>, width: u32) -> Self {
        Self {
            name: name.into(),
            width,
            range: None,
            default: None,
            is_bool: false,
            doc: String::new(),
        }
    }

    /// The same leaf, promised to lie in `[low, high]`.
    #[must_use]
    pub fn with_range(self, low: f32, high: f32) -> Self {
        let range = Some((low, high));
        Self { range, ..self }
    }

    /// The same leaf, with a default for each component.
    #[must_use]
    pub fn with_default(self, values: &[f32]) -> Self {
        let default = Some(values.to_vec());
        Self { default, ..self }
    }

    /// The same leaf, with a doc comment.
    #[must_use]
    pub fn with_doc(self, doc: impl Into<String>) -> Self {
        let doc = doc.into();
        Self { doc, ..self }
    }

    /// The same leaf, as a `bool`.
    #[must_use]
    pub fn boolean(self) -> Self {
        let is_bool = true;
        Self { is_bool, ..self }
    }

    /// What a [`Signature`](crate::Signature) says of it.
    pub fn parameter(&self) -> Parameter {
        Parameter {
            name: self.name.clone(),
            width: self.width,
            range: self.range,
        }
    }

    /// Where a control starts: at the default, or else at the value of the range nearest 0.
    pub fn start(&self) -> Vec<f32> {
        let nearest = match self.range {
            Some((low, _)) if low > 0.0 => low,
            Some((_, high)) if high < 0.0 => high,
            _ => 0.0,
        };
        let default = self.default.clone();
        default.unwrap_or_else(|| vec![nearest; self.width as usize])
    }

    /// Whether `value` keeps the leaf's promise. A NaN is inside no range.
    pub fn admits(&self, value: f32) -> bool {
        self.range
            .is_none_or(|(low, high)| (low..=high).contains(&value))
    }

    /// The name of one component: `uv.y` in a vector, and the plain name for a scalar.
    pub fn component_name(&self, component: u32) -> String {
        component_name(&self.name, self.width, component)
    }

    /// For each component of these leaves in turn, its leaf and its place within that.
    pub fn components(leaves: &[Self]) -> impl Iterator<Item = (&Self, u32)> {
        leaves
            .iter()
            .flat_map(|leaf| (0..leaf.width).map(move |index| (leaf, index)))
    }

    /// The [components](Self::components) that a path names: a leaf such as `gravity`, one
    /// component such as `gravity.y`, or all the leaves of a struct, an array or a matrix.
    pub fn select(leaves: &[Self], path: &str) -> Option<Range<usize>> {
        let is_inside = |leaf: &&Self| {
            let rest = leaf.name.strip_prefix(path);
            rest.is_some_and(|rest| rest.starts_with(['.', '[']))
        };
        let mut start = 0;
        for (index, leaf) in leaves.iter().enumerate() {
            let width = leaf.width as usize;
            let component = match path.strip_prefix(&leaf.name) {
                Some("") => return Some(start..start + width),
                Some(rest) if width > 1 => [".x", ".y", ".z", ".w"]
                    .iter()
                    .take(width)
                    .position(|&letter| letter == rest),
                _ => None,
            };
            if let Some(component) = component {
                return Some(start + component..start + component + 1);
            }
            if is_inside(&leaf) {
                let members = leaves[index..].iter().take_while(is_inside);
                return Some(start..start + components(members));
            }
            start += width;
        }
        None
    }

    pub(crate) fn validate(&self) -> Result<(), ValidationError> {
        crate::program::validate_parameter(&self.name, self.width, self.range)?;
        let fits = |values: &Vec<f32>| {
            values.len() == self.width as usize
                && values.iter().all(|&it| !it.is_nan() && self.admits(it))
        };
        match self.default.as_ref().is_none_or(fits) {
            true => Ok(()),
            false => Err(ValidationError::Default(self.name.clone())),
        }
    }
}

impl From<&Parameter> for Leaf {
    fn from(parameter: &Parameter) -> Self {
        Self {
            range: parameter.range,
            ..Self::new(&parameter.name, parameter.width)
        }
    }
}

/// The sum of the widths.
pub(crate) fn components<'a>(leaves: impl IntoIterator<Item = &'a Leaf>) -> usize {
    leaves.into_iter().map(|leaf| leaf.width as usize).sum()
}
