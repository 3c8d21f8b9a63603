//! End-to-end tests of the `fmagc` binary.

mod bytecode;
mod cost;
mod export;
mod gpu;
mod limits;
mod lsp;
mod project;
mod render;
#[cfg(unix)]
mod safety;
mod sandbox;
mod saved;
mod source;
mod superopt;
mod tables;
mod testing;
mod uniforms;
mod values;

/// `(uv.x * gain, uv.y + 1)`, for `uv` in [0, 1].
const SCALE: &str = "\
.def scale, 3, 2
.param uv, 2, 0.0, 1.0
.param gain, 1
%r0 = fmag %r0, %r2, -0.0, 1.0
%r1 = fmag %r1, 1.0, 1.0, 1.0
";
