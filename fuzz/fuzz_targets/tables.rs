//! Any bytes are refused or give whole rows, and the same rows in batches of any size.
//!
//! The first byte chooses the format, the decimal mark and the program's parameters.

#![no_main]

use fmag_bytecode::{Parameter, Signature};
use fmag_table::{Columns, DecimalMark, Format};

fn columns(choice: usize) -> Columns {
    let mut signature = Signature::scalars("main", 2, 1);
    match choice % 3 {
        0 => signature.parameters = vec![Parameter::new("uv", 2), Parameter::new("time", 1)],
        1 => signature.parameters = vec![Parameter::new("x", 1)],
        _ => {}
    }
    Columns::new(&signature, choice / 3 % 2 == 1)
}

fn read(choice: usize, bytes: &[u8], limit: usize) -> Option<Vec<u32>> {
    let format = [Format::Csv, Format::Csv, Format::Npy, Format::F32][choice % 4];
    let mark = [None, Some(DecimalMark::Point), Some(DecimalMark::Comma)][choice / 4 % 3];
    let columns = columns(choice / 12);
    let mut rows = fmag_table::open(bytes, None, format, &columns, mark).ok()?;
    let (mut all, mut batch) = (Vec::new(), Vec::new());
    loop {
        rows.read(limit, &mut batch).ok()?;
        let count = batch.len() / columns.width();
        assert!(count <= limit && count * columns.width() == batch.len());
        if count == 0 {
            return Some(all);
        }
        // A broken promise is reported at the place of its value.
        rows.place(count - 1, columns.width() - 1);
        all.extend(batch.iter().map(|value| value.to_bits()));
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let [choice, table @ ..] = bytes {
        let choice = usize::from(*choice);
        assert_eq!(read(choice, table, 1), read(choice, table, 100));
    }
});
