//! The `.fmag` file. Every field is a little-endian `u32`.
//!
//! ```text
//! header    "FMAG", version, inputs, outputs, registers, instructions, metadata bytes, CRC-32
//! code      four words an instruction, from byte 32
//! metadata  name
//!           parameter count, then for each: name, width, has range (0 or 1), low, high
//!           result count, then each width
//! ```
//!
//! A name is its length in bytes, then UTF-8, padded with zeros to a whole word. `low` and `high`
//! are f32 bits, and zero without a range. The CRC is zlib's, of the whole file with that field
//! zero. A file without metadata holds a nameless program of scalars.

use crate::{
    Instruction, MAX_INSTRUCTIONS, MAX_REGISTERS, OperandError, Parameter, Program, Signature,
    ValidationError,
};

/// The first four bytes of every `.fmag` file.
pub const MAGIC: [u8; 4] = *b"FMAG";

/// The version of the file format that this crate writes.
pub const FORMAT_VERSION: u32 = 1;

/// No valid file is longer, so a reader need take in no more.
pub const MAX_FILE_BYTES: usize =
    HEADER_BYTES + MAX_INSTRUCTIONS * INSTRUCTION_BYTES + MAX_METADATA_BYTES;

const HEADER_BYTES: usize = 32;
const CHECKSUM_OFFSET: usize = 28;
const INSTRUCTION_BYTES: usize = 16;
/// Holds the longest names, with a parameter and a result for every register.
const MAX_METADATA_BYTES: usize = 1 << 23;

/// Why some bytes are not a `.fmag` file.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(
    missing_docs,
    reason = "the messages say what each variant and field means"
)]
pub enum LoadError {
    #[error("not a .fmag file: it does not start with `FMAG`")]
    NotFmag,
    #[error(
        "the file has format version {0}, which is newer than this release reads \
         (version {FORMAT_VERSION}); upgrade, or build it again from its source"
    )]
    NewerVersion(u32),
    #[error("the file is truncated: it has {found} bytes, but needs {expected}")]
    Truncated { expected: usize, found: usize },
    #[error("the file is damaged: it has {found} bytes, but its header describes {expected}")]
    TrailingBytes { expected: usize, found: usize },
    #[error("the header claims {claimed} {what}, more than the limit of {limit}")]
    OverLimit {
        what: &'static str,
        claimed: usize,
        limit: usize,
    },
    #[error("the file is damaged: its checksum does not match its contents")]
    Checksum,
    #[error("the file is damaged: {0}")]
    Malformed(&'static str),
    #[error("the file is damaged: in instruction {instruction}, {error}")]
    Operand {
        instruction: usize,
        error: OperandError,
    },
    #[error("the program is invalid: {0}")]
    Invalid(ValidationError),
}

impl Program {
    /// The program as a `.fmag` file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let metadata = write_metadata(self.signature());
        let length = HEADER_BYTES + self.code().len() * INSTRUCTION_BYTES + metadata.len();
        let mut bytes = Vec::with_capacity(length);
        bytes.extend(MAGIC);
        put(&mut bytes, [FORMAT_VERSION]);
        let counts = [
            self.inputs(),
            self.outputs(),
            self.registers(),
            self.code().len(),
            metadata.len(),
            0,
        ];
        put(&mut bytes, counts.map(|count| count as u32));
        put(&mut bytes, self.code().iter().flat_map(Instruction::encode));
        bytes.extend(metadata);
        let checksum = checksum(&bytes);
        bytes[CHECKSUM_OFFSET..HEADER_BYTES].copy_from_slice(&checksum.to_le_bytes());
        bytes
    }

    /// Reads and validates a `.fmag` file. Nothing is allocated until its size and checksum hold.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        let header = Header::read(bytes)?;
        let code_bytes = header.instructions * INSTRUCTION_BYTES;
        let expected = HEADER_BYTES + code_bytes + header.metadata_bytes;
        let found = bytes.len();
        if found < expected {
            return Err(LoadError::Truncated { expected, found });
        }
        if found > expected {
            return Err(LoadError::TrailingBytes { expected, found });
        }
        if checksum(bytes) != header.checksum {
            return Err(LoadError::Checksum);
        }
        let (code, metadata) = bytes[HEADER_BYTES..].split_at(code_bytes);
        let signature = match metadata {
            [] => Signature::scalars("", header.inputs, header.outputs),
            _ => Metadata(metadata).signature()?,
        };
        if (signature.inputs(), signature.outputs()) != (header.inputs, header.outputs) {
            return Err(LoadError::Malformed(
                "its metadata and its header disagree about the inputs or outputs",
            ));
        }
        Self::new(signature, header.registers, read_code(code)?).map_err(LoadError::Invalid)
    }
}

struct Header {
    inputs: usize,
    outputs: usize,
    registers: usize,
    instructions: usize,
    metadata_bytes: usize,
    checksum: u32,
}

