//! What surrounds the statements: the signature, its structs, and the comment that explains them.

use fmag_bytecode::Leaf;
use rustc_hash::{FxHashMap, FxHashSet};

use super::dialect::Type;
use super::identifiers::{Identifiers, plain};
use super::native::{Graph, Value};
use super::writer::Writer;
use super::{Language, body};

/// WGSL promises 255 parameters, and one is for the uniforms.
const MOST_PARAMETERS: usize = 254;

pub(super) fn print(graph: &Graph, language: Language, name: &str) -> String {
    let mut writer = Writer {
        language,
        identifiers: Identifiers::new(),
        text: String::new(),
    };
    writer.identifiers.keep(name);
    let head = match language {
        Language::C => c_function(graph, name, &mut writer),
        _ => shader_function(graph, name, &mut writer),
    };
    let origin = plain(&graph.interface.name);
    format!(
        "// `{origin}`, exported by FMAG. It needs an fma that rounds once.\n{head} {{\n{}}}\n",
        writer.text
    )
}

/// The range and default of a leaf, in words.
fn notes(leaf: &Leaf) -> String {
    let truth = leaf.is_bool.then(|| "true above 0".to_owned());
    let range = (leaf.range).map(|(low, high)| format!("in [{low:?}, {high:?}]"));
    let default = leaf.default.as_ref().map(|values| {
        let values = Vec::from_iter(values.iter().map(|value| format!("{value:?}")));
        format!("default {}", values.join(", "))
    });
    Vec::from_iter([truth, range, default].into_iter().flatten()).join("; ")
}

fn wish(leaf: &Leaf, index: usize) -> String {
    match leaf.name.is_empty() {
        true => format!("value{index}"),
        false => leaf.name.clone(),
    }
}

/// Writes the body, and gives all that comes before it.
fn c_function(graph: &Graph, name: &str, writer: &mut Writer) -> String {
    let interface = &graph.interface;
    let arrays = [
        ("inputs", &interface.inputs),
        ("uniforms", &interface.uniforms),
        ("outputs", &interface.results),
    ];
    let mut head = "//\n".to_owned();
    for (array, leaves) in arrays {
        writer.identifiers.keep(array);
        let mut start = 0;
        for (index, leaf) in leaves.iter().enumerate() {
            let place = match leaf.width {
                1 => format!("{array}[{start}]"),
                width => format!("{array}[{start} to {}]", start + width - 1),
            };
            let line = format!(
                "// {place:<20} {:<15} {}",
                plain(&wish(leaf, index)),
                notes(leaf)
            );
            head.extend([line.trim_end(), "\n"]);
            start += leaf.width;
        }
    }

    // All is read before anything is written, so the arrays may overlap.
    let reads = graph.nodes.iter().flat_map(|node| node.reads());
    let reads = FxHashSet::from_iter(reads.chain(&graph.outputs));
    let mut given = FxHashMap::default();
    for ((array, leaves), value) in arrays.into_iter().zip([Value::Input, Value::Uniform]) {
        let before = given.len();
        for (index, (leaf, component)) in Leaf::components(leaves).enumerate() {
            if reads.contains(&value(index)) {
                let (wish, element) = (leaf.component_name(component), format!("{array}[{index}]"));
                given.insert(
                    value(index),
                    writer.declare(&wish, Type::Numbers(1), &element),
                );
            }
        }
        if given.len() == before {
            writer.line(&format!("(void){array};"));
        }
    }
    for (index, output) in body::write(graph, given, writer).iter().enumerate() {
        writer.line(&format!("outputs[{index}] = {output};"));
    }
    if graph.outputs.is_empty() {
        writer.line("(void)outputs;");
    }
    head + "#include <math.h>\n\n"
        + &format!("void {name}(const float *inputs, const float *uniforms, float *outputs)")
}

