//! The inner loop: each operation runs over a tile of `N` vectors.
//!
//! The previous result of the whole tile stays in machine registers, so a chain of operations
//! touches no memory. `N` is as large as the machine's registers allow, which spreads the cost of
//! picking each operation's loop over the most lanes.

use super::batch::Batch;
use super::code::{Code, Operation};
use super::form::{Kind, PLAIN, Test};
use super::vector::Vector;
use crate::Column;

/// The most tiles that take turns at each stage of a long program.
pub const TILES_TOGETHER: usize = 16;

/// How many values their register files may have together: 512 KiB, to stay in the second cache.
const CACHED_VALUES: usize = 1 << 17;

/// A thread's register files, aligned for any vector.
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
    mut batch: Batch<'_, '_>,
    file: &mut File,
    run_tile: impl Fn(&[Operation], *mut [V; N]),
) {
    let lanes = N * V::LANES;
    let size = code.slots * lanes;
    let tiles = match code.stage_ends.len() {
        1 => 1,
        _ => (CACHED_VALUES / size)
            .min(rows.div_ceil(lanes))
            .clamp(1, TILES_TOGETHER),
    };
    let files = file.aligned(tiles * size);
    let done = match &mut batch {
        Batch::Columns(inputs, outputs) if tiles == 1 => {
            run_whole_tiles(code, rows, inputs, outputs, files, &run_tile)
        }
        _ => 0,
    };
    for first in (done..rows).step_by(tiles * lanes) {
        // Where each tile's file starts, its first row, and its number of rows.
        let spans = (0..tiles.min((rows - first).div_ceil(lanes))).map(|tile| {
            let start = first + tile * lanes;
            (tile * size, start, lanes.min(rows - start))
        });
        for (file, start, count) in spans.clone() {
            let file = &mut files[file..][..size];
            batch.load(code, start..start + count, file, lanes);
            for &slot in &code.zeros {
                file[slot as usize * lanes..][..lanes].fill(0.0);
            }
        }
        let mut begun = 0;
        for &end in &code.stage_ends {
            for (file, ..) in spans.clone() {
                let file = files[file..][..size].as_mut_ptr();
                run_tile(&code.operations[begun..end], file.cast());
            }
            begun = end;
        }
        for (file, start, count) in spans {
            batch.store(code, start..start + count, &files[file..][..size], lanes);
        }
    }
}

/// Runs the whole tiles of a batch in columns, and counts their rows. In a short program the checks
/// of the general loop would take as long as the operations, so these are made once.
#[inline(always)]
fn run_whole_tiles<V: Vector, const N: usize>(
    code: &Code,
    rows: usize,
    inputs: &[Column<'_>],
    outputs: &mut [&mut [f32]],
    file: &mut [f32],
    run_tile: impl Fn(&[Operation], *mut [V; N]),
) -> usize {
    let lanes = N * V::LANES;
    let is_short = |column: &Column<'_>| matches!(column, Column::Values(it) if it.len() < rows);
    assert!(!inputs.iter().any(is_short) && outputs.iter().all(|it| it.len() >= rows));
    assert!(file.len() >= code.slots * lanes);
    let file = file.as_mut_ptr().cast::<[V; N]>();
    // SAFETY: each tile lies within the columns and each slot within the file, as was just checked.
    // Any bits are a vector, and `run` is called only where the processor has `V`.
    unsafe {
        let slot = |slot: u32| file.add(slot as usize).cast::<V>();
        let fill = |to: *mut V, value| (0..N).for_each(|i| to.add(i).write(V::splat(value)));
        let copy = |from: *const V, to: *mut V| {
            (0..N).for_each(|i| to.add(i).write_unaligned(from.add(i).read_unaligned()));
        };
        for first in (0..rows / lanes).map(|tile| tile * lanes) {
            for (column, &to) in inputs.iter().zip(&code.inputs) {
                match *column {
                    Column::Values(values) => copy(values.as_ptr().add(first).cast(), slot(to)),
                    Column::Constant(value) => fill(slot(to), value),
                }
            }
            code.zeros.iter().for_each(|&to| fill(slot(to), 0.0));
            run_tile(&code.operations, file);
            for (column, &from) in outputs.iter_mut().zip(&code.outputs) {
                copy(slot(from), column.as_mut_ptr().add(first).cast());
            }
        }
    }
    rows / lanes * lanes
}

/// # Safety
/// The processor must have `V`'s instruction set, and `file` must be aligned and hold every slot
/// that the operations name.
#[inline(always)]
pub unsafe fn run_tile<V: Vector, const N: usize>(operations: &[Operation], file: *mut [V; N]) {
    const { assert!(PLAIN.count() == 135 && matches!(PLAIN.places, [Kind::Previous, Kind::Slot])) };
    // SAFETY: the caller's promises cover the vectors and the slots. The list holds the number of
    // every form.
    unsafe {
        let mut x = [V::splat(0.0); N];
        for operation in operations {
            macro_rules! forms {
                ($($number:literal)*) => {
                    match operation.plain_form / 2 {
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
                75 76 77 78 79 80 81 82 83 84 85 86 87 88 89
                90 91 92 93 94 95 96 97 98 99 100 101 102 103 104
                105 106 107 108 109 110 111 112 113 114 115 116 117 118 119
                120 121 122 123 124 125 126 127 128 129 130 131 132 133 134
            );
            if operation.plain_form % 2 == 1 {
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
                Some((test, fallback)) => {
                    let fallback = read!(fallback, operation.fallback);
                    match test {
                        Test::Positive(guard) => {
                            V::select(value, fallback, read!(guard, operation.guard))
                        }
                        Test::Min => V::min(value, fallback),
                        Test::Max => V::max(value, fallback),
                    }
                }
            };
        }
    }
}
