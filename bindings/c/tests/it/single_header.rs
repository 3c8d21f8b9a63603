//! `fmag_vm.h` against the reference loader and machine.

use std::fs;
use std::process::Command;

use fastrand::Rng;
use fmag_bytecode::{BindError, Binding, LoadError, Parameter, Program, Signature};
use fmag_vm::evaluate;
use fmag_vm::random::{self, Size};

use crate::tools::{C99, CPP, compiler, has, in_crate, output};

/// The input of `single_header.c`, and the output that each case must give.
#[derive(Default)]
struct Script {
    input: Vec<u8>,
    cases: Vec<(Vec<u8>, Vec<u8>)>,
    valid: usize,
}

fn word(number: usize) -> [u8; 4] {
    (number as u32).to_ne_bytes()
}

impl Script {
    fn add(&mut self, file: &[u8], rows: usize) {
        let loaded = Program::from_bytes(file);
        // The header cannot run the setup program while it loads, so it has no such check.
        if let Err(LoadError::Unbound { .. }) = loaded {
            return;
        }
        self.input.extend(word(file.len()).iter().chain(file));
        self.input
            .extend(word(if loaded.is_ok() { rows } else { 0 }));
        let expected = match loaded {
            Ok(program) => {
                let mut expected = description(&program, file);
                let mut binding = Binding::new(&program);
                for _ in 0..rows {
                    self.add_setting(&mut binding, &mut expected);
                    self.add_row(binding.program(), &mut expected);
                }
                self.valid += 1;
                expected
            }
            Err(LoadError::NewerVersion(_)) => word(1).into(),
            Err(_) => word(2).into(),
        };
        self.cases.push((file.to_vec(), expected));
    }

    fn add_setting(&mut self, binding: &mut Binding, expected: &mut Vec<u8>) {
        const PATHS: [&str; 10] = [
            "u",
            "u",
            "u.z",
            "light",
            "light.tint",
            "light.tint.y",
            "light.tint.z",
            "on",
            "floor",
            "fl",
        ];
        let rng = &mut Rng::with_seed(self.input.len() as u64);
        let path = PATHS[rng.usize(..PATHS.len())];
        let count = binding.get(path).map_or(1, <[f32]>::len) + usize::from(rng.u8(..8) == 0);
        let numbers = random::wild_inputs(rng.u64(..), count);
        self.input.extend(word(path.len() + 1));
        self.input
            .extend(path.bytes().chain([0]).chain(word(count)));
        self.input
            .extend(numbers.iter().flat_map(|it| it.to_ne_bytes()));
        expected.extend(word(match binding.set(path, &numbers) {
            Ok(_) => 0,
            Err(BindError::Count { .. }) => 2,
            Err(BindError::OutOfRange { .. }) => 8,
            Err(_) => 9,
        }));
        let report = binding.report();
        expected.extend([report.infinities, report.nans].map(word).as_flattened());
        if !binding.values().is_empty() {
            expected.extend(binding.code_bytes());
        }
    }

    fn add_row(&mut self, program: &Program, expected: &mut Vec<u8>) {
        let seed = self.input.len() as u64;
        let draw = [random::inputs, random::wild_inputs][seed.count_ones() as usize % 2];
        let inputs = draw(seed, program.inputs());
        self.input
            .extend(inputs.iter().flat_map(|input| input.to_ne_bytes()));
        expected.extend(word(
            program.signature().check_inputs(&inputs).is_ok().into(),
        ));
        for value in evaluate(program, &inputs).unwrap() {
            expected.extend(if value.is_nan() {
                [0xFF; 4]
            } else {
                value.to_ne_bytes()
            });
        }
    }

    fn check(&self, language: &[&str], flags: &[&str]) {
        let folder = tempfile::tempdir().unwrap();
        let (executable, input) = (folder.path().join("run"), folder.path().join("input"));
        let source = in_crate("tests/it/single_header.c");
        output(
            compiler(language, &source, &executable)
                .args(flags)
                .arg("-lm"),
        );
        fs::write(&input, &self.input).unwrap();
        let found = output(Command::new(executable).stdin(fs::File::open(input).unwrap()));
        let mut rest = found.as_slice();
        for (file, expected) in &self.cases {
            let found = rest.split_off(..expected.len());
            assert_eq!(
                found,
                Some(&expected[..]),
                "{:?}",
                Program::from_bytes(file)
            );
        }
        assert!(rest.is_empty());
    }
}

fn description(program: &Program, file: &[u8]) -> Vec<u8> {
    let has_metadata = file[24..28] != [0; 4];
    let mut bytes = [
        &word(0),
        &word(program.registers()),
        program.name().as_bytes(),
    ]
    .concat();
    for parameter in &program.signature().parameters {
        bytes.extend(parameter.name.bytes().filter(|_| has_metadata));
        bytes.extend(word(parameter.width as usize));
        let ends = parameter.range.iter().flat_map(|&(low, high)| [low, high]);
        bytes.extend(ends.flat_map(f32::to_ne_bytes));
    }
    let interface = program.interface();
    for leaves in [&interface.inputs, &interface.uniforms, &interface.results] {
        let mut offset = 0;
        for leaf in leaves {
            bytes.extend(
                leaf.name
                    .bytes()
                    .filter(|_| has_metadata)
                    .chain(leaf.doc.bytes()),
            );
            let flags = [leaf.is_bool, leaf.default.is_some(), leaf.range.is_some()];
            let flags = flags
                .iter()
                .rfold(0, |higher, &flag| higher * 2 + usize::from(flag));
            bytes.extend([offset, flags].map(word).as_flattened());
            bytes.extend(leaf.start().into_iter().flat_map(f32::to_ne_bytes));
            offset += leaf.width as usize;
        }
    }
    bytes
}

