// The built site in Chromium, against the fmagc on PATH. Run `playground/run build` first.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, afterEach, before, beforeEach, describe, it } from "node:test";
import { deflateSync, gzipSync } from "node:zlib";
import { type BuildContext, context } from "esbuild";
import { type Browser, colourAt, eventually, launch, type Locator, type Page, PATIENCE, waitForColour } from "../../editors/vscode/test/browser";

const SITE = path.join(__dirname, "../dist");
const EXAMPLES = path.join(__dirname, "../../examples");

const SOURCE = `// Größe 🌈
fn main(uv: f32x2, @range(0, 1) gain: f32) -> f32x3 {
    let level = square(gian);
    return f32x3(level, step(0.5, uv.y), 0);
}

/// Has <img src=x onerror="document.title = 'ran'"> in its text.
fn square(x: f32) -> f32 {
    return x * x;
}
`;
const MENDED = SOURCE.replace("gian", "gain");

/** Fitting a curve is a search, so any difference in arithmetic or in random numbers would show. */
const FITTED = `@tolerance(1e-3)
fn main(@range(0, 1) x: f32) -> f32x2 { return f32x2(pow(x, 2.2), sin(5 * x) * exp(-x)); }
`;

function fmagc(args: string[], input?: string): Buffer {
  return execFileSync("fmagc", args, { input, maxBuffer: Infinity, stdio: "pipe" });
}

function link(text: string | Buffer): string {
  return `#source=${deflateSync(text).toString("base64url")}`;
}

