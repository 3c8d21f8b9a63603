//! The functions and methods of other languages.

use crate::{Code, Diagnostic};

/// Our name for another language's function or constant that has the same values.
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
        "sqrtf" => "sqrt",
        "sinf" => "sin",
        "cosf" => "cos",
        "tanf" => "tan",
        "atan2f" => "atan2",
        "expf" => "exp",
        "floorf" => "floor",
        "ceilf" => "ceil",
        "recip" => "rcp",
        "clamp01" => "saturate",
        "rint" | "roundEven" | "round_ties_even" => "round",
        "faceforward" => "faceForward",
        "to_radians" => "radians",
        "to_degrees" => "degrees",
        "is_nan" => "isnan",
        "M_PI" => "PI",
        "TWO_PI" => "TAU",
        "True" => "true",
        "False" => "false",
        _ => return None,
    })
}

/// Our name for what a word often means elsewhere, though not always.
pub(crate) fn likely_name(foreign: &str) -> Option<&'static str> {
    Some(match foreign {
        "norm" | "magnitude" => "length",
        "noise" => "value_noise",
        "perlin" => "gradient_noise",
        "pi" => "PI",
        "tau" => "TAU",
        _ => return None,
    })
}

/// The [template](instantiate) for a function of another language that takes more than a new name.
pub(crate) fn idiom(foreign: &str, arguments: usize) -> Option<&'static str> {
    Some(match (foreign, arguments) {
        // Rust's is 1 at 0.
        ("signum", 1) => "@0 < 0 ? -1 : 1",
        ("copysign" | "copysignf", 2) => "@1 < 0 ? -abs($0) : abs($0)",
        // Ties go away from 0.
        ("roundf", 1) => "trunc(#0 + 0.49999997 * sign($0))",
        ("rem_euclid", 2) => "mod($0, abs($1))",
        ("hypot" | "hypotf", 2) => "length(f32x2($0, $1))",
        ("lessThan", 2) => "@0 < @1",
        ("lessThanEqual", 2) => "@0 <= @1",
        ("greaterThan", 2) => "@0 > @1",
        ("greaterThanEqual", 2) => "@0 >= @1",
        ("equal", 2) => "#0 == #1",
        ("notEqual", 2) => "#0 != #1",
        ("not", 1) => "!#0",
        ("mul", 2) => "#0 * #1",
        _ => return None,
    })
}

/// The template for a power whose base may be negative. `pow` allows that only with a constant
/// exponent, so it does alone where one of the two is a literal.
pub(crate) fn power(has_literal: bool) -> &'static str {
    match has_literal {
        true => "pow($0, $1)",
        false => "pow(abs($0), $1) * (@0 < 0 && #1 % 2 != 0 ? -1 : 1)",
    }
}

/// How loosely an expression holds together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Form {
    Operand,
    Operation,
    Choice,
}

/// Fills a template. `$0` is the first argument, `@0` puts parentheses around a `?:`, and `#0`
/// around any operator. The result gets them too, unless it is a call or stands alone.
pub(crate) fn instantiate(
    template: &str,
    arguments: &[(&str, Form)],
    stands_alone: bool,
) -> String {
    let (mut text, mut depth, mut has_operator) = (String::new(), 0, template.starts_with('!'));
    let mut characters = template.chars();
    while let Some(character) = characters.next() {
        let loosest = match character {
            '$' => Form::Choice,
            '@' => Form::Operation,
            '#' => Form::Operand,
            _ => {
                depth += i32::from("([".contains(character)) - i32::from(")]".contains(character));
                has_operator |= depth == 0 && character == ' ';
                text.push(character);
                continue;
            }
        };
        let index = characters.next().and_then(|digit| digit.to_digit(16));
        match arguments[index.expect("a digit follows each mark") as usize] {
            (argument, form) if form > loosest => text.extend(["(", argument, ")"]),
            (argument, _) => text.push_str(argument),
        }
    }
    match has_operator && !stands_alone {
        true => format!("({text})"),
        false => text,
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
    let error = Diagnostic::new(Code::Syntax, at, "there are no methods")
        .label("only fields and components can follow a value's `.`");
    let call = match (name, has_arguments) {
        ("round", _) if object == "Math" => {
            return error.hint("write `floor(x + 0.5)`: `round` takes a tie to the even number");
        }
        ("round", _) if object == "glm" => "roundf(".into(),
        ("signum", _) if object == "Math" => "sign(".into(),
        _ if is_math_module(object) => format!("{name}("),
        // Rust's `round` takes a tie away from 0, and its `fract` keeps the sign.
        ("round", false) => format!("trunc({object} + 0.49999997 * sign({object})"),
        ("fract", false) => format!("rem({object}, 1"),
        (_, true) => format!("{name}({object}, "),
        (_, false) => format!("{name}({object}"),
    };
    let advice = match call.starts_with(&format!("{name}(")) {
        true => format!("call `{name}` as a function"),
        false => "call a function with the same values".into(),
    };
    match name {
        "len" => error.sure_fix(advice, [(head, &*call)]),
        _ => error.fix(advice, [(head, &*call)]),
    }
}
