//! Loops that are left in several ways.

use fmag_lang::Options;

use crate::idioms::build;

/// What one statement of a round does to the position `t`, the sum `s` and the step `d`.
type Step = fn(t: &mut f32, s: &mut f32, d: f32) -> Option<Exit>;

enum Exit {
    Return(f32),
    Break,
    Continue,
}

const STATEMENTS: [(&str, Step); 10] = [
    ("if d < 0.3 { return t; }", |t, _, d| {
        (d < 0.3).then_some(Exit::Return(*t))
    }),
    ("if t > 9 { break; }", |t, _, _| {
        (*t > 9.0).then_some(Exit::Break)
    }),
    ("if d > 1.5 { continue; }", |_, _, d| {
        (d > 1.5).then_some(Exit::Continue)
    }),
    ("if s <= 12 { s += d; } else { break; }", |_, s, d| {
        let goes_on = *s <= 12.0;
        *s += if goes_on { d } else { 0.0 };
        (!goes_on).then_some(Exit::Break)
    }),
    ("if t > 4 { if s < 2 { return s; } s -= 1; }", |t, s, _| {
        if *t > 4.0 && *s < 2.0 {
            return Some(Exit::Return(*s));
        }
        *s -= f32::from(*t > 4.0);
        None
    }),
    (
        "if d > 1 { if s > 8 { break; } } else if t > 7 { return -s; }",
        |t, s, d| match d > 1.0 {
            true => (*s > 8.0).then_some(Exit::Break),
            false => (*t > 7.0).then_some(Exit::Return(-*s)),
        },
    ),
    (
        "for _j in 0..5 { s += 0.25; if s > t { break; } if s < -3 { return d; } }",
        |t, s, d| {
            for _ in 0..5 {
                *s += 0.25;
                if *s > *t {
                    break;
                } else if *s < -3.0 {
                    return Some(Exit::Return(d));
                }
            }
            None
        },
    ),
    ("if d > 2 { t -= 1; continue; }", |t, _, d| {
        *t -= f32::from(d > 2.0);
        (d > 2.0).then_some(Exit::Continue)
    }),
    (
        "if d > 0.8 { t += d; if t > 11 { return t; } continue; }",
        |t, _, d| {
            (d > 0.8).then(|| {
                *t += d;
                if *t > 11.0 {
                    Exit::Return(*t)
                } else {
                    Exit::Continue
                }
            })
        },
    ),
    (
        "if d > 0.5 { if d > 3 { break; } t = 1; } else { t = 5; }",
        |t, _, d| {
            if d > 3.0 {
                return Some(Exit::Break);
            }
            *t = if d > 0.5 { 1.0 } else { 5.0 };
            None
        },
    ),
];

/// Two loops in a row, so that the second is reached through the first one's `break`.
fn source(statements: &[usize], rounds: usize) -> String {
    let body: String = statements.iter().map(|&it| STATEMENTS[it].0).collect();
    let march = format!("for _i in 0..{rounds} {{ let d = abs(t * k - 1); t += d; {body} }}");
    format!(
        "fn main(start: f32x2, k: f32) -> f32 {{
            var t = start.x; var s = start.y; {march} t -= 6; {march} return t - s;
        }}"
    )
}

fn expected(statements: &[usize], rounds: usize, [mut t, mut s, k]: [f32; 3]) -> f32 {
    for back in [0.0, 6.0] {
        t -= back;
        for _ in 0..rounds {
            let d = (t * k - 1.0).abs();
            t += d;
            let mut steps = statements.iter();
            match steps.find_map(|&it| STATEMENTS[it].1(&mut t, &mut s, d)) {
                Some(Exit::Return(value)) => return value,
                Some(Exit::Break) => break,
                Some(Exit::Continue) | None => {}
            }
        }
    }
    t - s
}

#[test]
fn no_mix_of_exits_makes_registers_grow_with_the_rounds() {
    let count = STATEMENTS.len();
    let pairs = (0..count * count).map(|it| vec![it / count, it % count]);
    let rng = &mut fastrand::Rng::with_seed(0);
    for statements in pairs.chain([Vec::from_iter(0..count)]) {
        let source = source(&statements, 24);
        let program = build(&source, Options::default());
        // All statements together keep more alive within one round.
        let most = if statements.len() > 2 { 22 } else { 20 };
        assert!(
            program.registers() <= most,
            "{}: {source}",
            program.registers()
        );
        for _ in 0..50 {
            let inputs = [
                rng.f32() * 8.0 - 2.0,
                rng.f32() * 16.0 - 6.0,
                rng.f32() - 0.5,
            ];
            let found = fmag_vm::evaluate(&program, &inputs).unwrap();
            assert_eq!(found, [expected(&statements, 24, inputs)], "{source}");
        }
    }
}

/// Here all that a round hands to the next goes through the merge at its end.
#[test]
fn a_march_with_continue_takes_few_registers_in_any_order() {
    let statements = [
        "if d > 50 { t += 1; continue; }",
        "if d < 0.001 { return t; }",
        "t += d;",
        "if t > 100 { break; }",
    ];
    let orders = (0..256).map(|it| [0, 2, 4, 6].map(|shift| (it >> shift) & 3));
    for order in orders.filter(|order| (0..4).all(|it| order.contains(&it))) {
        let body = order.map(|it| statements[it]).concat();
        let source = format!(
            "fn main(p: f32x3) -> f32 {{
                var t = 0;
                for _i in 0..64 {{ let d = abs(p.x + t * p.y) - p.z; {body} }}
                return t;
            }}"
        );
        let registers = build(&source, Options::default()).registers();
        assert!(registers <= 16, "{registers}: {source}");
    }
}
