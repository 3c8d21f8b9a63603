// The preview and the disassembly in a real VS Code. Each test goes on where the last one ended.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, before, describe, it } from "node:test";
import type { Locator } from "playwright-core";
import { colourAt, drag, eventually, moveTo, waitForColour } from "./browser";
import { line, word, Workbench } from "./workbench";

const FILES = {
  "a.sl": `fn main(
    uv: f32x2,
    @range(0, 1000) gain: f32,
    @range(0, 1) tint: f32x3,
    blue: bool,
) -> f32x3 {
    let b = blue ? 4 : 1;
    let g = step(0.5, uv.y);
    return tint + f32x3(gain / 1e3, g, b / 5);
}

fn long(x: f32) -> f32 {
    var sum = x;
    for i in 0..300 {
        sum = sum * sum + x;
    }
    return sum;
}

fn short(y: f32) -> f32 {
    return y * y + 7;
}
`,
  "kinds.sl": `fn ramp(t: f32) -> f32x3 { return f32x3(step(0.5, t), 0, 0); }
fn curve(@range(0, 4) x: f32) -> f32 { return x * x; }
fn ball(p: f32x3) -> f32 { return length(p - f32x3(1, 0, 0)) - 0.4; }
`,
  "none.sl": "fn pair(a: f32x4) -> f32x2 { return a.xy; }\n",
};

