//! Buffers

use crate::pointers::place;
use crate::status::{FmagStatus, Result, edge};

/// Bytes from the library. A zero byte follows them, so text is also a C string.
#[repr(C)]
pub struct FmagBuffer {
    /// The first byte.
    pub data: *mut u8,
    /// The number of bytes, without the zero.
    pub size: usize,
}

impl FmagBuffer {
    const EMPTY: Self = Self {
        data: std::ptr::null_mut(),
        size: 0,
    };

    /// Empties the caller's buffer, and fills it if `make` succeeds.
    pub(crate) unsafe fn fill(buffer: *mut Self, make: impl FnOnce() -> Result<Vec<u8>>) -> Result {
        // SAFETY: the caller keeps the header's rules.
        let buffer = unsafe { place(buffer, "buffer") }?.write(Self::EMPTY);
        let mut bytes = make()?;
        buffer.size = bytes.len();
        bytes.push(0);
        buffer.data = Box::into_raw(bytes.into_boxed_slice()).cast();
        Ok(())
    }
}

/// Frees the bytes of a buffer that is as the library filled it, and empties it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_buffer_free(buffer: *mut FmagBuffer) -> FmagStatus {
    edge(|| {
        // SAFETY: a buffer with data came from `fill`, which boxed `size + 1` bytes.
        unsafe {
            if let Some(buffer) = buffer.as_mut().filter(|buffer| !buffer.data.is_null()) {
                let FmagBuffer { data, size } = std::mem::replace(buffer, FmagBuffer::EMPTY);
                drop(Box::from_raw(std::ptr::slice_from_raw_parts_mut(
                    data,
                    size + 1,
                )));
            }
        }
        Ok(())
    })
}
