//! Generated programs, compared across compilers and engines.
