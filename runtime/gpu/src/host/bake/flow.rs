//! A program without its literals, and the straight-line WGSL of each of its pieces.
//!
//! A driver that sees a literal cancels `(x + k) - k`, merges factors and drops zeros. So the
//! shader reads every one from a buffer, and also the zero that registers start from.

use std::collections::HashSet;
use std::fmt::Write;
use std::ops::Range;

use fmag_bytecode::Program;
use fmag_vm::plan::{Forwarding, Plan, Rules, Source};

use crate::Mode;
use crate::host::upload::{DISPATCH_WGSL, Layout, OFFSET_ALIGNMENT, Piece, THREADS};

/// The most lines in a piece. A driver's time grows faster than a shader's length.
const PIECE_LINES: usize = 1024;

/// None of these looks at a literal's value, so a program's flow outlasts an edit of one.
const RULES: Rules = Rules {
    forwarding: Forwarding::Nothing,
    fast_slots: 0,
    extrema: false,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Value {
    Input(u32),
    /// The result of the line with this number.
    Result(u32),
    Zero,
    /// The next literal of the piece.
    Literal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Line {
    /// `a`, `b` and `c`, and the slot where the result waits for a later piece.
    Fma([Value; 3], u32),
    /// The same with a guard and a fallback.
    Guarded([Value; 5], u32),
    Output([Value; 1], u32),
}

impl Line {
    fn operands(&self) -> &[Value] {
        match self {
            Self::Fma(operands, _) => operands,
            Self::Guarded(operands, _) => operands,
            Self::Output(operands, _) => operands,
        }
    }
}

/// All that a baked shader depends on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flow {
    lines: Vec<Line>,
    /// For each line, the last one that reads its result.
    last_reads: Vec<usize>,
    pieces: Vec<Range<usize>>,
    slots: usize,
}

/// A flow's literals, as its shaders read them.
pub struct Literals {
    pub layout: Layout,
    pub words: Vec<u32>,
    /// The words that binding writes, each with its result of the setup program.
    pub bindable: Vec<(usize, usize)>,
}

impl Flow {
    /// The flow, for a device whose uniform buffers hold `window_steps` vectors, and its literals.
    pub fn new(program: &Program, window_steps: usize) -> (Self, Literals) {
        let plan = Plan::new(program, RULES);
        let mut slots = vec![Value::Zero; plan.slots as usize];
        for (index, &slot) in (0..).zip(&plan.inputs) {
            slots[slot as usize] = Value::Input(index);
        }
        let (mut lines, mut literals) = (Vec::new(), Vec::new());
        for (index, step) in plan.steps.iter().enumerate() {
            let mut value = |source| match source {
                Source::Slot(slot) => slots[slot as usize],
                literal => {
                    literals.push((index, literal));
                    Value::Literal
                }
            };
            let [a, b, c] = [step.a, step.b, step.c].map(&mut value);
            let slot = step.store.expect("nothing is forwarded");
            lines.push(match step.guard {
                None => Line::Fma([a, b, c], slot),
                Some(guard) => {
                    let tested = value(guard.tested().expect("the rules allow no extrema"));
                    Line::Guarded([a, b, c, tested, value(guard.fallback)], slot)
                }
            });
            slots[slot as usize] = Value::Result(index as u32);
        }
        let output = |(index, &slot): (u32, &u32)| Line::Output([slots[slot as usize]], index);
        lines.extend((0..).zip(&plan.outputs).map(output));
        let last_reads = last_reads(&lines);
        let flow = Self {
            // A line has at most three literals.
            pieces: cut(&last_reads, PIECE_LINES.min(window_steps)),
            lines,
            last_reads,
            slots: slots.len(),
        };
        let literals = flow.place(&literals);
        (flow, literals)
    }

    pub fn lines(&self) -> usize {
        self.lines.len()
    }

    pub fn pieces(&self) -> usize {
        self.pieces.len()
    }

    /// Each piece has a zero, and then its literals in the order of their use.
    fn place(&self, literals: &[(usize, Source)]) -> Literals {
        let (mut words, mut bindable, mut pieces) = (Vec::new(), Vec::new(), Vec::new());
        let mut literals = literals.iter().peekable();
        for lines in &self.pieces {
            let aligned = words.len().next_multiple_of(OFFSET_ALIGNMENT / 4);
            words.resize(aligned + 1, 0);
            pieces.push(Piece {
                first_step: lines.start,
                steps: lines.len(),
                offset: aligned * 4,
            });
            while let Some(&(_, source)) = literals.next_if(|(line, _)| lines.contains(line)) {
                words.push(match source {
                    Source::Literal(value) => value.to_bits(),
                    Source::Bound(result) => {
                        bindable.push((words.len(), result as usize));
                        0
                    }
                    Source::Previous | Source::Slot(_) => unreachable!("it is a literal"),
                });
            }
        }
        let layout = Layout {
            mode: Mode::Shared,
            rows_per_lane: 1,
            scratch_columns: if pieces.len() > 1 { self.slots + 1 } else { 0 },
            pieces,
            stride: 0,
            saved_slots: 0,
        };
        Literals {
            layout,
            words,
            bindable,
        }
    }

    pub fn source(&self, piece: usize) -> String {
        let lines = self.pieces[piece].clone();
        let (mut body, mut literals, mut loaded) = (String::new(), 0, HashSet::new());
        for index in lines.clone() {
            let line = self.lines[index];
            let name = |&value: &Value| {
                let (name, place) = match value {
                    Value::Zero => return "literals[0].x".to_owned(),
                    Value::Literal => {
                        literals += 1;
                        return format!("literals[{}][{}]", literals / 4, literals % 4);
                    }
                    Value::Input(input) => (
                        format!("x{input}"),
                        format!("inputs[column_index({input})]"),
                    ),
                    Value::Result(line) if line as usize >= lines.start => {
                        return format!("v{line}");
                    }
                    Value::Result(line) => (format!("v{line}"), self.waiting_place(line as usize)),
                };
                if loaded.insert(value) {
                    _ = writeln!(body, "let {name} = {place};");
                }
                name
            };
            let names = Vec::from_iter(line.operands().iter().map(name));
            let fma = || format!("fma({})", names[..3].join(", "));
            _ = match line {
                Line::Fma(..) => writeln!(body, "let v{index} = {};", fma()),
                Line::Guarded(..) => {
                    let (guard, fallback) = (&names[3], &names[4]);
                    writeln!(
                        body,
                        "let v{index} = select({fallback}, {}, {guard} > 0);",
                        fma()
                    )
                }
                Line::Output(_, output) => {
                    writeln!(body, "outputs[column_index({output})] = {};", names[0])
                }
            };
            if self.last_reads[index] >= lines.end {
                _ = writeln!(body, "{} = v{index};", self.waiting_place(index));
            }
        }
        format!(
            "alias Value = f32;
            {DISPATCH_WGSL}
            @group(0) @binding(1) var<uniform> literals: array<vec4f, {}>;
            @compute @workgroup_size({THREADS})
            fn main(@builtin(global_invocation_id) id: vec3u) {{
                lane = id.x;
                if lane >= dispatch.lanes {{ return; }}
                {body}
            }}",
            literals / 4 + 1,
        )
    }

    fn waiting_place(&self, line: usize) -> String {
        let (Line::Fma(_, slot) | Line::Guarded(_, slot) | Line::Output(_, slot)) =
            self.lines[line];
        format!("scratch[scratch_index({slot})]")
    }
}

fn last_reads(lines: &[Line]) -> Vec<usize> {
    let mut last_reads = Vec::from_iter(0..lines.len());
    for (index, line) in lines.iter().enumerate() {
        for operand in line.operands() {
            if let Value::Result(read) = *operand {
                last_reads[read as usize] = index;
            }
        }
    }
    last_reads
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
