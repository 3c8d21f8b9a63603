//! Benchmarks of the FMAG toolchain.
