//! The tests of `fmagc` also check `.npy` against NumPy itself.

use std::fs::File;
use std::io::{self, Write};

use expect_test::expect;
use fmag_table::{Destination, Format, Writer};

use crate::{columns, read};

fn floats(values: &[f32]) -> Vec<u8> {
    values
        .iter()
        .flat_map(|value| value.to_le_bytes())
        .collect()
}

fn npy(kind: &str, order: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': {kind}, 'fortran_order': {order}, 'shape': {shape}, }}\n");
    let length = (header.len() as u16).to_le_bytes();
    [b"\x93NUMPY\x01\x00", &length[..], header.as_bytes(), data].concat()
}

fn pairs(bytes: &[u8], format: Format) -> Result<Vec<f32>, String> {
    read(bytes, format, &columns(&[("p", 2)]), None)
}

#[test]
fn arrays_are_read_in_either_order_and_width() {
    let values = [1.0, 2.0, 3.0, 4.0, 5.0, 0.1];
    let by_column = [1.0, 3.0, 5.0, 2.0, 4.0, 0.1_f64].map(f64::to_be_bytes);
    for bytes in [
        npy("'<f4'", "False", "(3, 2)", &floats(&values)),
        npy("'>f8'", "True", "(3, 2)", by_column.as_flattened()),
    ] {
        // An array is known by its contents, whatever the file is called.
        for format in [Format::Npy, Format::Csv, Format::F32] {
            assert_eq!(pairs(&bytes, format), Ok(values.into()));
        }
        for length in 0..bytes.len() {
            assert!(
                pairs(&bytes[..length], Format::Npy).is_err(),
                "{length} bytes"
            );
        }
        assert!(pairs(&[&bytes[..], &[0]].concat(), Format::Npy).is_err());
    }
}

#[test]
fn other_binary_files_are_refused() {
    let six = floats(&[0.0; 6]);
    let huge = [0.0, 1e300_f64].map(f64::to_le_bytes);
    let cases = [
        (Format::Npy, npy("'<i4'", "False", "(3, 2)", &six)),
        (Format::Npy, npy("[('x', '<f4')]", "False", "(6,)", &six)),
        (Format::Npy, npy("'<f4'", "False", "(2, 3)", &six)),
        (Format::Npy, npy("'<f4'", "False", "(6,)", &six)),
        (
            Format::Npy,
            npy("'<f4'", "False", "(18446744073709551615, 2)", &six),
        ),
        (
            Format::Npy,
            npy("'<f4'", "True", "(18446744073709551615, 2)", &six),
        ),
        (
            Format::Npy,
            npy("'<f8'", "False", "(1, 2)", huge.as_flattened()),
        ),
        (Format::Npy, b"\x93NUMPY\x02\x00\xFF\xFF\xFF\xFF".into()),
        (Format::Npy, b"1,2\n".into()),
        (Format::Csv, b"PK\x03\x04".into()),
        (Format::Csv, floats(&[0.5, 1.0])),
        (Format::F32, six[..21].into()),
        (Format::F32, b"1.5,2.5\n".into()),
    ];
    let refusal = |(format, bytes): &(Format, Vec<u8>)| pairs(bytes, *format).unwrap_err() + "\n";
    expect![[r#"
        the array's dtype is `<i4`, not float32 or float64; convert it with `.astype(numpy.float32)`
        the array's dtype is `structured`, not float32 or float64; convert it with `.astype(numpy.float32)`
        the array has shape (2, 3), but must have (rows, 2): 2 columns for `p.x`, `p.y`
        the array has shape (6), but must have (rows, 2): 2 columns for `p.x`, `p.y`
        the file is truncated or damaged: its length does not fit the 18446744073709551615 rows in its header
        the file is truncated or damaged: its length does not fit the 18446744073709551615 rows in its header
        row 1, column 2: 1e300 is too large for an f32
        the NumPy header claims 4294967295 bytes, more than the limit of 65536
        not a NumPy file: it does not start with `\x93NUMPY`
        this is a zip archive, such as .xlsx or .npz; save it as .csv or .npy
        row 1 has a NUL byte, so this is not a text table; for raw floats, pass `--input-format f32`
        row 3, column 2: the file ends after 5 bytes of this row, but a row of 2 values takes 8
        this is text, not raw f32; name it `.csv`, or pass `--input-format csv`
    "#]].assert_eq(&cases.iter().map(refusal).collect::<String>());
}

struct Stream(Vec<u8>);

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Destination for Stream {
    fn file(&mut self) -> Option<&mut File> {
        None
    }
}

#[test]
fn what_is_written_reads_back_to_the_same_bits() {
    let mut rng = fastrand::Rng::with_seed(2);
    let random = std::iter::repeat_with(|| f32::from_bits(rng.u32(..))).filter(|v| !v.is_nan());
    let edges = [1.234, -0.0, f32::INFINITY, f32::NAN, 1e-45, f32::MAX];
    let values: Vec<_> = edges.into_iter().chain(random.take(2000)).collect();
    for format in [Format::Csv, Format::Tsv, Format::Npy, Format::F32] {
        let mut stream = Stream(Vec::new());
        let mut writer = Writer::new(&mut stream, format, 2).unwrap();
        for batch in values.chunks(100) {
            writer.write(batch).unwrap();
        }
        writer.finish().unwrap();
        assert_eq!(
            floats(&pairs(&stream.0, format).unwrap()),
            floats(&values),
            "{format:?}"
        );
    }
}
