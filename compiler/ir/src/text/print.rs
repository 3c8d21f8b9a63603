//! Printing.

use std::fmt::{self, Display, Formatter};

use super::{MODES, is_word_character};
use crate::cfg::{self, Cfg};
use crate::constants::Constants;
use crate::function::{Exit, Function, Kind};
use crate::graph::Graph;
use crate::op::{Fma, Id, Op};
use crate::plan::Planner;

fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(", ")
}

fn name(name: &str) -> String {
    if !name.is_empty() && name.chars().all(is_word_character) {
        return name.to_owned();
    }
    let escaped = name
        .replace('\\', r"\\")
        .replace('"', "\\\"")
        .replace('\n', r"\n");
    format!("\"{escaped}\"")
}

impl Constants {
    fn show(&self, id: Id) -> String {
        match self.get(id) {
            Some(value) => format!("{value:?}"),
            None if id.is_uniform() => format!("${}", id.index()),
            None => format!("%{}", id.index()),
        }
    }

    fn show_all(&self, ids: &[Id]) -> String {
        list(ids.iter().map(|&id| self.show(id)))
    }

    /// Only the planner knows the routine behind a call.
    fn show_op(&self, op: Op, loose: bool, planner: Option<&Planner>) -> String {
        let mark = if loose { " loose" } else { "" };
        let (mnemonic, operands) = match op {
            Op::Given => ("given", vec![]),
            Op::Fma(Fma { a, b, c }) => match (b, c) {
                (Id::ONE, Id::ZERO) => ("copy", vec![a]),
                (Id::MINUS_ONE, Id::ZERO) => ("neg", vec![a]),
                (Id::ONE, _) => ("add", vec![a, c]),
                (Id::MINUS_ONE, _) => ("sub", vec![c, a]),
                (_, Id::ZERO) => ("mul", vec![a, b]),
                _ => ("fma", vec![a, b, c]),
            },
            Op::Fmag { .. } => match op.as_select() {
                Some((then, otherwise, guard)) => ("select", vec![then, otherwise, guard]),
                None => ("fmag", op.operands().collect()),
            },
            Op::Min(a, b) => ("min", vec![a, b]),
            Op::Max(a, b) => ("max", vec![a, b]),
            Op::Abs(a) => ("abs", vec![a]),
            Op::Variable(a) => ("variable", vec![a]),
            Op::Boundary(a, _) => ("boundary", vec![a]),
            Op::Slope(value, variable) => ("gradient", vec![value, variable]),
            Op::Call(call) => {
                let symbol = planner.map_or("", |planner| planner.function(call).symbol());
                let (name, arguments) = (name(symbol), self.show_all(call.arguments()));
                return match call.result {
                    0 => format!("call {name}({arguments}){mark}"),
                    result => format!("call {name}({arguments}).{result}{mark}"),
                };
            }
        };
        format!("{mnemonic} {}{mark}", self.show_all(&operands))
    }
}

impl Function {
    fn write_header(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let parameters = self.signature.parameters.iter().enumerate();
        let parameters = parameters.map(|(index, parameter)| {
            let role = if self.is_uniform(index) {
                " uniform"
            } else {
                ""
            };
            let range = parameter
                .range
                .map(|(low, high)| format!(" in {low:?} {high:?}"));
            format!(
                "{}: {}{}{role}",
                name(&parameter.name),
                parameter.width,
                range.unwrap_or_default()
            )
        });
        let (parameters, results) = (list(parameters), list(&self.signature.results));
        write!(
            f,
            "fn {}({parameters}) -> ({results})",
            name(&self.signature.name)
        )?;
        if self.symbol != self.signature.name {
            write!(f, " symbol {}", name(&self.symbol))?;
        }
        if let Some((_, mode)) = MODES.iter().find(|(mode, _)| *mode == self.mode) {
            write!(f, " {mode}")?;
        }
        if self.mode_reaches_callees {
            write!(f, " all")?;
        }
        if let Some(it) = self.tolerance {
            write!(f, " tolerance {:?} {:?}", it.absolute(), it.relative())?;
        }
        if self.library {
            write!(f, " library")?;
        }
        if let Some(routine) = &self.routine {
            let facts = routine.facts();
            let facts = facts.map(|(fact, value)| format!("{} {}", fact.word(), name(value)));
            write!(f, " routine({})", list(facts))?;
        }
        writeln!(f, " {{")
    }

