//! The shaders that `fmagc shader` prints, on whole `.fmag` files.

use std::io::Write;

use fmag_bytecode::Program;
use fmag_gpu::shader::{Language, source};
use fmag_gpu::wgpu::naga;
use fmag_gpu::{Gpu, Mode};
use fmag_gpu_tests::{Application, Kernel, glslang};
use fmag_vm::random;

use crate::{UNWRITTEN, assert_matches, size};

const ROWS: usize = 200;

/// Sizes with the file in private memory and in workgroup memory.
fn variants() -> impl Iterator<Item = (usize, Mode)> {
    [3, 64, 100]
        .into_iter()
        .flat_map(|r| [(r, Mode::Shared), (r, Mode::PerLane)])
}

fn application() -> Option<Application> {
    Gpu::for_tests().map(|_| Application::open(|_| Default::default()).unwrap())
}

/// Row `r` runs program `r % programs.len()`.
fn run(
    application: &Application,
    kernel: &Kernel,
    programs: &[Program],
    inputs: &[f32],
) -> Vec<f32> {
    let (mut code, mut offsets) = (Vec::new(), Vec::new());
    for program in programs {
        offsets.push(code.len() as u32 / 16);
        code.extend(program.to_bytes());
        code.resize(code.len().next_multiple_of(16), 0);
    }
    let count = ROWS * programs[0].outputs();
    let buffers = [
        &application.buffer(&code),
        &application.buffer(inputs),
        &application.buffer(&vec![UNWRITTEN; count]),
        &application.buffer(&offsets.repeat(ROWS)),
    ];
    let bound = &buffers[..if programs.len() > 1 { 4 } else { 3 }];
    let record = |encoder: &mut _| {
        application.dispatch(encoder, kernel, bound, [2, 2]);
        Ok(())
    };
    application.submit(record).unwrap();
    application.read(buffers[2], 0, count).unwrap()
}

fn check(application: &Application, kernel: &Kernel, registers: usize, mode: Mode) {
    let count = if mode == Mode::PerLane { 5 } else { 1 };
    let indices = Vec::from_iter((0..ROWS as u32).map(|row| row % count));
    let programs = |seed: u64, registers| {
        let size = |index| size([2, 3, registers, 20 + 9 * index as usize]);
        Vec::from_iter((0..count.into()).map(|i| random::wild_program(seed * 8 + i, size(i))))
    };
    let inputs = random::wild_inputs(3, ROWS * 2);
    for seed in 0..20 {
        let programs = programs(seed, registers);
        let found = run(application, kernel, &programs, &inputs);
        assert_matches(&programs, Some(&indices), &inputs, &found);
    }
    let refused = run(application, kernel, &programs(0, registers + 1), &inputs);
    assert!(refused.iter().all(|value| value.is_nan()));
}

#[test]
fn wgsl_validates() {
    for (registers, mode) in variants().chain([(1, Mode::PerLane), (65_536, Mode::Shared)]) {
        let text = source(Language::Wgsl, registers, mode).unwrap();
        let module = naga::front::wgsl::parse_str(&text).unwrap();
        let (flags, capabilities) = (naga::valid::ValidationFlags::all(), Default::default());
        naga::valid::Validator::new(flags, capabilities)
            .validate(&module)
            .unwrap();
    }
}

#[test]
fn wgsl_matches_the_reference() {
    let Some(application) = &application() else {
        return;
    };
    for (registers, mode) in variants() {
        let kernel = application.wgsl(&source(Language::Wgsl, registers, mode).unwrap());
        check(application, &kernel, registers, mode);
    }
}

#[test]
#[allow(unsafe_code, reason = "SPIR-V goes to the driver unchecked")]
fn glsl_validates_and_matches_the_reference() {
    let application = application();
    for (registers, mode) in variants() {
        let text = source(Language::Glsl, registers, mode).unwrap();
        let Some(words) = glslang(&text).unwrap() else {
            let is_required = std::env::var_os("FMAG_REQUIRE_TOOLS").is_some_and(|v| v == "1");
            assert!(!is_required, "glslang is not on the PATH");
            return writeln!(std::io::stderr(), "skipped the GLSL shaders: no glslang").unwrap();
        };
        let bindings = if mode == Mode::PerLane { 4 } else { 3 };
        if let Some(application) = &application
            // SAFETY: the shader gets only valid files, and buffers that fit them.
            && let Some(kernel) = unsafe { application.spirv(&words, bindings) }
        {
            check(application, &kernel, registers, mode);
        }
    }
}
