//! A program without its literals, and the straight-line WGSL of each of its pieces.
//!
//! A driver that sees a literal cancels `(x + k) - k`, merges factors and drops zeros. So the
//! shader reads every one from a buffer, and also the zero that registers start from.

use std::collections::HashSet;
use std::fmt::Write;
use std::ops::Range;

use fmag_bytecode::Program;
use fmag_vm::plan::{Life, assign_slots};

use crate::Mode;
use crate::host::dataflow::{Dataflow, Value};
use crate::host::upload::{Code, DISPATCH_WGSL, Layout, THREADS};

/// The most lines in a piece. A driver's time grows faster than a shader's length.
const PIECE_LINES: usize = 1536;

/// What stands for a literal that has a word of its own.
const HIDDEN: Value = Value::Bound(0);

/// The factors and addends that make an instruction a sum, a product or a copy. They are half of
/// all literals, so they share four words, which a thread keeps in registers.
const UNITS: [f32; 4] = [0.0, -0.0, 1.0, -1.0];

/// All that a baked shader depends on. Its lines are the nodes, and then the outputs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flow {
    dataflow: Dataflow,
    pieces: Vec<Range<usize>>,
    /// For each node whose result a later piece reads, the scratch slot where that waits.
    slots: Vec<Option<u32>>,
}

impl Flow {
    /// The flow, for a device whose uniform buffers hold `window_steps` vectors, and its literals.
    /// Each piece has the units, and then its other literals in the order of their use.
    pub fn new(program: &Program, window_steps: usize) -> (Self, Layout, Code) {
        let mut dataflow = Dataflow::new(program);
        let mut last_reads = dataflow.last_reads();
        last_reads.extend((last_reads.len()..).take(dataflow.outputs.len()));
        // A line has at most two literals, so a piece's fit its window.
        let pieces = cut(&last_reads, PIECE_LINES.min(window_steps));
        let (mut code, mut placed) = (Code::default(), Vec::new());
        let (mut waiting, mut lives) = (Vec::new(), Vec::new());
        let mut nodes = dataflow.nodes.iter_mut();
        for lines in &pieces {
            placed.push(code.start_piece(lines.start, lines.len()));
            code.words.extend(UNITS.map(f32::to_bits));
            for (index, node) in lines.clone().zip(&mut nodes) {
                for (place, operand) in node.operands.iter_mut().enumerate() {
                    // An addend of 1 is a constant like any other.
                    let is_unit = unit(*operand).is_some_and(|unit| place == 1 || unit < 2);
                    if operand.is_literal() && !is_unit {
                        code.push(std::mem::replace(operand, HIDDEN));
                    }
                }
                if last_reads[index] >= lines.end {
                    waiting.push(index);
                    lives.push(Life::new(index, last_reads[index]));
                }
            }
        }
        let (assigned, count) = assign_slots(&lives, 0);
        let mut slots = vec![None; last_reads.len()];
        for (index, slot) in waiting.into_iter().zip(assigned) {
            slots[index] = Some(slot);
        }
        let layout = Layout {
            mode: Mode::Shared,
            // Two rows share the loading of each literal.
            rows_per_lane: 2,
            turns: 1,
            pieces: placed,
            scratch_columns: if count > 0 { count as usize + 1 } else { 0 },
            stride: 0,
            saved_slots: 0,
        };
        let flow = Self {
            dataflow,
            pieces,
            slots,
        };
        (flow, layout, code)
    }

    pub fn lines(&self) -> usize {
        self.slots.len()
    }

    pub fn pieces(&self) -> usize {
        self.pieces.len()
    }

    pub fn source(&self, piece: usize) -> String {
        let mut writer = Writer {
            flow: self,
            lines: self.pieces[piece].clone(),
            body: String::new(),
            literals: UNITS.len(),
            loaded: HashSet::new(),
        };
        writer.lines.clone().for_each(|index| writer.line(index));
        format!(
            "alias Value = vec2f;
            {DISPATCH_WGSL}
            @group(0) @binding(1) var<uniform> literals: array<vec4f, {}>;
            @compute @workgroup_size({THREADS})
            fn main(@builtin(global_invocation_id) id: vec3u) {{
                lane = id.x;
                if lane >= dispatch.lanes {{ return; }}
                let k0 = literals[0];
                {}
            }}",
            writer.literals.div_ceil(4),
            writer.body,
        )
    }

    fn waiting_place(&self, line: usize) -> Option<String> {
        Some(format!("scratch[scratch_index({})]", self.slots[line]?))
    }
}

/// One piece, part of the way through its text.
struct Writer<'a> {
    flow: &'a Flow,
    lines: Range<usize>,
    body: String,
    literals: usize,
    loaded: HashSet<Value>,
}

impl Writer<'_> {
    fn line(&mut self, index: usize) {
        let Dataflow { nodes, outputs, .. } = &self.flow.dataflow;
        let Some(node) = nodes.get(index) else {
            let output = index - nodes.len();
            let name = self.name(outputs[output]);
            _ = writeln!(self.body, "outputs[column_index({output})] = {name};");
            return;
        };
        let names = Vec::from_iter(node.operands.iter().map(|&it| self.name(it)));
        _ = writeln!(
            self.body,
            "let v{index} = {};",
            node.operation.spell(&names)
        );
        if let Some(place) = self.flow.waiting_place(index) {
            _ = writeln!(self.body, "{place} = v{index};");
        }
    }

    /// The WGSL for an operand, which is loaded first if need be.
    fn name(&mut self, value: Value) -> String {
        let (name, place) = match value {
            Value::Zero => return literal(0),
            Value::Literal(_) => return literal(unit(value).expect("the others are hidden")),
            Value::Bound(_) => {
                // naga's time grows with the square of the expressions, so four share their load.
                let (index, vector) = (self.literals, self.literals / 4);
                if index % 4 == 0 {
                    _ = writeln!(self.body, "let k{vector} = literals[{vector}];");
                }
                self.literals += 1;
                return literal(index);
            }
            Value::Input(input) => (
                format!("x{input}"),
                format!("inputs[column_index({input})]"),
            ),
            Value::Result(line) if line >= self.lines.start => return format!("v{line}"),
            Value::Result(line) => {
                let place = self.flow.waiting_place(line);
                (format!("v{line}"), place.expect("a later piece reads it"))
            }
        };
        if self.loaded.insert(value) {
            _ = writeln!(self.body, "let {name} = {place};");
        }
        name
    }
}

fn unit(value: Value) -> Option<usize> {
    (UNITS.iter()).position(|unit| value == Value::Literal(unit.to_bits()))
}

fn literal(index: usize) -> String {
    format!("k{}.{}", index / 4, ["xx", "yy", "zz", "ww"][index % 4])
}

/// Pieces of up to `longest` lines. Each ends where the fewest values must wait for a later one.
fn cut(last_reads: &[usize], longest: usize) -> Vec<Range<usize>> {
    let mut deaths = vec![0; last_reads.len()];
    last_reads.iter().for_each(|&line| deaths[line] += 1);
    let alive = deaths.iter().scan(0, |alive: &mut usize, deaths| {
        *alive = *alive + 1 - deaths;
        Some(*alive)
    });
    let alive_after = Vec::from_iter(alive);
    let (mut pieces, mut start) = (Vec::new(), 0);
    while last_reads.len() - start > longest {
        let ends = (start + longest * 3 / 4..=start + longest).rev();
        let end = ends.min_by_key(|end| alive_after[end - 1]);
        let end = end.expect("the range holds its end");
        pieces.push(start..end);
        start = end;
    }
    pieces.push(start..last_reads.len());
    pieces
}
