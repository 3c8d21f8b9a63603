// Keeps a canvas up to date: a quick draft first, then finer frames until a change cancels them.

import type { Answer, Frame, Host, Wish } from "./messages";

/** In milliseconds. */
const DRAFT_TIME = 60;
const FEWEST_PIXELS = 64 * 64;

/** A draft that takes this many milliseconds is dropped for a newer one. */
const PATIENCE = 1000;

export function paint(canvas: HTMLCanvasElement, { size, height, pixels }: Frame): void {
  const [text, image] = [atob(pixels), new ImageData(size, height)];
  for (let index = 0; index < text.length; index++) {
    image.data[index] = text.charCodeAt(index);
  }
  Object.assign(canvas, { width: size, height });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
}

export interface Sitter {
  wish(): Wish;
  /** Returns whether a finer frame is of use. */
  show(answer: NonNullable<Answer<Frame>>, wish: Wish): boolean;
  busy(isBusy: boolean): void;
}

export class Painter {
  /** How many pixels fit in the time of a draft. */
  private draftPixels = 160 * 160;
  private running: { abort: AbortController; isDraft: boolean; start: number } | undefined;
  private isOutOfDate = false;

  constructor(
    private readonly host: Host,
    private readonly sitter: Sitter,
  ) {}

  /** A running draft is finished first, so that a stream of changes still shows pictures. */
  refresh(dropsDraft = false): void {
    this.isOutOfDate = true;
    if (this.running === undefined) {
      void this.work();
    } else if (dropsDraft || !this.running.isDraft || performance.now() - this.running.start > PATIENCE) {
      this.running.abort.abort();
    }
  }

  private async work(): Promise<void> {
    this.sitter.busy(true);
    let pixels: number | undefined;
    while (this.isOutOfDate || pixels !== undefined) {
      const isDraft = this.isOutOfDate;
      this.isOutOfDate = false;
      pixels = await this.frame(isDraft ? this.draftPixels : (pixels ?? 0), isDraft);
    }
    this.running = undefined;
    this.sitter.busy(false);
  }

  /** Gives the size of the next frame, if one should follow. */
  private async frame(pixels: number, isDraft: boolean): Promise<number | undefined> {
    const whole = this.sitter.wish();
    const share = pixels / (whole.size * whole.height);
    const scale = share > 0.5 ? 1 : Math.sqrt(share);
    const wish = { ...whole, size: Math.ceil(whole.size * scale), height: Math.ceil(whole.height * scale) };
    const { abort, start } = (this.running = { abort: new AbortController(), isDraft, start: performance.now() });
    const answer = await this.host.draw(wish, abort.signal);
    if (answer === undefined || abort.signal.aborted) {
      return undefined;
    }
    const wantsMore = this.sitter.show(answer, wish);
    if ("error" in answer) {
      return undefined;
    }
    const drawn = answer.ok.size * answer.ok.height;
    this.draftPixels = Math.max(FEWEST_PIXELS, (drawn * DRAFT_TIME) / Math.max(1, performance.now() - start));
    const isFinest = scale === 1 || answer.ok.size < wish.size;
    return wantsMore && !isFinest ? Math.max(9 * drawn, 8 * this.draftPixels) : undefined;
  }
}
