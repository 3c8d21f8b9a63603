// What the tests of the extension and of the playground share: Chromium, and ways to see a preview.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { setTimeout } from "node:timers/promises";
import { type Browser, chromium, type Locator } from "playwright-core";

export type { Browser, Locator, Page } from "playwright-core";

/** In milliseconds. Only a failure takes this long. */
export const PATIENCE = Number(process.env.FMAG_PATIENCE ?? 120_000);

const QUIET = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export function locate(program: string): string {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const found = folders.map((folder) => path.join(folder, program)).find((file) => fs.existsSync(file));
  if (found === undefined) {
    throw new Error(`This needs ${program} on PATH.`);
  }
  return found;
}

export function launch(): Promise<Browser> {
  return chromium.launch({ executablePath: locate("chromium"), args: QUIET });
}

export async function eventually(what: string, holds: () => boolean | Promise<boolean>): Promise<void> {
  const deadline = Date.now() + PATIENCE;
  while (!(await holds())) {
    assert.ok(Date.now() < deadline, `waited in vain for ${what}`);
    await setTimeout(100);
  }
}

/** `red,green,blue` at fractions of a canvas from its top left corner. It is empty if the canvas is. */
export function colourAt(canvas: Locator, across: number, down: number): Promise<string> {
  return canvas.evaluate((image: HTMLCanvasElement, at) => {
    const pixel = image.width && image.getContext("2d")?.getImageData(at.across * image.width, at.down * image.height, 1, 1);
    return pixel ? String(pixel.data.slice(0, 3)) : "";
  }, { across, down });
}

export function waitForColour(canvas: Locator, across: number, down: number, colour: string): Promise<void> {
  return eventually(`the colour ${colour}`, async () => (await colourAt(canvas, across, down)) === colour);
}

/** Moves the mouse to fractions of an element, and gives that place on the page. */
export async function moveTo(target: Locator, across: number, down: number): Promise<[number, number]> {
  const box = await target.boundingBox();
  assert.ok(box, "it is not on the screen");
  const [x, y] = [box.x + box.width * across, box.y + box.height * down];
  await target.page().mouse.move(x, y, { steps: 4 });
  return [x, y];
}

/** Drags the point at these fractions of an element by so many pixels. */
export async function drag(target: Locator, [across, down]: [number, number], by: [number, number]): Promise<void> {
  const [{ mouse }, [x, y]] = [target.page(), await moveTo(target, across, down)];
  await mouse.down();
  await mouse.move(x + by[0], y + by[1], { steps: 8 });
  await mouse.up();
}
