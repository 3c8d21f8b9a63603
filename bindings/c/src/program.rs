//! Programs

use std::ffi::{CString, c_char};

use fmag_bytecode::{Program, disassemble};
use fmag_lang::{Source, assemble};

use crate::diagnostics::compile_error;
use crate::leaves::HeldLeaf;
use crate::pointers::{self, Object, array, c_string, item, object, place, slot};
use crate::run::Runner;
use crate::status::{FmagStatus, edge};
use crate::{FmagBuffer, FmagLeafKind};

/// Validated bytecode. It never changes, so threads can share it.
pub struct FmagProgram {
    pub(crate) runner: Runner,
    pub(crate) leaves: [Vec<HeldLeaf>; 3],
    name: CString,
}

impl Object for FmagProgram {
    const TAG: [u8; 8] = *b"FMAGprog";
}

impl From<Program> for FmagProgram {
    fn from(program: Program) -> Self {
        Self {
            name: c_string(program.name()),
            leaves: HeldLeaf::lists(program.interface().into_owned()),
            runner: Runner::new(program),
        }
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
    /// The parameters, without the uniforms.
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
            Ok(object(program, "program")?.runner.program.to_bytes())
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
            Ok(disassemble(&object(program, "program")?.runner.program).into())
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
        let program = &held.runner.program;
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
        out.write(item(held.leaves(FmagLeafKind::INPUT)?, index, "parameter")?.parameter());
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
        width.write(*item(
            &held.runner.program.signature().results,
            index,
            "result",
        )?);
        Ok(())
    })
}

/// Frees a program.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_program_free(program: *mut FmagProgram) -> FmagStatus {
    // SAFETY: the caller keeps the header's rules.
    edge(|| unsafe { pointers::free(program, "program") })
}
