// The preview, for the extension's panel and the playground: a picture, its tools and its controls.

import { Controls } from "./controls";
import { add, clamp } from "./dom";
import { listen, placeOf, pointAt, wholeView } from "./gestures";
import type { Answer, Frame, Host, Kind, Pair, Probe, State, Wish } from "./messages";
import { paint, Painter } from "./painter";
import { coalesce } from "./refresh";

/** The most pixels along a side of a live frame. */
const LARGEST_SIDE = 1280;

const SHAPES = ["fill", "512x512", "1280x720", "1920x1080", "1024x768", "720x1280"];
const USUAL_SHAPES: Record<Kind, string> = { image: "512x512", plot: "fill", strip: "512x128", solid: "fill" };

function sizeOf(shape: string): Pair | undefined {
  const [, width, height] = /^\s*([1-9]\d{0,4})\s*(?:[x×:,]\s*([1-9]\d{0,4})\s*)?$/i.exec(shape) ?? [];
  return width === undefined ? undefined : [Number(width), Number(height ?? width)];
}

interface Parts extends Record<"stage" | "frame" | "readout" | "pin" | "controls" | "status", HTMLElement> {
  canvas: HTMLCanvasElement;
  show: HTMLSelectElement;
  shape: HTMLInputElement;
  reset: HTMLButtonElement;
  save: HTMLButtonElement;
  fault: HTMLButtonElement;
  unpin: HTMLButtonElement;
}

function build(root: HTMLElement): Parts {
  root.classList.add("preview", "empty");
  const tools = add(root, "div", { className: "tools" });
  const stage = add(root, "div", { className: "stage" });
  const frame = add(stage, "div", { className: "frame" });
  const keys = "Arrows move it, + and - zoom, 0 resets, and Enter picks the middle.";
  const button = (parent: Element, textContent: string): HTMLButtonElement => add(parent, "button", { textContent });
  const notice = add(stage, "p", { className: "notice" });
  const shapes = add(tools, "datalist", { id: "preview-shapes" });
  SHAPES.forEach((value) => add(shapes, "option", { value }));
  const parts = {
    stage,
    frame,
    readout: add(root, "p", { className: "readout" }),
    canvas: add(frame, "canvas", { role: "img", tabIndex: 0, ariaLabel: `The picture. ${keys}` }),
    pin: add(frame, "div", { className: "pin", hidden: true }),
    show: add(tools, "select", { ariaLabel: "Variable", title: "What is drawn", hidden: true }),
    shape: add(tools, "input", { ariaLabel: "Size", title: "The shape, and the size of a saved picture", size: 10 }),
    reset: button(tools, "Reset View"),
    save: button(tools, "Save as PNG"),
    fault: button(notice, ""),
    unpin: button(notice, "Hide Values"),
    controls: add(root, "div", { className: "controls" }),
    status: add(root, "p", { className: "status", role: "status" }),
  };
  parts.shape.setAttribute("list", shapes.id);
  parts.fault.hidden = parts.unpin.hidden = true;
  return parts;
}

export class PreviewView {
  private readonly parts: Parts;
  private readonly controls: Controls;
  private readonly painter: Painter;
  private readonly readOut = coalesce(() => this.showHovered());
  private readonly inspect = coalesce(() => this.showPinned());
  /** What the canvas holds. */
  private shown: { frame: Frame; wish: Wish } | undefined;
  private hovered: Pair | undefined;
  /** The pixel whose values the source shows, and the frame that it was picked in. */
  private pinned: { wish: Wish; point: Pair; isNew: boolean } | undefined;

