//! The FMAG compiler, runner and language server.
