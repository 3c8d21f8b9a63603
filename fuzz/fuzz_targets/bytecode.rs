//! Any bytes are refused, or are a program that is safe to run.

#![no_main]

use fmag_bytecode::Program;

/// Mends the metadata's length and the checksum, or nearly every input would stop at them.
fn mended(bytes: &[u8]) -> Option<Vec<u8>> {
    let (header, body) = bytes.split_at_checked(32)?;
    let instructions = u32::from_le_bytes(header[20..24].try_into().ok()?);
    let metadata = body.len().checked_sub(16 * instructions as usize)? as u32;
    let mut file = [&header[..24], &metadata.to_le_bytes(), &[0; 4], body].concat();
    let checksum = crc32fast::hash(&file);
    file[28..32].copy_from_slice(&checksum.to_le_bytes());
    Some(file)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for file in std::iter::once(bytes).chain(mended(bytes).as_deref()) {
        match Program::from_bytes(file) {
            Ok(program) => fmag_fuzz::check_program(&program),
            Err(error) => assert!(!error.to_string().is_empty()),
        }
    }
});