pub const GLOW: &[u8] = include_bytes!("../../../../runtime/bytecode/tests/fixtures/v2/glow.fmag");

/// A small version 1 file with every kind of metadata, and one with none.
fn originals() -> [Vec<u8>; 2] {
    let size = Size {
        inputs: 3,
        outputs: 3,
        registers: 5,
        instructions: 3,
    };
    let code = random::wild_program(1, size).code().to_vec();
    let named = Signature {
        name: "é€😀\u{D7FF}!".to_owned(),
        parameters: vec![
            Parameter::new("uv", 2).with_range(-1.0, 1.5),
            Parameter::new("time", 1),
        ],
        results: vec![2, 1],
    };
    [named, Signature::scalars("", 3, 3)]
        .map(|signature| Program::new(signature, 5, code.clone()).unwrap().to_bytes())
}

/// The file with a checksum that fits, so that the damage reaches the later checks.
fn resealed(mut file: Vec<u8>) -> Vec<u8> {
    file[28..32].fill(0);
    let checksum = crc32fast::hash(&file);
    file[28..32].copy_from_slice(&checksum.to_le_bytes());
    file
}

fn add_damaged(script: &mut Script, original: &[u8]) {
    const WORDS: [u32; 14] = [
        0,
        1,
        2,
        4,
        5,
        1 << 16,
        (1 << 16) + 1,
        1 << 22,
        0x7F80_0000,
        0x7FC0_0004,
        0x7FC0_0005,
        0x8000_0000,
        0xFFC0_0000,
        u32::MAX,
    ];
    let changed =
        |at: usize, bytes: &[u8]| [&original[..at], bytes, &original[at + bytes.len()..]].concat();
    let mut rng = Rng::with_seed(7);
    script.add(&[original, &[0; 4]].concat(), 1);
    for (at, byte) in original.iter().enumerate() {
        script.add(&original[..at], 1);
        script.add(&changed(at, &[byte ^ 1 << rng.u32(..8)]), 1);
        for other in 0..=u8::MAX {
            script.add(&resealed(changed(at, &[other])), 1);
        }
    }
    for at in (0..original.len()).step_by(4) {
        for word in WORDS {
            script.add(&resealed(changed(at, &word.to_le_bytes())), 1);
        }
    }
    // Metadata that is shorter or longer than its contents, by the header's own account.
    let metadata = u32::from_le_bytes(original[24..28].try_into().unwrap()) as usize;
    for length in 0..metadata + 9 {
        let mut file = changed(24, &(length as u32).to_le_bytes());
        file.resize(original.len() - metadata + length, 0);
        script.add(&resealed(file), 1);
    }
}

#[test]
fn it_runs_generated_programs_bit_for_bit() {
    let mut script = Script::default();
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let size = Size {
            inputs: rng.usize(1..6),
            outputs: rng.usize(1..6),
            registers: rng.usize(12..400),
            instructions: rng.usize(10..200),
        };
        script.add(&random::program(seed, size).to_bytes(), 16);
        let wild = random::wild_program(seed, size);
        script.add(&wild.to_bytes(), 16);
        script.add(&random::with_uniforms(seed, &wild).to_bytes(), 8);
    }
    script.add(GLOW, 300);
    assert_eq!(script.valid, 901);
    for language in [C99, CPP].into_iter().filter(|language| has(language[0])) {
        script.check(language, &["-O0"]);
        script.check(language, &["-O3", "-march=native"]);
    }
}

#[test]
fn it_rejects_the_same_damaged_files() {
    let mut script = Script::default();
    for original in originals() {
        add_damaged(&mut script, &original);
    }
    add_damaged(&mut script, GLOW);
    assert!(script.valid > 1000 && script.cases.len() > 2 * script.valid);
    if has(C99[0]) {
        // CI passes the sanitizers here.
        let flags = std::env::var("FMAG_TEST_CFLAGS").unwrap_or("-O1".to_owned());
        script.check(C99, &flags.split_whitespace().collect::<Vec<_>>());
    }
}

#[test]
fn loose_math_flags_are_refused_or_leave_the_fma_whole() {
    let has_clang = Command::new("clang").arg("--version").output().is_ok();
    let compilers = [has("cc").then_some("cc"), has_clang.then_some("clang")];
    for compiler in compilers.into_iter().flatten() {
        let assembly = |flag| {
            let mut command = Command::new(compiler);
            command.args([flag, "-O2", "-S", "-o-", "-DFMAG_IMPLEMENTATION", "-xc"]);
            command.arg(in_crate("include/fmag_vm.h")).output().unwrap()
        };
        for flag in ["-ffast-math", "-ffinite-math-only"] {
            let messages = String::from_utf8(assembly(flag).stderr).unwrap();
            assert!(messages.contains("without fast math"), "{compiler} {flag}");
        }
        let code = String::from_utf8(assembly("-funsafe-math-optimizations").stdout).unwrap();
        assert!(
            code.contains("fmaf") || code.contains("fmadd"),
            "{compiler}"
        );
    }
}
