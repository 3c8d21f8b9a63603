// Takes docs/images/editor.png in a real VS Code. Needs fmag.vsix, code-server and Chromium.

import * as fs from "node:fs";
import * as path from "node:path";
import { drag, moveTo } from "../test/browser";
import { line, word, Workbench } from "../test/workbench";

const repository = path.resolve(__dirname, "../../..");
const SOURCE = fs.readFileSync(path.join(repository, "examples/scene.sl"), "utf8");

const SETTINGS = {
  "workbench.activityBar.location": "hidden",
  "workbench.layoutControl.enabled": false,
  "window.commandCenter": false,
  "window.menuBarVisibility": "hidden",
  "breadcrumbs.enabled": false,
  "editor.fontSize": 13,
  "fmag.inlayHints.types": false,
  "editor.occurrencesHighlight": "off",
  "editor.cursorBlinking": "solid",
};

async function arrange(code: Workbench): Promise<void> {
  const { page } = code;
  const source = code.editor("scene.sl");
  await source.locator(".codelens-decoration a").first().waitFor();
  await code.command("View: Close Primary Side Bar");
  await source.locator(".view-line").first().click();
  await page.keyboard.press("Control+End");

  await code.command("FMAG: Show Preview");
  await code.preview().getByText("instructions").waitFor();
  await code.command("FMAG: Show Disassembly");
  await code.listing("scene.sl", "main").waitFor();
  await drag(page.locator(".part.editor .monaco-sash.vertical:not(.disabled)").first(), [0.5, 0.3], [190, 0]);

  await page.mouse.click(...(await moveTo(code.preview().locator("canvas"), 0.47, 0.46)));
  await line(source, /returns/).first().waitFor();
  await code.preview().locator('body[aria-busy="false"]').waitFor();
  await source.click();
  await page.keyboard.press("Control+End");
  await source.locator(".view-line", { hasText: /let\sp\b/ }).click();
  await page.waitForTimeout(3000);
  const hover = await code.hover(word(source, "main"), "instructions");
  await drag(hover, [0.3, 0], [0, -150]);
  await drag(hover, [1, 0.5], [-190, 0]);
  await hover.hover({ position: { x: 500, y: 100 } });
  await page.waitForTimeout(3000);
}

async function main(): Promise<void> {
  const screen = { width: 1500, height: 1000, scale: 1.5 };
  const code = await Workbench.open({ files: { "scene.sl": SOURCE }, settings: SETTINGS, screen });
  try {
    await arrange(code);
  } finally {
    await code.page.screenshot({ path: path.join(repository, "docs/images/editor.png") });
    await code.close();
  }
}

void main();
