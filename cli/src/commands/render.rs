//! `fmagc render`

use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, ensure};
use clap::ValueHint;
use fmag_bytecode::Leaf;
use fmag_table::number;
use fmag_vm::image::{Canvas, Image, Kind, View};

use crate::engine::EngineOptions;
use crate::failure::usage;
use crate::input;
use crate::inspection::{CheckedEngine, Checker, Finding};
use crate::output::{Contents, Output};
use crate::program::CompileOptions;
use crate::settings::{Settings, Settled};
use crate::terminal::{self, Progress};

#[derive(clap::Args)]
pub struct Arguments {
    /// The program. An `f32x2` first gives an image, an `f32` a plot or a strip of colour, and an
    /// `f32x3` a lit distance field
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,

    /// Where to write the image, or `-` for standard output
    #[arg(short, long, value_name = "OUT.png", value_hint = ValueHint::FilePath)]
    output: PathBuf,

    /// The width and height in pixels; one number gives a square
    #[arg(long, value_name = "WxH", default_value = "512x512", value_parser = size)]
    size: (u32, u32),

    /// Paint magenta where an output is NaN or infinite
    #[arg(long)]
    mark: bool,

    /// From where a distance field is seen, in degrees [default: 34,23]
    #[arg(long, value_name = "AROUND,UP", value_parser = turn, allow_hyphen_values = true)]
    turn: Option<[f64; 2]>,

    /// Draw this variable in place of the results
    #[arg(long, value_name = "NAME")]
    show: Option<String>,

    /// Fail at the first operation that makes a NaN or an infinity, leaves its domain, or breaks a
    /// `@range` or an `assume`
    #[arg(long)]
    checked: bool,

    #[command(flatten)]
    settings: Settings,

    #[command(flatten)]
    engine: EngineOptions,

    #[command(flatten)]
    pub compile: CompileOptions,
}

fn size(text: &str) -> Result<(u32, u32), &'static str> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    // A huge side saturates, so that the refusal names the limit.
    let side = |side: &str| match side.trim().parse::<u128>() {
        Ok(pixels @ 1..) => Ok(u32::try_from(pixels).unwrap_or(u32::MAX)),
        _ => Err("expected a width and a height above 0, such as 640x480"),
    };
    Ok((side(width)?, side(height)?))
}

fn turn(text: &str) -> Result<[f64; 2], &'static str> {
    let angle = |word: &str| {
        let degrees = word.trim().parse::<f32>().ok().filter(|it| it.is_finite());
        let radians = degrees.map(|it| f64::from(it % 360.0).to_radians());
        radians.ok_or("expected two angles in degrees, such as 90,0")
    };
    let (around, up) = text.split_once(',').unwrap_or((text, "0"));
    Ok([angle(around)?, angle(up)?])
}

pub fn run(arguments: Arguments) -> Result<()> {
    check_extension(&arguments.output)?;
    let messages = &arguments.compile.messages;
    let flag =
        (arguments.checked.then_some("--checked")).or(arguments.show.as_ref().map(|_| "--show"));
    let (loaded, source) = arguments.compile.load_for(&arguments.file, flag)?;
    let cannot_render = || format!("cannot render {}", input::name(&arguments.file).display());
    let (program, kind) = match source.as_ref().zip(arguments.show.as_ref()) {
        Some((source, variable)) => {
            let program = source.tracer()?.showing(&source.db, variable);
            let program = program.map_err(Error::msg).with_context(cannot_render)?;
            (program, Kind::of_variable(program.signature()))
        }
        None => (&loaded.program, Kind::of(loaded.program.signature())),
    };
    let kind = kind.with_context(cannot_render)?;
    let settled = arguments.settings.apply(program, messages);
    let settled = settled.with_context(cannot_render)?;
    let canvas = arguments.canvas(kind, &settled);
    let canvas = canvas.with_context(cannot_render)?;
    let mut output = Output::create(&arguments.output, Contents::Binary, &loaded.files)?;
    if terminal::is_watched() {
        mention_zeros(&canvas, &settled, &arguments.settings);
    }
    let program = std::slice::from_ref(settled.binding.program());
    let engine = arguments.engine.start(program)?;
    let checker = source.as_ref().filter(|_| arguments.checked);
    let checker = checker.map(|it| Checker::new(it, &settled)).transpose()?;
    let checked = checker.map(|checker| CheckedEngine::new(&*engine, checker));
    let mut progress = Progress::start();
    let image = canvas.render_with(checked.as_ref().map_or(&*engine, |it| it), |done, total| {
        progress.count(done, Some(total), "pixels");
        match checked.as_ref().is_some_and(CheckedEngine::has_finding) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    });
    drop(progress);
    if let Some(finding) = checked.and_then(CheckedEngine::finding) {
        let place = place_of(kind, arguments.size.0 as usize, &finding);
        return messages.report(&[finding.at(place)]);
    }
    let image = image?;
    if let Some((x, y)) = image.first_non_finite {
        let (count, total) = (image.non_finite, image.pixels.len() / image.channels);
        messages.warn(format_args!(
            "{count} of {total} pixels are not finite; the first is ({x}, {y}) from the top left"
        ))?;
    }
    encode(&image, &mut output).with_context(|| output.failure())?;
    output.commit()
}

