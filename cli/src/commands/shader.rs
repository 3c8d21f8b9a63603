//! `fmagc shader`

use anyhow::Result;
use fmag_gpu::{Mode, shader};

use crate::failure::usage;
use crate::output;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    /// GLSL 4.50, for Vulkan or OpenGL
    Glsl,
    /// HLSL for shader model 5 or later
    Hlsl,
    /// The Metal Shading Language
    Msl,
    /// The WebGPU Shading Language
    Wgsl,
}

#[derive(clap::Args)]
pub struct Arguments {
    /// The shading language
    #[arg(long, value_enum, default_value = "glsl")]
    lang: Language,

    /// The most registers that a program may have; fewer run faster
    #[arg(long, value_name = "N", default_value_t = 32)]
    registers: usize,

    /// Let each row run a program of its own
    #[arg(long)]
    per_lane: bool,

    /// Print instead the assembly of a program that shows whether a device computes correctly
    #[arg(long, conflicts_with_all = ["lang", "registers", "per_lane"])]
    self_test: bool,
}

pub fn run(arguments: Arguments) -> Result<()> {
    if arguments.self_test {
        return output::print(shader::SELF_TEST_ASSEMBLY);
    }
    let language = match arguments.lang {
        Language::Glsl => shader::Language::Glsl,
        Language::Hlsl => shader::Language::Hlsl,
        Language::Msl => shader::Language::Msl,
        Language::Wgsl => shader::Language::Wgsl,
    };
    let mode = match arguments.per_lane {
        true => Mode::PerLane,
        false => Mode::Shared,
    };
    match shader::source(language, arguments.registers, mode) {
        Ok(text) => output::print(text),
        Err(error) => usage(format!("invalid value for `--registers`: {error}")),
    }
}
