//! The lengths that the library promises, and the baseline that keeps every cost from growing.

use std::collections::HashMap;
use std::fs;

use fmag_library_tests::{ANY, Interval, Mode, ROUTINES, Workbench};

use crate::functions::{self, Cost, cost};
use crate::{examples, repository};

/// An expression, the ranges of `x` and `y`, and the most instructions in strict and in fast math.
#[rustfmt::skip]
const IDIOMS: &[(&str, [Interval; 2], [usize; 2])] = &[
    ("clamp(x, y, 2)", [ANY; 2], [4, 4]),
    ("x / y", [ANY; 2], [31, 26]),
    ("atan2(x, y)", [ANY; 2], [46, 41]),
    ("pow(y, x)", [ANY; 2], [59, 53]),
    ("x / 8", [ANY; 2], [1, 1]),
    ("x / 3", [ANY; 2], [2, 1]),
    ("1 / (1 + x * x)", [(-1.0, 1.0), ANY], [11, 7]),
    ("1 / x + y / x", [ANY; 2], [35, 26]),
    ("pow(x, 2)", [ANY; 2], [1, 1]),
    ("pow(x, 5)", [ANY; 2], [3, 3]),
    ("pow(x, 1.5)", [(0.0, 1.0), ANY], [34, 29]),
    ("1 / sqrt(x)", [ANY; 2], [64, 29]),
    ("1 / sqrt(x)", [(1.0, 2.0), ANY], [20, 7]),
    ("x / length(f32x2(x, y))", [ANY; 2], [65, 31]),
    ("1 / (1 + 2 * x * x)", [(-1.0, 1.0), ANY], [13, 10]),
    ("x * (y > 0 ? 2 : 1)", [ANY; 2], [1, 1]),
    ("x + (y > 0 ? 1 : 0)", [ANY; 2], [1, 1]),
    ("x * step(0.5, y)", [ANY; 2], [4, 2]),
    ("x > 1 ? sin(x) : y > 1 ? sin(y) : sin(x * y)", [ANY; 2], [18, 17]),
    ("x > y ? sqrt(x) : sqrt(y)", [ANY; 2], [36, 31]),
    ("mod(x, 2)", [(-100.0, 100.0), ANY], [6, 6]),
    ("saturate(0.5 + 0.5 * sin(x))", [ANY; 2], [14, 12]),
    ("length(f32x2(x * 8 - 2.5, y * 8 + 3))", [(-1.0, 1.0); 2], [34, 26]),
];

#[test]
fn lengths_meet_their_targets() {
    let mut bench = Workbench::default();
    let mut targets = IDIOMS
        .iter()
        .map(|&(call, ranges, most)| (call, ranges.to_vec(), most))
        .collect::<Vec<_>>();
    for routine in ROUTINES {
        let lengths = [routine.length]
            .into_iter()
            .chain(routine.variants.iter().map(|it| Some(it.1)));
        for (index, (ranges, length)) in routine.ranges().zip(lengths).enumerate() {
            let strict = |fast| if index == 0 { fast + 5 } else { usize::MAX };
            targets.extend(length.map(|fast| (routine.call, ranges, [strict(fast), fast])));
        }
    }
    let mut complaints = String::new();
    for (call, ranges, most) in targets {
        let found = Mode::ALL.map(|mode| bench.expression(call, &ranges, mode).code().len());
        if found[0] > most[0] || found[1] > most[1] {
            complaints += &format!("{call} for {ranges:?} takes {found:?}, not {most:?}\n");
        }
    }
    assert!(complaints.is_empty(), "{complaints}");
}

/// The name of each thing in the baseline, and its cost in strict and in fast math.
fn current_costs() -> Vec<(String, [Cost; 2])> {
    let functions = functions::public().iter();
    let mut costs: Vec<_> = functions
        .map(|it| (it.signature.clone(), it.costs))
        .collect();
    let mut bench = Workbench::default();
    for routine in ROUTINES {
        for ranges in routine.ranges().skip(1) {
            let name = format!("{} for x in {:?}", routine.call, ranges[0]);
            costs.push((
                name,
                Mode::ALL.map(|mode| cost(&bench.expression(routine.call, &ranges, mode))),
            ));
        }
    }
    for name in examples::names() {
        let both = Mode::ALL.map(|mode| cost(&examples::build(&name, "main", mode)));
        costs.push((format!("examples/{name}"), both));
    }
    costs
}

fn figures([strict, fast]: [Cost; 2]) -> [usize; 4] {
    [strict.0, strict.1, fast.0, fast.1]
}

#[test]
fn nothing_costs_more_than_the_baseline() {
    let path = repository("tests/library/costs.txt");
    let costs = current_costs();
    if std::env::var_os("UPDATE_EXPECT").is_some() {
        let header =
            "# Instructions and registers in strict math, then in fast math. None may grow.\n";
        let line = |(name, costs): &(String, _)| {
            format!(
                "{}  {name}\n",
                figures(*costs).map(|it| format!("{it:6}")).concat()
            )
        };
        fs::write(
            &path,
            header.to_owned() + &costs.iter().map(line).collect::<String>(),
        )
        .unwrap();
    }
    let text = fs::read_to_string(path).unwrap();
    let baseline: HashMap<_, _> = text.lines().skip(1).map(parse_line).collect();
    let mut complaints = String::new();
    for (name, costs) in costs {
        let (now, before) = (figures(costs), baseline.get(&name));
        if before.is_none_or(|before| now.iter().zip(before).any(|(now, before)| now > before)) {
            complaints += &format!("{name} costs {now:?}; the baseline has {before:?}\n");
        }
    }
    assert!(
        complaints.is_empty(),
        "{complaints}To accept this, run again with UPDATE_EXPECT=1."
    );
}

fn parse_line(line: &str) -> (String, Vec<usize>) {
    let mut words = line.split_whitespace();
    let figures = words
        .by_ref()
        .take(4)
        .map(|it| it.parse().unwrap())
        .collect();
    (words.collect::<Vec<_>>().join(" "), figures)
}
