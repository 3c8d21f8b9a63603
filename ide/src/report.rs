//! Costs in words. The figures all come from [`fmag_lang::cost`].

use fmag_bytecode::{Instruction, Program};

use fmag_lang::Node;
use fmag_lang::cost::Cost;
use fmag_lang::internal::attributes::AttributeKind;
use fmag_lang::wording::count;

use crate::function::Function;
use crate::markup::Markup;
use crate::{charts, tolerance};

const SHOWN_INSTRUCTIONS: usize = 16;
const SHOWN_CALLEES: usize = 5;
const SHOWN_VALUES: usize = 12;

/// A label, and the instructions that go to it.
pub type Share = (String, usize);

/// Scripts look for these words, so they stay plural.
pub fn headline(program: &Program) -> String {
    let (instructions, registers) = (program.code().len(), program.registers());
    format!(
        "{instructions} instructions · {registers} registers · depth {}{}",
        program.depth(),
        in_setup(program)
    )
}

/// The same, with the singular where it belongs.
pub fn caption(program: &Program) -> String {
    let instructions = count(program.code().len(), "instruction");
    let registers = count(program.registers(), "register");
    let (depth, setup) = (program.depth(), in_setup(program));
    format!("{instructions} · {registers} · depth {depth}{setup}")
}

fn in_setup(program: &Program) -> String {
    (program.setup()).map_or_else(String::new, |_| {
        format!(" · {} in setup", program.setup_instructions())
    })
}

fn fit(program: &Program) -> String {
    format!(
        "Fits the {}-register interpreter.",
        program.estimates().interpreter_registers
    )
}

pub fn of_program(program: &Program) -> Markup {
    let mut markup = Markup::default();
    markup
        .strong(headline(program))
        .text(fit(program))
        .code("text", charts::pressure(program));
    markup
}

pub fn of_function(markup: &mut Markup, function: Function) {
    let Some(cost) = function.compiled() else {
        let (summary, error) = function.summary();
        markup.link(format!("{summary}."), error);
        return;
    };
    let program = cost.program();
    markup.strong(headline(program));
    markup.text(format!("{} {}", fit(program), fast_math(function, program)));
    markup.code("text", charts::bars(&shares(cost), program.code().len()));
    if let Some(setup) = cost.setup() {
        let length = setup.program().code().len();
        markup.text(format!(
            "That is the work of each row. What depends only on uniforms takes {} in the setup \
             program, which runs when one of them changes.",
            count(length, "instruction")
        ));
        markup.code("text", charts::bars(&shares(setup), length));
    }
    tolerance::of_function(markup, cost);
    markup
        .text(peak(cost))
        .code("text", charts::pressure(program));
    markup.code("fasm", listing(program.code()));
}

fn fast_math(function: Function, program: &Program) -> String {
    let Function { context, item } = function;
    let has = |attribute| item.syntax(context.db).attribute(attribute).is_some();
    let now = program.code().len();
    let fast = Cost::of(context.db, item, function.options().with_fast_math(true));
    let fast = fast.map_or(now, |fast| fast.program().code().len());
    match now.saturating_sub(fast) {
        0 if has(AttributeKind::Precise) => "`@precise` keeps its body in strict math.".to_owned(),
        0 if has(AttributeKind::Fast) || context.settings.fast_math => {
            "Fast math is on.".to_owned()
        }
        0 => "Fast math would save nothing.".to_owned(),
        saved if has(AttributeKind::Fast) || has(AttributeKind::Precise) => {
            format!("Fast math in what it calls would save {saved}, leaving {fast}.")
        }
        saved => format!("Fast math would save {saved}, leaving {fast}."),
    }
}

/// Where the instructions go. There is nothing to say of a function without calls.
fn shares(cost: Cost) -> Vec<Share> {
    let calls = cost.calls();
    if calls.is_empty() {
        return Vec::new();
    }
    let (shown, rest) = calls.split_at(calls.len().min(SHOWN_CALLEES));
    let in_calls: usize = calls.iter().map(|call| call.instructions).sum();
    let named = shown.iter().map(|call| match call.sites {
        1 => (call.name.to_owned(), call.instructions),
        sites => (format!("{} ×{sites}", call.name), call.instructions),
    });
    let others = [
        (
            "(other calls)".to_owned(),
            rest.iter().map(|call| call.instructions).sum(),
        ),
        (
            "(own code)".to_owned(),
            cost.program().code().len() - in_calls,
        ),
    ];
    named
        .chain(others)
        .filter(|&(_, instructions)| instructions > 0)
        .collect()
}

fn peak(cost: Cost) -> String {
    let (line, live) = cost.peak();
    let (shown, hidden) = live.split_at(live.len().min(SHOWN_VALUES));
    let mut held: Vec<_> = (shown.iter())
        .map(|value| match value.registers {
            1 => value.description.clone(),
            registers => format!("{} ×{registers}", value.description),
        })
        .collect();
    if !hidden.is_empty() {
        held.push(format!("and {} more", hidden.len()));
    }
    format!(
        "Register pressure peaks at line {line}, holding {}.",
        held.join(", ")
    )
}

/// What an operator or a call costs in its function.
pub fn of_node(markup: &mut Markup, function: Function, node: Node) {
    let Some(cost) = function.compiled() else {
        return;
    };
    markup.rule();
    let code = cost.instructions_of(node);
    let moved = cost.setup().map_or(0, |it| it.instructions_of(node).len());
    markup.strong(format!("{} here", count(code.len(), "instruction")));
    if moved > 0 {
        let lead = if code.is_empty() {
            "It has"
        } else {
            "The rest has"
        };
        markup.text(format!(
            "{lead} moved to setup, as it depends only on uniforms: {} when one of them changes.",
            count(moved, "instruction")
        ));
    } else if code.is_empty() {
        markup.text("It is constant, unused, or done by the instructions of other code.");
    }
    tolerance::of_node(markup, function, node);
    markup.code("fasm", listing(&code));
}

fn listing(code: &[Instruction]) -> String {
    let (shown, hidden) = code.split_at(code.len().min(SHOWN_INSTRUCTIONS));
    let rows: String = shown.iter().map(|step| format!("{step}\n")).collect();
    match hidden.len() {
        0 => rows,
        hidden => format!("{rows}; … and {hidden} more"),
    }
}
