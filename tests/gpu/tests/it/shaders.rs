//! The shaders that `fmagc shader` prints, on whole `.fmag` files.

use std::fs;
use std::io::Write;
use std::process::Command;

use bytemuck::{cast_slice, pod_collect_to_vec};
use fmag_bytecode::Program;
use fmag_gpu::shader::{Language, SELF_TEST_BITS, self_test, source};
use fmag_gpu::wgpu::naga;
use fmag_gpu::{Gpu, Mode};
use fmag_gpu_tests::{Application, Kernel, glslang};
use fmag_vm::random;

use crate::{UNWRITTEN, assert_matches, size};

const ROWS: usize = 200;

/// The bytes of the code, the inputs, the outputs and the files' offsets.
type Buffers = [Vec<u8>; 4];

/// Sizes with the file in private memory and in workgroup memory.
fn variants() -> impl Iterator<Item = (usize, Mode)> {
    [3, 64, 100]
        .into_iter()
        .flat_map(|r| [(r, Mode::Shared), (r, Mode::PerLane)])
}

fn application() -> Option<Application> {
    Gpu::for_tests().map(|_| Application::open(|_| Default::default()).unwrap())
}

fn skip_without(tool: &str) {
    let is_required = std::env::var_os("FMAG_REQUIRE_TOOLS").is_some_and(|v| v == "1");
    assert!(!is_required, "{tool} is not on the PATH");
    _ = writeln!(std::io::stderr(), "skipped some shaders: no {tool}");
}

/// Row `r` runs program `r % programs.len()`.
fn buffers(programs: &[Program], inputs: &[f32]) -> Buffers {
    let (mut code, mut offsets) = (Vec::new(), Vec::new());
    for program in programs {
        offsets.push(code.len() as u32 / 16);
        code.extend(program.to_bytes());
        code.resize(code.len().next_multiple_of(16), 0);
    }
    let outputs = vec![UNWRITTEN; ROWS * programs[0].outputs()];
    let [inputs, outputs] = [inputs, &outputs].map(|values| cast_slice(values).to_vec());
    [
        code,
        inputs,
        outputs,
        pod_collect_to_vec(&offsets.repeat(ROWS)),
    ]
}

fn bindings(mode: Mode) -> usize {
    if mode == Mode::PerLane { 4 } else { 3 }
}

fn dispatch(
    application: &Application,
    kernel: &Kernel,
    groups: [u32; 2],
    contents: &[Vec<u8>],
) -> Vec<f32> {
    let buffers = Vec::from_iter(contents.iter().map(|bytes| application.buffer(bytes)));
    let record = |encoder: &mut _| {
        application.dispatch(encoder, kernel, &Vec::from_iter(&buffers), groups);
        Ok(())
    };
    application.submit(record).unwrap();
    let count = contents[2].len() / size_of::<f32>();
    application.read(&buffers[2], 0, count).unwrap()
}

fn check(registers: usize, mode: Mode, run: impl Fn(Buffers) -> Vec<f32>) {
    let count = if mode == Mode::PerLane { 5 } else { 1 };
    let indices = Vec::from_iter((0..ROWS as u32).map(|row| row % count));
    let programs = |seed: u64, registers| {
        let size = |index| size([2, 3, registers, 20 + 9 * index as usize]);
        Vec::from_iter((0..count.into()).map(|i| random::wild_program(seed * 8 + i, size(i))))
    };
    let inputs = random::wild_inputs(3, ROWS * 2);
    for seed in 0..20 {
        let programs = programs(seed, registers);
        let found = run(buffers(&programs, &inputs));
        assert_matches(&programs, Some(&indices), &inputs, &found);
    }
    let refused = run(buffers(&programs(0, registers + 1), &inputs));
    assert!(refused.iter().all(|value| value.is_nan()));
    let tested = run(buffers(&[self_test()], &[0.0]));
    assert_eq!(cast_slice::<f32, u32>(&tested), SELF_TEST_BITS.repeat(ROWS));
}

