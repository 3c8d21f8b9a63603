//! Modules

use std::ffi::c_char;

use fmag_ir::{CompileError, Module, compile};

use crate::pointers::{self, Object, object, slot, text};
use crate::status::{Failure, FmagStatus, edge};
use crate::{FmagOptions, FmagProgram};

/// Functions that call each other by symbol.
pub struct FmagModule(pub(crate) Module);

impl Object for FmagModule {
    const TAG: [u8; 8] = *b"FMAGmodu";
}

impl From<CompileError> for Failure {
    fn from(error: CompileError) -> Self {
        match error {
            CompileError::Internal(_) => FmagStatus::INTERNAL_ERROR.because(error),
            _ => FmagStatus::COMPILE_ERROR.because(error),
        }
    }
}

/// Makes a module that holds the scalar math routines of the language: `div`, `sqrt`, `sin`,
/// `pow`, `clamp` and so on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_module_new(module: *mut *mut FmagModule) -> FmagStatus {
    edge(|| {
        // SAFETY: the caller keeps the header's rules.
        let module = unsafe { slot(module, "module") }?;
        *module = FmagModule(Module::with_math()).hand_out();
        Ok(())
    })
}

/// Compiles the function with that symbol, and all that it calls. `options` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_module_compile(
    module: *const FmagModule,
    symbol: *const c_char,
    options: *const FmagOptions,
    program: *mut *mut FmagProgram,
) -> FmagStatus {
    edge(|| {
        // SAFETY: the caller keeps the header's rules.
        let (program, module, symbol, options) = unsafe {
            let program = slot(program, "program")?;
            (
                program,
                object(module, "module")?,
                text(symbol, "symbol")?,
                FmagOptions::read(options)?,
            )
        };
        let compiled = compile(&module.0, symbol, &options)?;
        *program = FmagProgram::from(compiled.program).hand_out();
        Ok(())
    })
}

/// Frees a module.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_module_free(module: *mut FmagModule) -> FmagStatus {
    // SAFETY: the caller keeps the header's rules.
    edge(|| unsafe { pointers::free(module, "module") })
}
