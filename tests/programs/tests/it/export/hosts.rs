//! Runs exported functions, many in one compilation.
//!
//! A host has one array of numbers. Each case has a stretch of it, with its uniforms and then a row
//! of inputs and outputs for each thread.

use std::fmt::Write as _;
use std::io::Write as _;
use std::process::Command;
use std::{fs, iter};

use fmag_bytecode::{Interface, Leaf};
use fmag_gpu::{Gpu, shader};
use fmag_gpu_tests::{Application, glslang};
use fmag_lang::Language;

/// One workgroup.
pub const ROWS: usize = 64;

/// A function called `fx0`, `fx1` and so on, and what to call it with.
pub struct Call<'c> {
    pub text: String,
    pub interface: &'c Interface,
    pub uniforms: &'c [f32],
    pub rows: &'c [Vec<f32>],
}

#[derive(Clone, Copy, Debug)]
pub enum Host {
    /// A C or C++ compiler with these flags.
    Cpu(Language, &'static str),
    Gpu(Language),
}

fn width(leaves: &[Leaf]) -> usize {
    Leaf::components(leaves).count()
}

fn skip(tool: &str) {
    let is_required = std::env::var_os("FMAG_REQUIRE_TOOLS").is_some_and(|it| it == "1");
    assert!(!is_required, "{tool} is not on the PATH");
    // Unlike `eprintln!`, this is not captured.
    _ = writeln!(std::io::stderr(), "skipped some exports: no {tool}");
}

impl Host {
    pub fn language(self) -> Language {
        let (Self::Cpu(language, _) | Self::Gpu(language)) = self;
        language
    }

