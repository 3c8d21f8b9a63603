// The packaged extension in a real VS Code, with no setting of its own. Run `npm run package` first.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, before, describe, it } from "node:test";
import { setTimeout } from "node:timers/promises";
import type { Locator } from "playwright-core";
import { PATIENCE, Workbench } from "./workbench";

const SOURCE = `fn main(@range(0, 1) uv: f32x2, gain: f32) -> f32x3 {
    let level = wave(uv.x) * gian;
    return f32x3(level, 0, 1);
}

/// Has <b>no</b> [link](command:fmag.build).
fn wave(x: f32) -> f32 {
    let square = x * x;
    return square + 1;
}
`;

async function eventually(what: string, holds: () => boolean | Promise<boolean>): Promise<void> {
  const deadline = Date.now() + PATIENCE;
  while (!(await holds())) {
    assert.ok(Date.now() < deadline, `waited in vain for ${what}`);
    await setTimeout(100);
  }
}

function word(editor: Locator, text: string): Locator {
  return editor.locator(".view-line").getByText(text, { exact: true });
}

/** The lines of `editor` that carry the highlight of the other side's cursor. */
function highlighted(editor: Locator): Promise<string[]> {
  return editor.evaluate((root) => {
    const marks = root.querySelectorAll('.view-overlays [class*="TextEditorDecorationType"]');
    const tops = Array.from(marks, (mark) => mark.parentElement?.style.top);
    const lines = Array.from(root.querySelectorAll<HTMLElement>(".view-line"));
    return lines.filter((line) => tops.includes(line.style.top)).map((line) => line.innerText.replace(/\s+/g, " "));
  });
}

describe("in a trusted workspace", () => {
  let code: Workbench;
  let source: Locator;
  before(async () => {
    code = await Workbench.open({ files: { "a.sl": SOURCE, "b.fasm": ".def b, 1, 1\n%r0 = fmag %r0\n" } });
    source = code.editor("a.sl");
  });
  after(() => code.close());

  async function retype(old: string, text: string): Promise<void> {
    await code.page.keyboard.press("Escape");
    await word(source, old).last().dblclick();
    await code.page.keyboard.insertText(text);
    await code.page.keyboard.press("Escape");
  }

  it("shows a squiggle until the typo is fixed", async () => {
    await code.hover(source.locator(".squiggly-error"), /gian[^]*gain/);
    await retype("gian", "gain");
    await code.page.locator('.statusbar a[aria-label^="No Problems"]').waitFor();
    await source.locator(".squiggly-error").waitFor({ state: "detached" });
  });

  it("shows the cost on hover, and a doc comment as text", async () => {
    const hover = await code.hover(word(source, "wave").last(), /2 instructions/);
    assert.match(await hover.innerText(), /Has <b>no<\/b> \[link\]\(command:fmag\.build\)[^]*1 register[^]*%r0 = fmag/);
    assert.equal(await hover.locator(".markdown-hover a").count(), 0);
    await code.page.keyboard.press("Escape");
  });

  it("shows types and the cost of each line", async () => {
    await source.locator(".view-line", { hasText: /square:\sf32\s=\sx\s\*\sx;\s*1\sinstr/ }).waitFor();
  });

  it("opens the disassembly from the lens, and links the cursors", async () => {
    const view = code.editor("disassembly.fasm");
    await source.locator(".codelens-decoration a", { hasText: /^2\sinstructions/ }).click();
    await view.getByText(/let\ssquare/).waitFor();

    await word(source, "square").first().click();
    await eventually("the instruction of the line", async () => /^; line 8: let square[^%]*%r0 = fmag %r0, %r0,[^%]*$/.test((await highlighted(view)).join()));
    await view.locator(".view-line", { hasText: /fmag\s%r0,\s1\.0,\s1\.0/ }).click();
    await eventually("the line of the instruction", async () => (await highlighted(source)).join().includes("return square + 1"));
  });

  it("keeps the disassembly live, and follows the cursor", async () => {
    const view = code.editor("disassembly.fasm");
    await word(source, "1").last().dblclick();
    await code.page.keyboard.insertText("0.5");
    await view.locator(".view-line", { hasText: /fmag\s%r0,\s1\.0,\s0\.5/ }).waitFor();
    await word(source, "level").first().click();
    await view.locator(".view-line", { hasText: /\.def\smain/ }).waitFor();
  });

  it("previews, and follows its inputs and the source", async () => {
    await source.locator(".codelens-decoration a", { hasText: "Preview" }).click();
    const canvas = code.preview().locator("canvas");
    const corner = (): Promise<string> =>
      canvas.evaluate((image: HTMLCanvasElement) => String(image.getContext("2d")?.getImageData(0, 0, 1, 1).data));
    await eventually("the first frame", async () => (await corner()) === "0,0,255,255");
    await code.preview().getByRole("spinbutton", { name: "gain" }).fill("0.4");
    await eventually("the new input", async () => (await corner()) === "51,0,255,255");
    await retype("0.5", "1");
    await eventually("the edit", async () => (await corner()) !== "51,0,255,255");
  });

  it("builds and runs", async () => {
    await word(source, "square").first().click();
    await code.command("FMAG: Build");
    await eventually("a.fmag", () => fs.existsSync(path.join(code.folder, "a.fmag")));

    await word(source, "square").first().click();
    await code.command("FMAG: Run Function");
    await code.page.getByText("Run wave").waitFor();
    await code.page.locator(".quick-input-widget input").fill("-12");
    await code.page.keyboard.press("Enter");
    await code.page.locator(".xterm-rows", { hasText: /\b14[45]\b/ }).waitFor();
  });

  it("checks assembly, also after a restart", async () => {
    await code.command("FMAG: Restart Server");
    await code.page.getByRole("treeitem", { name: "b.fasm" }).click();
    await code.editor("b.fasm").locator(".squiggly-error").waitFor({ state: "attached" });
  });
});

describe("in an untrusted workspace", () => {
  it("works, without running the server that the workspace names", async (test) => {
    const files = {
      "a.sl": SOURCE,
      "tools/fmagc": '#!/bin/sh\ntouch "$0.ran"\n',
      ".vscode/settings.json": JSON.stringify({ "fmag.server.path": "./tools/fmagc" }),
    };
    const code = await Workbench.open({ files, trusted: false });
    test.after(code.close);
    await code.page.locator(".statusbar", { hasText: "Restricted Mode" }).waitFor();
    await code.editor("a.sl").locator(".squiggly-error").waitFor({ state: "attached" });
    assert.ok(!fs.existsSync(path.join(code.folder, "tools/fmagc.ran")));
  });
});
