//! Programs

use std::ffi::{CString, c_char};
use std::sync::{Arc, Mutex, PoisonError};

use fmag_bytecode::{Program, disassemble};
use fmag_lang::{Source, assemble};
use fmag_vm::Simd;

use crate::FmagBuffer;
use crate::diagnostics::compile_error;
use crate::pointers::{self, Object, array, c_string, item, object, place, slot};
use crate::status::{FmagStatus, edge};

/// Validated bytecode. It never changes, so threads can share it.
pub struct FmagProgram {
    pub(crate) program: Program,
    /// The engine of the last batch, with its number of threads.
    engine: Mutex<Option<(u32, Arc<Simd>)>>,
    name: CString,
    parameter_names: Vec<CString>,
}

impl Object for FmagProgram {
    const TAG: [u8; 8] = *b"FMAGprog";
}

impl From<Program> for FmagProgram {
    fn from(program: Program) -> Self {
        let parameters = program.signature().parameters.iter();
        Self {
            name: c_string(program.name()),
            parameter_names: parameters
                .map(|parameter| c_string(&parameter.name))
                .collect(),
            engine: Mutex::default(),
            program,
        }
    }
}

impl FmagProgram {
    pub(crate) fn engine(&self, threads: u32) -> Arc<Simd> {
        let mut last = self.engine.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|(made_for, _)| *made_for != threads);
        let make = || Simd::new(&self.program).with_threads(threads as usize);
        last.get_or_insert_with(|| (threads, make().into()))
            .1
            .clone()
    }
}

/// The size and shape of a program.
#[repr(C)]
pub struct FmagProgramInfo {
    /// The program's name.
    pub name: *const c_char,
    /// The numbers that one element takes: the widths of all parameters together.
    pub inputs: u32,
    /// The numbers that one element gives.
    pub outputs: u32,
    /// The registers that an interpreter needs for it.
    pub registers: u32,
    /// The instructions, of 16 bytes each.
    pub instructions: u32,
    /// The longest chain of dependent instructions.
    pub depth: u32,
    /// The parameters.
    pub parameters: u32,
    /// The results.
    pub results: u32,
}

/// A scalar or vector parameter.
#[repr(C)]
pub struct FmagParameter {
    /// The parameter's name.
    pub name: *const c_char,
    /// The components, 1 to 4.
    pub width: u32,
    /// Nonzero if each component is promised to lie between `low` and `high`.
    pub has_range: u32,
    /// The least value.
    pub low: f32,
    /// The greatest value.
    pub high: f32,
}

/// Validates the bytes of a `.fmag` file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_program_load(
    bytes: *const u8,
    size: usize,
    program: *mut *mut FmagProgram,
) -> FmagStatus {
    edge(|| {
        // SAFETY: the caller keeps the header's rules.
        let (program, bytes) = unsafe { (slot(program, "program")?, array(bytes, size, "bytes")?) };
        let loaded =
            Program::from_bytes(bytes).map_err(|error| FmagStatus::BAD_FILE.because(error))?;
        *program = FmagProgram::from(loaded).hand_out();
        Ok(())
    })
}

/// Gives a program as a `.fmag` file. The interpreter shaders read these bytes as they are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_program_save(
    program: *const FmagProgram,
    buffer: *mut FmagBuffer,
) -> FmagStatus {
    // SAFETY: the caller keeps the header's rules.
    edge(|| unsafe {
        FmagBuffer::fill(buffer, || {
            Ok(object(program, "program")?.program.to_bytes())
        })
    })
}

/// Assembles text. The last error lists each fault with its line and column.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_assemble(
    text: *const c_char,
    program: *mut *mut FmagProgram,
) -> FmagStatus {
    edge(|| {
        // SAFETY: the caller keeps the header's rules.
        let (program, text) = unsafe { (slot(program, "program")?, pointers::text(text, "text")?) };
        let assembled = assemble(&Source::new("main.fasm", text));
        let assembled = assembled.map_err(|errors| compile_error(&errors))?;
        *program = FmagProgram::from(assembled).hand_out();
        Ok(())
    })
}

/// Gives a program as assembly.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_disassemble(
    program: *const FmagProgram,
    buffer: *mut FmagBuffer,
) -> FmagStatus {
    // SAFETY: the caller keeps the header's rules.
    edge(|| unsafe {
        FmagBuffer::fill(buffer, || {
            Ok(disassemble(&object(program, "program")?.program).into())
        })
    })
}

/// Describes a program.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_program_info(
    program: *const FmagProgram,
    info: *mut FmagProgramInfo,
) -> FmagStatus {
    edge(|| {
        // SAFETY: the caller keeps the header's rules.
        let (held, info) = unsafe { (object(program, "program")?, place(info, "info")?) };
        let program = &held.program;
        info.write(FmagProgramInfo {
            name: held.name.as_ptr(),
            inputs: program.inputs() as u32,
            outputs: program.outputs() as u32,
            registers: program.registers() as u32,
            instructions: program.code().len() as u32,
            depth: program.depth() as u32,
            parameters: program.signature().parameters.len() as u32,
            results: program.signature().results.len() as u32,
        });
        Ok(())
    })
}

/// Describes one parameter, counted from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_program_parameter(
    program: *const FmagProgram,
    index: usize,
    parameter: *mut FmagParameter,
) -> FmagStatus {
    edge(|| {
        // SAFETY: the caller keeps the header's rules.
        let (held, out) = unsafe { (object(program, "program")?, place(parameter, "parameter")?) };
        let parameter = item(&held.program.signature().parameters, index, "parameter")?;
        let (low, high) = parameter.range.unwrap_or_default();
        out.write(FmagParameter {
            name: held.parameter_names[index].as_ptr(),
            width: parameter.width,
            has_range: parameter.range.is_some().into(),
            low,
            high,
        });
        Ok(())
    })
}

/// Gives the components of one result, counted from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_program_result_width(
    program: *const FmagProgram,
    index: usize,
    width: *mut u32,
) -> FmagStatus {
    edge(|| {
        // SAFETY: the caller keeps the header's rules.
        let (held, width) = unsafe { (object(program, "program")?, place(width, "width")?) };
        width.write(*item(&held.program.signature().results, index, "result")?);
        Ok(())
    })
}

/// Frees a program.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_program_free(program: *mut FmagProgram) -> FmagStatus {
    // SAFETY: the caller keeps the header's rules.
    edge(|| unsafe { pointers::free(program, "program") })
}
