//! Version 2: its files, and binding.

use fmag_bytecode::{
    Binding, Interface, Leaf, LoadError, Operand, Program, Setup, Signature, Slot, Word, assemble,
    disassemble,
};

use crate::file::with_word;

const GLOW: &[u8] = include_bytes!("../fixtures/v2/glow.fmag");

fn glow() -> Program {
    Program::from_bytes(GLOW).unwrap()
}

fn run(program: &Program, mut registers: [f32; 3]) -> [f32; 3] {
    for step in program.code() {
        step.execute(&mut registers);
    }
    registers
}

/// These files stay as they are: every later release must open them.
#[test]
fn version_2_files_open() {
    let named: &[u8] = include_bytes!("../fixtures/v2/named.fmag");
    for (bytes, text) in [
        (GLOW, include_str!("../fixtures/v2/glow.fasm")),
        (named, include_str!("../fixtures/v2/named.fasm")),
    ] {
        let program = Program::from_bytes(bytes).unwrap();
        assert_eq!((program.format_version(), bytes[4]), (2, 2));
        assert_eq!(assemble(text).unwrap(), program);
        assert_eq!(program.to_bytes(), bytes);
        assert!(disassemble(&program).lines().eq(text.lines()));
    }
    // The tint times the power, and `floor` at the end of its range that is nearest 0.
    assert_eq!(run(&glow(), [1.0, -1.0, 0.0]), [5.0, 1.25, 0.0]);
    assert_eq!(glow().uniforms()[1].doc, "Watts.\nAny sign.");
}

fn random_interface(rng: &mut fastrand::Rng, plain: &Program, setup: &Program) -> Interface {
    let mut interface = Interface::from(plain.signature());
    interface.uniforms = Interface::from(setup.signature()).inputs;
    for leaf in interface.inputs.iter_mut().chain(&mut interface.uniforms) {
        let value = leaf.range.map_or(f32::NEG_INFINITY, |range| range.1);
        leaf.default = rng.bool().then(|| vec![value; leaf.width as usize]);
        leaf.is_bool = rng.bool();
        leaf.doc = ["", "a; \"b\"\r\n"][rng.usize(..2)].into();
    }
    for leaf in &mut interface.results {
        leaf.name = ["", "m[0]"][rng.usize(..2)].into();
    }
    interface
}

#[test]
fn files_and_text_round_trip() {
    let rng = &mut fastrand::Rng::with_seed(2);
    for _ in 0..500 {
        let (plain, setup) = (crate::random_program(rng), crate::random_program(rng));
        let interface = random_interface(rng, &plain, &setup);
        let mut slots = Vec::new();
        for (index, step) in plain.code().iter().enumerate() {
            for (word, operand) in Word::ALL.into_iter().zip([step.b, step.c, step.guard]) {
                if operand.register().is_none() && setup.outputs() > 0 && rng.bool() {
                    slots.push(Slot::new(index, word, rng.usize(..setup.outputs())));
                }
            }
        }
        rng.shuffle(&mut slots);
        let setup = (setup.inputs() > 0).then(|| Setup::new(setup, slots));
        let program = plain.with_interface(interface, setup).unwrap();
        let bytes = program.to_bytes();
        assert_eq!(Program::from_bytes(&bytes).as_ref(), Ok(&program));
        assert_eq!(assemble(&disassemble(&program)).unwrap().to_bytes(), bytes);
    }
}

#[test]
fn doc_comments_and_bools_alone_stay_in_version_1() {
    let text = ".def f, 1, 1\n.param on, 1\n";
    let described = assemble(&format!("{text}.bool\n.doc \"A switch.\"")).unwrap();
    assert_eq!(described.to_bytes(), assemble(text).unwrap().to_bytes());
    assert_eq!(described.to_bytes()[4], 1);
}

#[test]
fn an_unknown_section_is_skipped() {
    let longer = [GLOW, b"XTRA\x02\0\0\0hi\0\0"].concat();
    let metadata = u32::from_le_bytes(GLOW[24..28].try_into().unwrap());
    let file = with_word(&longer, 6, metadata + 12);
    assert_eq!(Program::from_bytes(&file), Ok(glow()));
}

#[test]
fn a_damaged_slot_table_is_refused() {
    // The last two slots are the addend of instruction 1 and the guard of instruction 2.
    let last = GLOW.chunks(4).position(|word| word == b"DFLT").unwrap() - 2;
    let error = |index, word| {
        let loaded = Program::from_bytes(&with_word(GLOW, index, word));
        loaded.unwrap_err().to_string()
    };
    assert!(error(last, 12).contains("past the end of the code"));
    assert!(error(last, 11).contains("not a literal"));
    assert!(error(last, 0).contains("out of order"));
    assert!(error(last - 2, 4).contains("listed twice"));
    assert!(error(last + 1, 5).contains("a result that the setup program lacks"));
    assert!(error(8, 0x7FC0_0001).contains("not a literal"));
    let moved = Program::from_bytes(&with_word(GLOW, last + 1, 0));
    assert_eq!(moved, Err(LoadError::Unbound { instruction: 2 }));
}

