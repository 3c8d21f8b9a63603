use fmag_bytecode::{
    Estimates, InputError, Instruction, Operand, Parameter, Program, Register, Signature,
    ValidationError,
};

use crate::program;

fn reads(line: &str) -> Vec<u16> {
    let step = program(0, 0, line).code()[0];
    step.reads().map(|register| register.0).collect()
}

#[test]
fn an_instruction_reads_its_destination_unless_the_guard_is_a_positive_literal() {
    assert_eq!(reads("%r0 = fmag %r1, %r2, %r3, %r4"), [1, 2, 3, 4, 0]);
    assert_eq!(reads("%r0 = fmag %r1, 2, 3, 1"), [1]);
    assert_eq!(reads("%r0 = fmag %r1, 2, 3, 0"), [1, 0]);
    assert_eq!(reads("%r0 = fmag %r1, 2, 3, -1"), [1, 0]);
}

#[test]
fn the_operation_is_fused_and_a_nan_guard_is_false() {
    let x = 1.0 + f32::EPSILON;
    let error = fmag_bytecode::fmag(x, x, -(x * x), 7.0, 1.0);
    assert_eq!(error, f32::EPSILON * f32::EPSILON);
    assert_eq!(fmag_bytecode::fmag(x, x, x, 7.0, f32::NAN), 7.0);
}

#[test]
fn depth_follows_guards_and_fallbacks() {
    let depth = |last: &str| program(1, 1, &format!("%r1 = fmag %r0, 2, 0, 1\n{last}")).depth();
    assert_eq!(depth("%r1 = fmag %r0, 2, 0, 1"), 1);
    assert_eq!(depth("%r1 = fmag %r0, 2, 0, %r0"), 2);
    assert_eq!(depth("%r0 = fmag %r0, 2, 0, %r1"), 2);
}

#[test]
fn pressure_counts_the_values_still_needed() {
    let code = "%r2 = fmag %r0, %r1, 0, 1\n%r2 = fmag %r1, 2, 0, %r0\n%r0 = fmag %r2, 1, 0, 1";
    let program = program(2, 1, code);
    assert_eq!(program.pressure(), [3, 1, 1]);
    assert_eq!(program.live_after(0), [true, true, false]);
    assert_eq!(program.live_after(2), [false, false, true]);
}

#[test]
fn a_first_zero_is_not_live() {
    let code = "%r0 = fmag %r0, 2, 0, 1\n%r1 = fmag %r2, 0, 5, %r0\n%r0 = fmag %r0, %r1, 0, 1";
    let program = program(1, 1, code);
    assert_eq!(program.pressure(), [1, 2, 1]);
    assert_eq!(program.live_after(0), [true, false, false]);
    assert_eq!(program.live_after(2), [true, true, false]);
}

#[test]
fn estimates_follow_the_interpreter_size() {
    let figures = |registers| {
        let estimates = Estimates::new(registers, 0);
        let size = estimates.interpreter_registers;
        (
            size,
            estimates.occupancy_warps,
            estimates.slowdown.is_some(),
        )
    };
    assert_eq!(figures(0), (8, 64, true));
    assert_eq!(figures(32), (32, 64, true));
    assert_eq!(figures(33), (64, 32, true));
    assert_eq!(figures(1000), (1024, 2, false));
    assert_eq!(Estimates::new(1, 10).latency_cycles, 40);
}

#[test]
fn inputs_must_keep_their_promise() {
    let mut signature = Signature::scalars("f", 1, 1);
    let uv = Parameter::new("uv", 2).with_range(0.0, 1.0);
    signature.parameters.push(uv);
    assert_eq!(signature.check_inputs(&[f32::NAN, -0.0, 1.0]), Ok(()));
    let error = signature.check_inputs(&[0.0, 0.5, 1.5]).unwrap_err();
    assert_eq!(
        error.to_string(),
        "`uv.y` is 1.5, outside its @range(0.0, 1.0)"
    );
    assert!(signature.check_inputs(&[0.0, f32::NAN, 0.0]).is_err());
    let (expected, found) = (3, 0);
    assert_eq!(
        signature.check_inputs(&[]),
        Err(InputError::Count { expected, found })
    );
}

#[test]
fn the_validator_checks_every_operand() {
    let (low, high) = (Register(0), Register(1));
    let good = Instruction {
        d: low,
        a: low,
        b: Operand::ALWAYS,
        c: Operand::ALWAYS,
        guard: Operand::ALWAYS,
    };
    let validate = |step| Program::new(Signature::scalars("f", 1, 1), 1, vec![step]);
    assert!(validate(good).is_ok());
    assert!(validate(Instruction { d: high, ..good }).is_err());
    assert!(validate(Instruction { a: high, ..good }).is_err());
    for bad in [Operand::Register(high), Operand::Literal(f32::INFINITY)] {
        assert!(validate(Instruction { b: bad, ..good }).is_err());
        assert!(validate(Instruction { c: bad, ..good }).is_err());
        assert!(validate(Instruction { guard: bad, ..good }).is_err());
    }
    let cramped = Program::new(Signature::scalars("f", 1, 2), 1, Vec::new());
    assert!(matches!(
        cramped,
        Err(ValidationError::TooFewRegisters { .. })
    ));
}