/// Writes the body, and gives all that comes before it.
fn shader_function(graph: &Graph, name: &str, writer: &mut Writer) -> String {
    let (interface, language) = (&graph.interface, writer.language);
    let mut head = String::new();
    if language == Language::Msl {
        head += "#include <metal_stdlib>\n";
        writer.line("using namespace metal;");
    }
    let [inputs, uniforms, results] =
        ["Inputs", "Uniforms", "Results"].map(|it| format!("{name}_{it}"));
    for name in [&inputs, &uniforms, &results] {
        writer.identifiers.keep(name);
    }

    let (mut parameters, mut given, mut comment) =
        (Vec::new(), FxHashMap::default(), String::new());
    let lists = [
        (
            &interface.inputs,
            Value::Input as fn(_) -> _,
            "inputs",
            &inputs,
            MOST_PARAMETERS,
        ),
        (
            &interface.uniforms,
            Value::Uniform,
            "uniforms",
            &uniforms,
            0,
        ),
    ];
    for (leaves, value, parameter, kind, most_alone) in lists {
        let mut paths = Vec::new();
        if leaves.len() > most_alone {
            let parameter = writer.identifiers.fresh(parameter);
            parameters.push(language.typed(&parameter, Type::Struct(kind)));
            let fields = structure(language, kind, leaves, &mut head);
            paths.extend(fields.iter().map(|field| format!("{parameter}.{field}")));
        }
        for leaf in &leaves[paths.len()..] {
            let (parameter, notes) = (writer.identifiers.fresh(&leaf.name), notes(leaf));
            parameters.push(language.typed(&parameter, Type::Numbers(leaf.width)));
            comment.extend((!notes.is_empty()).then(|| format!("// {parameter}: {notes}\n")));
            paths.push(parameter);
        }
        let renamed = leaves
            .iter()
            .zip(paths)
            .map(|(leaf, path)| Leaf::new(path, leaf.width));
        let renamed = Vec::from_iter(renamed);
        let components = Leaf::components(&renamed).map(|(leaf, index)| leaf.component_name(index));
        given.extend((0..).map(value).zip(components));
    }

    let mut outputs = body::write(graph, given, writer).into_iter();
    let mut take = |leaf: &Leaf| {
        let components = Vec::from_iter(outputs.by_ref().take(leaf.width as usize)).join(", ");
        match leaf.width {
            1 => components,
            width => format!("{}({components})", language.type_name(Type::Numbers(width))),
        }
    };
    let result = match &interface.results[..] {
        [] => None,
        [leaf] => {
            writer.line(&format!("return {};", take(leaf)));
            Some(Type::Numbers(leaf.width))
        }
        leaves => {
            let variable = writer.identifiers.fresh("results");
            let keyword = if language == Language::Wgsl {
                "var "
            } else {
                ""
            };
            writer.line(&format!(
                "{keyword}{};",
                language.typed(&variable, Type::Struct(&results))
            ));
            for (field, leaf) in structure(language, &results, leaves, &mut head)
                .iter()
                .zip(leaves)
            {
                writer.line(&format!("{variable}.{field} = {};", take(leaf)));
            }
            writer.line(&format!("return {variable};"));
            Some(Type::Struct(&results))
        }
    };
    let (parameters, result) = (
        parameters.join(", "),
        result.map(|it| language.type_name(it)),
    );
    let signature = match (language, result.as_deref()) {
        (Language::Wgsl, None) => format!("fn {name}({parameters})"),
        (Language::Wgsl, Some(result)) => format!("fn {name}({parameters}) -> {result}"),
        (Language::Msl, result) => {
            format!("inline {} {name}({parameters})", result.unwrap_or("void"))
        }
        (_, result) => format!("{} {name}({parameters})", result.unwrap_or("void")),
    };
    format!("{head}\n{comment}{signature}")
}

/// Appends the definition of a struct, and gives the names of its fields.
fn structure(language: Language, name: &str, leaves: &[Leaf], text: &mut String) -> Vec<String> {
    let (separator, end) = match language {
        Language::Wgsl => (',', "}\n"),
        _ => (';', "};\n"),
    };
    let (mut identifiers, mut fields) = (Identifiers::new(), Vec::new());
    identifiers.keep(name);
    *text += &format!("\nstruct {name} {{\n");
    for (index, leaf) in leaves.iter().enumerate() {
        let (field, notes) = (identifiers.fresh(&wish(leaf, index)), notes(leaf));
        *text += &format!(
            "    {}{separator}",
            language.typed(&field, Type::Numbers(leaf.width))
        );
        text.extend((!notes.is_empty()).then(|| format!(" // {notes}")));
        text.push('\n');
        fields.push(field);
    }
    *text += end;
    fields
}
