// Values, tests, fixes and projects in a real VS Code.

import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import type { Locator } from "playwright-core";
import { moveTo, waitForColour } from "./browser";
import { line, word, Workbench } from "./workbench";

const FILES = {
  "a.sl": `struct Look {
    /// How bright it is.
    @range(0, 1) gain: f32 = 0.4,
    dark: bool = false,
}

fn main(uv: f32x2, @uniform look: Look) -> f32 {
    let side = floor(uv.x * 2);
    let depth = uv.y - 0.25;
    if side > 0 {
        return look.gain * 2;
    }
    return look.dark ? 0 : log(depth) + 9;
}
`,
  "checks.sl": `@test
fn squares_are_positive(@range(-1, 1) x: f32) -> bool {
    return x * x >= 0;
}

@test
fn doubles_are_small(@range(0, 3) x: f32) -> bool {
    let double = x * 2;
    return double < 6;
}
`,
  "pasted.sl": "float shade(vec2 p) {\n    float d = length(p);\n    return d;\n}\n",
  "user.sl": '// A header.\n\nimport "./parts.sl";\n\nfn main(p: f32x2) -> f32 {\n    return part(p.x) + here;\n}\n',
  "parts.sl": "fn part(x: f32) -> f32 { return x * x; }\n",
  "wide.sl": "fn main(a: f32x3, b: f32x3) -> f32x3 { return cross(a, b); }\n",
  "fmag.toml": "max-registers = 16\n",
};

describe("an author", () => {
  let code: Workbench;
  let source: Locator;
  let canvas: Locator;
  before(async () => {
    code = await Workbench.open({ files: FILES });
    source = code.editor("a.sl");
    canvas = code.preview().locator("canvas");
  });
  after(() => code.close());

  async function click(across: number, down: number): Promise<void> {
    await code.page.mouse.click(...(await moveTo(canvas, across, down)));
  }

  it("finds controls at the defaults, with a group for a struct and its doc comments", async () => {
    await source.locator(".codelens-decoration a", { hasText: "Preview" }).click();
    await waitForColour(canvas, 0.9, 0.1, "204,204,204");
    const gain = code.preview().locator("details", { hasText: "look" }).getByTitle("How bright it is.");
    assert.equal(await gain.getByRole("spinbutton").inputValue(), "0.4");
  });

  it("clicks a pixel for its values, which dim the rest and follow controls and edits", async () => {
    await click(0.8, 0.3);
    await line(source, /let\sside.*;.*=\s1\s*·\s\d+\sinstr/).waitFor();
    await line(source, /log\(depth/).locator(".squiggly-inline-unnecessary").first().waitFor();
    await code.preview().getByRole("spinbutton", { name: "look.gain" }).fill("0.3");
    await line(source, /return\slook\.gain.*0\.6/).waitFor();
    await code.retype(source, "2", "3");
    await line(source, /return\slook\.gain.*0\.9/).waitFor();
  });

  it("goes from a marked pixel to the operation that made the NaN", async () => {
    await waitForColour(canvas, 0.2, 0.9, "255,0,255");
    await code.preview().getByText("pixels are not finite").waitFor();
    await click(0.2, 0.9);
    await code.page.locator(".monaco-hover:visible", { hasText: /log[^]*-0\.1\d/ }).waitFor();
    await code.page.locator(".statusbar", { hasText: "Ln 13," }).waitFor();
  });

  it("draws a variable, and hides the values", async () => {
    await code.page.keyboard.press("Escape");
    await word(source, "side").first().click();
    await code.command("FMAG: Draw Variable");
    await waitForColour(canvas, 0.2, 0.9, "0,0,0");
    await code.preview().getByLabel("Variable").selectOption("The result");
    await waitForColour(canvas, 0.2, 0.9, "255,0,255");
    await code.preview().getByRole("button", { name: "Hide Values" }).click();
    await source.locator(".squiggly-inline-unnecessary").first().waitFor({ state: "detached" });
  });

  it("types inputs", async () => {
    await word(source, "side").first().click();
    await code.command("FMAG: Show Values");
    await code.page.getByPlaceholder("uv=").fill("uv=0,1");
    await code.page.keyboard.press("Enter");
    await line(source, /let\sdepth.*;.*0\.75/).waitFor();
  });

  it("mends pasted GLSL with Fix All", async () => {
    const pasted = await code.openFile("pasted.sl");
    await pasted.locator(".squiggly-error").first().waitFor({ state: "attached" });
    await code.command("FMAG: Fix All");
    await line(pasted, /fn\sshade\(p:\sf32x2\)\s->\sf32/).waitFor();
    await pasted.locator(".squiggly-error").first().waitFor({ state: "detached" });
  });

  it("accepts a function, which brings its import and signature help", async () => {
    const user = await code.openFile("user.sl");
    await word(user, "here").dblclick();
    await code.page.keyboard.type("value_noi");
    await code.page.locator(".suggest-widget .monaco-list-row.focused", { hasText: "value_noise" }).waitFor();
    await code.page.keyboard.press("Enter");
    await code.page.locator(".parameter-hints-widget", { hasText: "value_noise(" }).waitFor();
    await line(user, /import\s"std\/noise"/).waitFor();
    await code.page.keyboard.type("p");
    await code.page.keyboard.press("Escape");
  });

  it("renames a file, and its import follows", async () => {
    await code.renameFile("parts.sl", "pieces.sl");
    await code.page.getByRole("dialog").getByRole("button", { name: "OK" }).click();
    await line(await code.openFile("user.sl"), /import\s"\.\/pieces\.sl"/).waitFor();
  });

  it("sees an overrun while typing in fmag.toml", async () => {
    await code.openFile("wide.sl");
    const project = await code.openFile("fmag.toml");
    await line(project, "16").click();
    await code.page.keyboard.press("End");
    await code.page.keyboard.press("Backspace");
    await (await code.openFile("wide.sl")).locator(".squiggly-error").first().waitFor({ state: "attached" });
  });

  it("runs the tests, and a failure opens with its values", async () => {
    await code.command("Testing: Focus on Test Explorer View");
    await code.page.getByRole("treeitem", { name: /checks\.sl/ }).waitFor();
    await code.command("Test: Run All Tests");
    await line(code.editor("checks.sl"), /let\sdouble.*;.*=\s6\b/).waitFor();
    await code.editor("checks.sl").locator(".testing-run-glyph.codicon-testing-passed-icon").waitFor();
    await code.editor("checks.sl").locator(".testing-run-glyph.codicon-testing-failed-icon").waitFor();
  });
});
