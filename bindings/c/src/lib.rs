//! The C interface of the FMAG toolchain.
