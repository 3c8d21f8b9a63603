//! Errors

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::floats::DefaultModes;
use crate::pointers::c_string;

/// How a call went. Later releases may add codes.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FmagStatus(pub u32);

impl FmagStatus {
    /// It worked.
    pub const OK: Self = Self(0);
    /// A pointer is null.
    pub const NULL_POINTER: Self = Self(1);
    /// A count, size or index does not fit.
    pub const WRONG_SIZE: Self = Self(2);
    /// A value or block is not this builder's, or an object is of another kind.
    pub const FOREIGN_HANDLE: Self = Self(3);
    /// An argument is wrong in some other way, such as text that is not UTF-8.
    pub const INVALID_ARGUMENT: Self = Self(4);
    /// The builder's function is malformed, or already finished.
    pub const BUILD_ERROR: Self = Self(5);
    /// The source, assembly or module has errors.
    pub const COMPILE_ERROR: Self = Self(6);
    /// The bytes are not a valid `.fmag` file.
    pub const BAD_FILE: Self = Self(7);
    /// An input or a uniform is outside the range of its parameter.
    pub const OUT_OF_RANGE: Self = Self(8);
    /// The library has a bug. Free the objects that the call could change.
    pub const INTERNAL_ERROR: Self = Self(9);

    pub(crate) fn because(self, message: impl Display) -> Failure {
        Failure {
            status: self,
            message: message.to_string(),
        }
    }
}

pub(crate) struct Failure {
    status: FmagStatus,
    message: String,
}

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Why this thread's last failed call failed. It is never null, and lasts until the next failure.
#[unsafe(no_mangle)]
pub extern "C" fn fmag_last_error() -> *const c_char {
    let message = LAST_ERROR.try_with(|message| message.borrow().as_ptr());
    message.unwrap_or(c"".as_ptr())
}

/// The release of the library, such as "1.2.3".
#[unsafe(no_mangle)]
pub extern "C" fn fmag_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Runs the body of an exported function, and turns its error or panic into a status.
pub(crate) fn edge(body: impl FnOnce() -> Result) -> FmagStatus {
    let _modes = DefaultModes::enter();
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref().copied()).unwrap_or("a panic");
        Err(FmagStatus::INTERNAL_ERROR.because(format_args!("internal error: {text}")))
    });
    let Err(Failure { status, message }) = outcome else {
        return FmagStatus::OK;
    };
    // A thread that is exiting has no storage left, and gets the status alone.
    let _ = LAST_ERROR.try_with(|last| last.replace(c_string(&message)));
    status
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        assert_eq!(edge(|| panic!("planted")), FmagStatus::INTERNAL_ERROR);
        let message = LAST_ERROR.with_borrow(Clone::clone);
        assert_eq!(message.as_c_str(), c"internal error: planted");
    }
}
