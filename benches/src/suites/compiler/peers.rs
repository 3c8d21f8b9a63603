//! Source to binary as a whole process: `fmagc` beside `glslang` and `naga` on the same function.

use std::ffi::OsStr;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use fmag_bench::process::run_process;
use fmag_bench::table::{at_least, duration, heading, times};
use fmag_bench::{Settings, row};

/// A shaded, rippling ball, in the form that models have: one `let` a line.
const SMALL: &str = "fn main(x: f32, y: f32, z: f32) -> f32 {
    let radius = sqrt(x * x + y * y);
    let height = sqrt(max(1.0 - radius * radius, 0.0));
    let light = max((x + y + 2.0 * height) / sqrt(6.0), 0.0);
    let ripple = 0.5 + 0.5 * sin(20.0 * atan(y) + z);
    let shade = mix(0.2, 1.0, ripple) * light + pow(light, 24.5);
    let edge = smoothstep(0.98, 1.0, radius);
    return mix(shade / (1.0 + shade), exp(-radius), edge);
}
";

/// The statements between the first and the last line, which all three languages share.
fn body(source: &str) -> &str {
    let start = source.find('\n').unwrap_or(0);
    &source[start..source.rfind('}').unwrap_or(source.len())]
}

fn glsl(source: &str) -> String {
    let body = body(source).replace("let ", "float ");
    format!(
        "#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Rows {{ vec4 rows[]; }};
float model(float x, float y, float z) {{{body}}}
void main() {{
    vec4 row = rows[gl_GlobalInvocationID.x];
    rows[gl_GlobalInvocationID.x].w = model(row.x, row.y, row.z);
}}
"
    )
}

fn wgsl(source: &str) -> String {
    let body = body(source);
    format!(
        "@group(0) @binding(0) var<storage, read_write> rows: array<vec4f>;
fn model(x: f32, y: f32, z: f32) -> f32 {{{body}}}
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {{
    let row = rows[id.x];
    rows[id.x].w = model(row.x, row.y, row.z);
}}
"
    )
}

pub fn run(settings: &Settings, fmagc: &Path, folder: &Path) -> Result<()> {
    let columns = [
        "Source",
        "fmagc",
        "glslang",
        "naga",
        "glslang / fmagc",
        "naga / fmagc",
    ];
    heading("Source to binary, as a whole process", &columns);
    let models = settings.models()?;
    let models = models
        .iter()
        .map(|model| (model.name.as_str(), model.source(false)));
    for (name, source) in [("small example", SMALL.to_owned())]
        .into_iter()
        .chain(models)
    {
        fs::write(folder.join("a.sl"), &source)?;
        fs::write(folder.join("a.comp"), glsl(&source))?;
        fs::write(folder.join("a.wgsl"), wgsl(&source))?;
        let rivals: [(&OsStr, &[&str]); 3] = [
            (fmagc.as_ref(), &["build", "a.sl", "-o", "a.fmag"]),
            (
                "glslang".as_ref(),
                &["-V", "--quiet", "a.comp", "-o", "a.spv"],
            ),
            ("naga".as_ref(), &["a.wgsl", "b.spv"]),
        ];
        let mut fastest = [f64::INFINITY; 3];
        for _ in 0..settings.size(15, 1) {
            for (fastest, (program, arguments)) in fastest.iter_mut().zip(rivals) {
                if is_installed(program) {
                    *fastest = fastest.min(run_process(program, arguments, folder)?.seconds);
                }
            }
        }
        let [ours, glslang, naga] = fastest;
        let cell = |seconds: f64, show: &dyn Fn(f64) -> String| match seconds.is_finite() {
            true => show(seconds),
            false => "not on PATH".to_owned(),
        };
        row!(
            name,
            cell(ours, &duration),
            cell(glslang, &duration),
            cell(naga, &duration),
            cell(glslang, &|seconds| at_least(seconds / ours, 1.0)),
            cell(naga, &|seconds| times(seconds / ours)),
        );
    }
    Ok(())
}

fn is_installed(program: &OsStr) -> bool {
    Command::new(program).arg("--version").output().is_ok()
}
