//! A program for each lane, against an opcode interpreter with programs of the same length.

use anyhow::Result;
use fmag_bench::table::{at_least, figure, heading};
use fmag_bench::{row, workload};
use fmag_bytecode::{Instruction, Operand, Program};

use super::bench::{Bench, DISTINCT_ROWS, Rows, wgsl_header};
use super::native::{Operation, wgsl_switch};

const PROGRAMS: u32 = 64;
const REGISTERS: usize = 16;

/// The rival's operations, which are equally likely.
const OPERATIONS: [&str; 12] = [
    "add", "sub", "mul", "fma", "min", "max", "select", "div", "sqrt", "sin", "exp2", "abs",
];

/// The operands of an FMAG instruction, under another operation.
type Step = (usize, Instruction);

pub fn run(bench: &Bench) -> Result<()> {
    let rng = &mut fastrand::Rng::with_seed(1);
    let programs = (0..PROGRAMS).map(|seed| workload::random(seed.into(), REGISTERS));
    let programs: Vec<Program> = programs.collect();
    let indices = Vec::from_iter((0..DISTINCT_ROWS).map(|_| rng.u32(..PROGRAMS)));
    let mut with_opcodes = |program: &Program| {
        Vec::from_iter(
            program
                .code()
                .iter()
                .map(|&it| (rng.usize(..OPERATIONS.len()), it)),
        )
    };
    let rivals: Vec<Vec<Step>> = programs.iter().map(&mut with_opcodes).collect();
    let rows = bench.rows(&programs[0]);
    let ours = bench.time_engine(&rows, &programs, &indices)?;
    let theirs = time_opcodes(bench, &rows, &rivals, &indices)?;
    heading(
        &format!(
            "{PROGRAMS} programs of 256 random instructions and {REGISTERS} registers, mixed \
             among the lanes, 10^9 lane-instructions a second"
        ),
        &["FMAG", "Opcodes", "Ratio (2.5x)"],
    );
    let rate = |seconds: f64| figure(programs[0].code().len() as f64 / seconds / 1e9);
    row!(rate(ours), rate(theirs), at_least(theirs / ours, 2.5));
    Ok(())
}

fn time_opcodes(
    bench: &Bench,
    rows: &Rows,
    programs: &[Vec<Step>],
    indices: &[u32],
) -> Result<f64> {
    let operations = OPERATIONS.map(|name| Operation::named(name).expect("it is in the table"));
    let source = format!(
        "{}const REGISTERS = {REGISTERS}u; const PROGRAMS = {PROGRAMS}u;\n{}{}",
        wgsl_header(rows, 1),
        wgsl_switch(&operations),
        include_str!("per_lane.wgsl"),
    );
    // SAFETY: every register, program index and row that it is given is in range.
    let kernel = unsafe { bench.application.trusted_wgsl(&source) };
    let indices_buffer = bench.repeated(rows, indices);
    let time = |length: usize| {
        let words = |at: usize| {
            programs
                .iter()
                .map(move |steps| encode(steps[at / 3])[at % 3])
        };
        let code = (0..3 * length).flat_map(words);
        let code = Vec::from_iter(code.chain([0; 4 * 3 * PROGRAMS as usize]));
        let code = bench.application.buffer(&code);
        bench.time_kernel(rows, &kernel, 1, &[&code, &indices_buffer])
    };
    // Long random programs are chaotic, so only their beginnings can be checked.
    const CHECKED_STEPS: usize = 12;
    time(CHECKED_STEPS)?;
    let expected = rows.values.chunks(3).zip(indices).map(|(inputs, &index)| {
        let mut r = inputs.to_vec();
        r.resize(REGISTERS, 0.0);
        for &(opcode, Instruction { d, a, b, c, .. }) in &programs[index as usize][..CHECKED_STEPS]
        {
            r[d.index()] = operations[opcode].apply([r[a.index()], b.value(&r), c.value(&r)]);
        }
        r[0]
    });
    bench.check_near(rows, "the opcode interpreter", &Vec::from_iter(expected))?;
    time(programs[0].len())
}

fn encode((opcode, instruction): Step) -> [u32; 3] {
    let [(b, has_b), (c, has_c)] = [instruction.b, instruction.c].map(|operand| match operand {
        Operand::Register(register) => (register.0.into(), 1),
        Operand::Literal(value) => (value.to_bits(), 0),
    });
    let [a, d] = [instruction.a, instruction.d].map(|register| u32::from(register.0));
    [
        b,
        c,
        opcode as u32 | has_b << 8 | has_c << 9 | a << 16 | d << 24,
    ]
}
