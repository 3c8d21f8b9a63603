// A control for each parameter: sliders, check boxes and colour pickers, grouped as the source groups them.

import { add, clamp } from "./dom";
import type { Control, Pair, Values } from "./messages";

const TIME = /(^|\.)(t|time|seconds)$/;
const COLOUR = /colou?r|tint|albedo|rgb|palette|stops/i;
const LARGEST_F32 = 3.4028234e38;

/** The shortest decimal that is the same f32. */
function tidy(value: number): number {
  const candidates = Array.from({ length: 9 }, (_, digits) => Number(value.toPrecision(digits + 1)));
  return candidates.find((short) => Math.fround(short) === Math.fround(value)) ?? value;
}

export class Controls {
  private layout = "";
  /** Moves the playing parameter on. */
  private step: (() => void) | undefined;
  private chosen: Values = {};

  constructor(
    private readonly root: HTMLElement,
    private readonly changed: () => void,
  ) {}

  get isPlaying(): boolean {
    return this.step !== undefined;
  }

  /** Called after each frame, so that a slow program drops frames. */
  advance(): void {
    this.step?.();
  }

  /** Makes the controls, unless they are there. From then on they write their changes into `chosen`. */
  show(controls: Control[], drawn: Values, chosen: Values): void {
    const layout = JSON.stringify(controls);
    if (layout === this.layout && chosen === this.chosen) {
      return;
    }
    [this.layout, this.chosen, this.step] = [layout, chosen, undefined];
    this.root.replaceChildren();
    const groups = new Map<string, HTMLElement>();
    for (const control of controls) {
      const [, owner = "", member = ""] = /^([^.[]*)\.?(.*)$/.exec(control.name) ?? [];
      if (member && !groups.has(owner)) {
        const details = add(this.root, "details", { open: controls.length <= 32 });
        add(details, "summary", { textContent: owner });
        groups.set(owner, details);
      }
      const values = (drawn[control.name] ?? control.start).map(tidy);
      this.addControl(groups.get(owner) ?? this.root, member || owner, control, values);
    }
  }

  private addControl(parent: HTMLElement, label: string, control: Control, values: number[]): void {
    const { name, range, doc } = control;
    const updates: (() => void)[] = [];
    const set = (wanted: number[]): void => {
      const [low, high] = range?.map(tidy) ?? [];
      wanted.forEach((value, index) => (values[index] = clamp(value, low ?? -LARGEST_F32, high ?? LARGEST_F32)));
      this.chosen[name] = [...values];
      updates.forEach((update) => {
        update();
      });
      this.changed();
    };
    const row = (text: string): HTMLElement => {
      const element = add(parent, "div", { className: "control", title: doc });
      add(element, "span", { textContent: text });
      return element;
    };
    const isColour = values.length >= 3 && (range ? range[0] === 0 && range[1] === 1 : COLOUR.test(name));
    if (isColour) {
      updates.push(addPicker(row(label), name, values, set));
    }
    // A picker holds three components, and its fields share one row.
    const fields = isColour ? add(parent.lastElementChild ?? parent, "div", { className: "fields" }) : undefined;
    values.forEach((_, index) => {
      const suffix = values.length === 1 ? "" : `.${"xyzw".charAt(index)}`;
      const line = fields ?? row(label + suffix);
      const part: Part = {
        name: name + suffix,
        get: () => values[index] ?? 0,
        set: (value) => {
          set(values.with(index, value));
        },
      };
      if (control.isBool) {
        addCheckBox(line, part);
        return;
      }
      const isTime = values.length === 1 && TIME.test(name);
      if (!isColour) {
        updates.push(addSlider(line, part, range ?? spanAround(part.get(), isTime)));
      }
      updates.push(addField(line, part, range));
      if (isTime) {
        this.addPlayButton(line, part, range);
      }
    });
    updates.forEach((update) => {
      update();
    });
  }

  private addPlayButton(line: HTMLElement, time: Part, range: Pair | null): void {
    const button = add(line, "button", { textContent: "Play", className: "play" });
    button.onclick = () => {
      const wasPlaying = button.textContent === "Pause";
      this.root.querySelectorAll(".play").forEach((other) => (other.textContent = "Play"));
      let previous = performance.now();
      const step = (): void => {
        const elapsed = Math.round(performance.now() - previous);
        previous += elapsed;
        const now = time.get() + elapsed / 1000;
        const wrapped = range && range[1] > range[0] ? range[0] + ((now - range[0]) % (range[1] - range[0])) : now;
        time.set(Number(wrapped.toFixed(3)));
      };
      this.step = wasPlaying ? undefined : step;
      button.textContent = wasPlaying ? "Play" : "Pause";
      this.changed();
    };
  }
}

/** One number of a parameter. */
interface Part {
  name: string;
  get(): number;
  set(value: number): void;
}

/** The span of a slider whose parameter has no `@range`. Its field has no bounds. */
function spanAround(value: number, isTime: boolean): Pair {
  const reach = Math.max(isTime ? 10 : 1, 10 ** Math.ceil(Math.log10(Math.abs(value))));
  return [value < 0 ? -reach : 0, reach];
}

function addCheckBox(line: HTMLElement, part: Part): void {
  const box = add(line, "input", { type: "checkbox", checked: part.get() > 0, ariaLabel: part.name });
  box.oninput = () => {
    part.set(Number(box.checked));
  };
}

// Each of these returns what brings it up to date.

function addSlider(line: HTMLElement, part: Part, [low, high]: Pair): () => void {
  const slider = add(line, "input", { type: "range", min: String(low), max: String(high), step: "any", ariaLabel: part.name });
  // It rounds the value itself, so that the field can show all of it.
  const decimals = clamp(3 - Math.floor(Math.log10(high - low)), 0, 45);
  slider.oninput = () => {
    part.set(Number(slider.valueAsNumber.toFixed(decimals)));
  };
  return () => {
    slider.min = String(Math.min(Number(slider.min), part.get()));
    slider.max = String(Math.max(Number(slider.max), part.get()));
    slider.valueAsNumber = part.get();
  };
}

/** It shows what is drawn, except for half-typed text, which is marked until it is left. */
function addField(line: HTMLElement, part: Part, range: Pair | null): () => void {
  const field = add(line, "input", { type: "number", step: "any", ariaLabel: part.name });
  let isTyping = false;
  const update = (): void => {
    const typed = field.valueAsNumber;
    // 5 is on the way to 50 in [10, 100], but no further digit brings 500 back.
    const mayBeUnfinished = isTyping && !(Math.abs(typed) > Math.abs(part.get()));
    if (typed !== part.get() && !mayBeUnfinished) {
      field.valueAsNumber = part.get();
    }
    field.ariaInvalid = String(field.valueAsNumber !== part.get());
  };
  if (range) {
    field.title = `From ${tidy(range[0])} to ${tidy(range[1])}`;
  }
  field.oninput = () => {
    isTyping = true;
    part.set(Number.isFinite(field.valueAsNumber) ? field.valueAsNumber : part.get());
    isTyping = false;
  };
  field.onchange = field.onblur = update;
  return update;
}

function addPicker(line: HTMLElement, name: string, values: number[], set: (rgb: number[]) => void): () => void {
  const picker = add(line, "input", { type: "color", ariaLabel: name });
  picker.oninput = () => {
    set([1, 3, 5].map((at) => Number((parseInt(picker.value.slice(at, at + 2), 16) / 255).toFixed(3))));
  };
  const hex = (value: number): string => Math.round(clamp(value, 0, 1) * 255).toString(16).padStart(2, "0");
  return () => (picker.value = `#${values.slice(0, 3).map(hex).join("")}`);
}
