//! FMAG on the GPU.
//!
//! - [`shader`] writes a GLSL, HLSL, MSL or WGSL interpreter to put in an engine of your own.
//! - `Gpu`, behind the default feature `wgpu`, runs programs on tuned interpreters: either on
//!   slices, like any `fmag_vm::Engine`, or on an application's own device and buffers.
//!   Where it may compile shaders, it also bakes a program into one while it interprets it.

#[cfg(feature = "wgpu")]
mod host;
#[cfg(feature = "wgpu")]
#[doc(hidden)]
pub mod internal;
pub mod shader;

#[cfg(feature = "wgpu")]
pub use host::{Baking, Batch, Gpu, GpuEngine, GpuError, probe};
/// The version of wgpu whose devices and buffers this crate takes.
#[cfg(feature = "wgpu")]
pub use wgpu;

/// Whether the rows of a batch share a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    /// Every row runs the same program.
    Shared,
    /// Each row picks its own.
    PerLane,
}
