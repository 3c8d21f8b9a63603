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
    let hlsl = sandbox.run("shader --lang hlsl --per-lane").ok();
    assert!(hlsl.contains("groupshared float r[") && hlsl.contains("files[row]"));
    let msl = sandbox.run("shader --lang msl --registers 2048").ok();
    assert!(msl.contains("kernel void") && msl.contains("float r[2048];"));
    for (language, count) in [
        ("glsl", 0),
        ("glsl", 65537),
        ("wgsl", 2049),
        ("hlsl", 65536),
    ] {
        let outcome = sandbox.run(&format!("shader --lang {language} --registers {count}"));
        outcome.fails(2, &["1 to 65536 registers in GLSL", "1 to 2048"]);
    }
}

#[test]
fn the_self_test_gives_the_bits_that_it_names() {
    let sandbox = Sandbox::with(&[]);
    let text = sandbox.run("shader --self-test").ok();
    sandbox.feed("asm - -o test.fmag", &text).ok();
    let printed = sandbox.run("run test.fmag").ok();
    let values = printed
        .split_whitespace()
        .map(|word| word.parse::<f32>().unwrap());
    assert_eq!(Vec::from_iter(values.clone()), [2_f32.powi(-46), 2.0, 1.0]);
    for (index, value) in values.enumerate() {
        assert!(text.contains(&format!("output {index}  {:#010X}", value.to_bits())));
    }
}

/// The device goes at the first wait, which is the check of a pipeline, and at the program's own.
#[test]
#[cfg(all(feature = "gpu", target_os = "linux"))]
fn a_lost_device_is_an_error() {
    let tools = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    if fmag_gpu::Gpu::for_tests().is_none() || !crate::sandbox::has_tool("cc", &["--version"]) {
        return;
    }
    let loader = include_str!("losing_loader.c");
    let sandbox = Sandbox::with(&[("scale.fasm", crate::SCALE), ("loader.c", loader)]);
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
    let real = maps
        .split_whitespace()
        .find(|word| word.contains("/libvulkan.so"));
    let build = "cc -shared -fPIC loader.c -o libvulkan.so.1 -ldl";
    sandbox.shell(build).ok();
    let folders = std::iter::once(sandbox.path("")).chain(std::env::split_paths(&tools));
    let folders = std::env::join_paths(folders).unwrap();
    for waits in ["0", "2"] {
        let mut command = sandbox.command("run scale.fasm 1 1 1 --engine gpu");
        command.env("LD_LIBRARY_PATH", &folders);
        command
            .env("REAL_LOADER", real.unwrap())
            .env("GOOD_WAITS", waits);
        crate::sandbox::Outcome::from(command.output().unwrap()).fails(1, &["device was lost"]);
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
