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
    for (steps, other_work) in [(2, 199), (30, 1)] {
        let source = spread("", steps, other_work);
        let chosen = build(&source, Options::default());
        for limit in [8, 16] {
            let fitted = build(&source, Options::default().with_max_registers(Some(limit)));
            let sizes = [&chosen, &fitted].map(|it| (it.code().len(), it.registers()));
            assert!(time(&chosen) <= time(&fitted) * 1.06, "{sizes:?}");
        }
        sizes.push(chosen.estimates().interpreter_registers);
    }
    assert!(sizes[0] < sizes[1], "{sizes:?}");
}