    fn write_statement(&self, f: &mut Formatter<'_>, index: usize) -> fmt::Result {
        let show = |ids: &[Id]| self.constants.show_all(ids);
        let (results, text) = match self.statements[index].kind {
            Kind::Op { op: Op::Given, .. } => return Ok(()),
            Kind::Op { op, loose } => (index..index + 1, self.constants.show_op(op, loose, None)),
            Kind::Phi(ref incoming) => {
                let pairs = incoming
                    .iter()
                    .map(|&(from, id)| format!("b{from} {}", show(&[id])));
                (index..index + 1, format!("phi {}", list(pairs)))
            }
            Kind::Call {
                callee,
                ref arguments,
                results,
            } => {
                let callee = name(&self.callees[callee as usize]);
                let results = index + 1..index + 1 + results as usize;
                (results, format!("call {callee}({})", show(arguments)))
            }
            Kind::RangeOf(value) => (index + 1..index + 4, format!("range_of {}", show(&[value]))),
            Kind::Assume { value, low, high } => (
                index..index + 1,
                format!("assume {}", show(&[value, low, high])),
            ),
            Kind::WithInverse { value, inverse } => (
                index..index + 1,
                format!("with_inverse {}", show(&[value, inverse])),
            ),
            Kind::KnownInverse(value) => (
                index..index + 1,
                format!("known_inverse {}", show(&[value])),
            ),
            Kind::Sharpen(value) => (index..index + 1, format!("sharpen {}", show(&[value]))),
            Kind::IsFast => (index..index + 1, "is_fast".to_owned()),
            Kind::Observe(_) => return Ok(()),
        };
        writeln!(
            f,
            "    {} = {text}",
            list(results.map(|index| format!("%{index}")))
        )
    }
}

impl Display for Function {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write_header(f)?;
        for (label, block) in self.blocks.iter().enumerate() {
            writeln!(f, "b{label}:")?;
            for index in block.statements.clone() {
                self.write_statement(f, index)?;
            }
            match block.exit {
                Exit::Jump(target) => writeln!(f, "    jump b{target}")?,
                Exit::Branch {
                    guard,
                    then,
                    otherwise,
                } => write_branch(f, &self.constants, guard, [then, otherwise])?,
                Exit::Return(ref values) => write_return(f, &self.constants, values)?,
            }
        }
        writeln!(f, "}}")
    }
}

fn write_branch(
    f: &mut Formatter<'_>,
    constants: &Constants,
    guard: Id,
    [then, otherwise]: [u32; 2],
) -> fmt::Result {
    writeln!(
        f,
        "    branch {}, b{then}, b{otherwise}",
        constants.show(guard)
    )
}

fn write_return(f: &mut Formatter<'_>, constants: &Constants, values: &[Id]) -> fmt::Result {
    writeln!(f, "    return {}", constants.show_all(values))
}

/// The program between two passes, as text.
pub(crate) struct Listing<'a, P>(pub &'a P, pub &'a Planner<'a>);

impl Listing<'_, Graph> {
    fn write_nodes(&self, f: &mut Formatter<'_>, mut nodes: std::ops::Range<usize>) -> fmt::Result {
        let Self(graph, planner) = *self;
        nodes.try_for_each(|index| {
            let node = &graph.nodes[index];
            let op = graph.constants.show_op(node.op, node.loose, Some(planner));
            writeln!(f, "    %{index} = {op}")
        })
    }
}

impl Display for Listing<'_, Graph> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let graph = self.0;
        for (index, uniform) in graph.constants.uniforms().iter().enumerate() {
            if uniform.op != Op::Given {
                let op = graph.constants.show_op(uniform.op, false, None);
                writeln!(f, "${index} = {op}")?;
            }
        }
        writeln!(f, "b0:")?;
        self.write_nodes(f, graph.inputs()..graph.nodes.len())?;
        write_return(f, &graph.constants, &graph.outputs)
    }
}

impl Display for Listing<'_, Cfg> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self(cfg, planner) = *self;
        let constants = &cfg.graph.constants;
        let predecessors = cfg.predecessors();
        for (label, block) in cfg.blocks.iter().enumerate() {
            writeln!(f, "b{label}:")?;
            for (position, phi) in cfg.phis(label).enumerate() {
                let pairs = predecessors[label].iter().map(|&from| {
                    let argument = cfg.blocks[from as usize].exit.operands()[position];
                    format!("b{from} {}", constants.show(argument))
                });
                writeln!(f, "    %{phi} = phi {}", list(pairs))?;
            }
            Listing(&cfg.graph, planner).write_nodes(f, cfg.body(label))?;
            match block.exit {
                cfg::Exit::Jump { target, .. } => writeln!(f, "    jump b{target}")?,
                cfg::Exit::Branch { guard, targets, .. } => {
                    write_branch(f, constants, guard, targets)?;
                }
                cfg::Exit::Return => write_return(f, constants, &cfg.graph.outputs)?,
            }
        }
        Ok(())
    }
}
