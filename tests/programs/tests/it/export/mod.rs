//! Exports, run by a C compiler and on the GPU, against the reference machine.

mod hosts;
mod text;

use std::iter::zip;
use std::path::Path;

use fmag_bytecode::{Binding, Interface, Leaf, Program};
use fmag_lang::{Compiler, Export, Language, Options};
use fmag_program_tests::Sample;

use hosts::{Call, Host, ROWS};

const C: Host = Host::Cpu(
    Language::C,
    "-std=c99 -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wdouble-promotion -Werror",
);

/// It contracts, reassociates and folds all that it can see.
const RECKLESS_C: Host = Host::Cpu(Language::C, "-O2 -march=native -ffast-math");

const HOSTS: [Host; 5] = [
    C,
    Host::Cpu(Language::Msl, "-std=c++17 -x c++"),
    Host::Gpu(Language::Glsl),
    Host::Gpu(Language::Hlsl),
    Host::Gpu(Language::Wgsl),
];

struct Case {
    name: String,
    source: String,
    compiler: Compiler,
    program: Program,
    interface: Interface,
    uniforms: Vec<f32>,
    rows: Vec<Vec<f32>>,
}

impl Case {
    /// Inputs are random, and the uniforms are near their starting values.
    fn new(name: &str, source: &str, fast_math: bool) -> Self {
        let compiler = Compiler::new().options(Options::default().with_fast_math(fast_math));
        let compilation = compiler.compile(name, source);
        let program = compilation
            .program
            .unwrap_or_else(|| panic!("{:?}", compilation.diagnostics));
        let (interface, rng) = (
            program.interface().into_owned(),
            &mut fastrand::Rng::with_seed(1),
        );
        let mut random = |leaf: &Leaf| {
            let (low, high) = leaf.range.unwrap_or((-2.0, 2.0));
            (low + (high - low) * rng.f32()).min(high)
        };
        let near_start = |(leaf, index): (&Leaf, u32)| {
            let start = leaf.start()[index as usize];
            start + (random(leaf) - start) / 1024.0
        };
        let uniforms = Leaf::components(&interface.uniforms)
            .map(near_start)
            .collect();
        let row = |_| Vec::from_iter(Leaf::components(&interface.inputs).map(|it| random(it.0)));
        Self {
            name: name.to_owned(),
            source: source.to_owned(),
            rows: (0..ROWS).map(row).collect(),
            compiler,
            program,
            interface,
            uniforms,
        }
    }

    fn on<const N: usize>(self, rows: &[[f32; N]]) -> Self {
        let rows = rows.iter().map(|row| row.to_vec()).collect();
        Self { rows, ..self }
    }

    fn call(&self, language: Language, index: usize) -> Call<'_> {
        let export = Export::new(language)
            .with_name(format!("fx{index}"))
            .unwrap();
        let exported = self.compiler.export(&self.name, &*self.source, &export);
        Call {
            text: exported.text.unwrap(),
            interface: &self.interface,
            uniforms: &self.uniforms,
            rows: &self.rows,
        }
    }

    /// The rows that are further from the reference than `tolerance`, in words.
    fn faults(&self, found: &[Vec<f32>], tolerance: f32) -> Vec<String> {
        let mut binding = Binding::new(&self.program);
        binding.set_all(&self.uniforms).unwrap();
        let agree = |(a, b): (&f32, &f32)| {
            a == b || a.is_nan() && b.is_nan() || (a - b).abs() / b.abs().max(1.0) <= tolerance
        };
        let fault = |(row, found): (&Vec<f32>, &Vec<f32>)| {
            let expected = fmag_vm::evaluate(binding.program(), row).unwrap();
            let words = || format!("{}: {row:?} gives {found:?}, not {expected:?}", self.name);
            (!zip(found, &expected).all(agree)).then(words)
        };
        zip(&self.rows, found).filter_map(fault).collect()
    }
}

