//! Exporting to other languages

use std::ffi::c_char;

use fmag_ir::{Export, Language};

use crate::compile::{STACK_BYTES, outcome};
use crate::pointers::{object, optional_text, slot, text, value};
use crate::status::{FmagStatus, Result, edge};
use crate::{FmagBuffer, FmagDiagnostics, FmagModule, FmagOptions, FmagSource};

/// A language that a function can be exported in.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FmagLanguage(pub u32);

impl FmagLanguage {
    /// C99.
    pub const C: Self = Self(0);
    /// GLSL 4.00 or later.
    pub const GLSL: Self = Self(1);
    /// HLSL for shader model 5 or later.
    pub const HLSL: Self = Self(2);
    /// The Metal Shading Language.
    pub const MSL: Self = Self(3);
    /// The WebGPU Shading Language.
    pub const WGSL: Self = Self(4);

    unsafe fn export(self, name: *const c_char) -> Result<Export> {
        let export = Export::new(match self {
            Self::C => Language::C,
            Self::GLSL => Language::Glsl,
            Self::HLSL => Language::Hlsl,
            Self::MSL => Language::Msl,
            Self::WGSL => Language::Wgsl,
            Self(other) => {
                let message = format_args!("there is no language {other}");
                return Err(FmagStatus::INVALID_ARGUMENT.because(message));
            }
        });
        // SAFETY: the caller keeps the header's rules.
        match unsafe { optional_text(name, "name") }? {
            Some(name) => {
                (export.with_name(name)).map_err(|it| FmagStatus::INVALID_ARGUMENT.because(it))
            }
            None => Ok(export),
        }
    }
}

/// Gives the text of one native function, as `fmagc export` prints it. A null `name` means "fmag_"
/// and the entry's name. The other arguments are as for `fmag_compile`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_export(
    source: *const FmagSource,
    options: *const FmagOptions,
    language: FmagLanguage,
    name: *const c_char,
    buffer: *mut FmagBuffer,
    diagnostics: *mut *mut FmagDiagnostics,
) -> FmagStatus {
    // SAFETY: the caller keeps the header's rules.
    let export = || unsafe {
        let diagnostics = (!diagnostics.is_null()).then(|| slot(diagnostics, "diagnostics"));
        FmagBuffer::fill(buffer, || {
            let (compiler, path, text) =
                value(source, "source")?.read(FmagOptions::read(options)?)?;
            let exported = compiler.export(path, text, &language.export(name)?);
            outcome(
                exported.text,
                exported.diagnostics,
                diagnostics.transpose()?,
            )
            .map(String::into_bytes)
        })
    };
    edge(|| stacker::grow(STACK_BYTES, export))
}

/// As `fmag_export`, for the function of a module that has this symbol.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_module_export(
    module: *const FmagModule,
    symbol: *const c_char,
    options: *const FmagOptions,
    language: FmagLanguage,
    name: *const c_char,
    buffer: *mut FmagBuffer,
) -> FmagStatus {
    // SAFETY: the caller keeps the header's rules.
    edge(|| unsafe {
        FmagBuffer::fill(buffer, || {
            let (module, symbol) = (&object(module, "module")?.0, text(symbol, "symbol")?);
            let (options, export) = (FmagOptions::read(options)?, language.export(name)?);
            Ok(fmag_ir::export(module, symbol, &options, &export)?.into_bytes())
        })
    })
}