#[test]
fn wgsl_validates_within_the_guaranteed_memory() {
    let extremes = [1, 2048].map(|r| [(r, Mode::Shared), (r, Mode::PerLane)]);
    for (registers, mode) in variants().chain(extremes.concat()) {
        let text = source(Language::Wgsl, registers, mode).unwrap();
        let module = naga::front::wgsl::parse_str(&text).unwrap();
        let (flags, capabilities) = (naga::valid::ValidationFlags::all(), Default::default());
        naga::valid::Validator::new(flags, capabilities)
            .validate(&module)
            .unwrap();
        let bytes = |space| -> u32 {
            let globals = module.global_variables.iter().map(|(_, global)| global);
            let size = |it: &naga::GlobalVariable| module.types[it.ty].inner.size(module.to_ctx());
            globals.filter(|it| it.space == space).map(size).sum()
        };
        assert!(bytes(naga::AddressSpace::Private) <= 8192);
        assert!(bytes(naga::AddressSpace::WorkGroup) <= 16384);
    }
    assert!(source(Language::Wgsl, 2049, Mode::Shared).is_err());
}

#[test]
fn wgsl_matches_the_reference() {
    let Some(application) = &application() else {
        return;
    };
    for (registers, mode) in variants() {
        let kernel = application.wgsl(&source(Language::Wgsl, registers, mode).unwrap());
        check(registers, mode, |buffers| {
            dispatch(application, &kernel, [2, 2], &buffers[..bindings(mode)])
        });
    }
}

#[test]
fn the_self_test_fails_without_fusion() {
    let Some(application) = &application() else {
        return;
    };
    // The driver cannot see that the version is 1, so it must round the product.
    let text = source(Language::Wgsl, 3, Mode::Shared)
        .unwrap()
        .replace("= fma(", "= unfused(")
        + "fn unfused(a: f32, b: f32, c: f32) -> f32 {
            return fma(fma(a, b, f32(code[0].y - 1u)), f32(code[0].y), c);
        }";
    let buffers = buffers(&[self_test()], &[0.0]);
    let found = dispatch(application, &application.wgsl(&text), [4, 1], &buffers[..3]);
    assert_eq!(found[..3], [0.0, 2.0, 1.0]);
}

#[test]
#[allow(unsafe_code, reason = "SPIR-V goes to the driver unchecked")]
fn glsl_and_hlsl_validate_and_match_the_reference() {
    let application = application();
    for (language, groups) in [(Language::Glsl, [2, 2]), (Language::Hlsl, [4, 1])] {
        for (registers, mode) in variants() {
            let text = source(language, registers, mode).unwrap();
            let Some(words) = glslang(language, &text).unwrap() else {
                return skip_without("glslang");
            };
            if let Some(application) = &application
                // SAFETY: the shader gets only valid files, and buffers that fit them.
                && let Some(kernel) = unsafe { application.spirv(&words, bindings(mode) as u32) }
            {
                check(registers, mode, |buffers| {
                    dispatch(application, &kernel, groups, &buffers[..bindings(mode)])
                });
            }
        }
    }
}

#[test]
fn msl_matches_the_reference_as_cpp() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::write(path("host.cpp"), include_str!("metal_host.cpp")).unwrap();
    fs::write(path("metal_stdlib"), "").unwrap();
    for (registers, mode) in [(20, Mode::Shared), (20, Mode::PerLane), (65, Mode::PerLane)] {
        let text = source(Language::Msl, registers, mode).unwrap();
        fs::write(path("interpreter.metal"), text).unwrap();
        let built = Command::new("c++")
            .args([
                "-std=c++14",
                "-Wno-attributes",
                "-I.",
                "host.cpp",
                "-o",
                "host",
            ])
            .arg(format!("-DPER_LANE={}", mode == Mode::PerLane))
            .current_dir(&folder)
            .status();
        let Ok(built) = built else {
            return skip_without("c++");
        };
        assert!(built.success());
        check(registers, mode, |buffers| {
            for (index, bytes) in buffers.iter().enumerate() {
                fs::write(path(&index.to_string()), bytes).unwrap();
            }
            let status = Command::new(path("host")).current_dir(&folder).status();
            assert!(status.unwrap().success());
            pod_collect_to_vec(&fs::read(path("2")).unwrap())
        });
    }
}
