//! The sequences in `sequences/` are what their first lines say.

use std::fs;
use std::path::Path;
use std::time::Duration;

use fmag_bytecode::{Program, assemble};
use fmag_superopt::{MathFunction, Options, Problem, Strategy, Tolerance, superoptimize};

/// A result, whose first line is the command that made it.
struct Recorded(String);

fn read(path: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("sequences");
    fs::read_to_string(folder.join(path)).unwrap()
}

impl Recorded {
    fn after(&self, word: &str) -> Option<&str> {
        let mut words = self.0.lines().next()?.split(' ');
        words.find(|&it| it == word).and(words.next())
    }

    fn number(&self, flag: &str) -> f64 {
        self.after(flag).map_or(0.0, |text| text.parse().unwrap())
    }

    fn start(&self) -> Program {
        assemble(&read(self.after("superopt").unwrap())).unwrap()
    }

    fn problem(&self, start: &Program) -> Problem {
        let (ulp, abs) = (self.number("--ulp"), self.number("--abs"));
        let exact_at = self
            .after("--exact-at")
            .into_iter()
            .flat_map(|list| list.split(','));
        let problem = match self.after("--against") {
            Some(name) => MathFunction::named(name).unwrap().problem(start),
            None => Problem::from_program(&self.start())
                .unwrap()
                .with_start(start),
        };
        let problem = problem.unwrap();
        let problem = problem.with_tolerance(Tolerance { ulp, abs }).unwrap();
        problem
            .with_exact_at(exact_at.map(|x| x.parse().unwrap()).collect())
            .unwrap()
    }

    fn options(&self, rounds: u64) -> Options<'static> {
        Options {
            strategy: Strategy::Stochastic,
            seed: self.number("--seed") as u64,
            rounds: Some(rounds),
            time_limit: Duration::MAX,
            verify_limit: Some(Duration::ZERO),
            ..Options::default()
        }
    }
}

#[test]
fn each_is_shorter_than_its_start_and_passes_the_samples() {
    for name in [
        "exp_m8_0_fast",
        "gelu",
        "log2_1_2",
        "quantize_to_f16",
        "rsqrt_1_2",
        "tanh",
        "tanh_fast",
        "tanh_saturating",
    ] {
        let recorded = Recorded(read(&format!("{name}.fasm")));
        let found = assemble(&recorded.0).unwrap();
        assert!(found.code().len() < recorded.start().code().len(), "{name}");
        let outcome = superoptimize(&recorded.problem(&found), &recorded.options(0));
        assert_eq!(outcome.unwrap().program, found);
    }
}

/// A change to the search can fail this. Then run the commands again, with new seeds if need be.
#[test]
fn the_quickest_command_still_gives_its_file() {
    let recorded = Recorded(read("log2_1_2.fasm"));
    let options = recorded.options(recorded.number("--rounds") as u64);
    let outcome = superoptimize(&recorded.problem(&recorded.start()), &options).unwrap();
    assert_eq!(
        outcome.to_assembly(),
        recorded.0.split_once('\n').unwrap().1
    );
}
