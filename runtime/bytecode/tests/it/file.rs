use fmag_bytecode::{LoadError, Program, Signature, assemble, disassemble};

const RAMP: &[u8] = include_bytes!("../fixtures/v1/ramp.fmag");

/// The file with one word replaced, and a checksum that holds.
pub fn with_word(file: &[u8], index: usize, word: u32) -> Vec<u8> {
    let mut bytes = file.to_vec();
    bytes[index * 4..][..4].copy_from_slice(&word.to_le_bytes());
    bytes[28..32].fill(0);
    let checksum = crc32fast::hash(&bytes);
    bytes[28..32].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

/// These files stay as they are: every later release must open them.
#[test]
fn version_1_files_open() {
    let abs: &[u8] = include_bytes!("../fixtures/v1/abs.fmag");
    for (bytes, text) in [
        (RAMP, include_str!("../fixtures/v1/ramp.fasm")),
        (abs, include_str!("../fixtures/v1/abs.fasm")),
    ] {
        let program = Program::from_bytes(bytes).unwrap();
        assert_eq!(assemble(text).unwrap(), program);
        assert_eq!(program.to_bytes(), bytes);
        assert!(disassemble(&program).lines().eq(text.lines()));
    }
    let mut registers = [0.5, 0.25, 3.0, 0.0, 0.0, 0.0, 0.0, 0.0];
    for step in Program::from_bytes(RAMP).unwrap().code() {
        step.execute(&mut registers);
    }
    assert_eq!(registers[..4], [1.5, -0.25, 1e-45, 0.375]);
}

#[test]
fn files_and_text_round_trip() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let program = crate::random_program(&mut rng);
        let bytes = program.to_bytes();
        assert_eq!(Program::from_bytes(&bytes).as_ref(), Ok(&program));
        assert_eq!(assemble(&disassemble(&program)).unwrap().to_bytes(), bytes);
    }
}

#[test]
fn a_nameless_program_of_scalars_needs_no_metadata() {
    let program = Program::fitted(Signature::scalars("", 2, 1), Vec::new()).unwrap();
    assert_eq!(program.to_bytes().len(), 32);
    assert_eq!(Program::from_bytes(&program.to_bytes()), Ok(program));
}

#[test]
fn every_truncation_and_extension_is_refused() {
    for length in 0..RAMP.len() {
        let result = Program::from_bytes(&RAMP[..length]);
        assert!(
            matches!(result, Err(LoadError::Truncated { .. })),
            "{length}"
        );
    }
    let longer = Program::from_bytes(&[RAMP, &[0]].concat());
    assert!(matches!(longer, Err(LoadError::TrailingBytes { .. })));
}

#[test]
fn every_flipped_bit_is_refused() {
    for bit in 0..RAMP.len() * 8 {
        let mut bytes = RAMP.to_vec();
        bytes[bit / 8] ^= 1 << (bit % 8);
        assert!(Program::from_bytes(&bytes).is_err(), "bit {bit}");
    }
}

#[test]
fn a_good_checksum_does_not_excuse_bad_contents() {
    let error = |index, word| {
        Program::from_bytes(&with_word(RAMP, index, word))
            .unwrap_err()
            .to_string()
    };
    assert!(error(1, 3).contains("version 3, which is newer"));
    assert!(error(2, 2).contains("disagree"));
    assert!(error(4, 4).contains("names %r4, but there are 4 registers"));
    assert!(error(5, 1 << 28).contains("limit of 4194304"));
    assert!(error(6, u32::MAX).contains("limit"));
    assert!(error(8, 0x7F80_0000).contains("neither a register nor a finite number"));
    assert!(error(8, 0x7FC1_0000).contains("neither a register nor a finite number"));
}

#[test]
fn whatever_loads_is_written_back_unchanged() {
    // Not the version: a program is written in the lowest that holds it.
    for index in (2..RAMP.len() / 4).filter(|&index| index != 7) {
        for word in [0, 1, 2, 5, 0xFFFF, 0x7FC0_0009, 0x8000_0000, u32::MAX] {
            let bytes = with_word(RAMP, index, word);
            if let Ok(program) = Program::from_bytes(&bytes) {
                assert_eq!(program.to_bytes(), bytes);
            }
        }
    }
}
