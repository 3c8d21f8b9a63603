//! A generated program means the same when evaluated directly and in each kind of build.

#![no_main]

use fmag_program_tests::Sample;

libfuzzer_sys::fuzz_target!(|seed: u64| {
    if let Err(difference) = Sample::new(seed).compare() {
        panic!("seed {seed}:\n{difference}");
    }
});
