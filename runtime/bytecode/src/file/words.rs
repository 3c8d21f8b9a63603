//! The pieces that a file is made of: words, padded bytes, lists and code.

use super::{INSTRUCTION_BYTES, LoadError};
use crate::{Instruction, Parameter};

pub(super) fn put(bytes: &mut Vec<u8>, words: impl IntoIterator<Item = u32>) {
    for word in words {
        bytes.extend(word.to_le_bytes());
    }
}

/// Writes the length, the bytes, and zeros up to a whole word.
pub(super) fn put_padded(bytes: &mut Vec<u8>, contents: &[u8]) {
    put(bytes, [contents.len() as u32]);
    bytes.extend(contents);
    bytes.resize(bytes.len().next_multiple_of(4), 0);
}

pub(super) fn put_parameters(bytes: &mut Vec<u8>, parameters: &[Parameter]) {
    put(bytes, [parameters.len() as u32]);
    for parameter in parameters {
        put_padded(bytes, parameter.name.as_bytes());
        put(bytes, [parameter.width]);
        let range = parameter
            .range
            .map_or([0; 3], |(low, high)| [1, low.to_bits(), high.to_bits()]);
        put(bytes, range);
    }
}

pub(super) fn put_code(bytes: &mut Vec<u8>, code: &[Instruction]) {
    put(bytes, code.iter().flat_map(Instruction::encode));
}

pub(super) fn text(bytes: &[u8]) -> Result<String, LoadError> {
    String::from_utf8(bytes.to_vec()).map_err(|_| Reader::NOT_TEXT)
}

/// The bytes that are still to be read.
pub(super) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    const CUT_SHORT: LoadError = LoadError::Malformed("its metadata ends too early");
    const NOT_TEXT: LoadError = LoadError::Malformed("a name is not zero-padded UTF-8");

    pub fn finish(self) -> Result<(), LoadError> {
        match self.0 {
            [] => Ok(()),
            _ => Err(LoadError::Malformed("its metadata has bytes left over")),
        }
    }

    fn take(&mut self, length: usize) -> Result<&'a [u8], LoadError> {
        self.0.split_off(..length).ok_or(Self::CUT_SHORT)
    }

    pub fn word(&mut self) -> Result<u32, LoadError> {
        let (&word, rest) = self.0.split_first_chunk().ok_or(Self::CUT_SHORT)?;
        self.0 = rest;
        Ok(u32::from_le_bytes(word))
    }

    pub fn list<T>(
        &mut self,
        item: fn(&mut Self) -> Result<T, LoadError>,
    ) -> Result<Vec<T>, LoadError> {
        (0..self.word()?).map(|_| item(self)).collect()
    }

    pub fn padded(&mut self) -> Result<&'a [u8], LoadError> {
        let length = self.word()? as usize;
        let contents = self.take(length)?;
        let padding = self.take(length.next_multiple_of(4) - length)?;
        match padding.iter().all(|&byte| byte == 0) {
            true => Ok(contents),
            false => Err(Self::NOT_TEXT),
        }
    }

    pub fn parameter(&mut self) -> Result<Parameter, LoadError> {
        let parameter = Parameter::new(text(self.padded()?)?, self.word()?);
        match [self.word()?, self.word()?, self.word()?] {
            [0, 0, 0] => Ok(parameter),
            [1, low, high] => Ok(parameter.with_range(f32::from_bits(low), f32::from_bits(high))),
            _ => Err(LoadError::Malformed("a parameter's range is garbled")),
        }
    }

    pub fn code(&mut self, instructions: usize) -> Result<Vec<Instruction>, LoadError> {
        let bytes = self.take(instructions.saturating_mul(INSTRUCTION_BYTES))?;
        let (packets, _) = bytes.as_chunks().0.as_chunks();
        let decode = |(instruction, packet): (usize, &[[u8; 4]; 4])| {
            Instruction::decode(packet.map(u32::from_le_bytes))
                .map_err(|error| LoadError::Operand { instruction, error })
        };
        packets.iter().enumerate().map(decode).collect()
    }
}
