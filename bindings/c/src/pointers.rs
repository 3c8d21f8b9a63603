//! Every check on a caller's pointer. Each function is unsafe for one reason: a pointer that is
//! not null must keep the header's rules, which cannot be checked.

use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;

use crate::status::{FmagStatus, Result};

fn check<T>(pointer: *const T, name: &str) -> Result {
    if pointer.is_null() {
        Err(FmagStatus::NULL_POINTER.because(format_args!("`{name}` is null")))
    } else if !pointer.is_aligned() {
        Err(FmagStatus::INVALID_ARGUMENT.because(format_args!("`{name}` is not aligned")))
    } else {
        Ok(())
    }
}

fn check_array<T>(pointer: *const T, count: usize, name: &str) -> Result {
    check(pointer, name)?;
    if count > isize::MAX as usize / size_of::<T>() {
        let message = format_args!("`{name}` cannot have {count} elements");
        return Err(FmagStatus::WRONG_SIZE.because(message));
    }
    Ok(())
}

pub(crate) unsafe fn value<'a, T>(pointer: *const T, name: &str) -> Result<&'a T> {
    check(pointer, name)?;
    // SAFETY: it is aligned and not null, and the caller vouches for the rest.
    Ok(unsafe { &*pointer })
}

/// A place for a result, which C may leave uninitialized.
pub(crate) unsafe fn place<'a, T>(pointer: *mut T, name: &str) -> Result<&'a mut MaybeUninit<T>> {
    check(pointer, name)?;
    // SAFETY: as in `value`.
    Ok(unsafe { &mut *pointer.cast() })
}

/// A place for a new object. It holds null until the call succeeds.
pub(crate) unsafe fn slot<'a, T>(pointer: *mut *mut T, name: &str) -> Result<&'a mut *mut T> {
    // SAFETY: as in `value`.
    Ok(unsafe { place(pointer, name) }?.write(std::ptr::null_mut()))
}

pub(crate) unsafe fn array<'a, T>(pointer: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_array(pointer, count, name)?;
    // SAFETY: as in `value`, and the size is not too large.
    Ok(unsafe { std::slice::from_raw_parts(pointer, count) })
}

/// Places for results. No other reference to them may exist.
pub(crate) unsafe fn places<'a, T>(
    pointer: *mut T,
    count: usize,
    name: &str,
) -> Result<&'a mut [MaybeUninit<T>]> {
    if count == 0 {
        return Ok(&mut []);
    }
    check_array(pointer, count, name)?;
    // SAFETY: as in `array`.
    Ok(unsafe { std::slice::from_raw_parts_mut(pointer.cast(), count) })
}

pub(crate) unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    check(pointer, name)?;
    // SAFETY: as in `value`.
    unsafe { CStr::from_ptr(pointer) }
        .to_str()
        .map_err(|error| {
            FmagStatus::INVALID_ARGUMENT.because(format_args!("`{name}` is not UTF-8: {error}"))
        })
}

pub(crate) unsafe fn optional_text<'a>(
    pointer: *const c_char,
    name: &str,
) -> Result<Option<&'a str>> {
    // SAFETY: as in `value`.
    (!pointer.is_null())
        .then(|| unsafe { text(pointer, name) })
        .transpose()
}

/// Text for C. A zero byte inside it, which a file may put in a name, becomes U+FFFD.
pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{FFFD}")).unwrap_or_default()
}

pub(crate) fn item<'a, T>(items: &'a [T], index: usize, what: &str) -> Result<&'a T> {
    items.get(index).ok_or_else(|| {
        let message = format_args!("there is no {what} {index}: there are {}", items.len());
        FmagStatus::WRONG_SIZE.because(message)
    })
}

pub(crate) fn expect_count(found: usize, expected: usize, name: &str) -> Result {
    if found == expected {
        return Ok(());
    }
    let message = format_args!("`{name}` is {found}, but must be {expected}");
    Err(FmagStatus::WRONG_SIZE.because(message))
}

/// What C holds by an opaque pointer.
pub(crate) trait Object: Sized + Send + Sync {
    /// Lies in memory before the object, where it tells one kind from another.
    const TAG: [u8; 8];

    fn hand_out(self) -> *mut Self {
        let tagged = Tagged {
            tag: Self::TAG,
            object: self,
        };
        Box::into_raw(Box::new(tagged)).cast()
    }
}

#[repr(C)]
struct Tagged<T> {
    tag: [u8; 8],
    object: T,
}

unsafe fn tagged<T: Object>(pointer: *const T, name: &str) -> Result<*mut Tagged<T>> {
    // SAFETY: an object of any kind starts with its tag.
    if *unsafe { value(pointer.cast::<[u8; 8]>(), name) }? != T::TAG {
        let message = format_args!("`{name}` is not a {name} of this library");
        return Err(FmagStatus::FOREIGN_HANDLE.because(message));
    }
    Ok(pointer.cast_mut().cast())
}

pub(crate) unsafe fn object<'a, T: Object>(pointer: *const T, name: &str) -> Result<&'a T> {
    // SAFETY: the tag shows that it came from `hand_out`.
    Ok(unsafe { &(*tagged(pointer, name)?).object })
}

pub(crate) unsafe fn object_mut<'a, T: Object>(pointer: *mut T, name: &str) -> Result<&'a mut T> {
    // SAFETY: as in `object`, and the caller has the object to itself.
    Ok(unsafe { &mut (*tagged(pointer, name)?).object })
}

pub(crate) unsafe fn free<T: Object>(pointer: *mut T, name: &str) -> Result {
    if !pointer.is_null() {
        // SAFETY: as in `object`, and the caller gives the object up.
        drop(unsafe { Box::from_raw(tagged(pointer, name)?) });
    }
    Ok(())
}
