//! The CPU engines, through their public interface.

mod engines;
mod uniforms;
