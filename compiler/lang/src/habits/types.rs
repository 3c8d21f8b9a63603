//! The types of other languages.

/// By columns, and then by rows.
const MATRICES: [[&str; 3]; 3] = [
    ["f32x2x2", "f32x2x3", "f32x2x4"],
    ["f32x3x2", "f32x3x3", "f32x3x4"],
    ["f32x4x2", "f32x4x3", "f32x4x4"],
];

pub(crate) const HLSL_ROWS: &str = "HLSL counts and lists rows first, and its `m[i]` is a row. \
    Here columns come first, as in Metal, and `*` is HLSL's `mul`";

/// Our name for another language's type.
pub(crate) fn type_name(foreign: &str) -> Option<&'static str> {
    let (stem, size) = foreign.split_at(foreign.find(['2', '3', '4']).unwrap_or(0));
    let index = |digit: u8| Some(usize::from(digit.checked_sub(b'2')?)).filter(|&it| it < 3);
    Some(
        match (stem, size.trim_end_matches(['f', 'h', 'i', 'u']).as_bytes()) {
            _ if matches!(
                foreign,
                "float"
                    | "double"
                    | "half"
                    | "int"
                    | "uint"
                    | "f16"
                    | "f64"
                    | "i32"
                    | "u32"
                    | "usize"
                    | "number"
                    | "Float"
                    | "F32"
            ) =>
            {
                "f32"
            }
            _ if matches!(foreign, "boolean" | "Bool") => "bool",
            (
                "vec" | "ivec" | "uvec" | "dvec" | "Vec" | "Vector" | "float" | "half" | "int"
                | "uint",
                &[width],
            ) => ["f32x2", "f32x3", "f32x4"][index(width)?],
            ("bvec" | "bool", &[width]) => ["boolx2", "boolx3", "boolx4"][index(width)?],
            ("mat" | "dmat" | "Mat", &[columns @ rows] | &[columns, b'x', rows])
            | ("float" | "half" | "double", &[rows, b'x', columns]) => {
                MATRICES[index(columns)?][index(rows)?]
            }
            _ => return None,
        },
    )
}

/// Our name for WGSL's `vec3<f32>`, `vec3<bool>` and the like.
pub(crate) fn generic_name(foreign: &str, argument: &str) -> Option<&'static str> {
    match argument {
        "bool" => type_name(&format!("b{foreign}")),
        _ => type_name(foreign),
    }
}

pub(crate) fn is_hlsl_matrix(foreign: &str) -> bool {
    let stems = ["float", "half", "double"];
    stems.iter().any(|stem| foreign.starts_with(stem)) && type_name(foreign).is_some_and(is_matrix)
}

pub(crate) fn is_matrix(ours: &str) -> bool {
    MATRICES.as_flattened().contains(&ours)
}

/// Whether another language's type holds whole numbers, so that converting to it truncates.
pub(crate) fn is_integer(foreign: &str) -> bool {
    type_name(foreign).is_some()
        && (foreign.starts_with(['i', 'u']) || foreign.ends_with(['i', 'u']))
}

/// What goes before and after a value to convert it as a cast to a numeric type would.
pub(crate) fn conversion(name: &str) -> Option<(String, String)> {
    let ours = type_name(name).unwrap_or(name);
    let (before, after) = match ours {
        "f32" => (String::new(), ""),
        "f32x2" | "f32x3" | "f32x4" => (format!("{ours}("), ")"),
        _ if is_hlsl_matrix(name) => (format!("{ours}("), ")"),
        _ => return None,
    };
    Some(match is_integer(name) {
        // WGSL's unsigned numbers stop at 0.
        true if name == "u32" || name.ends_with('u') => {
            (format!("max(trunc({before}"), format!("{after}), 0)"))
        }
        true => (format!("trunc({before}"), format!("{after})")),
        false => (before, after.into()),
    })
}

/// What takes the place of the name in a call such as `ivec2(…)`, and what follows the call.
pub(crate) fn constructor(name: &str) -> Option<(String, String)> {
    let (before, after) = conversion(name)?;
    let (name, end) = (before.strip_suffix('(')?, after.strip_prefix(')')?);
    Some((name.into(), end.into()))
}

/// The value that a variable of one of our types starts with in WGSL. Only the checker knows the
/// fields of a struct, so it fills in that call later.
pub(crate) fn zero(written: &str) -> String {
    let inside = written.trim_start_matches(['[', ' ']);
    let (element, lengths) = inside.split_at(inside.find([';', ' ']).unwrap_or(inside.len()));
    let value = match (element, element.as_bytes()) {
        ("f32", _) => "0".to_owned(),
        ("bool", _) => "false".to_owned(),
        (_, &[.., columns, b'x', rows]) if is_matrix(element) => {
            let column = format!("f32x{}(0)", char::from(rows));
            format!(
                "{element}({})",
                vec![column; usize::from(columns - b'0')].join(", ")
            )
        }
        _ if element.starts_with("f32x") => format!("{element}(0)"),
        _ if element.starts_with("boolx") => format!("{element}(false)"),
        _ => format!("{element}()"),
    };
    format!(
        "{}{value}{lengths}",
        &written[..written.len() - inside.len()]
    )
}
