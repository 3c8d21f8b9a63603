//! Compiles plain loops once for each instruction set. Without this, every `mul_add` on x86-64
//! is a call into the C library.

/// Runs a block with the widest vectors that the processor has. Whatever the block calls must be
/// `#[inline(always)]` to gain from it.
#[macro_export]
macro_rules! vectorized {
    ($($body:tt)*) => {
        $crate::vectorized::dispatch(
            #[inline(always)]
            || { $($body)* },
        )
    };
}

#[inline(always)]
pub fn dispatch<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx512f,avx512dq")]
        fn avx512<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        #[target_feature(enable = "avx2,fma")]
        fn avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        if is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512dq") {
            // SAFETY: the processor has both features.
            return unsafe { avx512(work) };
        }
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
            // SAFETY: the processor has both features.
            return unsafe { avx2(work) };
        }
    }
    work()
}

/// The machine's guard, lane by lane.
#[inline(always)]
pub fn select<T, const N: usize>(test: &[T; N], taken: &[T; N], kept: &[T; N]) -> [T; N]
where
    T: Copy + Default + PartialOrd,
{
    let mut result = [T::default(); N];
    for lane in 0..N {
        let is_taken = test[lane] > T::default();
        result[lane] = std::hint::select_unpredictable(is_taken, taken[lane], kept[lane]);
    }
    result
}

#[inline(always)]
pub fn fma<const N: usize>(a: &[f32; N], b: &[f32; N], c: &[f32; N]) -> [f32; N] {
    let mut result = [0.0; N];
    for lane in 0..N {
        result[lane] = a[lane].mul_add(b[lane], c[lane]);
    }
    result
}