#[test]
fn whatever_loads_survives_its_text_and_any_values() {
    for index in (0..GLOW.len() / 4).filter(|&index| index != 7) {
        for word in [0, 1, 2, 5, 0xFFFF, 0x7FC0_0001, 0x7F80_0000, u32::MAX] {
            if let Ok(program) = Program::from_bytes(&with_word(GLOW, index, word)) {
                assert_eq!(assemble(&disassemble(&program)).as_ref(), Ok(&program));
                let mut binding = Binding::new(&program);
                let _ = binding.set("light.power", &[f32::from_bits(0x7FC0_0001)]);
                assert!(Program::from_bytes(&binding.program().to_bytes()).is_ok());
            }
        }
    }
}

#[test]
fn a_path_names_a_leaf_a_component_or_a_whole() {
    let mut binding = Binding::new(&glow());
    assert_eq!(binding.values(), [1.0, 0.25, 3.0, 0.0, 2.0]);
    binding.set("light", &[2.0, 3.0, 10.0]).unwrap();
    binding.set("light.tint.y", &[4.0]).unwrap();
    binding.set("on", &[1.0]).unwrap();
    assert_eq!(binding.get("light.tint"), Some(&[2.0, 4.0][..]));
    assert_eq!(run(binding.program(), [1.0, -1.0, 0.0]), [22.0, -38.0, 1.0]);
    assert_eq!(binding.program().format_version(), 1);
    assert_eq!(binding.code_bytes()[..4], 20.0_f32.to_le_bytes());
    for path in ["", "lig", "light.", "light.tint.z", "floor.x", "time"] {
        assert_eq!(binding.get(path), None, "{path}");
    }
}

#[test]
fn a_refused_value_changes_nothing() {
    let mut binding = Binding::new(&glow());
    let refusals = [
        binding.set("light", &[2.0, 5.0, 1.0]),
        binding.set("floor", &[f32::NAN]),
        binding.set("light.tint", &[1.0]),
        binding.set("uv", &[1.0]),
        binding.set_all(&[]),
    ];
    assert_eq!(
        refusals.map(|refusal| refusal.unwrap_err().to_string()),
        [
            "`light.tint.y` is 5.0, outside its @range(0.0, 4.0)",
            "`floor` is NaN, outside its @range(2.0, 8.0)",
            "`light.tint` takes 2 numbers, but got 1",
            "the program has no uniform `uv`",
            "`glow` takes 5 numbers, but got 0",
        ]
    );
    assert_eq!(binding.program().code(), glow().code());
    assert_eq!(binding.values(), Binding::new(&glow()).values());
}

#[test]
fn no_value_becomes_a_register() {
    let mut binding = Binding::new(&glow());
    let report = binding
        .set("light", &[1.0, 0.0, f32::NEG_INFINITY])
        .unwrap();
    assert_eq!(
        report.to_string(),
        "the uniforms give 2 infinities, written as the largest finite number, \
         and 1 NaN, written as 0"
    );
    let code = binding.program().code();
    assert_eq!(
        [code[0].b, code[1].b],
        [f32::MIN, 0.0].map(Operand::Literal)
    );
    binding.set("on", &[f32::from_bits(0x7FC0_0001)]).unwrap();
    assert_eq!(binding.program().code()[2].guard, Operand::Literal(0.0));
    assert!(binding.set_all(&[2.0; 5]).unwrap().is_exact());
}

#[test]
fn a_guard_in_a_slot_keeps_its_fallback_alive() {
    let text = ".def f, 2, 1\n.uniform on, 1\n.default 1\n%r0 = fmag %r1, 2, 0, %s0";
    assert_eq!(assemble(text).unwrap().live_after(0), [true, true]);
}

#[test]
fn an_interface_must_fit_its_setup() {
    let scalars = |inputs| Program::fitted(Signature::scalars("", inputs, 1), vec![]).unwrap();
    let error = |uniform: Leaf, taken: Option<usize>| {
        let mut interface = Interface::from(scalars(1).signature());
        interface.uniforms.push(uniform);
        let setup = taken.map(|inputs| Setup::new(scalars(inputs), Vec::new()));
        let refusal = scalars(1).with_interface(interface, setup);
        refusal.unwrap_err().to_string()
    };
    let u = Leaf::new("u", 2).with_range(0.0, 1.0);
    assert!(error(u.clone(), None).contains("no setup program takes"));
    assert!(error(u.clone(), Some(3)).contains("no setup program takes"));
    assert!(error(u.clone().with_default(&[0.0]), Some(2)).contains("default of `u`"));
    assert!(error(u.with_default(&[0.0, 2.0]), Some(2)).contains("default of `u`"));
}
