//! The values that a user gives to a function's inputs and uniforms.

use std::collections::BTreeMap;

use fmag_bytecode::{Interface, Leaf};
use fmag_lang::wording::count;

/// The components of each parameter, by its path.
pub type Inputs = BTreeMap<String, Vec<f32>>;

/// Every component of the leaves. The inputs may predate an edit, so any that no longer fit are
/// clamped or dropped.
pub fn components(leaves: &[Leaf], inputs: &Inputs) -> Vec<f32> {
    let mut row = Vec::from_iter(leaves.iter().flat_map(Leaf::start));
    for (path, values) in inputs {
        let own = Leaf::select(leaves, path).filter(|it| [1, it.len()].contains(&values.len()));
        for (index, &value) in own.into_iter().flatten().zip(values.iter().cycle()) {
            row[index] = value;
        }
    }
    for ((leaf, _), value) in Leaf::components(leaves).zip(&mut row) {
        *value = leaf
            .range
            .map_or(*value, |(low, high)| value.max(low).min(high));
    }
    row
}

/// Reads words such as `uv=0.5,0.5 time=2`, as `--set` takes them.
pub fn parse(text: &str, interface: &Interface) -> Result<Inputs, String> {
    let leaves = [&interface.inputs[..], &interface.uniforms].concat();
    let is_gap = |it: char| it.is_whitespace() || ",;()".contains(it);
    let text = text.replace('=', " = ");
    let mut words = text.split(is_gap).filter(|it| !it.is_empty()).peekable();
    let mut settings: Vec<(&str, Vec<f32>)> = Vec::new();
    while let Some(word) = words.next() {
        match (words.next_if_eq(&"="), settings.last_mut()) {
            (Some(_), _) => settings.push((word, Vec::new())),
            (None, Some((_, values))) => values.push(number(word)?),
            (None, None) => return Err(format!("expected NAME=VALUE; {}", offer(&leaves))),
        }
    }
    for (path, values) in &settings {
        check(&leaves, path, values)?;
    }
    let owned = |(path, values): (&str, _)| (path.to_owned(), values);
    Ok(settings.into_iter().map(owned).collect())
}

fn number(word: &str) -> Result<f32, String> {
    match word {
        "true" => Ok(1.0),
        "false" => Ok(0.0),
        _ => word
            .parse()
            .map_err(|_| format!("`{word}` is not a number")),
    }
}

fn check(leaves: &[Leaf], path: &str, values: &[f32]) -> Result<(), String> {
    let Some(own) = Leaf::select(leaves, path) else {
        return Err(format!("there is no parameter `{path}`; {}", offer(leaves)));
    };
    if ![1, own.len()].contains(&values.len()) {
        let (expected, found) = (count(own.len(), "number"), values.len());
        return Err(format!("`{path}` takes {expected}, but got {found}"));
    }
    let targets = Leaf::components(leaves).take(own.end).skip(own.start);
    for ((leaf, _), value) in targets.zip(values.iter().cycle()) {
        if let Some((low, high)) = leaf.range.filter(|_| !leaf.admits(*value)) {
            return Err(format!(
                "`{path}` is {value}, outside its @range({low}, {high})"
            ));
        }
    }
    Ok(())
}

fn offer(leaves: &[Leaf]) -> String {
    const MOST: usize = 12;
    let names = Vec::from_iter(leaves.iter().take(MOST).map(|it| format!("`{}`", it.name)));
    match leaves.len() {
        0 => "the function has none".to_owned(),
        1..=MOST => format!("the function has {}", names.join(", ")),
        _ => format!("the function has {}, …", names.join(", ")),
    }
}
