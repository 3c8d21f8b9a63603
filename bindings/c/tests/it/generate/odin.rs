//! The declarations as an Odin package.

use super::{Declarations, Item, Kind, Member, NOTICE, Type, comment, words};

const IMPORTS: &str = r#"package fmag

when ODIN_OS == .Windows {
	foreign import lib "system:fmag.dll.lib"
} else {
	foreign import lib "system:fmag"
}
"#;

pub fn bindings(declarations: &Declarations) -> String {
    let rules = comment("", &declarations.rules);
    let mut text =
        format!("// {NOTICE}\n// Comments use the names of fmag.h.\n//\n{rules}{IMPORTS}");
    for (title, items) in &declarations.sections {
        text += &format!("\n// ---- {title}\n");
        let mut procedures = Vec::new();
        for item in items {
            match item.kind {
                Kind::Function { .. } => procedures.push(declaration("\t", item)),
                _ => text += &format!("\n{}", declaration("", item)),
            }
        }
        text += "\n@(default_calling_convention = \"c\", link_prefix = \"fmag_\")\n";
        text += &format!("foreign lib {{\n{}}}\n", procedures.join("\n"));
    }
    text
}

fn declaration(indent: &str, Item { name, docs, kind }: &Item) -> String {
    let line = |docs, text| format!("{}\t{text},\n", comment("\t", docs));
    let definition = match kind {
        Kind::Opaque => "struct {}".to_owned(),
        Kind::Struct(fields) => {
            let lines = fields
                .iter()
                .zip(typed(fields))
                .map(|(it, text)| line(&it.docs, text));
            format!("struct {{\n{}}}", lines.collect::<String>())
        }
        Kind::Enum(values) => {
            let lines = values
                .iter()
                .map(|it| line(&it.docs, format!("{} = {}", ada_case(&it.name), it.value)));
            format!("enum u32 {{\n{}}}", lines.collect::<String>())
        }
        Kind::Function { parameters, result } => {
            format!(
                "proc({}) -> {} ---",
                typed(parameters).join(", "),
                type_of(result, false)
            )
        }
    };
    let name = name
        .strip_prefix("fmag_")
        .map_or_else(|| words(name).join("_"), str::to_owned);
    format!("{}{indent}{name} :: {definition}\n", comment(indent, docs))
}

/// A pointer with a count or size after it becomes a multi-pointer.
fn typed(members: &[Member<Type>]) -> Vec<String> {
    let is_length = |it: &Member<Type>| it.name.ends_with("_count") || it.name == "size";
    let one = |(index, member): (usize, &Member<Type>)| {
        let is_array = members.get(index + 1).is_some_and(is_length);
        format!("{}: {}", member.name, type_of(&member.value, is_array))
    };
    members.iter().enumerate().map(one).collect()
}

fn type_of(kind: &Type, is_array: bool) -> String {
    match kind {
        Type::Pointer { to, .. } => match type_of(to, false) {
            element if element == "c_char" => "cstring".to_owned(),
            element if is_array => format!("[^]{element}"),
            element => format!("^{element}"),
        },
        Type::Named(name) if name == "usize" => "uint".to_owned(),
        Type::Named(name) => words(name).join("_"),
    }
}

fn ada_case(constant: &str) -> String {
    let word = |word: &str| word[..1].to_owned() + &word[1..].to_lowercase();
    constant.split('_').map(word).collect::<Vec<_>>().join("_")
}
