//! Any bytes give a program or errors that lie inside the text.

#![no_main]

use fmag_bytecode::{assemble, text};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = text::decode(bytes) else {
        return;
    };
    match assemble(&text) {
        Ok(program) => fmag_fuzz::check_program(&program),
        Err(errors) => {
            assert!(!errors.is_empty());
            assert!(
                errors
                    .into_iter()
                    .all(|error| text.get(error.span).is_some())
            );
        }
    }
});
