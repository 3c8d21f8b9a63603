//! The declarations as a C header.

use super::{Declarations, Item, Kind, Member, NOTICE, Type, comment, words};

const WIDTH: usize = 100;

pub fn header(declarations: &Declarations) -> String {
    let mut text = format!("// {NOTICE}\n//\n{}", comment("", &declarations.rules));
    text += "\n#ifndef FMAG_H\n#define FMAG_H\n\n#include <stddef.h>\n#include <stdint.h>\n\n";
    text += "#ifdef __cplusplus\nextern \"C\" {\n#endif\n";
    for (title, items) in &declarations.sections {
        text += &format!("\n// ---- {title}\n");
        for item in items {
            text += &format!("\n{}{}\n", comment("", &item.docs), declaration(item));
        }
    }
    text + "\n#ifdef __cplusplus\n}\n#endif\n\n#endif // FMAG_H\n"
}

fn declaration(Item { name, kind, .. }: &Item) -> String {
    match kind {
        Kind::Opaque => format!("typedef struct {name} {name};"),
        Kind::Struct(fields) => {
            let fields = members(fields, |it| typed(&it.value, &it.name) + ";");
            format!("typedef struct {name} {{\n{fields}}} {name};")
        }
        Kind::Enum(values) => {
            let prefix = words(name).join("_").to_uppercase();
            let values = members(values, |it| {
                format!("FMAG_{prefix}_{} = {},", it.name, it.value)
            });
            format!("typedef uint32_t {name};\nenum {{\n{values}}};")
        }
        Kind::Function { parameters, result } => {
            let head = typed(result, name);
            let list: Vec<_> = parameters
                .iter()
                .map(|it| typed(&it.value, &it.name))
                .collect();
            match format!("{head}({});", list.join(", ")) {
                _ if list.is_empty() => format!("{head}(void);"),
                line if line.len() <= WIDTH => line,
                _ => format!("{head}(\n    {});", list.join(",\n    ")),
            }
        }
    }
}

fn members<T>(members: &[Member<T>], line: impl Fn(&Member<T>) -> String) -> String {
    let lines =
        |member: &Member<T>| format!("{}    {}\n", comment("    ", &member.docs), line(member));
    members.iter().map(lines).collect()
}

fn typed(kind: &Type, name: &str) -> String {
    match kind {
        Type::Pointer { to, is_const } => {
            let qualifier = if *is_const { "const " } else { "" };
            qualifier.to_owned() + &typed(to, &format!("*{name}"))
        }
        Type::Named(rust) => {
            let c = match rust.as_str() {
                "c_char" => "char",
                "f32" => "float",
                "u8" => "uint8_t",
                "u32" => "uint32_t",
                "u64" => "uint64_t",
                "usize" => "size_t",
                ours => ours,
            };
            format!("{c} {name}")
        }
    }
}
