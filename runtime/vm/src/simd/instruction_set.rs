//! The choice of kernel, made when the engine runs.

use super::batch::Batch;
use super::code::Code;
use super::kernel::{self, File};

/// The vector instructions that a [`Simd`](crate::Simd) engine uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InstructionSet {
    /// x86-64 with AVX-512F.
    Avx512,
    /// x86-64 with AVX2 and FMA.
    Avx2,
    /// 64-bit Arm.
    Neon,
    /// Plain Rust, on any processor.
    Portable,
    /// WebAssembly, built with `simd128`.
    Wasm,
}

/// Runs some rows. It is unsafe because the processor must have its instruction set.
type Function = unsafe fn(&Code, usize, Batch<'_, '_>, &mut File);

/// The kernels of an instruction set that this processor has.
#[derive(Clone, Copy, Debug)]
pub struct Kernels {
    pub set: InstructionSet,
    /// The lanes in a wide tile.
    pub lanes: usize,
    wide: Function,
    /// For a few rows, and for register files that would be huge in wide tiles.
    narrow: Function,
}

/// A [`Function`] on tiles of `$count` vectors.
macro_rules! function {
    ($vector:ty, $count:expr, $run_tile:path $(, $features:literal)?) => {{
        $(#[target_feature(enable = $features)])?
        unsafe fn run(code: &Code, rows: usize, batch: Batch<'_, '_>, file: &mut File) {
            kernel::run::<$vector, { $count }>(code, rows, batch, file, |operations, slots, is_staged| {
                // SAFETY: callers have checked the processor, and `kernel::run` makes the slots.
                unsafe { $run_tile(operations, slots, is_staged) }
            })
        }
        run
    }};
}

macro_rules! kernels {
    ($set:ident, $vector:ty, $wide:expr, $run_wide:path $(, $features:literal)?) => {
        Kernels {
            set: InstructionSet::$set,
            lanes: $wide * <$vector as super::vector::Vector>::LANES,
            wide: function!($vector, $wide, $run_wide $(, $features)?),
            narrow: function!($vector, 1, kernel::run_tile $(, $features)?),
        }
    };
}

impl InstructionSet {
    /// The sets that this processor has, the fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        [
            Self::Avx512,
            Self::Avx2,
            Self::Neon,
            Self::Wasm,
            Self::Portable,
        ]
        .into_iter()
        .filter(|&set| Kernels::new(set).is_some())
    }
}

impl std::fmt::Display for InstructionSet {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Avx512 => "AVX-512",
            Self::Avx2 => "AVX2",
            Self::Neon => "NEON",
            Self::Portable => "portable",
            Self::Wasm => "WebAssembly",
        })
    }
}

impl Kernels {
    pub fn new(set: InstructionSet) -> Option<Self> {
        match set {
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 if is_x86_feature_detected!("avx512f") => Some(kernels!(
                Avx512,
                std::arch::x86_64::__m512,
                super::form::AVX512_VECTORS,
                super::threaded::avx512,
                "avx512f"
            )),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2
                if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") =>
            {
                Some(kernels!(
                    Avx2,
                    std::arch::x86_64::__m256,
                    super::form::AVX2_VECTORS,
                    super::threaded::avx2,
                    "avx2,fma"
                ))
            }
            #[cfg(target_arch = "aarch64")]
            InstructionSet::Neon if std::arch::is_aarch64_feature_detected!("neon") => {
                Some(kernels!(
                    Neon,
                    std::arch::aarch64::float32x4_t,
                    16,
                    kernel::run_tile,
                    "neon"
                ))
            }
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            InstructionSet::Wasm => {
                Some(kernels!(Wasm, std::arch::wasm32::v128, 8, kernel::run_tile))
            }
            InstructionSet::Portable => Some(kernels!(Portable, f32, 8, kernel::run_tile)),
            _ => None,
        }
    }

    pub fn fastest() -> Self {
        let fastest = InstructionSet::available().next().and_then(Self::new);
        fastest.expect("the portable kernel runs anywhere")
    }

    pub fn run(&self, code: &Code, rows: usize, batch: Batch<'_, '_>, file: &mut File) {
        const LARGEST_WIDE_FILE: usize = 8 << 20;
        let is_huge = code.slots * self.lanes * size_of::<f32>() > LARGEST_WIDE_FILE;
        let function = match is_huge || rows <= self.lanes / 8 {
            true => self.narrow,
            false => self.wide,
        };
        // SAFETY: `new` makes kernels only for a set that the processor has.
        unsafe { function(code, rows, batch, file) }
    }
}