    /// The outputs of each row of each call. `None` if a tool is missing.
    pub fn run(self, calls: &[Call]) -> Option<Vec<Vec<Vec<f32>>>> {
        let (mut data, mut functions, mut body) = (Vec::new(), String::new(), String::new());
        let mut places = Vec::new();
        for (index, call) in calls.iter().enumerate() {
            let (inputs, outputs) = (
                width(&call.interface.inputs),
                width(&call.interface.results),
            );
            let uniforms = data.len();
            data.extend(call.uniforms);
            let row = format!("{}u + row * {}u", data.len(), inputs + outputs);
            places.push((data.len() + inputs, inputs + outputs, outputs));
            for inputs in call.rows.iter().cycle().take(ROWS) {
                data.extend(inputs.iter().chain(iter::repeat_n(&12345.678, outputs)));
            }
            functions += &call.text;
            body += &statements(self.language(), &format!("fx{index}"), call, uniforms, &row);
        }
        let data = match self {
            Self::Cpu(language, flags) => on_cpu(language, flags, &functions, &body, &data),
            Self::Gpu(language) => on_gpu(language, &functions, &body, &data),
        }?;
        let outputs = |(first, stride, count): (usize, usize, usize)| {
            Vec::from_iter((0..ROWS).map(|row| data[first + row * stride..][..count].to_vec()))
        };
        Some(places.into_iter().map(outputs).collect())
    }
}

/// Calls a function as the manual says to.
fn statements(language: Language, name: &str, call: &Call, uniforms: usize, row: &str) -> String {
    let (interface, inputs) = (call.interface, width(&call.interface.inputs));
    if language == Language::C {
        return format!("{name}(data + {row}, data + {uniforms}, data + {row} + {inputs});\n");
    }
    let is_wgsl = language == Language::Wgsl;
    let type_name = |width| match (language, width) {
        (Language::Wgsl, 1) => "f32".to_owned(),
        (_, 1) => "float".to_owned(),
        (Language::Wgsl | Language::Glsl, _) => format!("vec{width}"),
        _ => format!("float{width}"),
    };
    let values = |leaves: &[Leaf], start: &str| {
        let mut elements = (0..).map(|index| format!("data[{start} + {index}u]"));
        let value = |leaf: &Leaf| {
            let components = Vec::from_iter(elements.by_ref().take(leaf.width as usize));
            format!("{}({})", type_name(leaf.width), components.join(", "))
        };
        Vec::from_iter(leaves.iter().map(value))
    };
    let (mut text, mut arguments) = ("{\n".to_owned(), Vec::new());
    let lists = [
        ("Inputs", values(&interface.inputs, row)),
        (
            "Uniforms",
            values(&interface.uniforms, &format!("{uniforms}u")),
        ),
    ];
    for (kind, values) in lists {
        let (kind, list) = (format!("{name}_{kind}"), values.join(", "));
        match language {
            _ if !call.text.contains(&format!("struct {kind} ")) => arguments.extend(values),
            Language::Wgsl | Language::Glsl => arguments.push(format!("{kind}({list})")),
            _ => {
                _ = writeln!(text, "{kind} the_{kind} = {{{list}}};");
                arguments.push(format!("the_{kind}"));
            }
        }
    }
    let (kind, paths) = match &interface.results[..] {
        [only] => (type_name(only.width), vec!["r".to_owned()]),
        _ => {
            let kind = format!("{name}_Results");
            let (_, fields) = call
                .text
                .split_once(&format!("struct {kind} {{\n"))
                .unwrap();
            let field = |line: &str| {
                let mut words = line.split([' ', ':', ';']).filter(|it| !it.is_empty());
                format!("r.{}", words.nth(usize::from(!is_wgsl)).unwrap())
            };
            (
                kind,
                fields
                    .lines()
                    .take(interface.results.len())
                    .map(field)
                    .collect(),
            )
        }
    };
    let kind = if is_wgsl { "let" } else { &kind };
    _ = writeln!(text, "{kind} r = {name}({});", arguments.join(", "));
    let results = iter::zip(paths, &interface.results).map(|(path, it)| Leaf::new(path, it.width));
    let results = Vec::from_iter(results);
    for (index, (leaf, component)) in (inputs..).zip(Leaf::components(&results)) {
        _ = writeln!(
            text,
            "data[{row} + {index}u] = {};",
            leaf.component_name(component)
        );
    }
    text + "}\n"
}

fn on_cpu(
    language: Language,
    flags: &str,
    functions: &str,
    body: &str,
    data: &[f32],
) -> Option<Vec<f32>> {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    let source = format!(
        "{functions}#include <stdio.h>
        static float data[{}];
        int main(void) {{
            if (!fread(data, sizeof data, 1, stdin)) return 1;
            for (unsigned row = 0; row < {ROWS}; row++) {{ {body} }}
            return !fwrite(data, sizeof data, 1, stdout);
        }}\n",
        data.len()
    );
    fs::write(path("main.c"), &source).unwrap();
    fs::write(path("metal_stdlib"), include_str!("metal_stdlib")).unwrap();
    fs::write(path("data"), bytemuck::cast_slice(data)).unwrap();
    let compiler = if language == Language::C { "cc" } else { "c++" };
    let mut command = Command::new(compiler);
    command
        .args(flags.split(' '))
        .args(["-I.", "main.c", "-o", "main", "-lm"]);
    let Ok(built) = command.current_dir(&folder).output() else {
        skip(compiler);
        return None;
    };
    assert!(
        built.status.success(),
        "{}",
        String::from_utf8_lossy(&built.stderr)
    );
    let ran = Command::new(path("main"))
        .stdin(fs::File::open(path("data")).unwrap())
        .output();
    Some(bytemuck::pod_collect_to_vec(&ran.unwrap().stdout))
}

#[allow(unsafe_code, reason = "SPIR-V goes to the driver unchecked")]
fn on_gpu(language: Language, functions: &str, body: &str, data: &[f32]) -> Option<Vec<f32>> {
    Gpu::for_tests()?;
    let application = Application::open(|_| Default::default()).unwrap();
    let spirv = |language, source: String| {
        let words = glslang(language, &source).unwrap();
        words.is_none().then(|| skip("glslang"));
        // SAFETY: the shader has no loop, and `data` has a place for all that it indexes.
        unsafe { application.spirv(&words?, 1) }
    };
    let kernel = match language {
        Language::Glsl => spirv(
            shader::Language::Glsl,
            format!(
                "#version 450\n{functions}
                layout(local_size_x = {ROWS}) in;
                layout(binding = 0) buffer Data {{ float data[]; }};
                void main() {{ uint row = gl_GlobalInvocationID.x; {body} }}"
            ),
        )?,
        Language::Hlsl => spirv(
            shader::Language::Hlsl,
            format!(
                "{functions}
                RWStructuredBuffer<float> data : register(u0);
                [numthreads({ROWS}, 1, 1)]
                void main(uint3 id : SV_DispatchThreadID) {{ uint row = id.x; {body} }}"
            ),
        )?,
        _ => application.wgsl(&format!(
            "{functions}
            @group(0) @binding(0) var<storage, read_write> data: array<f32>;
            @compute @workgroup_size({ROWS})
            fn main(@builtin(local_invocation_index) row: u32) {{ {body} }}"
        )),
    };
    let buffer = application.buffer(data);
    let record = |encoder: &mut _| {
        application.dispatch(encoder, &kernel, &[&buffer], [1, 1]);
        Ok(())
    };
    application.submit(record).unwrap();
    Some(application.read(&buffer, 0, data.len()).unwrap())
}
