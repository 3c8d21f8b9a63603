//! Rows that are already on the device.

use fmag_vm::Shape;

use super::{Gpu, GpuError};

/// Buffers to run on, each with the usage `STORAGE`.
///
/// Values lie column after column, so that a thread moves four rows as one vector: value `i` of
/// row `r` is the `f32` at `i * Batch::column_length(rows) + r`. The outputs that pad a column
/// to that length may be overwritten.
#[derive(Clone, Copy, Debug)]
pub struct Batch<'a> {
    pub(super) rows: usize,
    inputs: &'a wgpu::Buffer,
    outputs: &'a wgpu::Buffer,
    pub(super) indices: Option<&'a wgpu::Buffer>,
}

/// The part of each buffer that a batch uses, where that is not empty.
pub struct Bindings<'a> {
    pub inputs: Option<wgpu::BufferBinding<'a>>,
    pub outputs: Option<wgpu::BufferBinding<'a>>,
    pub indices: Option<wgpu::BufferBinding<'a>>,
}

impl<'a> Batch<'a> {
    /// Rows that all run the engine's first program.
    pub fn new(rows: usize, inputs: &'a wgpu::Buffer, outputs: &'a wgpu::Buffer) -> Self {
        Self {
            rows,
            inputs,
            outputs,
            indices: None,
        }
    }

    /// Gives each row the program that its `u32` in `indices` names. A row whose index is out of
    /// range gets NaN in every output.
    #[must_use]
    pub fn per_lane(self, indices: &'a wgpu::Buffer) -> Self {
        let indices = Some(indices);
        Self { indices, ..self }
    }

    /// The values in one column of a batch: `rows`, rounded up to a multiple of 4.
    pub const fn column_length(rows: usize) -> usize {
        rows.saturating_add(3) / 4 * 4
    }

    pub(super) fn bindings(&self, gpu: &Gpu, shape: Shape) -> Result<Bindings<'a>, GpuError> {
        if self.inputs == self.outputs || self.indices == Some(self.outputs) {
            return Err(GpuError::SharedBuffer);
        }
        let values = |width| Self::column_length(self.rows).saturating_mul(width);
        Ok(Bindings {
            inputs: bind(gpu, "the inputs", self.inputs, values(shape.inputs))?,
            outputs: bind(gpu, "the outputs", self.outputs, values(shape.outputs))?,
            indices: match self.indices {
                Some(indices) => bind(gpu, "the program indices", indices, self.rows)?,
                None => None,
            },
        })
    }
}

fn bind<'a>(
    gpu: &Gpu,
    what: &'static str,
    buffer: &'a wgpu::Buffer,
    words: usize,
) -> Result<Option<wgpu::BufferBinding<'a>>, GpuError> {
    let (needed, found) = ((words as u64).saturating_mul(4), buffer.size());
    gpu.check_size(what, needed)?;
    if !buffer.usage().contains(wgpu::BufferUsages::STORAGE) {
        return Err(GpuError::BufferUsage { what });
    }
    if found < needed {
        return Err(GpuError::BufferSize {
            what,
            found,
            needed,
        });
    }
    Ok((needed > 0).then(|| start_of(buffer, needed)))
}

/// The first `bytes` bytes of a buffer.
pub fn start_of(buffer: &wgpu::Buffer, bytes: u64) -> wgpu::BufferBinding<'_> {
    wgpu::BufferBinding {
        buffer,
        offset: 0,
        size: wgpu::BufferSize::new(bytes),
    }
}