describe("the playground", () => {
  let server: BuildContext;
  let address: string;
  let browser: Browser;
  let page: Page;
  let faults: string[];
  const source = (): Locator => page.getByRole("textbox", { name: "Source" });
  const canvas = (): Locator => page.locator("canvas");
  const status = (text: string | RegExp): Promise<void> => page.locator("#problems", { hasText: text }).waitFor();
  const press = (name: string): Promise<void> => page.getByRole("button", { name, exact: true }).click();

  before(async () => {
    server = await context({});
    address = `http://127.0.0.1:${(await server.serve({ host: "127.0.0.1", port: 0, servedir: SITE })).port}/`;
    browser = await launch();
  });
  after(() => Promise.all([browser.close(), server.dispose()]));
  beforeEach(async () => {
    [page, faults] = [await browser.newPage(), []];
    page.setDefaultTimeout(PATIENCE);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => request.url().includes(address) || faults.push(`loaded ${request.url()}`));
  });
  afterEach(async () => {
    assert.equal(await page.title(), "FMAG playground");
    await page.close();
    assert.deepEqual(faults, []);
  });

  async function saved(button: string): Promise<Buffer> {
    const [file] = await Promise.all([page.waitForEvent("download"), press(button)]);
    return fs.readFileSync(await file.path());
  }

  async function downloaded(form: string): Promise<Buffer> {
    await page.getByLabel("Form of the download").selectOption(form);
    return saved("Download");
  }

  async function paste(text: string): Promise<void> {
    await source().press("Control+A");
    await source().evaluate((element, pasted) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", pasted);
      element.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
    }, text);
  }

  it("is under 3 MB compressed", async (test) => {
    await page.goto(address);
    const bytes = fs.readdirSync(SITE).reduce((sum, name) => sum + gzipSync(fs.readFileSync(path.join(SITE, name))).length, 0);
    test.diagnostic(`${bytes} bytes`);
    assert.ok(bytes < 3e6);
  });

  it("fixes, explains, completes and draws, from the keyboard", async () => {
    await page.goto(address + link(SOURCE));
    await status("problem");
    assert.equal(await page.locator(".cm-lintRange-error").innerText(), "gian");
    await source().press("Control+Shift+M");
    await page.locator(".cm-panel-lint li", { hasText: "gian" }).first().waitFor();
    await page.keyboard.press("End");
    await page.keyboard.press(await page.locator(".cm-panel-lint li", { hasText: "gian" }).locator("u").first().innerText());
    await status("No problems");
    await page.locator(".cm-line", { hasText: "x * x" }).getByText("1 instr").waitFor();
    await page.getByRole("textbox", { name: "Disassembly" }).getByText(".def main").waitFor();

    await page.getByRole("spinbutton", { name: "gain" }).fill("0.6");
    await waitForColour(canvas(), 0.5, 0.2, "92,255,0");

    await source().getByText("square").last().click();
    await page.keyboard.press("F1");
    await page.locator(".explanation", { hasText: /Has <img src=x[^]*1 instruction/ }).waitFor();

    await source().press("Control+End");
    await page.keyboard.type("fn grain(p: f32x2) -> f32 {\nreturn value_noi");
    await page.getByRole("option", { name: /^value_noise/ }).first().click();
    await page.keyboard.type("(p);");
    await status("No problems");
    assert.match(String(await downloaded("sl")), /import "std\/noise";[^]*\{\n {4}return value_noise\(p\);\n\}$/);
  });

  it("mends pasted GLSL, and formats it", async () => {
    await page.goto(address + link("float first(vec2 p){return p.x;}"));
    await status(/\d problem/);
    await press("Fix All");
    await status("No problems");
    await press("Format");
    await source().getByText("fn first(p: f32x2) -> f32 { return p.x; }").waitFor();
  });

  it("goes from a marked pixel to its NaN, and shows the values there", async () => {
    const text = "fn main(uv: f32x2) -> f32 {\n  let side = floor(uv.x * 2) - 1;\n  if uv.y > 2 { return 7; }\n  return log(side);\n}";
    await page.goto(address + link(text));
    await waitForColour(canvas(), 0.1, 0.1, "255,0,255");
    await canvas().click({ position: { x: 9, y: 9 } });
    await page.locator(".cm-tooltip", { hasText: "log(-1)" }).waitFor();
    await source().getByText("side = -1").waitFor();
    await page.locator(".unreached", { hasText: "7" }).waitFor();
  });

  it("gives the bytes that fmagc gives", async () => {
    await page.goto(address);
    const names = fs.readdirSync(EXAMPLES, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".sl"));
    for (const flags of [[], ["--fast-math"]]) {
      await page.getByLabel("Fast math").setChecked(flags.length > 0);
      for (const name of names) {
        await page.getByLabel("Examples").selectOption(name);
        await press("Open");
        const built = fmagc(["build", path.join(EXAMPLES, name), "-o", "-", ...flags]);
        assert.ok(built.equals(await downloaded("fmag")), `${name} ${String(flags)}`);
      }
    }
    await paste(FITTED);
    assert.ok(fmagc(["build", "-", "-o", "-", "--fast-math"], FITTED).equals(await downloaded("fmag")));
    await paste(MENDED);
    for (const language of ["c", "glsl", "hlsl", "msl", "wgsl"]) {
      assert.equal(String(await downloaded(language)), String(fmagc(["export", "-", "--lang", language, "--fast-math"], MENDED)));
    }
  });

  it("draws the pixels that fmagc draws, also where every bit counts", async () => {
    const text = 'import "std/noise";\nfn main(uv: f32x2) -> f32x3 { return f32x3(hash(uv), hash(exp(-100 * uv) * 1e38), fract(1e4 / uv.x)); }';
    await page.goto(address + link(text));
    await page.getByLabel("Size").fill("200x100");
    const pixels = (png: Buffer): Promise<number[]> =>
      page.evaluate(async (bytes) => {
        const sheet = new OffscreenCanvas(200, 100).getContext("2d");
        sheet?.drawImage(await createImageBitmap(new Blob([new Uint8Array(bytes)])), 0, 0);
        return Array.from(sheet?.getImageData(0, 0, 200, 100).data ?? []);
      }, Array.from(png));
    const png = await saved("Save as PNG");
    assert.deepEqual([png.readUInt32BE(16), png.readUInt32BE(20)], [200, 100]);
    const [drawn, expected] = [await pixels(png), await pixels(fmagc(["render", "-", "-o", "-", "--size", "200x100"], text))];
    assert.equal(drawn.length, 4 * 200 * 100);
    assert.deepEqual(drawn.filter((byte, index) => byte !== expected[index]).slice(0, 8), []);
  });

  it("keeps the text through a reload, a link and a damaged link", async () => {
    await page.goto(address);
    await status("No problems");
    await paste(SOURCE);
    await press("Share");
    await page.getByText(/The link is/).waitFor();
    const shared = page.url();
    await paste(MENDED);
    await page.reload();
    await source().getByText("(gain)").waitFor();
    for (const bad of [shared.slice(0, -20), address + link(Buffer.alloc(1 << 27))]) {
      await page.goto("about:blank");
      await page.goto(bad);
      await page.getByText("it was not opened").waitFor();
    }
    await page.goto(shared);
    await page.getByText("Your text is under Examples").waitFor();
    assert.equal(String(await downloaded("sl")), SOURCE);
    await page.getByLabel("Examples").selectOption("Your earlier text");
    await press("Open");
    await source().getByText("(gain)").waitFor();
  });

  it("outlasts programs that are endless, deep or huge", async () => {
    await page.goto(address);
    await status("No problems");
    await paste("fn main(uv: f32x2) -> f32 { var x = uv.x; for i in 0..60000 { x = sin(x) + uv.y; } return x; }");
    await page.locator(".sl-function", { hasText: "sin" }).waitFor();
    await paste(`fn main(x: f32) -> f32 { return ${"(".repeat(100_000)}x; }`);
    await status(/\d problem|out of memory/);
    const huge = `${"// A long comment, in case the text is more than the first storage holds.\n".repeat(80_000)}${MENDED}`;
    await paste(huge);
    await status("No problems");
    await page.reload();
    await waitForColour(canvas(), 0.5, 0.2, "0,255,0");
    assert.ok(String(await downloaded("sl")) === huge);
  });

  it("fits a phone, in both themes", async () => {
    await page.setViewportSize({ width: 360, height: 740 });
    await page.goto(address + link("fn main(x: f32) -> f32 { return x * x + 1; }"));
    for (const [colorScheme, paper] of [["light", "255,255,255"], ["dark", "31,31,31"]] as const) {
      await page.emulateMedia({ colorScheme });
      await eventually(`${colorScheme} paper`, async () => (await colourAt(canvas(), 0.42, 0.02)) === paper);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    }
  });
});
