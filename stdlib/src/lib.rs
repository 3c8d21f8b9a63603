//! The sources of the FMAG standard library.
