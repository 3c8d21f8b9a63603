//! Words that people bring from other languages.

use crate::{Code, Diagnostic};

/// Our name for another language's type.
pub(crate) fn type_name(foreign: &str) -> Option<&'static str> {
    Some(match foreign {
        "float" | "double" | "half" | "int" | "uint" | "f16" | "f64" | "i32" | "u32" | "usize"
        | "number" | "Float" | "F32" => "f32",
        "boolean" | "Bool" => "bool",
        _ => {
            let stems = [
                "vec", "ivec", "uvec", "dvec", "Vec", "Vector", "float", "half", "int", "uint",
            ];
            let mut endings = stems.iter().filter_map(|stem| foreign.strip_prefix(stem));
            endings.find_map(
                |ending| match ending.trim_end_matches(['f', 'h', 'i', 'u']) {
                    "2" => Some("f32x2"),
                    "3" => Some("f32x3"),
                    "4" => Some("f32x4"),
                    _ => None,
                },
            )?
        }
    })
}

/// Whether another language's type holds whole numbers, so that converting to it truncates.
pub(crate) fn is_integer(foreign: &str) -> bool {
    type_name(foreign).is_some()
        && (foreign.starts_with(['i', 'u']) || foreign.ends_with(['i', 'u']))
}

/// What goes before and after a value to convert it as a cast to a numeric type would.
pub(crate) fn conversion(name: &str) -> Option<(String, &'static str)> {
    let ours = type_name(name).unwrap_or(name);
    Some(match (ours, is_integer(name)) {
        ("f32", false) => (String::new(), ""),
        ("f32", true) => ("trunc(".into(), ")"),
        ("f32x2" | "f32x3" | "f32x4", false) => (format!("{ours}("), ")"),
        ("f32x2" | "f32x3" | "f32x4", true) => (format!("trunc({ours}("), "))"),
        _ => return None,
    })
}

/// Our name for another language's function or constant.
pub(crate) fn library_name(foreign: &str) -> Option<&'static str> {
    Some(match foreign {
        "lerp" => "mix",
        "frac" => "fract",
        "fmod" | "fmodf" => "rem",
        "inversesqrt" | "inverse_sqrt" | "inverseSqrt" => "rsqrt",
        "ln" | "logf" => "log",
        "fabs" | "fabsf" => "abs",
        "fmin" | "fminf" => "min",
        "fmax" | "fmaxf" => "max",
        "mad" | "fmaf" | "mul_add" => "fma",
        "powf" | "powi" => "pow",
        "sqrtf" => "sqrt",
        "sinf" => "sin",
        "cosf" => "cos",
        "expf" => "exp",
        "recip" => "rcp",
        "signum" => "sign",
        "clamp01" => "saturate",
        "rint" | "roundEven" => "round",
        "norm" | "magnitude" | "len" => "length",
        "noise" => "value_noise",
        "perlin" => "gradient_noise",
        "M_PI" | "pi" => "PI",
        "TWO_PI" | "tau" => "TAU",
        "True" => "true",
        "False" => "false",
        _ => return None,
    })
}

pub(crate) const INSTEAD_OF_ARRAYS: &str =
    "build a vector of up to four numbers, as in `f32x3(1, 2, 3)`";

/// What to do without a feature that shader languages have and this one lacks.
pub(crate) fn missing_feature(name: &str) -> Option<&'static str> {
    let starts_with = |stems: &[&str]| stems.iter().any(|stem| name.starts_with(stem));
    let is_hlsl_matrix = starts_with(&["float2x", "float3x", "float4x"]);
    if starts_with(&["mat2", "mat3", "mat4"]) || is_hlsl_matrix {
        Some("there are no matrices: keep the rows as vectors and use `dot`")
    } else if starts_with(&["texture", "sampler", "tex2D", "texelFetch"]) {
        Some("there are no textures: sample outside and pass the value as a parameter")
    } else if starts_with(&["dFd", "ddx", "ddy", "dpd", "fwidth"]) {
        Some("there are no derivatives: evaluate at two nearby points and subtract")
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
        Some(INSTEAD_OF_ARRAYS)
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

/// Whether other languages keep their `sin` behind this name.
pub(crate) fn is_math_module(name: &str) -> bool {
    matches!(name, "Math" | "math" | "Mathf" | "np" | "glm")
}

/// The error for `object.name(…)`. The places are those of the name, and of all up to the `(`.
pub(crate) fn method<L>(
    object: &str,
    name: &str,
    has_arguments: bool,
    [at, head]: [L; 2],
) -> Diagnostic<L> {
    let call = match object {
        _ if is_math_module(object) => format!("{name}("),
        _ if has_arguments => format!("{name}({object}, "),
        _ => format!("{name}({object}"),
    };
    Diagnostic::new(Code::Syntax, at, "there are no methods")
        .label("only fields and components can follow a value's `.`")
        .fix(format!("call `{name}` as a function"), [(head, &*call)])
}
