//! Finds the declarations in the Rust source.

use syn::{Attribute, Expr, FnArg, ImplItem, Lit, Meta, Pat, ReturnType, Visibility};

use super::{Declarations, Item, Kind, MODULES, Member, Type};
use crate::tools::in_crate;

pub fn declarations() -> Declarations {
    let section = |module| {
        let file = parse(module);
        let items = file.items.iter().filter_map(|it| item(it, &file));
        (docs(&file.attrs).concat(), items.collect())
    };
    Declarations {
        rules: docs(&parse("lib").attrs),
        sections: MODULES.map(section).into(),
    }
}

fn parse(module: &str) -> syn::File {
    let text = std::fs::read_to_string(in_crate(&format!("src/{module}.rs")));
    syn::parse_file(&text.unwrap()).unwrap()
}

fn docs(attributes: &[Attribute]) -> Vec<String> {
    let line = |attribute: &Attribute| match &attribute.meta {
        Meta::NameValue(pair) if pair.path.is_ident("doc") => match literal(&pair.value) {
            Lit::Str(text) => Some(text.value().trim().to_owned()),
            _ => None,
        },
        _ => None,
    };
    attributes.iter().filter_map(line).collect()
}

/// The literal of `5` or `Self(5)`.
fn literal(expression: &Expr) -> &Lit {
    match expression {
        Expr::Lit(value) => &value.lit,
        Expr::Call(call) => literal(&call.args[0]),
        _ => panic!("a constant must be a literal"),
    }
}

fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

fn item(item: &syn::Item, file: &syn::File) -> Option<Item> {
    let (name, attributes, kind) = match item {
        syn::Item::Struct(it) if is_public(&it.vis) => (&it.ident, &it.attrs, structure(it, file)),
        syn::Item::Fn(it) if is_public(&it.vis) => (&it.sig.ident, &it.attrs, function(&it.sig)),
        _ => return None,
    };
    Some(Item {
        name: name.to_string(),
        docs: docs(attributes),
        kind,
    })
}

fn structure(item: &syn::ItemStruct, file: &syn::File) -> Kind {
    let layout = item.attrs.iter().find(|it| it.path().is_ident("repr"));
    let field = |field: &syn::Field| Member {
        name: field.ident.as_ref().unwrap().to_string(),
        docs: docs(&field.attrs),
        value: type_of(&field.ty),
    };
    match layout.map(|it| it.parse_args::<syn::Ident>().unwrap()) {
        None => Kind::Opaque,
        Some(layout) if layout == "C" => Kind::Struct(item.fields.iter().map(field).collect()),
        Some(_) => Kind::Enum(constants(&item.ident, file)),
    }
}

fn constants(owner: &syn::Ident, file: &syn::File) -> Vec<Member<u32>> {
    let blocks = file.items.iter().filter_map(|item| match item {
        syn::Item::Impl(block) => Some(block),
        _ => None,
    });
    let constant = |item: &ImplItem| match item {
        ImplItem::Const(it) if is_public(&it.vis) => Some(Member {
            name: it.ident.to_string(),
            docs: docs(&it.attrs),
            value: match literal(&it.expr) {
                Lit::Int(number) => number.base10_parse().unwrap(),
                _ => panic!("{} must be a whole number", it.ident),
            },
        }),
        _ => None,
    };
    blocks
        .filter(|block| matches!(type_of(&block.self_ty), Type::Named(name) if *owner == name))
        .flat_map(|block| block.items.iter().filter_map(constant))
        .collect()
}

fn function(signature: &syn::Signature) -> Kind {
    let parameter = |input: &FnArg| {
        if let FnArg::Typed(typed) = input
            && let Pat::Ident(pattern) = &*typed.pat
        {
            return Member {
                name: pattern.ident.to_string(),
                docs: Vec::new(),
                value: type_of(&typed.ty),
            };
        }
        panic!("the parameters of {} need plain names", signature.ident)
    };
    let ReturnType::Type(_, result) = &signature.output else {
        panic!("{} must return a status", signature.ident)
    };
    Kind::Function {
        parameters: signature.inputs.iter().map(parameter).collect(),
        result: type_of(result),
    }
}

fn type_of(written: &syn::Type) -> Type {
    match written {
        syn::Type::Path(path) => Type::Named(path.path.segments[0].ident.to_string()),
        syn::Type::Ptr(pointer) => Type::Pointer {
            to: Box::new(type_of(&pointer.elem)),
            is_const: matches!(pointer.mutability, syn::PointerMutability::Const(_)),
        },
        _ => panic!("C gets only names and pointers"),
    }
}
