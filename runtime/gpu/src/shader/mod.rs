//! Interpreters to embed: complete compute shaders that read `.fmag` files as they are.
//!
//! They are written to be read and lifted, and each describes its bindings at its top.
//!
//! ```
//! use fmag_gpu::Mode;
//! use fmag_gpu::shader::{Language, source};
//!
//! let text = source(Language::Glsl, 32, Mode::Shared)?;
//! assert!(text.contains("void exec(uint first, uint count)"));
//! # Ok::<(), fmag_gpu::shader::RegisterCountError>(())
//! ```

use fmag_bytecode::{MAX_REGISTERS, Program, assemble};

use crate::Mode;

/// A shading language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// GLSL 4.50, for Vulkan or OpenGL.
    Glsl,
    /// The WebGPU Shading Language.
    Wgsl,
    /// HLSL for shader model 5 or later.
    Hlsl,
    /// The Metal Shading Language.
    Msl,
}

/// A number of registers that an interpreter cannot have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "an interpreter has 1 to {MAX_REGISTERS} registers in GLSL, \
     and 1 to {PORTABLE_REGISTERS} in the other languages, not {0}"
)]
pub struct RegisterCountError(pub usize);

/// The assembly of [`self_test`], with a comment that says what it checks.
pub const SELF_TEST_ASSEMBLY: &str = include_str!("self-test.fasm");

/// The bits of the outputs of [`self_test`] on a device that computes as the machine does.
pub const SELF_TEST_BITS: [u32; 3] = [0x2880_0000, 0x4000_0000, 0x3F80_0000];

/// A program to run once on each interpreter that you build, before any other. It has no inputs
/// and three registers. Unless it gives [`SELF_TEST_BITS`], other programs will go wrong too.
pub fn self_test() -> Program {
    assemble(SELF_TEST_ASSEMBLY).expect("the self-test assembles")
}

/// WGSL guarantees a thread 8,192 bytes of private memory. Direct3D gives it 4,096 registers for
/// all purposes, and Metal promises nothing.
const PORTABLE_REGISTERS: usize = 2048;

/// The workgroup memory that every Vulkan and WebGPU device has.
const WORKGROUP_BYTES: usize = 16 << 10;

/// The threads in a workgroup, which the shaders' text repeats.
const THREADS: usize = 64;

/// NVIDIA's compiler turns a shorter private array into chains of selects, three times slower.
const SHORTEST_PRIVATE_ARRAY: usize = 16;

/// An interpreter for programs of up to `registers` registers.
pub fn source(
    language: Language,
    registers: usize,
    mode: Mode,
) -> Result<String, RegisterCountError> {
    let (template, most) = match language {
        Language::Glsl => (include_str!("interpreter.comp"), MAX_REGISTERS),
        Language::Wgsl => (include_str!("interpreter.wgsl"), PORTABLE_REGISTERS),
        Language::Hlsl => (include_str!("interpreter.hlsl"), PORTABLE_REGISTERS),
        Language::Msl => (include_str!("interpreter.metal"), PORTABLE_REGISTERS),
    };
    if !(1..=most).contains(&registers) {
        return Err(RegisterCountError(registers));
    }
    let is_per_lane = mode == Mode::PerLane;
    let in_workgroup = is_per_lane && registers * THREADS * size_of::<f32>() <= WORKGROUP_BYTES;
    let tags = [
        ("[shared]", !is_per_lane),
        ("[per-lane]", is_per_lane),
        ("[private]", !in_workgroup),
        ("[workgroup]", in_workgroup),
    ];
    let length = registers.max(SHORTEST_PRIVATE_ARRAY);
    Ok(keep_lines(template, &tags)
        .replace("$REGISTERS", &registers.to_string())
        .replace("$LENGTH", &length.to_string()))
}

/// A line that starts with a tag is kept, without it, only if the tag is on.
fn keep_lines(template: &str, tags: &[(&str, bool)]) -> String {
    let mut text = String::new();
    for line in template.lines() {
        let untag = |&(tag, is_on)| Some((line.strip_prefix(tag)?, is_on));
        if let (line, true) = tags.iter().find_map(untag).unwrap_or((line, true)) {
            text += line;
            text.push('\n');
        }
    }
    text
}
