//! How each language spells numbers, types, functions and declarations.

use super::Language::{self, C, Glsl, Hlsl, Msl, Wgsl};
use super::native::Operation;

#[derive(Clone, Copy)]
pub(super) enum Type<'a> {
    /// One to four components.
    Numbers(u32),
    Truth,
    Bits,
    Struct(&'a str),
}

impl Language {
    pub(super) fn type_name(self, kind: Type) -> String {
        match (kind, self) {
            (Type::Numbers(1), Wgsl) => "f32".into(),
            (Type::Numbers(1), _) => "float".into(),
            (Type::Numbers(width), Wgsl) => format!("vec{width}f"),
            (Type::Numbers(width), Glsl) => format!("vec{width}"),
            (Type::Numbers(width), _) => format!("float{width}"),
            (Type::Truth, C) => "int".into(),
            (Type::Truth, _) => "bool".into(),
            (Type::Bits, Wgsl) => "u32".into(),
            (Type::Bits, _) => "uint".into(),
            (Type::Struct(name), _) => name.into(),
        }
    }

    /// A parameter, a field or a variable.
    pub(super) fn typed(self, name: &str, kind: Type) -> String {
        match self {
            Wgsl => format!("{name}: {}", self.type_name(kind)),
            _ => format!("{} {name}", self.type_name(kind)),
        }
    }

    pub(super) fn declaration(self, name: &str, kind: Type, value: &str) -> String {
        match self {
            Wgsl => format!("let {name} = {value};"),
            _ => format!("{} = {value};", self.typed(name, kind)),
        }
    }

    pub(super) fn function(self, operation: Operation) -> String {
        let name = match (operation, self) {
            // HLSL's `fma` takes only doubles.
            (Operation::Fma, Hlsl) => "mad",
            (Operation::Min, C) => "fmin",
            (Operation::Max, C) => "fmax",
            (Operation::Abs, C) => "fabs",
            (Operation::Rsqrt, Glsl) => "inversesqrt",
            (Operation::Rsqrt, Wgsl) => "inverseSqrt",
            // Their `round` does not take ties to the even number.
            (Operation::Round, C | Msl) => "rint",
            (Operation::Round, Glsl) => "roundEven",
            (Operation::Fract, Hlsl) => "frac",
            (Operation::Atan2, Glsl) => "atan",
            _ => operation.name(),
        };
        format!("{name}{}", if self == C { "f" } else { "" })
    }

    /// A finite number, in digits that give its bits also to a compiler that reads a double first.
    pub(super) fn literal(self, number: f32) -> String {
        let mut text = format!("{number:?}");
        let is_read_back = |wide: f64| wide as f32 == number && wide.abs() <= f32::MAX.into();
        if !text.parse().is_ok_and(is_read_back) {
            text = format!("{:?}", f64::from(number));
        }
        text + if matches!(self, Glsl | Wgsl) { "" } else { "f" }
    }

    /// The functions from a number to its bits, and back. C has none.
    pub(super) fn casts(self) -> Option<[&'static str; 2]> {
        match self {
            C => None,
            Glsl => Some(["floatBitsToUint", "uintBitsToFloat"]),
            Hlsl => Some(["asuint", "asfloat"]),
            Msl => Some(["as_type<uint>", "as_type<float>"]),
            Wgsl => Some(["bitcast<u32>", "bitcast<f32>"]),
        }
    }
}
