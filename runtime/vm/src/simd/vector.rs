//! The three operations that the kernel needs, for each instruction set.

/// A machine register of `f32` lanes, laid out as an array of them.
///
/// Every method is unsafe for one reason: the processor must have the type's instruction set.
pub trait Vector: Copy {
    const LANES: usize = size_of::<Self>() / size_of::<f32>();

    unsafe fn splat(value: f32) -> Self;

    unsafe fn fma(a: Self, b: Self, c: Self) -> Self;

    /// `guard > 0 ? taken : fallback`.
    unsafe fn select(taken: Self, fallback: Self, guard: Self) -> Self;
}

/// Writes an implementation from three expressions.
macro_rules! vector {
    ($type:ty, |$value:ident| $splat:expr, |$a:ident, $b:ident, $c:ident| $fma:expr,
        |$taken:ident, $fallback:ident, $guard:ident| $select:expr $(,)?) => {
        #[allow(unsafe_op_in_unsafe_fn, reason = "each body is only intrinsics")]
        impl super::Vector for $type {
            #[inline(always)]
            unsafe fn splat($value: f32) -> Self {
                $splat
            }

            #[inline(always)]
            unsafe fn fma($a: Self, $b: Self, $c: Self) -> Self {
                $fma
            }

            #[inline(always)]
            unsafe fn select($taken: Self, $fallback: Self, $guard: Self) -> Self {
                $select
            }
        }
    };
}

mod portable {
    vector!(
        f32,
        |value| value,
        |a, b, c| a.mul_add(b, c),
        |taken, fallback, guard| if guard > 0.0 { taken } else { fallback },
    );
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    vector!(
        __m512,
        |value| _mm512_set1_ps(value),
        |a, b, c| _mm512_fmadd_ps(a, b, c),
        |taken, fallback, guard| {
            let mask = _mm512_cmp_ps_mask::<_CMP_GT_OQ>(guard, _mm512_setzero_ps());
            _mm512_mask_blend_ps(mask, fallback, taken)
        },
    );

    vector!(
        __m256,
        |value| _mm256_set1_ps(value),
        |a, b, c| _mm256_fmadd_ps(a, b, c),
        |taken, fallback, guard| {
            let mask = _mm256_cmp_ps::<_CMP_GT_OQ>(guard, _mm256_setzero_ps());
            _mm256_blendv_ps(fallback, taken, mask)
        },
    );
}

#[cfg(target_arch = "aarch64")]
mod arm {
    use std::arch::aarch64::*;

    vector!(
        float32x4_t,
        |value| vdupq_n_f32(value),
        |a, b, c| vfmaq_f32(c, a, b),
        |taken, fallback, guard| vbslq_f32(vcgtzq_f32(guard), taken, fallback),
    );
}