impl Header {
    fn read(bytes: &[u8]) -> Result<Self, LoadError> {
        if !bytes.starts_with(&MAGIC) && !MAGIC.starts_with(bytes) {
            return Err(LoadError::NotFmag);
        }
        let word = |index: usize| match bytes.as_chunks().0.get(index) {
            Some(&word) => Ok(u32::from_le_bytes(word)),
            None => Err(LoadError::Truncated {
                expected: HEADER_BYTES,
                found: bytes.len(),
            }),
        };
        // The version comes first: a later one may lay out everything else differently.
        match word(1)? {
            FORMAT_VERSION => {}
            0 => return Err(LoadError::Malformed("there is no format version 0")),
            newer => return Err(LoadError::NewerVersion(newer)),
        }
        let count = |index, what, limit| match word(index)? as usize {
            claimed if claimed > limit => Err(LoadError::OverLimit {
                what,
                claimed,
                limit,
            }),
            count => Ok(count),
        };
        Ok(Self {
            inputs: count(2, "inputs", MAX_REGISTERS)?,
            outputs: count(3, "outputs", MAX_REGISTERS)?,
            registers: count(4, "registers", MAX_REGISTERS)?,
            instructions: count(5, "instructions", MAX_INSTRUCTIONS)?,
            metadata_bytes: count(6, "bytes of metadata", MAX_METADATA_BYTES)?,
            checksum: word(7)?,
        })
    }
}

fn checksum(file: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&file[..CHECKSUM_OFFSET]);
    hasher.update(&[0; 4]);
    hasher.update(&file[HEADER_BYTES..]);
    hasher.finalize()
}

fn read_code(bytes: &[u8]) -> Result<Vec<Instruction>, LoadError> {
    let (words, _) = bytes.as_chunks();
    let (packets, _) = words.as_chunks();
    let decode = |(instruction, packet): (usize, &[[u8; 4]; 4])| {
        Instruction::decode(packet.map(u32::from_le_bytes))
            .map_err(|error| LoadError::Operand { instruction, error })
    };
    packets.iter().enumerate().map(decode).collect()
}

fn put(bytes: &mut Vec<u8>, words: impl IntoIterator<Item = u32>) {
    for word in words {
        bytes.extend(word.to_le_bytes());
    }
}

fn put_name(bytes: &mut Vec<u8>, name: &str) {
    put(bytes, [name.len() as u32]);
    bytes.extend(name.as_bytes());
    bytes.resize(bytes.len().next_multiple_of(4), 0);
}

fn write_metadata(signature: &Signature) -> Vec<u8> {
    let mut bytes = Vec::new();
    if signature.name.is_empty()
        && *signature == Signature::scalars("", signature.inputs(), signature.outputs())
    {
        return bytes;
    }
    put_name(&mut bytes, &signature.name);
    put(&mut bytes, [signature.parameters.len() as u32]);
    for parameter in &signature.parameters {
        put_name(&mut bytes, &parameter.name);
        put(&mut bytes, [parameter.width]);
        let range = parameter
            .range
            .map_or([0; 3], |(low, high)| [1, low.to_bits(), high.to_bits()]);
        put(&mut bytes, range);
    }
    put(&mut bytes, [signature.results.len() as u32]);
    put(&mut bytes, signature.results.iter().copied());
    bytes
}

/// The metadata that is still to be read.
struct Metadata<'a>(&'a [u8]);

impl Metadata<'_> {
    const CUT_SHORT: LoadError = LoadError::Malformed("its metadata ends too early");

    fn signature(mut self) -> Result<Signature, LoadError> {
        let signature = Signature {
            name: self.name()?,
            parameters: self.list(Self::parameter)?,
            results: self.list(Self::word)?,
        };
        if !self.0.is_empty() {
            return Err(LoadError::Malformed("its metadata has bytes left over"));
        }
        signature.validate().map_err(LoadError::Invalid)?;
        Ok(signature)
    }

    fn word(&mut self) -> Result<u32, LoadError> {
        let (&word, rest) = self.0.split_first_chunk().ok_or(Self::CUT_SHORT)?;
        self.0 = rest;
        Ok(u32::from_le_bytes(word))
    }

    fn list<T>(
        &mut self,
        item: fn(&mut Self) -> Result<T, LoadError>,
    ) -> Result<Vec<T>, LoadError> {
        (0..self.word()?).map(|_| item(self)).collect()
    }

    fn name(&mut self) -> Result<String, LoadError> {
        let length = self.word()? as usize;
        let name = self.0.split_off(..length).ok_or(Self::CUT_SHORT)?;
        let padding = self.0.split_off(..length.next_multiple_of(4) - length);
        let padding = padding.ok_or(Self::CUT_SHORT)?;
        match str::from_utf8(name) {
            Ok(name) if padding.iter().all(|&byte| byte == 0) => Ok(name.to_owned()),
            _ => Err(LoadError::Malformed("a name is not zero-padded UTF-8")),
        }
    }

    fn parameter(&mut self) -> Result<Parameter, LoadError> {
        let parameter = Parameter::new(self.name()?, self.word()?);
        match [self.word()?, self.word()?, self.word()?] {
            [0, 0, 0] => Ok(parameter),
            [1, low, high] => Ok(parameter.with_range(f32::from_bits(low), f32::from_bits(high))),
            _ => Err(LoadError::Malformed("a parameter's range is garbled")),
        }
    }
}
