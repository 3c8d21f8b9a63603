//! The sources of the FMAG standard library, which is written in `.sl`.
//!
//! The compiler reads them from here, so that an installed binary needs no files beside it.
//! A name that starts with `_` is private: to the whole prelude, or to its module.

/// One library file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Module {
    /// The path that names the file, such as `std/noise`.
    pub name: &'static str,
    /// The `.sl` text.
    pub source: &'static str,
}

macro_rules! source {
    ("curve") => {
        include_str!(concat!(env!("OUT_DIR"), "/curve.sl"))
    };
    ($path:tt) => {
        include_str!(concat!("../sl/", $path, ".sl"))
    };
}

macro_rules! modules {
    ($($path:tt),* $(,)?) => {
        &[$(Module { name: concat!("std/", $path), source: source!($path) }),*]
    };
}

/// The files of the math prelude. They share one namespace and need no import.
pub const PRELUDE: &[Module] = modules![
    "prelude/basic",
    "prelude/rounding",
    "prelude/division",
    "prelude/roots",
    "prelude/exponential",
    "prelude/logarithm",
    "prelude/trigonometry",
    "prelude/angles",
    "prelude/hyperbolic",
    "prelude/activation",
    "prelude/vector",
    "prelude/matrix",
    "prelude/range",
    "prelude/domains",
    "prelude/slopes",
    "prelude/errors",
    "prelude/variants",
];

/// The modules that a program can import.
pub const MODULES: &[Module] = modules![
    "color",
    "curve",
    "ease",
    "light",
    "noise",
    "sdf",
    "transform"
];
