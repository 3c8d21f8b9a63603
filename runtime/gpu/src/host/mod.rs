//! The wgpu host of the tuned interpreters and of baked programs.

mod adapter;
mod bake;
mod batch;
mod device;
mod engine;
mod error;
mod interpreter;
#[allow(unsafe_code, reason = "it builds shaders without run-time checks")]
mod pipeline;
pub mod probe;
mod transfer;
mod upload;

pub use bake::Baking;
pub use batch::Batch;
pub use device::Gpu;
pub use engine::GpuEngine;
pub use error::GpuError;
