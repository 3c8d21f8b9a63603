//! The language server for the FMAG shading language.
