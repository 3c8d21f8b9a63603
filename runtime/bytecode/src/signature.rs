//! What a program takes and returns.

/// One parameter: a scalar or a vector, in consecutive input registers.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// The name that tables and `--set` refer to.
    pub name: String,
    /// The number of components, 1 to 4.
    pub width: u32,
    /// The promised least and greatest value of every component.
    pub range: Option<(f32, f32)>,
}

impl Parameter {
    /// A parameter that promises nothing about its values.
    pub fn new(name: impl Into<String>, width: u32) -> Self {
        Self {
            name: name.into(),
            width,
            range: None,
        }
    }

    /// The same parameter, promised to lie in `[low, high]`.
    #[must_use]
    pub fn with_range(self, low: f32, high: f32) -> Self {
        Self {
            range: Some((low, high)),
            ..self
        }
    }

    /// The name of one component: `uv.y` in a vector, and the plain name for a scalar.
    pub fn component_name(&self, component: u32) -> String {
        component_name(&self.name, self.width, component)
    }
}

pub(crate) fn component_name(name: &str, width: u32, component: u32) -> String {
    match "xyzw".chars().nth(component as usize) {
        Some(letter) if width > 1 => format!("{name}.{letter}"),
        _ => name.to_owned(),
    }
}

/// The name, parameters and results of a program or function.
#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    /// The program's name.
    pub name: String,
    /// The parameters, flattened in this order into `r0…`.
    pub parameters: Vec<Parameter>,
    /// The width of each result, flattened in this order into `r0…`.
    pub results: Vec<u32>,
}

impl Signature {
    /// A signature of scalars only, with parameters named `r0`, `r1` and so on.
    pub fn scalars(name: impl Into<String>, inputs: usize, outputs: usize) -> Self {
        Self {
            name: name.into(),
            parameters: (0..inputs)
                .map(|index| Parameter::new(format!("r{index}"), 1))
                .collect(),
            results: vec![1; outputs],
        }
    }

    /// The number of input registers.
    pub fn inputs(&self) -> usize {
        self.parameters
            .iter()
            .map(|parameter| parameter.width as usize)
            .sum()
    }

    /// The number of output registers.
    pub fn outputs(&self) -> usize {
        self.results.iter().map(|&width| width as usize).sum()
    }

    /// For each input register, its parameter and the component within it.
    pub fn components(&self) -> impl Iterator<Item = (&Parameter, u32)> {
        self.parameters
            .iter()
            .flat_map(|parameter| (0..parameter.width).map(move |index| (parameter, index)))
    }
}
