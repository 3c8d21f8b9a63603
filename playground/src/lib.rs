//! The playground's compiler: a WebAssembly module that answers JSON with JSON.
//!
//! The page calls `reserve`, writes a request there, calls `answer`, and reads `length` bytes where
//! that points. Its side of the JSON is `page/protocol.ts`.

#![allow(unsafe_code, reason = "exports need `no_mangle`")]

mod offsets;
mod page;

use std::cell::RefCell;

use fmag_lang::Database;
use serde_json::json;

thread_local! {
    /// The request, and then its answer.
    static MESSAGE: RefCell<Vec<u8>> = RefCell::default();
    static DATABASE: RefCell<Database> = RefCell::new(Database::without_files());
}

/// Makes room for a request.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(bytes: usize) -> *mut u8 {
    MESSAGE.with_borrow_mut(|message| {
        *message = vec![0; bytes];
        message.as_mut_ptr()
    })
}

/// Replaces the request by its answer.
#[unsafe(no_mangle)]
pub extern "C" fn answer() -> *const u8 {
    let request = serde_json::from_slice(&MESSAGE.take());
    let answer = match request {
        Ok(request) => DATABASE.with_borrow_mut(|db| page::answer(db, request)),
        Err(error) => json!({ "error": error.to_string() }),
    };
    MESSAGE.set(answer.to_string().into_bytes());
    MESSAGE.with_borrow(|message| message.as_ptr())
}

/// The bytes in the answer.
#[unsafe(no_mangle)]
pub extern "C" fn length() -> usize {
    MESSAGE.with_borrow(Vec::len)
}
