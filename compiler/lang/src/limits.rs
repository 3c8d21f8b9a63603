//! The limits on source. Past one, compiling stops with a diagnostic that names it.

/// The most bytes in one source file.
pub const MAX_SOURCE_BYTES: usize = 32 << 20;

/// The deepest nesting of blocks, brackets and the middle operands of `?:`.
pub const MAX_NESTING: usize = 4096;

/// The longest chain of files that import one another.
pub const MAX_IMPORT_DEPTH: usize = 256;

/// The most loop iterations in one function, and the most operations once loops are unrolled:
/// in one function, in all those of one file, and in all those of one program.
pub const MAX_UNROLLED: usize = 1 << 22;

/// The most numbers in one value: an array or a struct with all that it holds.
pub const MAX_WIDTH: usize = 1 << 16;

/// The deepest nesting of arrays and structs in one another.
pub const MAX_TYPE_DEPTH: usize = 32;

/// The most fields in one struct.
pub const MAX_FIELDS: usize = 1 << 10;

/// The most numbers in all the constants and structs of one file.
pub const MAX_CONSTANT_NUMBERS: usize = 1 << 20;

/// The most diagnostics that are reported for one file.
pub const MAX_DIAGNOSTICS: usize = 1000;

/// The most functions, constants, structs and imports in one file.
pub const MAX_ITEMS: usize = 1 << 18;

/// The most tokens in one function or constant.
pub const MAX_TOKENS: usize = 6 << 20;

/// The most expressions and statements that unrolling may visit, counted in the same ways.
pub const MAX_UNROLLING_STEPS: usize = 1 << 25;

/// How many steps a long loop takes between two looks at whether it is cancelled.
pub(crate) const POLL_INTERVAL: usize = 1 << 12;
