//! What matters of a function only when it is a program's entry.

use fmag_bytecode::{Interface, Leaf};

use super::{BuildError, FunctionBuilder};

impl FunctionBuilder {
    /// Makes the signature's parameter with this index the same for all rows. It is then no input
    /// of the program, and what depends on uniforms alone goes to the setup program.
    ///
    /// ```
    /// use fmag_ir::{FunctionBuilder, Module, Options, Signature, compile};
    ///
    /// let mut f = FunctionBuilder::new(Signature::scalars("gain", 2, 1))?;
    /// f.set_uniform(1)?;
    /// let inputs = f.inputs();
    /// let factor = f.call("exp2", &inputs[1..], 1)?[0];
    /// let result = f.mul(inputs[0], factor)?;
    /// f.ret(&[result])?;
    ///
    /// let mut module = Module::with_math();
    /// module.add(f.finish()?);
    /// let program = compile(&module, "gain", &Options::default())?.program;
    /// assert_eq!((program.inputs(), program.code().len()), (1, 1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_uniform(&mut self, parameter: usize) -> Result<(), BuildError> {
        if parameter >= self.function.signature.parameters.len() {
            return Err(BuildError::NoParameter(parameter));
        }
        let uniforms = &mut self.function.uniforms;
        uniforms.resize(uniforms.len().max(parameter + 1), false);
        uniforms[parameter] = true;
        Ok(())
    }

    /// Adds what a signature cannot say: defaults, `bool`s, doc comments and the results' names.
    /// There is a leaf for each parameter, uniform or not, and for each result.
    pub fn describe(
        &mut self,
        parameters: Vec<Leaf>,
        results: Vec<Leaf>,
    ) -> Result<(), BuildError> {
        let own = &self.function.signature;
        let mut description = Interface::new(&own.name);
        (description.inputs, description.results) = (parameters, results);
        description.validate()?;
        let given = description.signature();
        let [expected, found] =
            [own, &given].map(|it| it.parameters.iter().map(|it| (it.width, it.range)));
        if given.results != own.results || !expected.eq(found) {
            return Err(BuildError::DescriptionMismatch);
        }
        self.function.description = Some(Box::new(description));
        Ok(())
    }
}
