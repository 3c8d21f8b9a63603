//! The `.fmag` file. Every field is a little-endian `u32`.
//!
//! ```text
//! header    "FMAG", version, inputs, outputs, registers, instructions, metadata bytes, CRC-32
//! code      four words an instruction, from byte 32
//! metadata  name
//!           parameter count, then for each: name, width, has range (0 or 1), low, high
//!           result count, then each width
//!           in version 2, sections: a tag of four letters, then bytes in the form of a name
//!
//! UNIF      uniform count, then each as a parameter
//!           the setup program's results, registers, instructions and code
//!           slot count, then for each in rising order: word of the code, setup result
//! DFLT, NAME, BOOL, DOCS
//!           entries in rising order: leaf (inputs, then uniforms, then results), bytes
//! ```
//!
//! A name is its length in bytes, then UTF-8, padded with zeros to a whole word. `low` and `high`
//! are f32 bits, and zero without a range. The CRC is zlib's, of the whole file with that field
//! zero. A file without metadata holds a nameless program of scalars.

pub(crate) mod metadata;
mod words;

use self::words::{Reader, put, put_code};
use crate::{MAX_INSTRUCTIONS, MAX_REGISTERS, OperandError, Program, Signature, ValidationError};

/// The first four bytes of every `.fmag` file.
pub const MAGIC: [u8; 4] = *b"FMAG";

/// The newest version of the file format. See [`Program::format_version`] for a program's own.
pub const FORMAT_VERSION: u32 = 2;

/// No valid file is longer, so a reader need take in no more.
pub const MAX_FILE_BYTES: usize =
    HEADER_BYTES + MAX_INSTRUCTIONS * INSTRUCTION_BYTES + MAX_METADATA_BYTES;

const HEADER_BYTES: usize = 32;
const CHECKSUM_OFFSET: usize = 28;
const INSTRUCTION_BYTES: usize = 16;
/// Holds the longest names, with a parameter and a result for every register.
const MAX_VERSION_1_METADATA_BYTES: usize = 1 << 23;
pub(crate) const MAX_METADATA_BYTES: usize = 1 << 26;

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
    #[error(
        "the file is damaged: instruction {instruction} does not hold what the uniforms' \
         starting values give"
    )]
    Unbound { instruction: usize },
    #[error("the program is invalid: {0}")]
    Invalid(ValidationError),
}

impl Program {
    /// The program as a `.fmag` file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let metadata = metadata::write(self);
        let length = HEADER_BYTES + self.code().len() * INSTRUCTION_BYTES + metadata.len();
        let mut bytes = Vec::with_capacity(length);
        bytes.extend(MAGIC);
        put(&mut bytes, [self.format_version()]);
        let counts = [
            self.inputs(),
            self.outputs(),
            self.registers(),
            self.code().len(),
            metadata.len(),
            0,
        ];
        put(&mut bytes, counts.map(|count| count as u32));
        put_code(&mut bytes, self.code());
        bytes.extend(metadata);
        let checksum = checksum(&bytes);
        bytes[CHECKSUM_OFFSET..HEADER_BYTES].copy_from_slice(&checksum.to_le_bytes());
        bytes
    }

    /// The code alone, as it stands in the file from byte 32: ready to upload.
    pub fn code_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.code().len() * INSTRUCTION_BYTES);
        put_code(&mut bytes, self.code());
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
        let mut metadata = Reader(metadata);
        let signature = match (header.version, metadata.0) {
            (1, []) => Signature::scalars("", header.inputs, header.outputs),
            _ => metadata::read_signature(&mut metadata)?,
        };
        if (signature.inputs(), signature.outputs()) != (header.inputs, header.outputs) {
            return Err(LoadError::Malformed(
                "its metadata and its header disagree about the inputs or outputs",
            ));
        }
        let code = Reader(code).code(header.instructions)?;
        let plain = Self::new(signature, header.registers, code).map_err(LoadError::Invalid)?;
        match header.version {
            1 => metadata.finish().map(|()| plain),
            _ => metadata::read_sections(metadata, plain),
        }
    }
}

struct Header {
    version: u32,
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
        let version = word(1)?;
        let metadata_limit = match version {
            1 => MAX_VERSION_1_METADATA_BYTES,
            FORMAT_VERSION => MAX_METADATA_BYTES,
            0 => return Err(LoadError::Malformed("there is no format version 0")),
            newer => return Err(LoadError::NewerVersion(newer)),
        };
        let count = |index, what, limit| match word(index)? as usize {
            claimed if claimed > limit => Err(LoadError::OverLimit {
                what,
                claimed,
                limit,
            }),
            count => Ok(count),
        };
        Ok(Self {
            version,
            inputs: count(2, "inputs", MAX_REGISTERS)?,
            outputs: count(3, "outputs", MAX_REGISTERS)?,
            registers: count(4, "registers", MAX_REGISTERS)?,
            instructions: count(5, "instructions", MAX_INSTRUCTIONS)?,
            metadata_bytes: count(6, "bytes of metadata", metadata_limit)?,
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
