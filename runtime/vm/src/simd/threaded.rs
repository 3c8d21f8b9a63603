//! The wide x86-64 kernels, which `build.rs` writes in assembly.
//!
//! They use every vector register, and LLVM, given the same kernels in Rust, moves part of a tile
//! to the stack. With AVX-512, where a store takes as long as four multiply-adds, slot 0 stays in
//! machine registers beside the previous result, and is in memory only between stages.

use std::arch::x86_64::{__m256, __m512};
use std::mem::offset_of;

use super::code::Operation;
use super::form::{AVX2_VECTORS, AVX512_VECTORS};

macro_rules! kernel {
    ($name:ident, $tile:ty, $assembly:literal, $form:ident) => {
        /// # Safety
        /// As for [`run_tile`](super::kernel::run_tile), and slot 0 must have a tile too.
        #[inline(always)]
        pub unsafe fn $name(operations: &[Operation], slots: &[*mut $tile], is_staged: bool) {
            // SAFETY: the assembly follows this calling convention, and restores the one
            // callee-saved register that it uses.
            #[unsafe(naked)]
            #[allow(improper_ctypes_definitions, reason = "the assembly is given the offsets")]
            unsafe extern "sysv64" fn threaded(
                first: *const Operation,
                end: *const Operation,
                slots: *const *mut $tile,
                is_staged: bool,
            ) {
                std::arch::naked_asm!(
                    include_str!(concat!(env!("OUT_DIR"), $assembly)),
                    size = const size_of::<Operation>(),
                    form = const offset_of!(Operation, $form),
                    d = const offset_of!(Operation, d),
                    a = const offset_of!(Operation, a),
                    b = const offset_of!(Operation, b),
                    c = const offset_of!(Operation, c),
                    guard = const offset_of!(Operation, guard),
                    fallback = const offset_of!(Operation, fallback),
                )
            }

            let range = operations.as_ptr_range();
            // SAFETY: the caller's promises, and the range is a slice's.
            unsafe { threaded(range.start, range.end, slots.as_ptr(), is_staged) }
        }
    };
}

kernel!(avx512, [__m512; AVX512_VECTORS], "/avx512.s", holding_form);
kernel!(avx2, [__m256; AVX2_VECTORS], "/avx2.s", plain_form);
