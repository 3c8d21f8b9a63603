//! Draws a function as `fmagc render` would.
//!
//! The other side of the JSON is `editors/vscode/preview/messages.ts`.

use std::ops::ControlFlow;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use fmag_bytecode::{Binding, Leaf};
use fmag_vm::image::{Canvas, ImageError, Kind, View};
use fmag_vm::{Reference, Simd, evaluate};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::function::Function;
use crate::obstacle::Obstacle;
use crate::report;
use crate::values::inputs::{self, Inputs};

const MOST_PIXELS: usize = 4096 * 4096;

/// The most instructions that one frame runs. A longer program gets a smaller picture.
const FRAME_WORK: u64 = 1 << 34;

/// About how often a solid's program runs for each pixel.
const SAMPLES_PER_RAY: usize = 16;

/// What a page wants to see.
#[derive(Deserialize)]
pub struct Wish {
    /// The width, and the height too unless that is given.
    size: u32,
    height: Option<u32>,
    /// They may predate an edit, so any that no longer fit are clamped or dropped.
    #[serde(default)]
    values: Inputs,
    centre: Option<[f64; 2]>,
    zoom: Option<f64>,
    turn: Option<[f64; 2]>,
    paper: Option<[u8; 3]>,
    #[serde(default)]
    marks: bool,
    /// The variable that is drawn in place of the results.
    show: Option<String>,
    /// Asks for the values at this pixel in place of the picture.
    probe: Option<(u32, u32)>,
}

/// All that a frame needs. It holds nothing of the database, so an edit never waits for drawing.
pub struct Scene {
    kind: Kind,
    canvas: Canvas,
    binding: Binding,
    /// The name of the input that takes the position.
    position: String,
    /// The other inputs and the uniforms, with their values.
    controls: Vec<(Leaf, Vec<f32>)>,
    variables: Vec<String>,
    probe: Option<(u32, u32)>,
    summary: String,
}

impl Scene {
    /// Only an edit makes this compile: values are inputs, or go through the setup program.
    pub fn new(function: Function, wish: &Wish) -> Result<Self, Obstacle> {
        let own = function.cost()?.program();
        let program = (wish.show.as_ref()).map_or(Ok(own), |it| function.showing(it))?;
        let refusal = |error| format!("cannot draw `{}`: {error}", function.name());
        let kind_of = if wish.show.is_some() {
            Kind::of_variable
        } else {
            Kind::of
        };
        let kind = kind_of(program.signature()).map_err(refusal)?;
        let (width, height) = wish.affordable_size(kind, program.code().len());
        let mut canvas =
            Canvas::with_kind(kind, program.signature(), width, height).map_err(refusal)?;
        canvas.set_view(wish.view());

        let interface = function.cost()?.interface();
        let row = |leaves: &[Leaf]| Vec::from_iter(leaves.iter().flat_map(|it| wish.value(it)));
        canvas
            .set_inputs(&row(&interface.inputs))
            .map_err(refusal)?;
        let mut binding = Binding::new(program);
        let bound = binding.set_all(&row(&interface.uniforms));
        bound.map_err(|error| error.to_string())?;
        let mut summary = report::caption(own);
        if let Some(warning) = binding.warning() {
            summary += &format!(" · {warning}");
        }
        let controls = interface.inputs[1..].iter().chain(&interface.uniforms);
        Ok(Self {
            kind,
            canvas,
            binding,
            position: interface.inputs[0].name.clone(),
            controls: controls.map(|it| (it.clone(), wish.value(it))).collect(),
            variables: wish
                .probe
                .map_or_else(|| function.variables(), |_| Vec::new()),
            probe: wish.probe,
            summary,
        })
    }

    /// The frame or the probe that was wished for. It stops soon after nobody wants it.
    pub fn answer(
        &self,
        threads: usize,
        is_wanted: impl Fn() -> bool,
    ) -> Result<Value, ImageError> {
        match self.probe {
            Some(pixel) => self.probe(pixel),
            None => self.frame(threads, is_wanted),
        }
    }

