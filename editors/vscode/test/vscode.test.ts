// The packaged extension in a real VS Code, with no setting of its own. Run `npm run package` first.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, before, describe, it } from "node:test";
import type { Locator } from "playwright-core";
import { eventually } from "./browser";
import { line, word, Workbench } from "./workbench";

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

const TASKS = [
  { label: "inner", type: "fmag", command: "build", file: "inner.sl", options: { cwd: "folder" } },
  { label: "tight", type: "fmag", command: "build", file: "a.sl", args: ["--max-registers", "1"] },
];

const FILES = {
  "a.sl": SOURCE,
  "b.fasm": ".def b, 1, 1\n%r0 = fmag %r0\n",
  "library.sl": `import "std/noise";
fn first(p: f32x2) -> f32 { return value_noise(p); }
fn second(x: f32) -> f32 { let idle = x; return x; }
`,
  "folder/inner.sl": "fn main(x: f32) -> f32 { return x * x; }\n",
  ".vscode/tasks.json": JSON.stringify({ version: "2.0.0", tasks: TASKS }),
};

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
    code = await Workbench.open({ files: FILES });
    source = code.editor("a.sl");
  });
  after(() => code.close());

  it("shows a squiggle until the typo is fixed", async () => {
    await code.hover(source.locator(".squiggly-error"), /gian[^]*gain/);
    await code.retype(source, "gian", "gain");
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
    const view = code.listing("a.sl", "wave");
    await source.locator(".codelens-decoration a", { hasText: /^2\sinstructions/ }).click();
    await view.getByText(/let\ssquare/).waitFor();

    await word(source, "square").first().click();
    await eventually("the instruction of the line", async () => /^; line 8: let square[^%]*%r0 = fmag %r0, %r0,[^%]*$/.test((await highlighted(view)).join()));
    await view.locator(".view-line", { hasText: /fmag\s%r0,\s1\.0,\s1\.0/ }).click();
    await eventually("the line of the instruction", async () => (await highlighted(source)).join().includes("return square + 1"));
  });

  it("keeps the disassembly live, and follows the cursor", async () => {
    const view = code.listing("a.sl", "wave");
    await word(source, "1").last().dblclick();
    await code.page.keyboard.insertText("0.5");
    await view.locator(".view-line", { hasText: /fmag\s%r0,\s1\.0,\s0\.5/ }).waitFor();
    await word(source, "level").first().click();
    await line(code.listing("a.sl", "main"), /\.def\smain/).waitFor();
  });

  it("builds and runs", async () => {
    await word(source, "square").first().click();
    await code.command("FMAG: Build");
    await code.terminal(/wrote\s.*a\.fmag:\s\d+\sinstructions,\s\d+\sregisters/).waitFor();
    assert.ok(fs.existsSync(path.join(code.folder, "a.fmag")));

    await word(source, "square").first().click();
    await code.command("FMAG: Run Function");
    await code.page.getByText("Run wave").waitFor();
    await code.page.locator(".quick-input-widget input").fill("-12");
    await code.page.keyboard.press("Enter");
    await code.terminal(/\b144\.5\b/).waitFor();
  });

  const problem = (text: string | RegExp): Locator => code.page.locator(".markers-panel .monaco-list-row", { hasText: text });

  async function runTask(label: string): Promise<void> {
    await code.command("Tasks: Run Task");
    await code.pick(label);
  }

  it("lists what a task finds in an open file, and keeps a task's folder to itself", async () => {
    await runTask("inner");
    await code.terminal(/wrote\sinner\.fmag/).waitFor();
    await runTask("tight");
    await code.terminal(/a\.sl:\d+:\d+:\serror\[E0302\]/).waitFor();
    await code.command("View: Focus Problems");
    await problem("E0302").waitFor();
  });

  it("lists a missing entry function, and no problem twice", async () => {
    const editor = await code.openFile("library.sl");
    await editor.locator(".squiggly-warning").waitFor({ state: "attached" });
    await code.command("FMAG: Build");
    await code.terminal(/library\.sl:.*error/).waitFor();
    await code.command("View: Focus Problems");
    const missing = problem("`main`").filter({ hasNotText: "E0302" });
    await missing.waitFor();
    assert.equal(await problem("`idle`").count(), 1);
    await code.retype(editor, "first", "main");
    await missing.waitFor({ state: "detached" });
  });

  it("opens the library read-only, and it lasts through a restart", async () => {
    await word(code.editor("library.sl"), "value_noise").click();
    await code.page.keyboard.press("F12");
    const library = code.editor("noise.sl");
    await line(library, /fn\svalue_noise/).first().waitFor();
    await code.page.keyboard.type("oops");
    await code.page.getByText(/Editor is read-only/).first().waitFor();
    const before = code.serverProcess();
    await code.command("FMAG: Restart Server");
    await eventually("the old server's end", () => !fs.existsSync(`/proc/${before}`));
    await code.hover(word(library, "value_noise").first(), "instructions");
    assert.ok(fs.existsSync(decodeURIComponent(new URL((await library.getAttribute("data-uri")) ?? "").pathname)));
    assert.equal(await library.locator(".squiggly-error").count(), 0);
  });

  it("has fmagc on the path of a terminal", async () => {
    await code.command("Terminal: Create New Terminal");
    await code.terminal(/[$#]\s*$/).waitFor();
    await code.page.keyboard.type("command -v fmagc | tail -c 13\n");
    await code.terminal("server/fmagc").waitFor();
  });

  it("checks assembly", async () => {
    await code.openFile("b.fasm");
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
