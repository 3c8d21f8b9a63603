//! Diagnostics

use std::ffi::{CString, c_char};

use fmag_lang::Diagnostic;

use crate::pointers::{self, Object, c_string, item, object, place};
use crate::status::{Failure, FmagStatus, edge};

/// A failure whose message has a line for each error.
pub(crate) fn compile_error(diagnostics: &[Diagnostic]) -> Failure {
    let errors = diagnostics.iter().filter(|it| it.is_error());
    let lines: Vec<String> = errors.map(Diagnostic::short).collect();
    FmagStatus::COMPILE_ERROR.because(lines.join("\n"))
}

/// The errors and warnings of one compilation.
pub struct FmagDiagnostics(Vec<Entry>);

impl Object for FmagDiagnostics {
    const TAG: [u8; 8] = *b"FMAGdiag";
}

struct Entry {
    diagnostic: Diagnostic,
    /// The code, message, path and rendering.
    texts: [CString; 4],
}

impl From<Vec<Diagnostic>> for FmagDiagnostics {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        let entry = |diagnostic: Diagnostic| {
            let path = diagnostic.primary.location.source.path().to_string_lossy();
            let rendered = diagnostic.human(false);
            let texts = [
                diagnostic.code.as_str(),
                &diagnostic.message,
                &path,
                &rendered,
            ]
            .map(c_string);
            Entry { diagnostic, texts }
        };
        Self(diagnostics.into_iter().map(entry).collect())
    }
}

/// One error or warning.
#[repr(C)]
pub struct FmagDiagnostic {
    /// The stable code, which `fmagc explain` takes.
    pub code: *const c_char,
    /// The headline.
    pub message: *const c_char,
    /// The file of the fault.
    pub path: *const c_char,
    /// The whole report as `fmagc` prints it, with source lines and hints.
    pub rendered: *const c_char,
    /// The offset of the fault's first byte.
    pub start: usize,
    /// The offset after its last byte.
    pub end: usize,
    /// The line of `start`, from 1.
    pub line: u32,
    /// The column of `start` in characters, from 1.
    pub column: u32,
    /// Nonzero for an error, and 0 for a warning.
    pub is_error: u32,
}

/// Counts the diagnostics.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_diagnostics_length(
    diagnostics: *const FmagDiagnostics,
    length: *mut usize,
) -> FmagStatus {
    edge(|| {
        // SAFETY: the caller keeps the header's rules.
        let (all, length) = unsafe {
            (
                object(diagnostics, "diagnostics")?,
                place(length, "length")?,
            )
        };
        length.write(all.0.len());
        Ok(())
    })
}

/// Describes one diagnostic, counted from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_diagnostics_get(
    diagnostics: *const FmagDiagnostics,
    index: usize,
    diagnostic: *mut FmagDiagnostic,
) -> FmagStatus {
    edge(|| {
        // SAFETY: the caller keeps the header's rules.
        let (all, out) = unsafe {
            (
                object(diagnostics, "diagnostics")?,
                place(diagnostic, "diagnostic")?,
            )
        };
        let Entry { diagnostic, texts } = item(&all.0, index, "diagnostic")?;
        let [code, message, path, rendered] = texts.each_ref().map(|text| text.as_ptr());
        let location = &diagnostic.primary.location;
        let position = location.source.position(location.span.start);
        out.write(FmagDiagnostic {
            code,
            message,
            path,
            rendered,
            start: location.span.start,
            end: location.span.end,
            line: position.line as u32,
            column: position.column as u32,
            is_error: diagnostic.is_error().into(),
        });
        Ok(())
    })
}

/// Frees diagnostics.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_diagnostics_free(diagnostics: *mut FmagDiagnostics) -> FmagStatus {
    // SAFETY: the caller keeps the header's rules.
    edge(|| unsafe { pointers::free(diagnostics, "diagnostics") })
}