describe("the live views", () => {
  let code: Workbench;
  let source: Locator;
  let canvas: Locator;
  const field = (name: string): Locator => code.preview().getByRole("spinbutton", { name, exact: true });
  const lens = (editor: Locator, text: string): Locator => editor.locator(".codelens-decoration a", { hasText: text });
  before(async () => {
    code = await Workbench.open({ files: FILES });
    source = code.editor("a.sl");
    canvas = code.preview().locator("canvas");
  });
  after(() => code.close());

  it("name their file and function, and do not hide each other", async () => {
    await lens(source, "Preview").first().click();
    await waitForColour(canvas, 0.1, 0.9, "0,0,51");
    await lens(source, "instructions").first().click();
    await line(code.listing("a.sl", "main"), /\.def\smain/).waitFor();
    for (const title of ["a.sl", "Preview: a.sl · main", "a.sl · main.fasm"]) {
      assert.equal(await code.tab(title).getAttribute("aria-selected"), "true");
    }
  });

  it("have controls that fit, and that show what is drawn", async () => {
    await field("gain").fill("5000");
    await waitForColour(canvas, 0.1, 0.9, "255,0,51");
    assert.equal(await field("gain").inputValue(), "1000");
    await code.preview().getByRole("slider", { name: "gain" }).fill("400");
    await code.preview().getByRole("checkbox", { name: "blue" }).check();
    await code.preview().locator('input[type="color"]').fill("#003300");
    await waitForColour(canvas, 0.1, 0.9, "102,51,204");
    assert.equal(await field("tint.y").inputValue(), "0.2");
  });

  it("zoom, pan and tell the value under the mouse", async () => {
    await moveTo(canvas, 0.55, 0.25);
    await code.preview().getByText(/uv = \(0\.5\d*, 0\.7\d*\) → \(0\.4, 1\.2, 0\.8\)/).waitFor();
    await moveTo(canvas, 0.5, 0.9);
    await code.page.mouse.wheel(0, -800);
    await waitForColour(canvas, 0.1, 0.1, "102,51,204");
    await code.preview().getByRole("button", { name: "Reset View" }).click();
    await waitForColour(canvas, 0.1, 0.1, "102,255,204");
    await drag(canvas, [0.5, 0.1], [0, 0.6 * ((await canvas.boundingBox())?.height ?? 0)]);
    await waitForColour(canvas, 0.1, 0.9, "102,255,204");
    await code.preview().getByRole("button", { name: "Reset View" }).click();
  });

  it("save a picture of any shape", async () => {
    await code.preview().getByLabel("Size").fill("300x100");
    await code.preview().getByRole("button", { name: "Save as PNG" }).click();
    await code.page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
    const file = path.join(code.folder, "a.png");
    await eventually("the picture", () => fs.existsSync(file) && fs.readFileSync(file).includes("IEND"));
    const png = fs.readFileSync(file);
    assert.deepEqual([png.readUInt32BE(16), png.readUInt32BE(20)], [300, 100]);
  });

  it("show that a scrolled listing is old, and a short one from its start", async () => {
    await word(source, "sum").last().click();
    const long = code.listing("a.sl", "long");
    await line(long, /\.def\slong/).click();
    await code.page.keyboard.press("Control+End");
    await line(long, /\.def/).waitFor({ state: "detached" });
    await code.retype(source, "sum", "sun");
    const banners = (): Promise<string> =>
      long.evaluate((root) => Array.from(root.querySelectorAll("span"), (it) => getComputedStyle(it, "::before").content).join());
    await eventually("the banner", async () => (await banners()).includes("Out of date: a.sl:17:12"));
    await code.retype(source, "sun", "sum");
    await eventually("no banner", async () => !(await banners()).includes("Out of date"));
    await word(source, "y").last().click();
    await line(code.listing("a.sl", "short"), /\.def\sshort/).waitFor();
  });

  it("recover from a server that hangs", async () => {
    process.kill(code.serverProcess(), "SIGSTOP");
    await word(source, "uv").last().click();
    await code.retype(source, "4", "3");
    await code.command("FMAG: Restart Server");
    await waitForColour(canvas, 0.1, 0.9, "102,51,153");
    await line(code.listing("a.sl", "main"), /\.def\smain/).waitFor();
  });

  it("follow a rename of the function and of the file", async () => {
    await code.retype(source, "main", "shade");
    await code.tab("Preview: a.sl · shade").waitFor();
    await code.page.keyboard.press("Control+S");
    await code.page.locator(".tab.dirty").waitFor({ state: "detached" });
    await code.renameFile("a.sl", "b.sl");
    await code.tab("Preview: b.sl · shade").waitFor();
    await line(code.listing("b.sl", "shade"), /\.def\sshade/).waitFor();
    assert.equal(await field("gain").inputValue(), "400");
  });

  it("survive a reload of the window", async () => {
    await code.reload();
    await code.page.locator(".tab", { hasText: /b\.sl · \w+\.fasm/ }).waitFor();
    await line(code.page.locator(".editor-instance"), /\.def\s/).waitFor();
    await waitForColour(canvas, 0.1, 0.9, "102,51,153");
  });

  it("draw a strip, a plot, and a solid that turns", async () => {
    const kinds = await code.openFile("kinds.sl");
    await lens(kinds, "Preview").nth(0).click();
    await waitForColour(canvas, 0.9, 0.5, "255,0,0");
    await lens(kinds, "Preview").nth(1).click();
    await eventually("the plot", async () => {
      await moveTo(canvas, 0.78, 0.5);
      return /x = 3\.1\d* → 9\.\d+/.test(await code.preview().locator(".readout").innerText());
    });
    const paper = await colourAt(canvas, 0.4, 0.01);
    await lens(kinds, "Preview").nth(2).click();
    await code.preview().getByLabel("Size").fill("200x200");
    await code.page.keyboard.press("Enter");
    const isLit = async (across: number): Promise<boolean> => !["", paper].includes(await colourAt(canvas, across, 0.55));
    await eventually("the ball on the right", async () => (await isLit(0.77)) && !(await isLit(0.23)));
    await drag(canvas, [0.1, 0.5], [((await canvas.boundingBox())?.width ?? 0) * (Math.PI / 4), 0]);
    await eventually("the ball on the left", async () => !(await isLit(0.77)) && (await isLit(0.27)));
  });

  it("keep no picture of another file", async () => {
    await code.openFile("none.sl");
    await code.command("FMAG: Show Preview");
    await code.preview().getByText("none.sl has nothing to draw").waitFor();
    assert.equal(await colourAt(canvas, 0.5, 0.5), "");
  });
});
