//! The operations that the kernel needs, for each instruction set.

/// A machine register of `f32` lanes, laid out as an array of them.
///
/// Every method is unsafe for one reason: the processor must have the type's instruction set.
pub trait Vector: Copy {
    const LANES: usize = size_of::<Self>() / size_of::<f32>();

    unsafe fn splat(value: f32) -> Self;

    unsafe fn fma(a: Self, b: Self, c: Self) -> Self;

    /// `guard > 0 ? taken : fallback`.
    unsafe fn select(taken: Self, fallback: Self, guard: Self) -> Self;

    /// `value < fallback ? value : fallback`.
    unsafe fn min(value: Self, fallback: Self) -> Self;

    /// `value > fallback ? value : fallback`.
    unsafe fn max(value: Self, fallback: Self) -> Self;
}

/// Writes an implementation from an expression for each method.
macro_rules! vector {
    ($type:ty, $($method:ident($($name:ident: $kind:ty),*) => $body:expr,)*) => {
        #[allow(unsafe_op_in_unsafe_fn, reason = "each body is only intrinsics")]
        impl super::Vector for $type {
            $(
                #[inline(always)]
                unsafe fn $method($($name: $kind),*) -> Self {
                    $body
                }
            )*
        }
    };
}

mod portable {
    vector!(
        f32,
        splat(value: f32) => value,
        fma(a: Self, b: Self, c: Self) => a.mul_add(b, c),
        select(taken: Self, other: Self, guard: Self) => if guard > 0.0 { taken } else { other },
        min(value: Self, other: Self) => if value < other { value } else { other },
        max(value: Self, other: Self) => if value > other { value } else { other },
    );
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    vector!(
        __m512,
        splat(value: f32) => _mm512_set1_ps(value),
        fma(a: Self, b: Self, c: Self) => _mm512_fmadd_ps(a, b, c),
        select(taken: Self, other: Self, guard: Self) => {
            let mask = _mm512_cmp_ps_mask::<_CMP_GT_OQ>(guard, _mm512_setzero_ps());
            _mm512_mask_blend_ps(mask, other, taken)
        },
        min(value: Self, other: Self) => _mm512_min_ps(value, other),
        max(value: Self, other: Self) => _mm512_max_ps(value, other),
    );

    vector!(
        __m256,
        splat(value: f32) => _mm256_set1_ps(value),
        fma(a: Self, b: Self, c: Self) => _mm256_fmadd_ps(a, b, c),
        select(taken: Self, other: Self, guard: Self) => {
            let mask = _mm256_cmp_ps::<_CMP_GT_OQ>(guard, _mm256_setzero_ps());
            _mm256_blendv_ps(other, taken, mask)
        },
        min(value: Self, other: Self) => _mm256_min_ps(value, other),
        max(value: Self, other: Self) => _mm256_max_ps(value, other),
    );
}

#[cfg(target_arch = "aarch64")]
mod arm {
    use std::arch::aarch64::*;

    // Arm's own minimum and maximum treat NaN and the zeros differently.
    vector!(
        float32x4_t,
        splat(value: f32) => vdupq_n_f32(value),
        fma(a: Self, b: Self, c: Self) => vfmaq_f32(c, a, b),
        select(taken: Self, other: Self, guard: Self) => vbslq_f32(vcgtzq_f32(guard), taken, other),
        min(value: Self, other: Self) => vbslq_f32(vcltq_f32(value, other), value, other),
        max(value: Self, other: Self) => vbslq_f32(vcgtq_f32(value, other), value, other),
    );
}

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod wasm {
    use std::arch::wasm32::*;

    /// WebAssembly has no fused multiply-add, so the low two lanes are done in `f64`. The product
    /// is exact there, and a sum that is rounded to odd rounds to `f32` as the exact one would.
    #[inline(always)]
    fn low_fma(operands: [v128; 3]) -> v128 {
        let [a, b, c] = operands.map(|it| f64x2_promote_low_f32x4(it));
        let product = f64x2_mul(a, b);
        let sum = f64x2_add(product, c);
        let added = f64x2_sub(sum, product);
        let lost = f64x2_sub(product, f64x2_sub(sum, added));
        let error = f64x2_add(lost, f64x2_sub(c, added));
        // A sum that is not finite has a NaN for its error, and stays as it is.
        let inexact = u64x2_shr(f64x2_gt(f64x2_abs(error), f64x2_splat(0.0)), 63);
        let too_large = v128_and(inexact, u64x2_shr(v128_xor(sum, error), 63));
        f32x4_demote_f64x2_zero(v128_or(u64x2_sub(sum, too_large), inexact))
    }

    vector!(
        v128,
        splat(value: f32) => f32x4_splat(value),
        fma(a: Self, b: Self, c: Self) => {
            let high = [a, b, c].map(|it| u64x2_shuffle::<1, 1>(it, it));
            u64x2_shuffle::<0, 2>(low_fma([a, b, c]), low_fma(high))
        },
        select(taken: Self, other: Self, guard: Self) => {
            v128_bitselect(taken, other, f32x4_gt(guard, f32x4_splat(0.0)))
        },
        min(value: Self, other: Self) => f32x4_pmin(other, value),
        max(value: Self, other: Self) => f32x4_pmax(other, value),
    );
}
