//! The choice between length and registers.

use fmag_bytecode::Program;
use fmag_lang::Options;

use crate::idioms::build;

/// Keeps twenty values for a second use. Each takes `steps` instructions to make again.
fn spread(attribute: &str, steps: usize, other_work: usize) -> String {
    let each = |term: &dyn Fn(usize) -> String| (0..20).map(term).collect::<String>();
    let values = each(&|i| format!("let v{i} = slow(x + {i}.5, {steps});"));
    let sum = each(&|i| format!(" + v{i}"));
    let product = each(&|i| format!(" * (v{i} - m)"));
    format!(
        "fn slow(x: f32, steps: f32) -> f32 {{
            var y = x;
            for i in 1..200 {{ if i < steps {{ y = fma(y, y, -0.5); }} }}
            return y;
        }}
        {attribute} fn main(x: f32) -> f32 {{
            {values} let m = slow(0{sum}, {other_work}); return 1{product};
        }}"
    )
}

fn time(program: &Program) -> f32 {
    program.code().len() as f32 * program.estimates().slowdown.unwrap()
}

#[test]
fn the_interpreter_is_chosen_by_its_measured_speed() {
    let mut sizes = Vec::new();
    for (steps, other_work) in [(2, 199), (8, 199), (30, 1)] {
        let source = spread("", steps, other_work);
        let chosen = build(&source, Options::default());
        for limit in [8, 16] {
            let fitted = build(&source, Options::default().with_max_registers(Some(limit)));
            let sizes = [&chosen, &fitted].map(|it| (it.code().len(), it.registers()));
            assert!(time(&chosen) <= time(&fitted) * 1.06, "{sizes:?}");
        }
        sizes.push(chosen.estimates().interpreter_registers);
    }
    assert!(sizes[0] < sizes[2], "{sizes:?}");
}

#[test]
fn a_budget_is_a_limit_that_the_search_meets() {
    let size = |attribute: &str, steps| {
        let program = build(&spread(attribute, steps, 199), Options::default());
        (program.code().len(), program.registers())
    };
    let (shortest, wide) = size("", 30);
    let (longer, narrow) = size("@budget(registers = 12)", 30);
    assert!(wide > 16 && narrow <= 12 && longer > shortest);

    let (length, narrow) = size("", 2);
    let (shorter, wide) = size(&format!("@budget(instructions = {})", length - 1), 2);
    assert!(shorter < length && wide > narrow);
}

#[test]
fn sums_in_one_loop_keep_pace_with_it() {
    let source = "@fast fn main(x: f32, y: f32) -> f32x3 {
        var sum = f32x3(x, y, 0);
        for i in 1..40 {
            let wave = f32x2(sin(x * i), cos(y * i));
            sum += wave.xyx * f32x3(0.5, 0.25, 1.5) + wave.yxy * (i + 2);
        }
        return sum + x;
    }";
    let program = build(source, Options::default());
    assert!(program.registers() <= 16, "{}", program.registers());
    // Two waves of at most 13 instructions and six terms in each round, with nothing made twice.
    assert!(program.code().len() <= 39 * 34, "{}", program.code().len());
}

#[test]
fn a_uniform_factor_of_several_numbers_is_loaded_once() {
    let source = "fn main(v: f32x4, @uniform time: f32) -> f32x4 {
        return fma(f32x4(0.1, 0.2, 0.3, 0.4), time, v);
    }";
    assert_eq!(build(source, Options::default()).code().len(), 5);
}