impl Arguments {
    fn canvas(&self, kind: Kind, settled: &Settled) -> Result<Canvas> {
        let signature = settled.binding.program().signature();
        let mut canvas = Canvas::with_kind(kind, signature, self.size.0, self.size.1)?;
        let mut position = settled.given.iter().take(kind.dimensions());
        ensure!(
            position.all(Option::is_none),
            "`{}` takes the position, so it cannot be set",
            settled.inputs[0].name.escape_debug()
        );
        ensure!(
            self.turn.is_none() || kind == Kind::Solid,
            "`--turn` is for a distance field, which takes an `f32x3` first"
        );
        let starts = settled.inputs.iter().flat_map(Leaf::start);
        let row = starts
            .zip(&settled.given)
            .map(|(start, given)| given.unwrap_or(start));
        canvas.set_inputs(&Vec::from_iter(row))?;
        let mut view = View::default();
        (view.marks, view.turn) = (self.mark, self.turn.unwrap_or(view.turn));
        canvas.set_view(view);
        Ok(canvas)
    }
}

/// A flat picture runs its pixels in order. The others sample where they need to.
fn place_of(kind: Kind, width: usize, Finding { row, inputs, .. }: &Finding) -> String {
    let position = inputs[..kind.dimensions()].iter();
    match kind {
        Kind::Image | Kind::Strip => format!("pixel ({}, {})", row % width, row / width),
        _ => format!(
            "at ({})",
            Vec::from_iter(position.map(|&it| number::show(it))).join(", ")
        ),
    }
}

fn check_extension(path: &Path) -> Result<()> {
    const OTHER_FORMATS: [&str; 11] = [
        "avif", "bmp", "exr", "gif", "jpeg", "jpg", "ppm", "tga", "tif", "tiff", "webp",
    ];
    let extension = path.extension().unwrap_or_default();
    if OTHER_FORMATS
        .iter()
        .any(|other| extension.eq_ignore_ascii_case(other))
    {
        let png = path.with_extension("png");
        return usage(format!(
            "images are written as PNG only; use `-o {}`",
            png.display()
        ));
    }
    Ok(())
}

/// A parameter that has neither a default nor a setting often leaves the picture blank.
fn mention_zeros(canvas: &Canvas, settled: &Settled, settings: &Settings) {
    let inputs = &settled.inputs[settled.inputs.len() - canvas.parameters().count()..];
    for leaf in inputs.iter().chain(settled.binding.uniforms()) {
        if leaf.default.is_none() && !settings.mentions(leaf) {
            let (name, value) = (leaf.name.escape_debug(), number::show(leaf.start()[0]));
            terminal::say(format_args!(
                "note: `{name}` is {value}; change it with `--set {name}=VALUE`"
            ));
        }
    }
}

fn encode(image: &Image, output: impl Write) -> io::Result<()> {
    let mut output = BufWriter::new(output);
    let mut encoder = png::Encoder::new(&mut output, image.width, image.height);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_color(match image.channels {
        1 => png::ColorType::Grayscale,
        3 => png::ColorType::Rgb,
        _ => png::ColorType::Rgba,
    });
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(&image.pixels)?;
        writer.finish()
    });
    match written {
        Ok(()) => output.flush(),
        // The crate's own conversion would hide a closed pipe.
        Err(png::EncodingError::IoError(error)) => Err(error),
        Err(error) => Err(io::Error::other(error)),
    }
}
