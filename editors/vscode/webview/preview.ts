// The page of the preview panel: an image, and an input for each component of each parameter.

import type { Frame, FromPage, Parameter, ToPage, Values } from "../src/messages";

declare function acquireVsCodeApi(): { postMessage(message: FromPage): void };

const LARGEST_SIZE = 768;
/** The span of a slider whose parameter has no `@range`. Its number field has no bounds. */
const DEFAULT_SPAN: [number, number] = [0, 1];
const TIME_SPAN: [number, number] = [0, 10];

const host = acquireVsCodeApi();
const image = element("image", HTMLCanvasElement);
const inputs = element("inputs", HTMLDivElement);
const statusLine = element("status", HTMLParagraphElement);

/** The function and parameters that the inputs were made for. */
let layout = "";
let values: Values = {};
/** Moves the playing parameter on. It runs after each frame, so slow programs drop frames. */
let advance: (() => void) | undefined;

function element<T extends HTMLElement>(id: string, type: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof type)) {
    throw new Error(`The page has no #${id}.`);
  }
  return found;
}

function create<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]>,
): HTMLElementTagNameMap[K] {
  return inputs.appendChild(Object.assign(document.createElement(tag), properties));
}

function requestFrame(): void {
  const size = Math.round(image.clientWidth * devicePixelRatio);
  host.postMessage({ size: Math.max(1, Math.min(LARGEST_SIZE, size)), values });
}

function draw({ size, pixels }: Frame): void {
  const text = atob(pixels);
  const data = new ImageData(size, size);
  for (let index = 0; index < text.length; index++) {
    data.data[index] = text.charCodeAt(index);
  }
  image.width = image.height = size;
  image.getContext("2d")?.putImageData(data, 0, 0);
}

function addInput({ name, width, range }: Parameter, components: number[], index: number): void {
  const isTime = width === 1 && /^(t|time|seconds)$/.test(name);
  const [low, high] = range ?? (isTime ? TIME_SPAN : DEFAULT_SPAN);
  const label = width === 1 ? name : `${name}.${"xyzw".charAt(index)}`;
  const value = String(components[index]);
  create("label", { textContent: label });
  const slider = create("input", { type: "range", min: String(low), max: String(high), step: "any", value, ariaLabel: label });
  const field = create("input", { type: "number", step: "any", value, ariaLabel: label });

  const set = (wanted: number, origin?: HTMLInputElement): void => {
    if (Number.isFinite(wanted)) {
      components[index] = range ? Math.min(high, Math.max(low, wanted)) : wanted;
      for (const input of [slider, field].filter((other) => other !== origin)) {
        input.valueAsNumber = Number(components[index].toPrecision(4));
      }
      requestFrame();
    }
  };
  for (const input of [slider, field]) {
    input.oninput = () => {
      set(input.valueAsNumber, input);
    };
  }
  if (isTime) {
    addPlayButton(
      () => components[index] ?? 0,
      (time) => {
        set(range && high > low ? low + ((time - low) % (high - low)) : time);
      },
    );
  }
}

function addPlayButton(now: () => number, seek: (time: number) => void): void {
  const button = create("button", { textContent: "Play" });
  button.onclick = () => {
    let previous = performance.now();
    const step = (): void => {
      const elapsed = performance.now() - previous;
      previous += elapsed;
      seek(now() + elapsed / 1000);
    };
    advance = advance ? undefined : step;
    button.textContent = advance ? "Pause" : "Play";
    advance?.();
  };
}

function layOut(id: string, parameters: Parameter[], frame: Frame): void {
  const wanted = JSON.stringify([id, parameters]);
  if (wanted !== layout) {
    layout = wanted;
    values = frame.values;
    advance = undefined;
    inputs.replaceChildren();
    for (const parameter of parameters) {
      values[parameter.name]?.forEach((_, index, components) => {
        addInput(parameter, components, index);
      });
    }
  }
}

window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
  document.body.classList.toggle("failed", data.kind === "error");
  if (data.kind === "error") {
    statusLine.textContent = data.message;
    return;
  }
  statusLine.textContent = data.frame.summary;
  layOut(data.id, data.parameters, data.frame);
  draw(data.frame);
  requestAnimationFrame(() => advance?.());
});

// This also asks for the first frame.
new ResizeObserver(requestFrame).observe(element("stage", HTMLDivElement));
