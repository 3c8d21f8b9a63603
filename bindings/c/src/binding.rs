//! Setting uniforms

use std::ffi::c_char;

use fmag_bytecode::{BindError, Binding};

use crate::pointers::{
    self, Object, array, expect_count, object, object_mut, optional_text, place, places, slot,
};
use crate::run::Runner;
use crate::status::{Failure, FmagStatus, edge};
use crate::{FmagBuffer, FmagProgram};

/// Values for a program's uniforms, and its code with them bound. A program by itself runs at their
/// starting values. Make a binding for each emitter or material that has settings of its own.
pub struct FmagBinding {
    binding: Binding,
    runner: Runner,
}

impl Object for FmagBinding {
    const TAG: [u8; 8] = *b"FMAGbind";
}

/// The results of a setup program that a literal cannot hold.
#[repr(C)]
pub struct FmagBindReport {
    /// How many were infinite, and were written as the largest finite number of their sign.
    pub infinities: u32,
    /// How many were NaN, and were written as 0.
    pub nans: u32,
}

impl From<BindError> for Failure {
    fn from(error: BindError) -> Self {
        let status = match error {
            BindError::Count { .. } => FmagStatus::WRONG_SIZE,
            BindError::OutOfRange { .. } => FmagStatus::OUT_OF_RANGE,
            _ => FmagStatus::INVALID_ARGUMENT,
        };
        status.because(error)
    }
}

/// Makes a binding with the starting values. It does not need the program afterwards.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_binding_new(
    program: *const FmagProgram,
    binding: *mut *mut FmagBinding,
) -> FmagStatus {
    edge(|| {
        // SAFETY: the caller keeps the header's rules.
        let (out, held) = unsafe { (slot(binding, "binding")?, object(program, "program")?) };
        let (binding, runner) = (
            Binding::new(&held.runner.program),
            Runner::new(held.runner.program.clone()),
        );
        *out = FmagBinding { binding, runner }.hand_out();
        Ok(())
    })
}

/// Sets what a path names, and runs the setup program: a uniform such as "gravity", a component such
/// as "gravity.y", a whole struct, array or matrix, or with a null path all uniforms in order.
/// Nothing is compiled or planned. After a failure the old values hold. `report` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_binding_set(
    binding: *mut FmagBinding,
    path: *const c_char,
    values: *const f32,
    value_count: usize,
    report: *mut FmagBindReport,
) -> FmagStatus {
    // SAFETY: the caller keeps the header's rules.
    edge(|| unsafe {
        let FmagBinding { binding, runner } = object_mut(binding, "binding")?;
        let values = array(values, value_count, "values")?;
        let report = (!report.is_null())
            .then(|| place(report, "report"))
            .transpose()?;
        let replaced = match optional_text(path, "path")? {
            Some(path) => binding.set(path, values)?,
            None => binding.set_all(values)?,
        };
        if let Some(report) = report {
            report.write(FmagBindReport {
                infinities: replaced.infinities as u32,
                nans: replaced.nans as u32,
            });
        }
        Ok(runner.bind(binding)?)
    })
}

/// Gives the present values of what a path names, or with a null path of all uniforms.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_binding_get(
    binding: *const FmagBinding,
    path: *const c_char,
    values: *mut f32,
    value_count: usize,
) -> FmagStatus {
    // SAFETY: the caller keeps the header's rules.
    edge(|| unsafe {
        let binding = &object(binding, "binding")?.binding;
        let found = match optional_text(path, "path")? {
            Some(path) => binding
                .get(path)
                .ok_or_else(|| BindError::Unknown { name: path.into() })?,
            None => binding.values(),
        };
        expect_count(value_count, found.len(), "value_count")?;
        places(values, value_count, "values")?.write_copy_of_slice(found);
        Ok(())
    })
}

/// Gives the bytes to upload: a version 1 `.fmag` file with the present values in its code. Its
/// size does not depend on them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_binding_save(
    binding: *const FmagBinding,
    buffer: *mut FmagBuffer,
) -> FmagStatus {
    // SAFETY: the caller keeps the header's rules.
    edge(|| unsafe {
        FmagBuffer::fill(buffer, || {
            Ok(object(binding, "binding")?.binding.program().to_bytes())
        })
    })
}

/// As `fmag_run_batch`, with the present values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_binding_run_batch(
    binding: *const FmagBinding,
    rows: usize,
    inputs: *const f32,
    input_count: usize,
    outputs: *mut f32,
    output_count: usize,
    threads: u32,
) -> FmagStatus {
    // SAFETY: the caller keeps the header's rules.
    edge(|| unsafe {
        let FmagBinding { binding, runner } = object(binding, "binding")?;
        let engine = runner.engine(threads, Some(binding))?;
        runner.run(
            &engine,
            rows,
            (inputs, input_count),
            (outputs, output_count),
        )
    })
}

/// Frees a binding.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_binding_free(binding: *mut FmagBinding) -> FmagStatus {
    // SAFETY: the caller keeps the header's rules.
    edge(|| unsafe { pointers::free(binding, "binding") })
}
