//! The most multiply-adds that one core can do: independent chains that never touch memory.

#![allow(unsafe_code, reason = "intrinsics need their instruction set")]

use std::hint::black_box;

use fmag_vm::InstructionSet;

/// Enough to hide the latency of two to four FMA units, and few enough for 16 registers.
const CHAINS: usize = 12;

macro_rules! chains {
    ($turns:expr, $splat:path, $fma:path $(, $features:literal)?) => {{
        $(#[target_feature(enable = $features)])?
        unsafe fn run(turns: usize) -> usize {
            let factor = black_box($splat(0.5));
            let mut chains = black_box([factor; CHAINS]);
            for _ in 0..turns {
                for x in &mut chains {
                    *x = $fma(*x, factor, factor);
                }
            }
            turns * size_of_val(&black_box(chains)) / size_of::<f32>()
        }
        // SAFETY: the assertion in `spin` shows that the processor has the instruction set.
        unsafe { run($turns) }
    }};
}

/// Runs `turns` rounds, and returns the number of f32 multiply-adds done.
pub fn spin(set: InstructionSet, turns: usize) -> usize {
    #[cfg(target_arch = "aarch64")]
    use std::arch::aarch64::*;
    #[cfg(target_arch = "x86_64")]
    use std::arch::x86_64::*;

    assert!(InstructionSet::available().any(|other| other == set));
    match set {
        #[cfg(target_arch = "x86_64")]
        InstructionSet::Avx512 => chains!(turns, _mm512_set1_ps, _mm512_fmadd_ps, "avx512f"),
        #[cfg(target_arch = "x86_64")]
        InstructionSet::Avx2 => chains!(turns, _mm256_set1_ps, _mm256_fmadd_ps, "avx2,fma"),
        #[cfg(target_arch = "aarch64")]
        InstructionSet::Neon => chains!(turns, vdupq_n_f32, vfmaq_f32, "neon"),
        _ => chains!(turns, std::convert::identity::<f32>, f32::mul_add),
    }
}
