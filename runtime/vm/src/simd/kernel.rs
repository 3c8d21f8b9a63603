//! The inner loop: each operation runs over a tile of `N` vectors.
//!
//! The previous result of the whole tile stays in machine registers, so a chain of operations
//! touches no memory. `N` is as large as the machine's registers allow, which spreads the cost of
//! picking each operation's loop over the most lanes.

use super::code::{Code, Operation};
use super::form::{Kind, PLAIN};
use super::transpose::{columns_to_rows, rows_to_columns};
use super::vector::Vector;

/// A thread's register file, aligned for any vector.
#[derive(Default)]
pub struct File(Vec<f32>);

impl File {
    fn aligned(&mut self, values: usize) -> &mut [f32] {
        const ALIGNMENT: usize = 64;
        let padded = values + ALIGNMENT / size_of::<f32>();
        if self.0.len() < padded {
            self.0 = vec![0.0; padded];
        }
        let skipped = self.0.as_ptr().addr().wrapping_neg() % ALIGNMENT / size_of::<f32>();
        &mut self.0[skipped..][..values]
    }
}

/// Runs `rows` rows, giving `run_tile` an aligned file with a tile for each of the code's slots.
#[inline(always)]
pub fn run<V: Vector, const N: usize>(
    code: &Code,
    rows: usize,
    inputs: &[f32],
    outputs: &mut [f32],
    file: &mut File,
    run_tile: impl Fn(&[Operation], *mut [V; N]),
) {
    let lanes = N * V::LANES;
    let file = file.aligned(code.slots * lanes);
    let (width_in, width_out) = (code.inputs.len(), code.outputs.len());
    for first in (0..rows).step_by(lanes) {
        let count = lanes.min(rows - first);
        let inputs = &inputs[first * width_in..][..count * width_in];
        rows_to_columns(inputs, &code.inputs, file, lanes);
        for &slot in &code.zeros {
            file[slot as usize * lanes..][..lanes].fill(0.0);
        }
        run_tile(&code.operations, file.as_mut_ptr().cast());
        let outputs = &mut outputs[first * width_out..][..count * width_out];
        columns_to_rows(file, lanes, &code.outputs, outputs);
    }
}

/// # Safety
/// The processor must have `V`'s instruction set, and `file` must be aligned and hold every slot
/// that the operations name.
#[inline(always)]
pub unsafe fn run_tile<V: Vector, const N: usize>(operations: &[Operation], file: *mut [V; N]) {
    const { assert!(PLAIN.count() == 75) };
    // SAFETY: the caller's promises cover the vectors and the slots. The list holds the number of
    // every form.
    unsafe {
        let mut x = [V::splat(0.0); N];
        for operation in operations {
            macro_rules! forms {
                ($($number:literal)*) => {
                    match operation.form {
                        $($number => apply::<V, N, $number>(operation, &mut x, file),)*
                        _ => std::hint::unreachable_unchecked(),
                    }
                };
            }
            forms!(
                0 1 2 3 4 5 6 7 8 9 10 11 12 13 14
                15 16 17 18 19 20 21 22 23 24 25 26 27 28 29
                30 31 32 33 34 35 36 37 38 39 40 41 42 43 44
                45 46 47 48 49 50 51 52 53 54 55 56 57 58 59
                60 61 62 63 64 65 66 67 68 69 70 71 72 73 74
            );
            if operation.stores {
                let target = file.add(operation.d as usize).cast::<V>();
                for (i, &vector) in x.iter().enumerate() {
                    target.add(i).write(vector);
                }
            }
        }
    }
}

/// One operation, whose operand kinds are known when this is compiled.
///
/// # Safety
/// As for [`run_tile`].
#[inline(always)]
unsafe fn apply<V: Vector, const N: usize, const FORM: u8>(
    operation: &Operation,
    x: &mut [V; N],
    file: *mut [V; N],
) {
    let form = const { PLAIN.numbered(FORM as usize) };
    // SAFETY: the caller's promises cover the vectors and the slots.
    unsafe {
        for (i, x) in x.iter_mut().enumerate() {
            macro_rules! read {
                ($kind:expr, $word:expr) => {
                    match $kind {
                        Kind::Previous => *x,
                        Kind::Slot | Kind::Held => {
                            file.add($word as usize).cast::<V>().add(i).read()
                        }
                        Kind::Literal => V::splat(f32::from_bits($word)),
                    }
                };
            }
            let value = V::fma(
                read!(form.factors.0, operation.a),
                read!(form.factors.1, operation.b),
                read!(form.addend, operation.c),
            );
            *x = match form.guard {
                None => value,
                Some((guard, fallback)) => V::select(
                    value,
                    read!(fallback, operation.fallback),
                    read!(guard, operation.guard),
                ),
            };
        }
    }
}
