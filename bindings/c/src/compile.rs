//! Compiling source

use std::ffi::c_char;

use fmag_ir::Tolerance;
use fmag_lang::{Compiler, Diagnostic, Options};

use crate::diagnostics::compile_error;
use crate::pointers::{Object, array, optional_text, slot, text, value};
use crate::status::{FmagStatus, Result, edge};
use crate::{FmagDiagnostics, FmagProgram};

/// The front end gets a stack of its own. A job's may be too small, and on a fiber the parser cannot
/// tell how much is left.
pub(crate) const STACK_BYTES: usize = 4 << 20;

/// How code is generated. All zeros means strict math, optimized.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct FmagOptions {
    /// Nonzero allows contraction, reassociation and the shortest library routines.
    pub fast_math: u32,
    /// Nonzero turns the optimizer off.
    pub no_optimize: u32,
    /// The most registers that the program may use, or 0 for no limit.
    pub max_registers: u32,
}

impl FmagOptions {
    pub(crate) unsafe fn read(options: *const Self) -> Result<Options> {
        if options.is_null() {
            return Ok(Options::default());
        }
        // SAFETY: the caller keeps the header's rules.
        let options = unsafe { value(options, "options") }?;
        let limit = (options.max_registers > 0).then_some(options.max_registers as usize);
        Ok(Options::default()
            .with_fast_math(options.fast_math != 0)
            .with_optimize(options.no_optimize == 0)
            .with_max_registers(limit))
    }
}

/// How far each result may stray, for inputs in their ranges: `absolute + relative * |value|`. The
/// optimizer spends that on shorter code. Both parts are finite and not negative.
#[repr(C)]
pub struct FmagTolerance {
    /// The part that is the same for all values.
    pub absolute: f32,
    /// The part that grows with the value.
    pub relative: f32,
}

impl FmagTolerance {
    pub(crate) unsafe fn read(tolerance: *const Self) -> Result<Option<Tolerance>> {
        if tolerance.is_null() {
            return Ok(None);
        }
        // SAFETY: the caller keeps the header's rules.
        let &Self { absolute, relative } = unsafe { value(tolerance, "tolerance") }?;
        let invalid = || {
            FmagStatus::INVALID_ARGUMENT.because(format_args!(
                "a tolerance is finite and not negative, but its parts are {absolute} and {relative}"
            ))
        };
        Tolerance::new(absolute, relative)
            .map(Some)
            .ok_or_else(invalid)
    }
}

/// A file that `import` can find in memory.
#[repr(C)]
pub struct FmagImport {
    /// `import "./b.sl"` in the source `shaders/a.sl` finds the path `shaders/b.sl`.
    pub path: *const c_char,
    /// The file's text.
    pub text: *const c_char,
}

/// What to compile. Every field but `text` may be zero.
#[repr(C)]
pub struct FmagSource {
    /// The source text.
    pub text: *const c_char,
    /// Names the text in messages, and is where its imports start. Null means `main.sl`.
    pub path: *const c_char,
    /// The function to compile. Null means `main`, or else the only function.
    pub entry: *const c_char,
    /// Files to import, beside the standard library.
    pub imports: *const FmagImport,
    /// The number of `imports`.
    pub import_count: usize,
    /// Nonzero lets other imports come from the disk. With 0, no file is touched.
    pub allow_files: u32,
}

impl FmagSource {
    /// A compiler, with the path and the text to give it.
    pub(crate) unsafe fn read(&self, options: Options) -> Result<(Compiler, &str, &str)> {
        let mut compiler = Compiler::new().options(options);
        if self.allow_files == 0 {
            compiler = compiler.forbid_files();
        }
        // SAFETY: the caller keeps the header's rules.
        unsafe {
            if let Some(entry) = optional_text(self.entry, "entry")? {
                compiler = compiler.entry(entry);
            }
            for import in array(self.imports, self.import_count, "imports")? {
                let path = text(import.path, "imports[].path")?;
                compiler = compiler.import(path, text(import.text, "imports[].text")?);
            }
            let path = optional_text(self.path, "path")?.unwrap_or("main.sl");
            Ok((compiler, path, text(self.text, "text")?))
        }
    }
}

/// Hands out the diagnostics if they are wanted, and fails with them if nothing was made.
pub(crate) fn outcome<T>(
    made: Option<T>,
    diagnostics: Vec<Diagnostic>,
    wanted: Option<&mut *mut FmagDiagnostics>,
) -> Result<T> {
    let made = made.ok_or_else(|| compile_error(&diagnostics));
    if let Some(wanted) = wanted {
        *wanted = FmagDiagnostics::from(diagnostics).hand_out();
    }
    made
}

/// Compiles source text. `options` may be null. So may `diagnostics`; otherwise it gets the errors
/// and warnings both on success and on a compile error. The last error has one line for each error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_compile(
    source: *const FmagSource,
    options: *const FmagOptions,
    program: *mut *mut FmagProgram,
    diagnostics: *mut *mut FmagDiagnostics,
) -> FmagStatus {
    // SAFETY: the caller keeps the header's rules.
    unsafe { fmag_compile_within(source, options, std::ptr::null(), program, diagnostics) }
}

/// As `fmag_compile`, with a tolerance for the entry function in place of its `@tolerance`. It may
/// be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_compile_within(
    source: *const FmagSource,
    options: *const FmagOptions,
    tolerance: *const FmagTolerance,
    program: *mut *mut FmagProgram,
    diagnostics: *mut *mut FmagDiagnostics,
) -> FmagStatus {
    let compile = || {
        // SAFETY: the caller keeps the header's rules.
        let (diagnostics, program, compilation) = unsafe {
            let diagnostics = (!diagnostics.is_null()).then(|| slot(diagnostics, "diagnostics"));
            let program = slot(program, "program")?;
            let options =
                FmagOptions::read(options)?.with_tolerance(FmagTolerance::read(tolerance)?);
            let (compiler, path, text) = value(source, "source")?.read(options)?;
            (
                diagnostics.transpose()?,
                program,
                compiler.compile(path, text),
            )
        };
        let compiled = outcome(compilation.program, compilation.diagnostics, diagnostics)?;
        *program = FmagProgram::from(compiled).hand_out();
        Ok(())
    };
    edge(|| stacker::grow(STACK_BYTES, compile))
}
