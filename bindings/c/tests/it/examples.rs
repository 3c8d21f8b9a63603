//! C programs on the libraries, built as a user builds them.

use std::fs;
use std::process::Command;

use expect_test::expect;

use crate::tools::{C99, CPP, compiler, has, in_crate, library_folder, output, text};

/// What the static library needs from the system.
const SYSTEM_LIBRARIES: [&str; 3] = ["-lm", "-lpthread", "-ldl"];

#[test]
fn the_tour_runs_as_c_on_the_static_library_and_as_cpp_on_the_shared_one() {
    let folder = tempfile::tempdir().unwrap();
    let executable = folder.path().join("tour");
    for (language, library) in [(C99, "libfmag.a"), (CPP, "libfmag.so")] {
        if has(language[0]) {
            let mut command = compiler(language, &in_crate("examples/tour.c"), &executable);
            output(
                command
                    .arg(library_folder().join(library))
                    .args(SYSTEM_LIBRARIES),
            );
            expect![[r#"
                main.sl:1:43: error: cannot find `speed` in this scope
                main(time = 1) = 1.4142; a batch gives 0.0000 1.4142 2.0000
                refused: `input_count` is 3, but must be 1
                sinc(x = 1) = 0.8415; a batch gives 1.0000 0.8415 0.4546
                refused: `input_count` is 3, but must be 1
                stops from 1 to 4 gives 48
                float Expose(float light, Expose_Uniforms uniforms) {
                    return light * exp2(uniforms.stops);
                }
            "#]]
            .assert_eq(&text(&mut Command::new(&executable)));
        }
    }
}

#[test]
fn a_small_stack_and_odd_float_modes_change_no_result() {
    if !has(C99[0]) {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let executable = folder.path().join("threads");
    let mut command = compiler(C99, &in_crate("tests/it/engine_thread.c"), &executable);
    let library = library_folder().join("libfmag.so");
    output(command.arg(library).args(SYSTEM_LIBRARIES));
    output(&mut Command::new(executable));
}

/// Each `c` block is a whole program, and the `text` block after it is what it prints. They run in
/// order in one folder.
#[test]
fn the_programs_in_the_manual_print_what_it_says() {
    if !has(C99[0]) {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let (source, executable) = (folder.path().join("main.c"), folder.path().join("main"));
    let manual = fs::read_to_string(in_crate("../../docs/embedding.md")).unwrap();
    let programs: Vec<&str> = manual.split("```c\n").skip(1).collect();
    assert!(!programs.is_empty());
    for program in programs {
        let (code, rest) = program.split_once("```\n").unwrap();
        let (_, rest) = rest.split_once("```text\n").unwrap();
        fs::write(&source, code).unwrap();
        let mut command = compiler(C99, &source, &executable);
        output(command.arg(library_folder().join("libfmag.so")).arg("-lm"));
        let printed = text(Command::new(&executable).current_dir(&folder));
        assert_eq!(printed, rest.split_once("```").unwrap().0);
    }
}
