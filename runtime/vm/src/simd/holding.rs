//! The wide AVX-512 kernel, which `build.rs` writes in assembly.
//!
//! A 64-byte store takes as long as four multiply-adds, so this kernel keeps slot 0 in machine
//! registers beside the previous result. That leaves no register to spare, and LLVM, given the
//! same kernel in Rust, moves the slot to the stack.

use std::arch::x86_64::__m512;
use std::mem::offset_of;

use super::code::Operation;
use super::form::HOLDING_VECTORS;

type Tile = [__m512; HOLDING_VECTORS];

/// # Safety
/// The processor must have AVX-512F, and `file` must be aligned and hold slot 0 and every slot
/// that the operations name.
#[inline(always)]
pub unsafe fn run_tile(operations: &[Operation], file: *mut Tile) {
    let range = operations.as_ptr_range();
    // SAFETY: the caller's promises, and the range is a slice's.
    unsafe { threaded(range.start, range.end, file) }
}

// SAFETY: the assembly follows this calling convention, and touches no callee-saved register.
#[unsafe(naked)]
#[allow(
    improper_ctypes_definitions,
    reason = "the assembly is given the offsets"
)]
unsafe extern "sysv64" fn threaded(
    first: *const Operation,
    end: *const Operation,
    file: *mut Tile,
) {
    std::arch::naked_asm!(
        include_str!(concat!(env!("OUT_DIR"), "/holding.s")),
        size = const size_of::<Operation>(),
        form = const offset_of!(Operation, holding_form),
        d = const offset_of!(Operation, d),
        a = const offset_of!(Operation, a),
        b = const offset_of!(Operation, b),
        c = const offset_of!(Operation, c),
        guard = const offset_of!(Operation, guard),
        fallback = const offset_of!(Operation, fallback),
    )
}
