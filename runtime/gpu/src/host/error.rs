//! What can go wrong, and catching wgpu's own errors, which would otherwise panic.

use fmag_vm::{RunError, SetError};

const REMEDY: &str = "use the SIMD engine (`--engine simd`), which gives the same results";

/// Why the GPU cannot run something.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what each field means")]
pub enum GpuError {
    #[error(
        "no GPU adapter was found; install a Vulkan, Metal or Direct3D 12 driver \
         (without a GPU, Mesa's lavapipe 26.2 or later), or {REMEDY}"
    )]
    NoAdapter,
    #[error(
        "WGPU_BACKEND is `{wanted}`, and no GPU adapter has that backend; unset it, name one \
         whose driver is installed (`vulkan`, `metal` or `dx12`), or {REMEDY}"
    )]
    NoSuchBackend { wanted: String },
    #[error(
        "WGPU_ADAPTER_NAME is `{wanted}`, but the adapters are `{}`; change or unset it",
        .found.join("`, `")
    )]
    NoSuchAdapter { wanted: String, found: Vec<String> },
    #[error(
        "`{adapter}` does not fuse multiply and add, so its results would be wrong; \
         update its driver (Mesa's lavapipe fuses from 26.2 on), or {REMEDY}"
    )]
    NotFused { adapter: String },
    #[error(
        "`{adapter}` disagrees with the reference engine, so its results would be wrong; \
         update its driver, or {REMEDY}"
    )]
    Disagrees { adapter: String },
    #[error("on `{adapter}`, the baked shader does not give the interpreter's results")]
    BakedDiffers { adapter: String },
    #[error("{what} would take {bytes} bytes, but this device binds at most {limit} in a buffer")]
    TooLarge {
        what: &'static str,
        bytes: u64,
        limit: u64,
    },
    #[error("the buffer of {what} has {found} bytes, but the batch needs {needed}")]
    BufferSize {
        what: &'static str,
        found: u64,
        needed: u64,
    },
    #[error("the buffer of {what} must have the usage STORAGE")]
    BufferUsage { what: &'static str },
    #[error("the outputs must have a buffer of their own")]
    SharedBuffer,
    #[error(transparent)]
    Set(#[from] SetError),
    #[error(
        "the GPU device was lost, as when its driver resets or it is unplugged; \
         open it again, or {REMEDY}"
    )]
    Lost,
    #[error("the GPU failed: {0}")]
    Device(String),
}

impl GpuError {
    pub(super) fn device(error: impl ToString) -> Self {
        Self::Device(error.to_string())
    }
}

impl From<GpuError> for RunError {
    fn from(error: GpuError) -> Self {
        match error {
            GpuError::Device(message) => Self::Device(message),
            other => Self::Device(other.to_string()),
        }
    }
}

/// Runs `work`, and fails with the first error that it causes on `device`.
pub fn catching<T>(
    device: &wgpu::Device,
    work: impl FnOnce() -> Result<T, GpuError>,
) -> Result<T, GpuError> {
    use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
    let scopes = [Validation, Internal, OutOfMemory].map(|kind| device.push_error_scope(kind));
    let result = work();
    let errors = scopes.into_iter().rev().map(|scope| scope.pop());
    let first = errors
        .filter_map(pollster::block_on)
        .reduce(|first, _| first);
    // No scope hears of a loss: from then on, wgpu only ignores what it is given.
    if device.as_core().is_some_and(|core| !core.is_valid()) {
        return Err(GpuError::Lost);
    }
    first.map_or(result, |error| Err(GpuError::device(error)))
}