  constructor(
    private readonly root: HTMLElement,
    private readonly host: Host,
    private state: State = { subject: "", values: {}, view: wholeView(), shape: "", show: "" },
  ) {
    const parts = (this.parts = build(root));
    this.painter = new Painter(host, {
      wish: () => this.wish(),
      show: (answer, wish) => this.show(answer, wish),
      busy: (isBusy) => (root.ariaBusy = String(isBusy && !this.controls.isPlaying)),
    });
    this.controls = new Controls(parts.controls, () => {
      this.change({});
      void this.inspect();
    });
    listen(parts.canvas, {
      view: () => this.state.view,
      turns: () => this.shown?.frame.kind === "solid",
      move: (view) => {
        this.change({ view });
      },
      hover: (place) => {
        this.hovered = place;
        void this.readOut();
      },
      pick: (place) => {
        this.pin(this.pixelAt(place));
      },
    });
    parts.shape.value = state.shape;
    parts.shape.onchange = () => {
      const shape = parts.shape.value.trim().toLowerCase();
      parts.shape.value = ["", "fill"].includes(shape) ? shape : (sizeOf(shape)?.join("x") ?? this.state.shape);
      this.change({ shape: parts.shape.value });
    };
    parts.show.onchange = () => {
      this.change({ show: parts.show.value });
    };
    parts.reset.onclick = () => {
      this.change({ view: wholeView() });
    };
    parts.save.onclick = () => void this.save();
    parts.fault.onclick = () => {
      this.pin(this.shown?.frame.firstNonFinite ?? undefined);
    };
    parts.unpin.onclick = () => {
      this.pin(undefined);
    };
    // The picture follows the panel's size, and the paper its theme.
    const redraw = (): void => {
      this.change({});
    };
    new ResizeObserver(redraw).observe(parts.stage);
    new MutationObserver(redraw).observe(document.documentElement, { attributes: true });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
  }

  /** Draws again. Nothing of another subject stays, not even its picture. */
  refresh(subject: string, variable?: string): void {
    const isNew = subject !== this.state.subject;
    if (isNew) {
      this.state = { ...this.state, subject, values: {}, view: wholeView(), show: "" };
      this.shown = undefined;
      this.pin(undefined);
      this.controls.show([], {}, this.state.values);
      this.parts.canvas.width = 0;
      this.parts.fault.hidden = true;
      this.parts.status.textContent = this.parts.readout.textContent = "";
    }
    this.change({ show: variable ?? this.state.show }, isNew);
  }

  /** The chosen one stays in the list even if an edit has removed it, so that another can be chosen. */
  private listVariables(): void {
    const { show } = this.parts;
    const names = [...new Set(["", ...(this.shown?.frame.variables ?? []), this.state.show])];
    if (String(names) !== String(Array.from(show.options, ({ value }) => value))) {
      show.replaceChildren(...names.map((name) => new Option(name || "The result", name)));
    }
    [show.value, show.hidden] = [this.state.show, names.length === 1];
  }

  private change(changes: Partial<State>, dropsDraft = false): void {
    Object.assign(this.state, changes);
    this.host.remember?.(this.state);
    this.root.classList.toggle("empty", this.shown === undefined && !this.state.show);
    this.listVariables();
    this.painter.refresh(dropsDraft);
  }

  /** The size that was asked for, unless the picture fills the stage. */
  private chosenSize(): Pair | undefined {
    const usual = USUAL_SHAPES[this.shown?.frame.kind ?? "image"];
    this.parts.shape.placeholder = usual;
    return sizeOf(this.state.shape || usual);
  }

  private wish(): Wish {
    const { stage, frame } = this.parts;
    const room: Pair = [Math.max(1, stage.clientWidth), Math.max(1, stage.clientHeight)];
    const [width, height] = this.chosenSize() ?? room;
    const fit = Math.min(room[0] / width, room[1] / height);
    Object.assign(frame.style, { width: `${Math.floor(width * fit)}px`, height: `${Math.floor(height * fit)}px` });
    const scale = Math.min(fit * devicePixelRatio, LARGEST_SIDE / Math.max(width, height));
    const paper = getComputedStyle(this.root).backgroundColor.match(/[\d.]+/g) ?? [];
    return {
      ...this.state.view,
      size: Math.max(1, Math.floor(width * scale)),
      height: Math.max(1, Math.floor(height * scale)),
      values: { ...this.state.values },
      paper: [0, 1, 2].map((channel) => Math.round(Number(paper[channel] ?? 255))),
      marks: true,
      show: this.state.show || undefined,
    };
  }

