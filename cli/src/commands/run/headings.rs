//! The headers of tables: warnings about the one that is read, and the one that is written.

use std::collections::HashSet;

use anyhow::Result;
use fmag_bytecode::{Leaf, Program};
use fmag_table::{Columns, Rows};

use super::Arguments;
use crate::settings::Settled;

/// A column that nothing reads is usually harmless. It is not where its author meant it for a
/// uniform, or misspelled an input that then takes its default.
pub fn warn_of_unread(
    arguments: &Arguments,
    programs: &[Settled],
    offered: &Columns,
    rows: &dyn Rows,
) -> Result<()> {
    let (messages, (read, mut unread)) = (&arguments.compile.messages, rows.headings());
    let read = HashSet::<String>::from_iter(read);
    for program in programs {
        let uniforms = program.binding.uniforms();
        if let Some(name) = uniform_among(program, &read) {
            messages.warn(format_args!(
                "`{}` is a uniform, but its column is read for an input whose name is like it",
                name.escape_debug()
            ))?;
        }
        let found = Columns::of_inputs(uniforms, false).find_among(&unread);
        let mut warned = None;
        for ((uniform, _), position) in Leaf::components(uniforms).zip(found) {
            let Some(position) = position else { continue };
            unread[position].clear();
            if !arguments.settings.mentions(uniform) && warned.replace(uniform) != Some(uniform) {
                let name = uniform.name.escape_debug();
                messages.warn(format_args!(
                    "`{name}` is a uniform, so its column is not read; give it with `--set {name}=VALUE`"
                ))?;
            }
        }
    }
    let present: Vec<_> = rows.columns().unwrap_or(offered).inputs().collect();
    let absent = offered.without(|input| present.binary_search(&input).is_ok());
    match unread.iter().find(|heading| !heading.is_empty()) {
        Some(heading) if absent.inputs().next().is_some() => messages.warn(format_args!(
            "the table has no column for {}, which keeps its default, and nothing reads `{}`",
            absent.input_names(),
            heading.escape_debug()
        )),
        _ => Ok(()),
    }
}

fn uniform_among(program: &Settled, headings: &HashSet<String>) -> Option<String> {
    let components = Leaf::components(program.binding.uniforms());
    let mut names = components.map(|(uniform, at)| uniform.component_name(at));
    names.find(|name| headings.contains(name))
}

/// The name of each output. A result without one is `result`, or `result0`, `result1` and so on.
pub fn of_results(program: &Program) -> Vec<String> {
    let mut results = program.interface().into_owned().results;
    let is_single = results.len() == 1;
    for (index, result) in results.iter_mut().enumerate() {
        match result.name.is_empty() {
            true if is_single => result.name = "result".to_owned(),
            true => result.name = format!("result{index}"),
            false => {}
        }
    }
    let components = Leaf::components(&results);
    components
        .map(|(result, at)| result.component_name(at))
        .collect()
}
