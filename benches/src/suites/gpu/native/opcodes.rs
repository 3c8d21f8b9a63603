//! The opcode interpreter for whole programs. It borrows the engine's planner for its slots.

use std::fmt::Write;

use anyhow::{Context, Result};
use fmag_bytecode::{Instruction, Operand, Program, Register, Signature};
use fmag_vm::plan::{Forwarding, Plan, Rules, Source, Step};

use super::graph::Node;
use super::{Graph, Operation, Value, wgsl_switch};
use crate::suites::gpu::bench::{Bench, Rows, THREADS, wgsl_header};

/// The flags of a step, from bit 0 up.
const FLAGS: [&str; 6] = ["A", "B", "C", "STORE", "C_IS_PREVIOUS", "SWAPPED"];
const C_IS_PREVIOUS: u32 = 1 << 4;
const SWAPPED: u32 = 1 << 5;
const SLOW_SHIFT: u32 = 8;

/// The steps in one uniform buffer, which also has room for the one fetched past them.
const WINDOW: usize = 4092;

pub struct Opcodes {
    plan: Plan,
    /// Each step's opcode and its `SWAPPED` flag, in their places.
    tags: Vec<u32>,
    fast_slots: u32,
}

impl Opcodes {
    pub fn new(graph: &Graph) -> Result<Self> {
        let (program, tags) = as_instructions(graph)?;
        let plan = |forwarding, fast_slots| {
            Plan::new(
                &program,
                Rules {
                    forwarding,
                    fast_slots,
                    extrema: false,
                },
            )
        };
        let small = plan(Forwarding::Factor, 0);
        // The engine's own sizes.
        let (plan, fast_slots) = match small.slots {
            ..=8 => (small, 8),
            17..=32 => (plan(Forwarding::AddendAndGuard, 6), 6),
            _ => (plan(Forwarding::AddendAndGuard, 4), 4),
        };
        Ok(Self {
            plan,
            tags,
            fast_slots,
        })
    }

    pub fn time(&self, bench: &Bench, rows: &Rows) -> Result<f64> {
        let steps = self.plan.steps.iter().zip(&self.tags);
        let steps = Vec::from_iter(steps.map(|(step, &tag)| self.encode(step, tag)));
        let window = |steps: &[[u32; 4]]| {
            let mut words = steps.to_vec();
            words.resize(WINDOW + 1, [0; 4]);
            bench.application.buffer(&words)
        };
        let windows = Vec::from_iter(steps.chunks(WINDOW).map(window));
        // SAFETY: its loops are counted, and the plan's slots fit its file.
        let kernel = unsafe { bench.application.trusted_wgsl(&self.source(rows)) };
        bench.time_kernel(rows, &kernel, 4, &Vec::from_iter(&windows))
    }

    fn encode(&self, step: &Step, mut flags: u32) -> [u32; 4] {
        let store = step.store.map_or(Source::Literal(0.0), Source::Slot);
        let mut fields = [0; 4];
        for (bit, source) in [step.a, step.b, step.c, store].into_iter().enumerate() {
            let (field, flag) = match source {
                Source::Bound(_) => unreachable!("the stand-in program has no uniforms"),
                Source::Previous => (0, if bit == 2 { C_IS_PREVIOUS } else { 0 }),
                Source::Literal(value) => (value.to_bits(), 0),
                Source::Slot(slot) if slot < self.fast_slots => (slot * THREADS as u32, 1 << bit),
                Source::Slot(slot) => (slot - self.fast_slots, 1 << bit << SLOW_SHIFT),
            };
            (fields[bit], flags) = (field, flags | flag);
        }
        let [a, b, c, d] = fields;
        [b, c, flags, d | a << 16]
    }

    fn source(&self, rows: &Rows) -> String {
        let opcode = |name| Operation::named(name).map_or(0, |operation| operation.0 as u32);
        let slow_slots = self.plan.slots.saturating_sub(self.fast_slots);
        let constants = [
            ("FAST_SLOTS", self.fast_slots),
            ("SLOW_SLOTS", slow_slots.next_power_of_two().max(16)),
            ("SLOW_SHIFT", SLOW_SHIFT),
            ("MIN", opcode("min")),
            ("MAX", opcode("max")),
        ];
        let mut text = wgsl_header(rows, 4) + &wgsl_switch(&Vec::from_iter(Operation::all()));
        let has_slow = slow_slots > 0 || self.fast_slots < 8;
        _ = writeln!(text, "const HAS_SLOW = {has_slow};");
        for (name, number) in FLAGS
            .into_iter()
            .zip((0..).map(|bit| 1 << bit))
            .chain(constants)
        {
            _ = writeln!(text, "const {name} = {number}u;");
        }
        text + include_str!("opcodes.wgsl") + &self.main()
    }

