//! The processor's floating-point modes.
//!
//! Engines flush subnormals, change the rounding or trap on NaN. Rust assumes none of that, and
//! under it the compiler folds other constants or dies of a signal.

/// Holds the default modes on this thread, and gives the caller's back when it is dropped.
pub(crate) struct DefaultModes {
    callers: control::Word,
}

impl DefaultModes {
    pub(crate) fn enter() -> Self {
        // SAFETY: these are the modes that Rust code expects.
        let callers = unsafe { control::replace(control::DEFAULT) };
        Self { callers }
    }
}

impl Drop for DefaultModes {
    fn drop(&mut self) {
        // SAFETY: the thread came with these, and returns to C with no more arithmetic.
        unsafe { control::replace(self.callers) };
    }
}

#[cfg(target_arch = "x86_64")]
mod control {
    /// MXCSR.
    pub type Word = u32;
    pub const DEFAULT: Word = 0x1F80;

    pub unsafe fn replace(new: Word) -> Word {
        let mut old = 0;
        // SAFETY: both pointers are to words, and the caller vouches for the modes.
        unsafe {
            std::arch::asm!("stmxcsr [{}]", "ldmxcsr [{}]", in(reg) &raw mut old, in(reg) &raw const new);
        }
        old
    }
}

#[cfg(target_arch = "aarch64")]
mod control {
    /// FPCR.
    pub type Word = u64;
    pub const DEFAULT: Word = 0;

    pub unsafe fn replace(new: Word) -> Word {
        let old;
        // SAFETY: the caller vouches for the modes.
        unsafe { std::arch::asm!("mrs {}, fpcr", "msr fpcr, {}", out(reg) old, in(reg) new) };
        old
    }
}

/// Other processors keep the caller's modes.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod control {
    pub type Word = u32;
    pub const DEFAULT: Word = 0;

    pub unsafe fn replace(new: Word) -> Word {
        new
    }
}
