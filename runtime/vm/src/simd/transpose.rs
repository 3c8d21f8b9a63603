//! Between a batch's rows and the columns of a register file, which lie `lanes` values apart.
//!
//! The common widths are constants here, so that the compiler turns the loops into shuffles.

/// Copies value `i` of each row to the column `slots[i]`. The slots must differ.
#[inline(always)]
pub fn rows_to_columns(rows: &[f32], slots: &[u32], file: &mut [f32], lanes: usize) {
    match *slots {
        [x] => split(rows, [x], file, lanes),
        [x, y] => split(rows, [x, y], file, lanes),
        [x, y, z] => split(rows, [x, y, z], file, lanes),
        [x, y, z, w] => split(rows, [x, y, z, w], file, lanes),
        [] => {}
        _ => split_wide(rows, slots, file, lanes),
    }
}

#[inline(always)]
fn split<const WIDTH: usize>(rows: &[f32], slots: [u32; WIDTH], file: &mut [f32], lanes: usize) {
    let rows = rows.as_chunks::<WIDTH>().0;
    let ranges = slots.map(|slot| slot as usize * lanes..slot as usize * lanes + rows.len());
    let columns = file.get_disjoint_mut(ranges).expect("the slots differ");
    let columns = columns.map(|column| &mut column[..rows.len()]);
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
        [] => {}
        _ => join_wide(file, lanes, slots, rows),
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

/// For more than four columns: blocks of four by four, and then the last rows one by one.
#[inline(always)]
fn split_wide(rows: &[f32], slots: &[u32], file: &mut [f32], lanes: usize) {
    let width = slots.len();
    let whole = rows.len() / width / 4 * 4;
    for (first, slots) in fours(slots) {
        let ranges = slots.map(|slot| slot as usize * lanes..slot as usize * lanes + whole);
        let columns = file.get_disjoint_mut(ranges).expect("the slots differ");
        let [x, y, z, w] = columns.map(|column| column.as_chunks_mut::<4>().0.iter_mut());
        for (rows, (((x, y), z), w)) in rows.chunks_exact(4 * width).zip(x.zip(y).zip(z).zip(w)) {
            let row = |i: usize| {
                *rows[i * width + first..]
                    .first_chunk()
                    .expect("it has four")
            };
            [*x, *y, *z, *w] = transposed([row(0), row(1), row(2), row(3)]);
        }
    }
    for (lane, row) in (whole..).zip(rows[whole * width..].chunks_exact(width)) {
        for (&slot, &value) in slots.iter().zip(row) {
            file[slot as usize * lanes + lane] = value;
        }
    }
}

/// The reverse of [`split_wide`].
#[inline(always)]
fn join_wide(file: &[f32], lanes: usize, slots: &[u32], rows: &mut [f32]) {
    let width = slots.len();
    let whole = rows.len() / width / 4 * 4;
    for (first, slots) in fours(slots) {
        let column = |slot: u32| file[slot as usize * lanes..][..whole].as_chunks::<4>().0;
        let [x, y, z, w] = slots.map(|slot| column(slot).iter());
        for (rows, (((x, y), z), w)) in rows.chunks_exact_mut(4 * width).zip(x.zip(y).zip(z).zip(w))
        {
            for (i, row) in transposed([*x, *y, *z, *w]).iter().enumerate() {
                rows[i * width + first..][..4].copy_from_slice(row);
            }
        }
    }
    for (lane, row) in (whole..).zip(rows[whole * width..].chunks_exact_mut(width)) {
        for (&slot, value) in slots.iter().zip(row) {
            *value = file[slot as usize * lanes + lane];
        }
    }
}

/// Groups of four that cover the slots, each with its position. The last may overlap another.
#[inline(always)]
fn fours(slots: &[u32]) -> impl Iterator<Item = (usize, [u32; 4])> {
    let starts = (0..slots.len())
        .step_by(4)
        .map(|first| first.min(slots.len() - 4));
    starts.map(|first| (first, std::array::from_fn(|i| slots[first + i])))
}

#[inline(always)]
fn transposed(block: [[f32; 4]; 4]) -> [[f32; 4]; 4] {
    let [a, b, c, d] = block;
    let line = |i: usize| [a[i], b[i], c[i], d[i]];
    [line(0), line(1), line(2), line(3)]
}
