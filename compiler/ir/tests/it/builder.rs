//! Misuse of the builder and of modules is an error value.

use fmag_ir::{
    Block, BuildError, CompileError, FunctionBuilder, Held, Limit, Module, Options, Parameter,
    Pass, Signature, Site, Value, compile, compile_cancellable, evaluate,
};

use crate::{STRICT, run};

fn unary(name: &str) -> (FunctionBuilder, Value) {
    let f = FunctionBuilder::new(Signature::scalars(name, 1, 1)).unwrap();
    let x = f.inputs()[0];
    (f, x)
}

fn parse_error(body: &str) -> String {
    Module::parse(&format!("fn main(x: 1) -> (1) {{\n{body}\n}}"))
        .unwrap_err()
        .to_string()
}

fn compile_text(text: &str, options: Options) -> Result<fmag_ir::Compiled, CompileError> {
    compile(&Module::parse(text).unwrap(), "main", &options)
}

#[test]
fn handles_belong_to_their_builder() {
    let ((mut f, x), (mut other, y)) = (unary("f"), unary("g"));
    assert_eq!(f.add(x, y), Err(BuildError::ForeignValue));
    assert_eq!(f.neg(other.constant(1.0)), Err(BuildError::ForeignValue));
    assert_eq!(f.jump(other.new_block()), Err(BuildError::ForeignBlock));
    for offset in [1, 1 << 31 | 9] {
        assert_eq!(
            f.neg(Value::from_bits(x.to_bits() + offset)),
            Err(BuildError::ForeignValue)
        );
    }
    let invented = Block::from_bits(f.current_block().to_bits() + 1);
    assert_eq!(f.switch_to(invented), Err(BuildError::ForeignBlock));
    assert!(f.neg(Value::from_bits(x.to_bits())).is_ok());
}

#[test]
fn a_block_ends_exactly_once() {
    let (mut f, x) = unary("f");
    let expected = BuildError::ReturnCount {
        expected: 1,
        found: 2,
    };
    assert_eq!(f.ret(&[x, x]), Err(expected));
    f.ret(&[x]).unwrap();
    assert_eq!(f.neg(x), Err(BuildError::BlockEnded(0)));
    assert_eq!(f.ret(&[x]), Err(BuildError::BlockEnded(0)));
    assert_eq!(unary("g").0.finish(), Err(BuildError::BlockNotEnded(0)));
}

#[test]
fn a_bad_signature_is_refused() {
    let mut signature = Signature::scalars("f", 0, 1);
    signature
        .parameters
        .push(Parameter::new("x", 1).with_range(1.0, 0.0));
    assert!(matches!(
        FunctionBuilder::new(signature),
        Err(BuildError::Signature(_))
    ));
}

#[test]
fn the_verifier_checks_cycles_phis_and_dominance() {
    assert!(parse_error("jump b1\nb1:\njump b1").contains("block 1 can reach itself"));
    let diamond = "branch %0, b1, b2\nb1:\n%1 = neg %0\njump b2\nb2:\n";
    let fault = |end: &str| parse_error(&format!("{diamond}{end}"));
    assert!(fault("return %1").contains("not computed on every path"));
    assert!(fault("%2 = phi b0 %1, b1 %0\nreturn %2").contains("not computed on every path"));
    assert!(fault("%2 = phi b1 %1\nreturn %2").contains("one value for each predecessor"));
    assert!(fault("%2 = phi b0 %0, b1 %1, b1 %0\nreturn %2").contains("one value for each"));
}

#[test]
fn bad_text_names_its_line() {
    assert_eq!(
        parse_error("%1 = add %0"),
        "line 2: there is no `add` of 1 operands"
    );
    assert_eq!(parse_error("\nreturn %7"), "line 3: `%7` is not defined");
    assert!(Module::parse("fn \"open(x: 1").is_err());
}

#[test]
fn unusual_names_survive_printing() {
    let (mut f, x) = unary("a \"b\"\\\n");
    f.set_symbol("dir/é.sl::f(f32, f32)");
    let result = f.call("g(f32)", &[x], 1).unwrap();
    f.ret(&result).unwrap();
    let function = f.finish().unwrap();
    let module = Module::parse(&function.to_string()).unwrap();
    assert_eq!(module.get(function.symbol()), Some(&function));
}

#[test]
fn calls_must_fit_a_function() {
    let calling = |callee: &str| {
        let text = format!(
            "fn main(x: 1) -> (1) {{\n%1 = call {callee}(%0)\nreturn %1\n}}
             fn two(x: 2) -> (1) {{\nreturn %0\n}}
             fn again(x: 1) -> (1) {{\n%1 = call main(%0)\nreturn %1\n}}"
        );
        compile_text(&text, STRICT).unwrap_err().to_string()
    };
    assert_eq!(calling("none"), "the module has no function `none`");
    assert_eq!(
        calling("two"),
        "`two` has 2 inputs and 1 outputs, but `main` calls it with 1 and 1"
    );
    assert_eq!(
        calling("again"),
        "recursion cannot be inlined: main -> again -> main"
    );
}

