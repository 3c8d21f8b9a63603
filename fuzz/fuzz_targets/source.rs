//! Any bytes give diagnostics that print, or a program that the optimizer has not changed. The
//! formatter keeps their tokens and settles in one run.

#![no_main]

use fmag_bytecode::{Program, text};
use fmag_lang::format::format;
use fmag_lang::internal::syntax::{TokenKind, is_well_formed, tokenize};
use fmag_lang::{Compiler, Options};
use fmag_vm::{evaluate, random, trace};

fn spellings(text: &str) -> Vec<&str> {
    let tokens = tokenize(text).filter(|token| token.kind != TokenKind::Whitespace);
    tokens
        .map(|token| text[token.span.range()].trim_end())
        .collect()
}

fn check_format(text: &str) {
    let formatted = format(text);
    assert_eq!(formatted.is_some(), is_well_formed(text));
    if let Some(formatted) = formatted {
        assert_eq!(spellings(&formatted), spellings(text));
        assert_eq!(format(&formatted), Some(formatted));
    }
}

fn compile(text: &str, options: Options) -> Option<Program> {
    let compilation = Compiler::new()
        .forbid_files()
        .options(options)
        .compile("main.sl", text);
    let diagnostics = &compilation.diagnostics;
    assert_eq!(
        compilation.program.is_none(),
        diagnostics.iter().any(|it| it.is_error())
    );
    for diagnostic in diagnostics.iter().take(8) {
        assert!(
            !diagnostic.message.contains("internal compiler error"),
            "{diagnostic}"
        );
        assert!(diagnostic.human(false).contains(diagnostic.code.as_str()));
        assert!(!diagnostic.json().contains('\n'));
    }
    compilation.program
}

fn compare(optimized: &Program, plain: &Program) {
    for seed in 0..4 {
        let mut inputs = random::inputs(seed, plain.inputs());
        for (input, (parameter, _)) in inputs.iter_mut().zip(plain.signature().components()) {
            *input = parameter
                .range
                .map_or(*input, |(low, high)| input.clamp(low, high));
        }
        // With a NaN, `min` and `max` may give either operand.
        if trace(plain, &inputs)
            .unwrap()
            .all(|step| !step.result.is_nan())
        {
            assert_eq!(
                evaluate(optimized, &inputs),
                evaluate(plain, &inputs),
                "at {inputs:?}"
            );
        }
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = text::decode(bytes) else {
        return;
    };
    check_format(&text);
    let Some(optimized) = compile(&text, Options::default()) else {
        return;
    };
    fmag_fuzz::check_program(&optimized);
    // Fast math may change values, and so may a false promise. Only the entry's are kept here.
    let has = |word| text.contains(word);
    let promises = has("assume") || has("range") && text.matches("fn").count() > 1;
    let is_strict = !has("fast") && !promises;
    if is_strict && let Some(plain) = compile(&text, Options::default().with_optimize(false)) {
        compare(&optimized, &plain);
    }
});
