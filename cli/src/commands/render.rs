//! `fmagc render`

use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::ValueHint;
use fmag_table::number;
use fmag_vm::image::{Canvas, Image};

use crate::engine::EngineOptions;
use crate::failure::usage;
use crate::input;
use crate::output::{Contents, Output};
use crate::program::CompileOptions;
use crate::terminal::{self, Progress};

#[derive(clap::Args)]
pub struct Arguments {
    /// The program: its first parameter gets the pixel's centre in [0, 1]², y up, and its 1, 3 or
    /// 4 outputs are grey, RGB or RGBA
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,

    /// Where to write the image, or `-` for standard output
    #[arg(short, long, value_name = "OUT.png", value_hint = ValueHint::FilePath)]
    output: PathBuf,

    /// The width and height in pixels; one number gives a square
    #[arg(long, value_name = "WxH", default_value = "512x512", value_parser = size)]
    size: (u32, u32),

    /// The value of another parameter, such as `time=2` or `tint=1,0.5,0` [default: 0]
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    set: Vec<(String, Vec<f32>)>,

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

fn setting(text: &str) -> Result<(String, Vec<f32>), String> {
    let (name, values) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    let value = |word: &str| number::parse(word.trim()).map_err(|why| format!("`{word}` {why}"));
    let values = values.split(',').map(value).collect::<Result<_, _>>()?;
    Ok((name.trim().to_owned(), values))
}

pub fn run(arguments: Arguments) -> Result<()> {
    check_extension(&arguments.output)?;
    let loaded = arguments.compile.load(&arguments.file)?;
    let cannot_render = || format!("cannot render {}", input::name(&arguments.file).display());
    let (width, height) = arguments.size;
    let mut canvas =
        Canvas::new(loaded.program.signature(), width, height).with_context(cannot_render)?;
    for (name, values) in &arguments.set {
        canvas.set(name, values).with_context(cannot_render)?;
    }
    let mut output = Output::create(&arguments.output, Contents::Binary, &loaded.files)?;
    if terminal::is_watched() {
        mention_defaults(&canvas, &arguments.set);
    }
    let engine = arguments.engine.start(&[loaded.program])?;
    let mut progress = Progress::start();
    let image = canvas.render_with(&*engine, |done, total| {
        progress.count(done, Some(total), "pixels");
        ControlFlow::Continue(())
    })?;
    encode(&image, &mut output).with_context(|| output.failure())?;
    output.commit()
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

fn mention_defaults(canvas: &Canvas, set: &[(String, Vec<f32>)]) {
    for (parameter, values) in canvas.parameters() {
        let (name, value) = (parameter.name.escape_debug(), number::show(values[0]));
        if set.iter().all(|(set, _)| *set != parameter.name) {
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