/// `main` calls `levels` functions, each of which calls the next `calls` times.
fn tower(levels: usize, calls: usize, is_conditional: bool) -> Module {
    let mut module = Module::new();
    for level in 0..=levels {
        let (mut f, mut x) = unary(&if level == 0 {
            "main".into()
        } else {
            level.to_string()
        });
        f.set_site(Site(level as u32));
        if is_conditional {
            let (next, always) = (f.new_block(), f.constant(1.0));
            let never = f.new_block();
            f.branch(always, next, never).unwrap();
            f.switch_to(never).unwrap();
            f.ret(&[x]).unwrap();
            f.switch_to(next).unwrap();
        }
        for _ in 0..calls {
            x = match level == levels {
                true => f.mul(x, x).unwrap(),
                false => f.call(&(level + 1).to_string(), &[x], 1).unwrap()[0],
            };
        }
        f.ret(&[x]).unwrap();
        module.add(f.finish().unwrap());
    }
    module
}

#[test]
fn calls_that_double_are_refused_with_their_place() {
    for is_conditional in [false, true] {
        match compile(&tower(60, 2, is_conditional), "main", &STRICT) {
            Err(CompileError::TooLarge { at, .. }) => assert_eq!(at[0].symbol, "main"),
            other => panic!("{other:?}"),
        }
    }
}

#[test]
fn an_instruction_knows_its_whole_call_chain() {
    let compiled = compile(&tower(50_000, 1, false), "main", &STRICT).unwrap();
    let chain = compiled.origin(0);
    assert_eq!(
        (chain.len(), chain[7].symbol, chain[7].site),
        (50_001, "7", Site(7))
    );
    assert_eq!(compiled.entry_site(0), Some(Site(0)));
}

#[test]
fn a_poll_that_unwinds_cancels() {
    let module = tower(20, 2, false);
    let cancel = || std::panic::resume_unwind(Box::new(()));
    assert!(
        std::panic::catch_unwind(|| compile_cancellable(&module, "main", &STRICT, &cancel))
            .is_err()
    );
}

/// Each of `count` values is needed by two long chains, one going up and one going down.
fn hoarder(count: usize) -> Module {
    let (mut f, x) = unary("main");
    let mut kept = Vec::new();
    for index in 0..count {
        let offset = f.constant(1.0 + index as f32 / 8.0);
        kept.push(f.add(x, offset).unwrap());
    }
    let mut step = |sum, &value| f.fma(sum, x, value).unwrap();
    let result = kept.iter().chain(kept.iter().rev()).fold(x, &mut step);
    f.ret(&[result]).unwrap();
    let mut module = Module::new();
    module.add(f.finish().unwrap());
    module
}

#[test]
fn recomputing_fits_the_program_or_tells_how_few_registers_will_do() {
    let module = hoarder(40);
    let within = |limit| compile(&module, "main", &STRICT.with_max_registers(Some(limit)));
    let fitted = within(8).unwrap().program;
    assert!(fitted.registers() <= 8 && fitted.code().len() <= 160);
    assert_eq!(
        run(&fitted, &[0.5]),
        evaluate(&module, "main", &[0.5], &STRICT).unwrap()
    );

    let Err(CompileError::TooManyRegisters { limit: 1, fewest }) = within(1) else {
        panic!("one register cannot be enough");
    };
    assert_eq!(fewest.program.registers(), 3);
    let live = fewest.peak().live;
    assert_eq!((live.len(), live[0].1), (3, Held::Input(0)));
}

#[test]
fn more_registers_than_the_machine_has_are_refused() {
    let error = compile(&hoarder(70_000), "main", &STRICT).unwrap_err();
    assert!(
        matches!(
            error,
            CompileError::TooLarge {
                limit: Limit::Registers,
                ..
            }
        ),
        "{error}"
    );
}

#[test]
fn passes_are_found_by_name() {
    assert!(
        Pass::ALL
            .iter()
            .all(|pass| pass.name().parse() == Ok(*pass))
    );
    assert!(
        "nope"
            .parse::<Pass>()
            .unwrap_err()
            .to_string()
            .contains("inline, ranges")
    );
}

#[test]
fn a_function_hides_a_routine_from_its_callers_but_not_from_the_library() {
    let own = "
        fn abs(x: 1) -> (1) {\n return 7 \n}
        fn div(a: 1, b: 1) -> (1) {\n return 9 \n}
        fn main(x: 1) -> (3) {
            %1 = call div(%0, 2)
            %2 = call rcp(%0)
            %3 = call distance(%0, 5)
            return %1, %2, %3
        }";
    let mut module = Module::with_math();
    for function in Module::parse(own).unwrap().functions() {
        module.add(function.clone());
    }
    let program = compile(&module, "main", &STRICT).unwrap().program;
    assert_eq!(run(&program, &[2.0]), [9.0, 0.5, 3.0]);
}
