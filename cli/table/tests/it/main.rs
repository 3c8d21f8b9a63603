//! Tables as people save them: each is read exactly, or refused with its place and cause.

mod binary;
mod text;

use fmag_bytecode::{Parameter, Signature};
use fmag_table::{Columns, DecimalMark, Format};

/// The columns of a program with these parameters, each a name and a width.
fn columns(parameters: &[(&str, u32)]) -> Columns {
    let parameter = |&(name, width): &(&str, u32)| Parameter::new(name, width);
    let signature = Signature {
        name: "main".into(),
        parameters: parameters.iter().map(parameter).collect(),
        results: vec![1],
    };
    Columns::new(&signature, false)
}

/// Reads a whole table, two rows at a time.
fn read(
    bytes: &[u8],
    format: Format,
    columns: &Columns,
    mark: Option<DecimalMark>,
) -> Result<Vec<f32>, String> {
    let mut rows =
        fmag_table::open(bytes, None, format, columns, mark).map_err(|e| e.to_string())?;
    let (mut all, mut batch) = (Vec::new(), Vec::new());
    loop {
        rows.read(2, &mut batch)
            .map_err(|error| error.to_string())?;
        if batch.is_empty() {
            return Ok(all);
        }
        all.extend(&batch);
    }
}
