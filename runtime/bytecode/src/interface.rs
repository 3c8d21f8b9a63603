//! All that a host may know of a program, and the programs that need file version 2 to say it.

use std::borrow::Cow;
use std::sync::Arc;

use crate::file::{MAX_METADATA_BYTES, metadata};
use crate::leaf::components;
use crate::{Leaf, MAX_NAME_BYTES, MAX_REGISTERS, Program, Setup, Signature, ValidationError};

/// A program's inputs, uniforms and results. Its [`Signature`] is the part that a row needs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Interface {
    /// The program's name.
    pub name: String,
    /// What each row brings, flattened in this order into `r0…`.
    pub inputs: Vec<Leaf>,
    /// What is the same for all rows, flattened in this order into the setup program's `r0…`.
    pub uniforms: Vec<Leaf>,
    /// What each row gives, flattened in this order into `r0…`.
    pub results: Vec<Leaf>,
}

impl Interface {
    /// An interface that takes and returns nothing yet.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            inputs: Vec::new(),
            uniforms: Vec::new(),
            results: Vec::new(),
        }
    }

    /// The signature of the per-row program.
    pub fn signature(&self) -> Signature {
        Signature {
            name: self.name.clone(),
            parameters: self.inputs.iter().map(Leaf::parameter).collect(),
            results: self.results.iter().map(|result| result.width).collect(),
        }
    }

    /// Checks the widths, ranges, defaults and sizes.
    pub fn validate(&self) -> Result<(), ValidationError> {
        self.leaves().try_for_each(Leaf::validate)?;
        let is_constrained = |result: &&Leaf| result.range.is_some() || result.default.is_some();
        if let Some(result) = self.results.iter().find(is_constrained) {
            return Err(ValidationError::ConstrainedResult(result.name.clone()));
        }
        let keeps_docs = usize::from(self.needs_version_2());
        let text = |leaf: &Leaf| leaf.name.len() + keeps_docs * leaf.doc.len();
        let text_bytes = self.name.len() + self.leaves().map(text).sum::<usize>();
        if text_bytes > MAX_NAME_BYTES {
            return Err(ValidationError::NamesTooLong(text_bytes));
        }
        let counts = [&self.inputs, &self.uniforms, &self.results].map(components);
        match counts.into_iter().find(|&count| count > MAX_REGISTERS) {
            Some(needed) => Err(ValidationError::TooManyRegisters(needed)),
            None => Ok(()),
        }
    }

    /// Doc comments and `bool`s alone do not count: sources had them before the file could, and
    /// those sources must still give files that every loader reads.
    fn needs_version_2(&self) -> bool {
        !self.uniforms.is_empty()
            || self.inputs.iter().any(|input| input.default.is_some())
            || self.results.iter().any(|result| !result.name.is_empty())
    }

    /// Every leaf, in the order in which a file numbers them.
    pub(crate) fn leaves(&self) -> impl Iterator<Item = &Leaf> {
        let Self {
            inputs,
            uniforms,
            results,
            ..
        } = self;
        inputs.iter().chain(uniforms).chain(results)
    }
}

impl From<&Signature> for Interface {
    fn from(signature: &Signature) -> Self {
        let results = signature.results.iter();
        Self {
            inputs: signature.parameters.iter().map(Leaf::from).collect(),
            results: results.map(|&width| Leaf::new("", width)).collect(),
            ..Self::new(&signature.name)
        }
    }
}

/// What a version 2 program has beyond its signature and code.
#[derive(Debug, PartialEq)]
pub(crate) struct Extension {
    pub interface: Interface,
    pub setup: Option<Setup>,
}

impl Program {
    /// The same code with this interface in place of its signature, and with the uniforms'
    /// starting values bound into the slots. There is a setup program if there are uniforms.
    ///
    /// Without a uniform, a default or a result's name, the program stays in version 1, which has
    /// no place for doc comments and `bool`s.
    pub fn with_interface(
        self,
        interface: Interface,
        setup: Option<Setup>,
    ) -> Result<Self, ValidationError> {
        interface.validate()?;
        let uniforms = components(&interface.uniforms);
        let taken = setup.as_ref().map(|setup| setup.program().inputs());
        if taken != (uniforms > 0).then_some(uniforms) {
            return Err(ValidationError::SetupInputs { uniforms });
        }
        let mut program = Self::new(interface.signature(), self.registers(), self.code)?;
        if let Some(setup) = &setup {
            setup.validate(&program.code)?;
            let start: Vec<f32> = interface.uniforms.iter().flat_map(Leaf::start).collect();
            let mut literals = Vec::new();
            setup.run(&start, &mut literals);
            setup.write(&literals, &mut program.code);
        }
        if interface.needs_version_2() {
            program.extension = Some(Arc::new(Extension { interface, setup }));
            let bytes = metadata::write(&program).len();
            if bytes > MAX_METADATA_BYTES {
                return Err(ValidationError::MetadataTooLong(bytes));
            }
        }
        Ok(program)
    }

    /// The inputs, uniforms and results.
    pub fn interface(&self) -> Cow<'_, Interface> {
        match &self.extension {
            Some(extension) => Cow::Borrowed(&extension.interface),
            None => Cow::Owned(self.signature().into()),
        }
    }

    /// The parameters that are the same for all rows. A [`Binding`](crate::Binding) sets them.
    pub fn uniforms(&self) -> &[Leaf] {
        let extension = self.extension.as_ref();
        extension.map_or(&[], |extension| &extension.interface.uniforms)
    }

    /// The version of the file that holds the program: the lowest that can.
    pub fn format_version(&self) -> u32 {
        1 + u32::from(self.extension.is_some())
    }
}
