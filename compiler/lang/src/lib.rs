//! The incremental compiler for the FMAG shading language.
