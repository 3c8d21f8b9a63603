//! `shader`, `probe` and `--engine gpu`.

use crate::sandbox::Sandbox;

#[test]
fn shader_prints_an_interpreter_of_the_chosen_kind() {
    let sandbox = Sandbox::with(&[]);
    let glsl = sandbox.run("shader --lang glsl --registers 24").ok();
    assert!(glsl.starts_with("#version 450\n") && glsl.contains("float r[24];"));
    let wgsl = sandbox
        .run("shader --lang wgsl --registers 8 --per-lane")
        .ok();
    assert!(wgsl.contains("const REGISTERS = 8u;") && wgsl.contains("files[row]"));
    for count in ["0", "65537"] {
        let outcome = sandbox.run(&format!("shader --lang wgsl --registers {count}"));
        outcome.fails(2, &["1 to 65536 registers"]);
    }
}

#[test]
#[cfg(all(feature = "gpu", target_os = "linux"))]
fn without_an_adapter_the_remedy_is_named() {
    let sandbox = Sandbox::with(&[("scale.fasm", crate::SCALE)]);
    for line in ["probe", "run scale.fasm 1 1 1 --engine gpu"] {
        for backend in ["metal", "zzz"] {
            let output = sandbox.command(line).env("WGPU_BACKEND", backend).output();
            let cause = format!("WGPU_BACKEND is `{backend}`");
            crate::sandbox::Outcome::from(output.unwrap()).fails(1, &[&cause, "--engine simd"]);
        }
    }
}

#[test]
#[cfg(feature = "gpu")]
fn the_gpu_gives_what_the_reference_does() {
    if fmag_gpu::Gpu::for_tests().is_none() {
        return;
    }
    let table = "0.1,0.2,3\n0.7,1,-1e30\n";
    let sandbox = Sandbox::with(&[("scale.fasm", crate::SCALE), ("in.csv", table)]);
    // Drivers may chat on stderr.
    let run = |line: &str| {
        let outcome = sandbox.run(line);
        assert_eq!(outcome.code, Some(0), "{}", outcome.stderr);
        String::from_utf8(outcome.stdout).unwrap()
    };
    assert_eq!(
        run("run scale.fasm --input in.csv --engine gpu"),
        run("run scale.fasm --input in.csv --engine reference"),
    );
    assert!(run("probe").contains("fused:            yes\n"));
}
