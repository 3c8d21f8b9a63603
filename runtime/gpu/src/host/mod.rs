//! The wgpu host of the tuned interpreters and of baked programs.

mod adapter;
mod bake;
mod batch;
pub mod dataflow;
mod device;
mod engine;
mod error;
pub mod interpreter;
#[allow(unsafe_code, reason = "it builds shaders without run-time checks")]
pub mod pipeline;
pub mod probe;
mod transfer;
mod upload;

pub use bake::Baking;
pub use batch::Batch;
pub use device::Gpu;
pub use engine::GpuEngine;
pub use error::GpuError;
