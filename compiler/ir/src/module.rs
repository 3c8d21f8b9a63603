//! A set of functions that call each other by symbol.

use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

use crate::{Function, ParseError};

/// The functions that a program is compiled from.
#[derive(Clone, Debug, Default)]
pub struct Module {
    functions: FxHashMap<String, Arc<Function>>,
}

impl Module {
    /// A module with no functions.
    pub fn new() -> Self {
        Self::default()
    }

    /// A module with the scalar functions of the language's prelude, under their own names:
    /// `div`, `sqrt`, `sin` and so on. They are generated from the same `.sl` definitions.
    pub fn with_math() -> Self {
        static MATH: LazyLock<Module> = LazyLock::new(|| {
            Module::parse(include_str!("math.fir")).expect("a test keeps math.fir well-formed")
        });
        MATH.clone()
    }

    /// Reads functions in the form that [`Function`] prints. Sites are not part of that form.
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        let mut module = Self::new();
        for function in crate::text::parse(text)? {
            module.add(function);
        }
        Ok(module)
    }

    /// Adds a function, in place of any other with its symbol.
    pub fn add(&mut self, function: impl Into<Arc<Function>>) {
        let function = function.into();
        self.functions.insert(function.symbol.clone(), function);
    }

    /// The function with that symbol.
    pub fn get(&self, symbol: &str) -> Option<&Function> {
        self.functions.get(symbol).map(Arc::as_ref)
    }

    /// All functions, in no particular order.
    pub fn functions(&self) -> impl Iterator<Item = &Function> {
        self.functions.values().map(Arc::as_ref)
    }
}
