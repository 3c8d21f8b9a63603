//! Words that people bring from other languages.

mod functions;
mod types;

pub(crate) use functions::*;
pub(crate) use types::*;

/// What to do without a feature that shader languages have and this one lacks.
pub(crate) fn missing_feature(name: &str) -> Option<&'static str> {
    let starts_with = |stems: &[&str]| stems.iter().any(|stem| name.starts_with(stem));
    if starts_with(&["texture", "sampler", "tex2D", "texelFetch"]) {
        Some("there are no textures: sample outside and pass the value as a parameter")
    } else if starts_with(&["dFd", "ddx", "ddy", "dpd", "fwidth"]) {
        Some(
            "a pixel has no neighbours: take `gradient(value, uv)`, and multiply by the pixel's size",
        )
    } else if starts_with(&[
        "gl_",
        "iTime",
        "iResolution",
        "iMouse",
        "fragCoord",
        "fragColor",
    ]) {
        Some("there are no built-in variables: take inputs as parameters and return the result")
    } else if name == "array" {
        Some("write an array's type as `[f32; 3]`, and its value as `[1, 2, 3]`")
    } else if name == "discard" {
        Some(
            "every element gets a result: return one that stands for nothing, such as an alpha of 0",
        )
    } else if name == "void" {
        Some("every function returns a value, since there are no side effects")
    } else {
        None
    }
}

/// Whether this is an attribute of WGSL that says nothing about values.
pub(crate) fn is_stage_attribute(name: &str) -> bool {
    const NAMES: [&str; 10] = [
        "fragment",
        "vertex",
        "compute",
        "workgroup_size",
        "location",
        "builtin",
        "interpolate",
        "must_use",
        "align",
        "size",
    ];
    NAMES.contains(&name)
}
