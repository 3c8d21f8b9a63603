//! Between a batch's rows and the columns of a register file, which lie `lanes` values apart.
//!
//! The common widths are constants here, so that the compiler turns the loops into shuffles.

/// Copies value `i` of each row to column `i`.
#[inline(always)]
pub fn rows_to_columns(rows: &[f32], width: usize, file: &mut [f32], lanes: usize) {
    match width {
        0 => {}
        1 => split::<1>(rows, file, lanes),
        2 => split::<2>(rows, file, lanes),
        3 => split::<3>(rows, file, lanes),
        4 => split::<4>(rows, file, lanes),
        _ => {
            for (index, column) in file.chunks_exact_mut(lanes).take(width).enumerate() {
                for (value, row) in column.iter_mut().zip(rows.chunks_exact(width)) {
                    *value = row[index];
                }
            }
        }
    }
}

#[inline(always)]
fn split<const WIDTH: usize>(rows: &[f32], file: &mut [f32], lanes: usize) {
    let rows = rows.as_chunks::<WIDTH>().0;
    let mut columns = file.chunks_exact_mut(lanes);
    let columns: [&mut [f32]; WIDTH] =
        std::array::from_fn(|_| &mut columns.next().expect("inputs have slots")[..rows.len()]);
    for (lane, row) in rows.iter().enumerate() {
        for index in 0..WIDTH {
            columns[index][lane] = row[index];
        }
    }
}

/// Fills each row from the listed columns.
#[inline(always)]
pub fn columns_to_rows(file: &[f32], lanes: usize, slots: &[u32], rows: &mut [f32]) {
    match *slots {
        [x] => join(file, lanes, [x], rows),
        [x, y] => join(file, lanes, [x, y], rows),
        [x, y, z] => join(file, lanes, [x, y, z], rows),
        [x, y, z, w] => join(file, lanes, [x, y, z, w], rows),
        _ => {
            for (index, slot) in slots.iter().enumerate() {
                for (lane, row) in rows.chunks_exact_mut(slots.len()).enumerate() {
                    row[index] = file[*slot as usize * lanes + lane];
                }
            }
        }
    }
}

#[inline(always)]
fn join<const WIDTH: usize>(file: &[f32], lanes: usize, slots: [u32; WIDTH], rows: &mut [f32]) {
    let rows = rows.as_chunks_mut::<WIDTH>().0;
    let columns = slots.map(|slot| &file[slot as usize * lanes..][..rows.len()]);
    for (lane, row) in rows.iter_mut().enumerate() {
        for index in 0..WIDTH {
            row[index] = columns[index][lane];
        }
    }
}
