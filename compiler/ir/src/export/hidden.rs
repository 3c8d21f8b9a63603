//! Literals that the next compiler cannot see.
//!
//! It can do no algebra on `fma(x, k, c)` while it knows neither `k` nor `c`, so an essential sum
//! is written with a hidden 1 and a product with a hidden 0. `precise` is no help: WGSL lacks it,
//! and elsewhere it misses `fma` or splits it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Language;
use super::dialect::Type;
use super::native::{Graph, Rounding, Value};
use super::writer::Writer;

const SOURCES_IN_A_LINE: usize = 3;

/// Declares each literal of an essential node, and gives their names. `given` names the components
/// of the inputs and uniforms.
pub(super) fn declare(
    graph: &Graph,
    given: &FxHashMap<Value, String>,
    writer: &mut Writer,
) -> FxHashMap<Value, String> {
    let essential = (graph.nodes.iter()).filter(|node| node.rounding == Rounding::Essential);
    let mut seen = FxHashSet::default();
    let operands = essential.flat_map(|node| node.operands);
    let literals =
        Vec::from_iter(operands.filter(|it| it.constant().is_some() && seen.insert(*it)));
    if literals.is_empty() {
        return FxHashMap::default();
    }
    writer.line("// Some steps depend on their own rounding, so the compiler must not see these.");
    let (language, casts) = (writer.language, writer.language.casts());
    let screen = match casts {
        Some([to_bits, _]) => {
            let sources = sources(graph).into_iter();
            unknown_zero(
                &Vec::from_iter(sources.map(|it| format!("{to_bits}({})", given[&it]))),
                writer,
            )
        }
        None => {
            let name = writer.identifiers.fresh("hidden");
            writer.line(&format!("volatile float {name};"));
            name
        }
    };
    let mut names = FxHashMap::default();
    for (index, literal) in literals.into_iter().enumerate() {
        let number = literal.constant().unwrap_or_default();
        let value = match casts {
            Some([to_bits, from_bits]) if number.is_finite() => {
                // Without its suffix, WGSL would take the bits of a wider number.
                let suffix = if language == Language::Wgsl { "f" } else { "" };
                format!(
                    "{from_bits}({to_bits}({}{suffix}) ^ {screen})",
                    language.literal(number)
                )
            }
            Some([_, from_bits]) => format!("{from_bits}({:#x}u ^ {screen})", number.to_bits()),
            None => {
                let number = writer.number(number);
                format!("({screen} = {number}, {screen})")
            }
        };
        let wish = match literal {
            Value::ZERO => "zero".into(),
            Value::ONE => "one".into(),
            Value::MINUS_ONE => "minus_one".into(),
            _ => format!("k{index}"),
        };
        names.insert(literal, writer.declare(&wish, Type::Numbers(1), &value));
    }
    writer.text.push('\n');
    names
}

/// The inputs and uniforms that the essential nodes depend on. If the caller passes constants for
/// them all, the compiler only has to compute.
fn sources(graph: &Graph) -> Vec<Value> {
    let (mut is_needed, mut sources) = (vec![false; graph.nodes.len()], Vec::new());
    for (index, node) in graph.nodes.iter().enumerate().rev() {
        if is_needed[index] || node.rounding == Rounding::Essential {
            for &read in node.reads() {
                match read {
                    Value::Node(read) => is_needed[read] = true,
                    Value::Constant(_) => {}
                    _ => sources.push(read),
                }
            }
        }
    }
    sources.sort_unstable();
    sources.dedup();
    sources
}

/// An integer that is always 0, for a reason that compilers do not know.
fn unknown_zero(words: &[String], writer: &mut Writer) -> String {
    let mut sum = None;
    for line in words.chunks(SOURCES_IN_A_LINE) {
        let terms = Vec::from_iter(sum.iter().chain(line).map(String::as_str));
        sum = Some(writer.declare("bits", Type::Bits, &terms.join(" + ")));
    }
    let sum = sum.unwrap_or_else(|| "0u".into());
    let square = writer.declare(
        "square",
        Type::Bits,
        &format!("({sum} >> 16u) * ({sum} >> 16u)"),
    );
    writer.line("// No square has both bit 0 and bit 2 set.");
    writer.declare(
        "nothing",
        Type::Bits,
        &format!("{square} & ({square} >> 2u) & 1u"),
    )
}
