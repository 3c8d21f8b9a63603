//! A set of functions that call each other by symbol.

use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

use crate::{Function, ParseError};

/// The functions that a program is compiled from.
#[derive(Clone, Debug, Default)]
pub struct Module {
    functions: FxHashMap<String, Arc<Function>>,
    /// The library routines whose symbols other functions have taken.
    hidden: FxHashMap<String, Arc<Function>>,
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

    /// Adds a function, in place of any other with its symbol. If it hides a library routine, the
    /// library's own calls still reach that routine.
    pub fn add(&mut self, function: impl Into<Arc<Function>>) {
        let function = function.into();
        let (symbol, is_library) = (function.symbol.clone(), function.library);
        if is_library {
            self.hidden.remove(&symbol);
        }
        let replaced = self.functions.insert(symbol, function);
        if let Some(routine) = replaced.filter(|replaced| replaced.library && !is_library) {
            self.hidden.insert(routine.symbol.clone(), routine);
        }
    }

    /// The function that `caller` means by that symbol.
    pub(crate) fn callee(&self, caller: &Function, symbol: &str) -> Option<&Function> {
        let hidden = self.hidden.get(symbol).filter(|_| caller.library);
        hidden.map(Arc::as_ref).or_else(|| self.get(symbol))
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