    /// It is written for this program's slots and length, which only helps the rival.
    fn main(&self) -> String {
        let place = |slot: u32| match slot.checked_sub(self.fast_slots) {
            Some(slow) => format!("slow[{slow}]"),
            None => format!("fast[{slot}u * THREADS + thread]"),
        };
        let (mut bindings, mut body) = (String::new(), String::new());
        for (index, &slot) in self.plan.inputs.iter().enumerate() {
            _ = writeln!(body, "{} = inputs[{index}u * COLUMN + lane];", place(slot));
        }
        for &slot in &self.plan.zeros {
            _ = writeln!(body, "{} = Value();", place(slot));
        }
        for (index, steps) in self.plan.steps.chunks(WINDOW).enumerate() {
            let (code, binding, count) = (format!("code{index}"), index + 2, steps.len());
            let kind = format!("array<vec4u, {}>", WINDOW + 1);
            _ = writeln!(
                bindings,
                "@group(0) @binding({binding}) var<uniform> {code}: {kind};"
            );
            _ = writeln!(
                body,
                "next = {code}[0]; for (var i = 0u; i < {count}u; i += 2u) {{
                    let second = {code}[i + 1u]; x = execute(next, x);
                    next = {code}[i + 2u]; x = execute(second, x); }}"
            );
        }
        for (index, &slot) in self.plan.outputs.iter().enumerate() {
            _ = writeln!(body, "outputs[{index}u * COLUMN + lane] = {};", place(slot));
        }
        format!(
            "{bindings}@compute @workgroup_size(THREADS)
            fn main(@builtin(global_invocation_id) id: vec3u) {{
                let lane = lane_of(id); thread = id.x % THREADS; var x: Value; var next: vec4u;
                {body}
            }}"
        )
    }
}

/// The graph's data flow as FMAG instructions, which the planner takes, and a tag for each.
fn as_instructions(graph: &Graph) -> Result<(Program, Vec<u32>)> {
    // Register 0 and up are the inputs and outputs, then comes a zero, then one for each node.
    let zero = graph.inputs.max(graph.outputs.len());
    let mut homes = Vec::from_iter(zero + 1..=zero + graph.nodes.len());
    let mut nodes = graph.nodes.clone();
    for (register, &output) in graph.outputs.iter().enumerate() {
        // An output is made in its register if the input there is no longer needed, and else copied.
        let is_free_after = |index: usize| {
            let mut later = graph.nodes[index + 1..]
                .iter()
                .flat_map(|node| &node.operands);
            let input = Value::Input(register);
            !later.any(|&value| value == input) && !graph.outputs.contains(&input)
        };
        match output {
            Value::Node(index) if homes[index] > zero && is_free_after(index) => {
                homes[index] = register;
            }
            Value::Input(index) if index == register => {}
            _ => {
                let operands = [Value::ZERO, Value::ZERO, output];
                nodes.push(Node {
                    operation: Operation::FMA,
                    operands,
                });
                homes.push(register);
            }
        }
    }
    u16::try_from(zero + nodes.len()).context("it has too many operations")?;
    let register = |index: usize| Register(index as u16);
    let operand = |value| match value {
        Value::Input(index) => Operand::Register(register(index)),
        Value::Node(index) => Operand::Register(register(homes[index])),
        Value::Constant(bits) => Operand::Literal(f32::from_bits(bits).clamp(f32::MIN, f32::MAX)),
    };
    let (mut code, mut tags) = (Vec::<Instruction>::new(), Vec::new());
    for (node, &home) in nodes.iter().zip(&homes) {
        let [a, b, c] = node.operands.map(operand);
        // The planner would swap these anyway, without saying so.
        let is_swapped = a.register().is_none() || b.register() == code.last().map(|last| last.d);
        let is_swapped = is_swapped && b.register().is_some();
        let (a, b) = if is_swapped { (b, a) } else { (a, b) };
        let (d, a) = (register(home), a.register().unwrap_or(register(zero)));
        code.push(Instruction {
            d,
            a,
            b,
            c,
            guard: Operand::ALWAYS,
        });
        tags.push((node.operation.0 as u32) << 16 | (u32::from(is_swapped) * SWAPPED));
    }
    let signature = Signature::scalars("", graph.inputs, graph.outputs.len());
    Ok((Program::fitted(signature, code)?, tags))
}