/// Each case may have `outliers` rows beyond the tolerance.
#[track_caller]
fn check(hosts: &[Host], cases: &[Case], tolerance: f32, outliers: usize) {
    let mut faults = Vec::new();
    for host in hosts {
        let call = |(index, case)| Case::call(case, host.language(), index);
        let found = host.run(&Vec::from_iter(cases.iter().enumerate().map(call)));
        for (case, found) in zip(cases, found.unwrap_or_default()) {
            let all = case.faults(&found, tolerance);
            faults.extend(
                all.get(outliers)
                    .map(|it| format!("{host:?}, {} rows of {it}", all.len())),
            );
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_example_gives_the_reference_values() {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
    let mut folders = vec![examples];
    let mut cases = Vec::new();
    while let Some(folder) = folders.pop() {
        for path in folder
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().path())
        {
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|it| it == "sl") {
                // An export spends no tolerance, so neither may its reference.
                let source = std::fs::read_to_string(&path).unwrap();
                let source = (source.replace("@tolerance", "// ")).replace("@budget", "// ");
                cases.push(Case::new(path.to_str().unwrap(), &source, false));
            }
        }
    }
    assert!(cases.len() >= 6);
    // An edge in a picture may fall on the other side of a row or two.
    check(&HOSTS, &cases, 2e-3, 2);
}

#[test]
fn generated_programs_give_the_reference_values() {
    let count = std::env::var("FMAG_SEEDS").map_or(24, |seeds| seeds.parse().unwrap());
    // Strict C rounds as the source does. A GPU may contract, which shows only where it rounds.
    for (hosts, may_round) in [(&HOSTS[..1], true), (&HOSTS[1..], false)] {
        let case = |seed| {
            let (sample, is_fast) = (Sample::new(seed), !may_round && seed % 2 == 1);
            let rows = Some(sample.pinned_rows(may_round)).filter(|rows| !rows.is_empty())?;
            Some(Case {
                rows,
                ..Case::new(&format!("seed {seed}"), &sample.source, is_fast)
            })
        };
        let cases = Vec::from_iter((0..100 * count as u64).filter_map(case).take(count));
        assert_eq!(cases.len(), count);
        cases
            .chunks(24)
            .for_each(|cases| check(hosts, cases, 0.0, 0));
    }
}

fn expressions(parameters: &str, expressions: &[&str], fast_math: bool) -> Case {
    let types = vec!["f32"; expressions.len()].join(", ");
    let list = expressions.join(", ");
    let source =
        format!("import \"std/noise\"; fn main({parameters}) -> ({types}) {{ return ({list}); }}");
    Case::new(&list, &source, fast_math)
}

#[test]
fn hashes_and_rounding_tricks_keep_their_bits() {
    let exact = [
        "hash(p.x)",
        "hash(p.xy)",
        "hash3(p).z",
        "hash2(floor(p.xy)).y",
        "quantizeToF16(p.x)",
        "ldexp(p.x, round(p.y / 32))",
        "isnan(p.x) || isinf(p.y) ? 1 : 0",
    ];
    let strict = [
        "hash(p.xy * 3.7 + p.z)",
        "(p.x + 12582912) - 12582912",
        "fract((fract(p.x * 0.1031) * 33.3 + 19.19) * (fract(p.y * 0.1031) * 77.7 + 3.1) * 1.7)",
        "fma(p.x, p.y, -(p.x * p.y))",
    ];
    let smooth = ["value_noise(p)", "gradient_noise(p.xy)", "fbm(p, 3)"];
    let (mut hosts, parameters) = (HOSTS.to_vec(), "@range(-500, 500) p: f32x3");
    hosts.push(RECKLESS_C);
    let cases = [(&exact[..], false), (&exact, true), (&strict, false)];
    check(
        &hosts,
        &cases.map(|(it, is_fast)| expressions(parameters, it, is_fast)),
        0.0,
        0,
    );
    check(
        &hosts,
        &[false, true].map(|is_fast| expressions(parameters, &smooth, is_fast)),
        1e-6,
        0,
    );
}

#[test]
fn meanings_that_differ_between_languages_are_the_sources() {
    let list = [
        "a % b",
        "mod(a, b)",
        "round(a)",
        "sign(a)",
        "select(a, b, a)",
        "fract(a)",
        "trunc(a)",
        "ceil(a)",
        "floor(a / b)",
        "floor(a / 41)",
        "step(a, b)",
        "a == b ? 1 : 0",
        "a <= b || !(a > 1) && b < 0 ? a : -b",
        "pow(a, 3)",
        "a - (b - a)",
        "-(-a * -2)",
    ];
    let rows = [
        [0.5, 1.0],
        [2.5, -2.0],
        [-2.5, 2.0],
        [-1.5, -0.5],
        [0.0, 3.0],
        [15.0, 15.0],
        [41.0, 41.0],
        [-21.0, 7.0],
        [123.0, 47.0],
        [94.0, 47.0],
        [-82.0, 3.0],
    ];
    let case = expressions("a: f32, b: f32", &list, false).on(&rows);
    check(&HOSTS, &[case], 0.0, 0);
}

#[test]
fn native_functions_keep_the_edges_of_the_library() {
    let everywhere = [
        "sqrt(x)",
        "asin(x)",
        "acos(x)",
        "atan2(x, y)",
        "atan2(-x, y)",
        "tanh(x * 100)",
        "normalize(f32x2(x, y)).x",
        "sin(x)",
        "cos(x)",
        "tan(x)",
        "atan(x)",
        "sinh(x)",
        "cosh(x)",
        "asinh(x)",
        "acosh(x)",
        "exp(x)",
        "exp2(x)",
        "sigmoid(x)",
        "cbrt(x)",
        "pow(x, -2) * x * x > 0 ? 1 : 0",
        "pow(abs(x), abs(y))",
        "pow(abs(x), 2.2)",
        "pow(abs(x), 1.5)",
        "saturate(x / (y * y + 1))",
    ];
    let strict = [
        "log(x)",
        "log2(x)",
        "pow(x, 2.2)",
        "x > 1 ? 3.4028235e38 : 1 / 0",
    ];
    let fast = ["x / length(f32x2(x, y))", "exp(log(abs(x)))"];
    let rows = [
        [0.0, 0.0],
        [0.0, -1.0],
        [0.0, 2.0],
        [-1e-3, 0.5],
        [1.0000001, 0.0],
        [-1.0000001, 1.0],
        [0.3, -0.7],
        [2.0, 3.0],
    ];
    let cases = [
        (&everywhere[..], false),
        (&everywhere, true),
        (&strict, false),
        (&fast, true),
    ];
    let cases = cases.map(|(it, is_fast)| expressions("x: f32, y: f32", it, is_fast).on(&rows));
    check(&HOSTS, &cases, 3e-4, 0);
}

#[test]
fn structs_matrices_uniforms_and_gradients_arrive_in_order() {
    let source = r#"
        import "std/noise";
        struct Look { turn: f32x2x3 = f32x2x3(1, 2, 3, 4, 5, 6), stops: [f32x2; 2], on: bool = true }
        fn main(@uniform gain: f32 = 3, p: f32x2, @uniform look: Look, m: f32x3x2, i: f32)
            -> (turned: f32x3, both: f32x2x2, slope: f32x2, picked: f32x2, flag: bool) {
            let height = gradient_noise(p) * gain + sin(p.x * p.y);
            let picked = look.stops[i] * 1000;
            return (look.turn * p, m * look.turn, gradient(height, p), picked, look.on && i > 0);
        }"#;
    check(
        &HOSTS,
        &[false, true].map(|is_fast| Case::new("all.sl", source, is_fast)),
        1e-4,
        0,
    );
}

#[test]
fn any_name_of_the_source_compiles() {
    // WGSL's own list, and some of every other language's.
    let others = "float vec3 float4x4 half sample in_ out input texture2D samplerCube gl_Position gl \
        a__b _a a NAN M_PI linux errno inputs uniforms outputs results t1 t2 one zero k0 bits main \
        fx0 fx0_Results sinf sqrt min mad uint8_t device kernel thread packed_float3 point line f16vec2 \
        noise length distance mix lerp square nothing hidden";
    let words = fmag_gpu::wgpu::naga::keywords::wgsl::RESERVED
        .iter()
        .copied();
    let is_allowed = |word: &&str| {
        fmag_lang::compile(&format!("fn main({word}: f32) -> f32 {{ return {word}; }}")).is_ok()
    };
    let mut words = Vec::from_iter(words.chain(others.split_whitespace()).filter(is_allowed));
    words.sort_unstable();
    words.dedup();
    // Too many to be parameters.
    let numbered = Vec::from_iter((0..256).map(|index| format!("p{index}")));
    let numbered = Vec::from_iter(numbered.iter().map(String::as_str));
    let helper = "import \"std/noise\"; fn mixed(x: f32, y: f32) -> f32 { return min(sqrt(abs(x)), sin(y)); }
        fn noisy(x: f32) -> f32 { return hash(x); }";
    let as_locals = String::from_iter(
        words
            .iter()
            .map(|it| format!("let {it} = mixed(x, x + 1); x = {it} * {it} + 1;")),
    );
    let as_parameters = |words: &[&str]| {
        let parameters = String::from_iter(words.iter().map(|it| format!("{it}: f32, ")));
        let (first, sum) = (words[0], words.join(" + "));
        format!(
            "{helper} fn main({parameters}) -> (f32, f32) {{ return (mixed({sum}, {first}), noisy({first})); }}"
        )
    };
    let mut sources = Vec::from_iter(words.chunks(200).chain([&numbered[..]]).map(as_parameters));
    sources.push(format!(
        "{helper} fn main(y: f32) -> f32 {{ var x = noisy(y); {as_locals} return x; }}"
    ));
    let cases = Vec::from_iter(sources.iter().map(|it| Case::new("names.sl", it, false)));
    check(&HOSTS, &cases, 2e-3, 0);
}
