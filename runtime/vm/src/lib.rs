//! The reference and SIMD engines of the FMAG machine.