  private show(answer: NonNullable<Answer<Frame>>, wish: Wish): boolean {
    const { canvas, fault, status } = this.parts;
    this.root.classList.toggle("failed", "error" in answer);
    if ("error" in answer) {
      status.replaceChildren();
      add(status, answer.hasPlace ? "button" : "span", { textContent: answer.error }).onclick = () => {
        this.host.revealError();
      };
      return false;
    }
    const frame = answer.ok;
    const isOfNewKind = frame.kind !== this.shown?.frame.kind;
    this.shown = { frame, wish };
    paint(canvas, frame);
    status.textContent = frame.summary;
    fault.hidden = frame.nonFinite === 0;
    fault.textContent = `${frame.nonFinite} of ${frame.size * frame.height} pixels are not finite`;
    fault.disabled = this.host.inspect === undefined;
    this.controls.show(frame.controls, frame.values, this.state.values);
    this.listVariables();
    this.placePin();
    void this.readOut();
    if (isOfNewKind) {
      this.change({});
    }
    requestAnimationFrame(() => {
      this.controls.advance();
    });
    return !this.controls.isPlaying;
  }

  private pixelAt([x, y]: Pair): Pair {
    const { size = 1, height = 1 } = this.shown?.frame ?? {};
    return [clamp(Math.floor(x * size), 0, size - 1), clamp(Math.floor(y * height), 0, height - 1)];
  }

  private async probe(wish: Wish): Promise<Probe | undefined> {
    const answer = await this.host.probe({ ...wish, values: this.state.values });
    return answer && "ok" in answer ? (answer.ok ?? undefined) : undefined;
  }

  private async showHovered(): Promise<void> {
    const { shown, hovered } = this;
    const probe = shown && hovered && (await this.probe({ ...shown.wish, probe: this.pixelAt(hovered) }));
    this.parts.readout.textContent = probe?.text ?? "";
  }

  /** Has the source show the values at a pixel, or no longer. */
  pin(pixel: Pair | undefined): void {
    const { shown, pinned } = this;
    if (shown && pixel && this.host.inspect) {
      const point = pointAt(shown.wish, [(pixel[0] + 0.5) / shown.frame.size, (pixel[1] + 0.5) / shown.frame.height]);
      this.pinned = { wish: { ...shown.wish, probe: pixel }, point, isNew: true };
      void this.inspect();
    } else if (pinned) {
      this.pinned = undefined;
      this.host.inspect?.(null, false);
    }
    this.placePin();
  }

  private async showPinned(): Promise<void> {
    const { pinned } = this;
    const probe = pinned && (await this.probe(pinned.wish));
    if (probe && pinned === this.pinned) {
      this.host.inspect?.(probe.inputs, pinned.isNew && !probe.isFinite);
      pinned.isNew = false;
    }
  }

  private placePin(): void {
    const { pinned, shown, parts } = this;
    parts.unpin.hidden = pinned === undefined;
    parts.pin.hidden = !pinned || !shown || String(pinned.wish.turn) !== String(shown.wish.turn);
    if (pinned && shown) {
      const [x, y] = placeOf(shown.wish, pinned.point);
      Object.assign(parts.pin.style, { left: `${100 * x}%`, top: `${100 * y}%` });
    }
  }

  /** Saves what `fmagc render` would, at the chosen size. */
  private async save(): Promise<void> {
    const wish = { ...this.wish(), marks: false };
    const [size, height] = this.chosenSize() ?? [wish.size, wish.height];
    this.parts.save.disabled = true;
    const answer = await this.host.draw({ ...wish, size, height }, new AbortController().signal);
    this.parts.save.disabled = false;
    if (document.activeElement === document.body) {
      this.parts.save.focus();
    }
    if (answer === undefined || "error" in answer) {
      this.parts.status.textContent = `Not saved: ${answer?.error ?? "the source changed"}`;
      return;
    }
    if (answer.ok.size < size) {
      this.parts.status.textContent = `A preview of this can be at most ${answer.ok.size}x${answer.ok.height}. fmagc render makes larger ones.`;
    }
    const canvas = document.createElement("canvas");
    paint(canvas, answer.ok);
    const png = await new Promise<Blob | null>((resolve) => {
      canvas.toBlob(resolve);
    });
    if (png) {
      this.host.save(new Uint8Array(await png.arrayBuffer()));
    }
  }
}
