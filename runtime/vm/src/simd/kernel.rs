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

/// Runs `rows` rows. `run_tile` gets some operations, the address of a tile for each of the code's
/// slots, and whether the code has other stages.
#[inline(always)]
pub fn run<V: Vector, const N: usize>(
    code: &Code,
    rows: usize,
    mut batch: Batch<'_, '_>,
    file: &mut File,
    run_tile: impl Fn(&[Operation], &[*mut [V; N]], bool),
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
    for file in files.chunks_mut(size) {
        file[code.zero as usize * lanes..][..lanes].fill(0.0);
    }
    let done = match &mut batch {
        Batch::Columns(inputs, outputs) if tiles == 1 && rows >= lanes => {
            run_in_place(code, rows, inputs, outputs, files, &run_tile)
        }
        _ => 0,
    };
    let mut slots = Vec::new();
    for first in (done..rows).step_by(tiles * lanes) {
        // Where each tile's file starts, its first row, and its number of rows.
        let spans = (0..tiles.min((rows - first).div_ceil(lanes))).map(|tile| {
            let start = first + tile * lanes;
            (tile * size, start, lanes.min(rows - start))
        });
        for (file, start, count) in spans.clone() {
            batch.load(
                code,
                start..start + count,
                &mut files[file..][..size],
                lanes,
            );
        }
        slots.clear();
        slots.extend(addresses(files));
        let mut begun = 0;
        for &end in &code.stage_ends {
            for slots in slots.chunks(code.slots).take(spans.len()) {
                run_tile(
                    &code.operations[begun..end],
                    slots,
                    code.stage_ends.len() > 1,
                );
            }
            begun = end;
        }
        for (file, start, count) in spans {
            batch.store(code, start..start + count, &files[file..][..size], lanes);
        }
    }
}

#[inline(always)]
fn addresses<Tile>(files: &mut [f32]) -> impl Iterator<Item = *mut Tile> {
    let (first, count) = (
        files.as_mut_ptr().cast::<Tile>(),
        size_of_val(files) / size_of::<Tile>(),
    );
    (0..count).map(move |index| first.wrapping_add(index))
}

/// Runs the whole tiles of a batch in columns, and counts their rows. The slots of the inputs and
/// outputs are the columns themselves: in a short program, copying would take half of the time.
#[inline(always)]
fn run_in_place<V: Vector, const N: usize>(
    code: &Code,
    rows: usize,
    inputs: &[Column<'_>],
    outputs: &mut [&mut [f32]],
    file: &mut [f32],
    run_tile: impl Fn(&[Operation], &[*mut [V; N]], bool),
) -> usize {
    let lanes = N * V::LANES;
    let mut moving = Vec::new();
    for (column, &slot) in inputs.iter().zip(&code.inputs) {
        match *column {
            // No operation stores to the slot of an input.
            Column::Values(values) => moving.push((slot, values[..rows].as_ptr().cast_mut())),
            Column::Constant(value) => file[slot as usize * lanes..][..lanes].fill(value),
        }
    }
    // An output that no operation makes for itself repeats an input, the zero or another output.
    let mut repeats = Vec::new();
    for ((column, &slot), own) in outputs.iter_mut().zip(&code.outputs).zip(code.zero + 1..) {
        let column = column[..rows].as_mut_ptr();
        if slot == own {
            &mut moving
        } else {
            &mut repeats
        }
        .push((slot, column));
    }
    let mut slots = Vec::from_iter(addresses::<[V; N]>(file));
    for first in (0..rows / lanes).map(|tile| tile * lanes) {
        for &(slot, column) in &moving {
            slots[slot as usize] = column.wrapping_add(first).cast();
        }
        run_tile(&code.operations, &slots, false);
        for &(slot, column) in &repeats {
            // SAFETY: each column has `rows` values, so the tile lies within it, and an output
            // overlaps nothing else.
            unsafe {
                (column.add(first)).copy_from_nonoverlapping(slots[slot as usize].cast(), lanes)
            };
        }
    }
    rows / lanes * lanes
}

/// # Safety
/// The processor must have `V`'s instruction set. For every slot that the operations load or store,
/// `slots` must have the address of a tile that allows it. It need not be aligned.
#[inline(always)]
pub unsafe fn run_tile<V: Vector, const N: usize>(
    operations: &[Operation],
    slots: &[*mut [V; N]],
    _is_staged: bool,
) {
    const { assert!(PLAIN.count() == 135 && matches!(PLAIN.places, [Kind::Previous, Kind::Slot])) };
    // SAFETY: the caller's promises cover the vectors and the slots. The list holds the number of
    // every form.
    unsafe {
        let mut x = [V::splat(0.0); N];
        for operation in operations {
            macro_rules! forms {
                ($($number:literal)*) => {
                    match operation.plain_form / 2 {
                        $($number => apply::<V, N, $number>(operation, &mut x, slots),)*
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
                let target = slots.get_unchecked(operation.d as usize).cast::<V>();
                for (i, &vector) in x.iter().enumerate() {
                    target.add(i).write_unaligned(vector);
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
    slots: &[*mut [V; N]],
) {
    let form = const { PLAIN.numbered(FORM as usize) };
    // SAFETY: the caller's promises cover the vectors and the slots.
    unsafe {
        for (i, x) in x.iter_mut().enumerate() {
            macro_rules! read {
                ($kind:expr, $word:expr) => {
                    match $kind {
                        Kind::Previous => *x,
                        Kind::Slot | Kind::Held => slots
                            .get_unchecked($word as usize)
                            .cast::<V>()
                            .add(i)
                            .read_unaligned(),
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