    fn frame(&self, threads: usize, is_wanted: impl Fn() -> bool) -> Result<Value, ImageError> {
        let engine = Simd::new(self.binding.program()).with_threads(threads);
        let image = self.canvas.render_with(&engine, |_, _| match is_wanted() {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        })?;
        let mut rgba = Vec::with_capacity(image.pixels.len() / image.channels * 4);
        for pixel in image.pixels.chunks_exact(image.channels) {
            match *pixel {
                [grey] => rgba.extend_from_slice(&[grey, grey, grey, u8::MAX]),
                [red, green, blue] => rgba.extend_from_slice(&[red, green, blue, u8::MAX]),
                _ => rgba.extend_from_slice(pixel),
            }
        }
        let controls = self.controls.iter().map(|(leaf, _)| {
            json!({
                "name": leaf.name,
                "range": leaf.range,
                "start": finite(leaf, leaf.start()),
                "isBool": leaf.is_bool,
                "doc": leaf.doc,
            })
        });
        Ok(json!({
            "kind": format!("{:?}", self.kind).to_lowercase(),
            "size": image.width,
            "height": image.height,
            "pixels": BASE64_STANDARD.encode(rgba),
            "nonFinite": image.non_finite,
            "firstNonFinite": image.first_non_finite,
            "controls": Vec::from_iter(controls),
            "values": self.values(),
            "variables": self.variables,
            "summary": self.summary,
        }))
    }

    fn probe(&self, pixel: (u32, u32)) -> Result<Value, ImageError> {
        let program = self.binding.program();
        let Some(row) = self.canvas.inputs_at(&Reference::new(program), pixel)? else {
            return Ok(Value::Null);
        };
        let (name, position) = (&self.position, &row[..self.kind.dimensions()]);
        let mut inputs = self.values();
        inputs.insert(name.clone(), position.to_vec());
        let results = evaluate(program, &row)?;
        let text = format!("{name} = {} → {}", spell(position), spell(&results));
        let is_finite = results.iter().all(|it| it.is_finite());
        Ok(json!({ "inputs": inputs, "text": text, "isFinite": is_finite }))
    }

    fn values(&self) -> Inputs {
        let controls = self.controls.iter();
        let named = controls.map(|(leaf, values)| (leaf.name.clone(), values.clone()));
        named.collect()
    }
}

impl Wish {
    fn affordable_size(&self, kind: Kind, instructions: usize) -> (u32, u32) {
        let sides = [self.size, self.height.unwrap_or(self.size)].map(|it| f64::from(it.max(1)));
        let samples = match kind {
            Kind::Plot => 0,
            Kind::Solid => SAMPLES_PER_RAY,
            _ => 1,
        };
        let most = (FRAME_WORK as f64 / (instructions * samples) as f64).min(MOST_PIXELS as f64);
        let scale = (most / (sides[0] * sides[1])).sqrt().min(1.0);
        sides.map(|side| ((side * scale) as u32).max(1)).into()
    }

    fn view(&self) -> View {
        let mut view = View::default();
        view.centre = self.centre.unwrap_or(view.centre);
        view.zoom = self.zoom.unwrap_or(view.zoom);
        view.turn = self.turn.unwrap_or(view.turn);
        view.paper = self.paper.unwrap_or(view.paper);
        view.marks = self.marks;
        view
    }

    fn value(&self, leaf: &Leaf) -> Vec<f32> {
        let values = inputs::components(std::slice::from_ref(leaf), &self.values);
        finite(leaf, values)
    }
}

/// The nearest values in the leaf's range that JSON can hold.
fn finite(leaf: &Leaf, values: Vec<f32>) -> Vec<f32> {
    let (low, high) = leaf.range.unwrap_or((f32::MIN, f32::MAX));
    values.into_iter().map(|it| it.clamp(low, high)).collect()
}

/// Five digits are as many as can be read under a moving mouse.
fn spell(values: &[f32]) -> String {
    let short = |value: &f32| format!("{:?}", format!("{value:.4e}").parse().unwrap_or(*value));
    let list = Vec::from_iter(values.iter().map(short)).join(", ");
    match values {
        [_] => list,
        _ => format!("({list})"),
    }
}
