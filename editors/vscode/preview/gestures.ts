// Zooming, panning and turning, by mouse, touch and keyboard.

import { clamp } from "./dom";
import type { Pair, View } from "./messages";

export interface Subject {
  view(): View;
  /** Whether a plain drag turns it. With Shift, it pans. */
  turns(): boolean;
  move(view: View): void;
  /** Places are fractions of the canvas from its top left corner. */
  hover(place: Pair | undefined): void;
  pick(place: Pair): void;
}

/** In pixels. A press that moves less is a click. */
const SLIP = 4;

const ARROWS: Record<string, Pair | undefined> = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

export function wholeView(): View {
  return { centre: [0.5, 0.5], zoom: 1, turn: [0.6, 0.4] };
}

/** The point of the whole picture at a place of the canvas. */
export function pointAt({ centre, zoom }: View, [x, y]: Pair): Pair {
  return [centre[0] + (x - 0.5) / zoom, centre[1] - (y - 0.5) / zoom];
}

/** The reverse. */
export function placeOf({ centre, zoom }: View, [x, y]: Pair): Pair {
  return [0.5 + (x - centre[0]) * zoom, 0.5 - (y - centre[1]) * zoom];
}

function zoomed(view: View, factor: number, fixed: Pair): View {
  const next = { ...view, zoom: clamp(view.zoom * factor, 1e-3, 1e6) };
  const [before, after] = [pointAt(view, fixed), pointAt(next, fixed)];
  return { ...next, centre: [view.centre[0] + before[0] - after[0], view.centre[1] + before[1] - after[1]] };
}

function dragged(view: View, [x, y]: Pair, turns: boolean): View {
  return turns
    ? { ...view, turn: [view.turn[0] - 4 * x, clamp(view.turn[1] + 4 * y, -Math.PI / 2, Math.PI / 2)] }
    : { ...view, centre: pointAt(view, [0.5 - x, 0.5 - y]) };
}

export function listen(canvas: HTMLCanvasElement, subject: Subject): void {
  const place = ({ clientX, clientY }: MouseEvent): Pair => {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    return [(clientX - left) / width, (clientY - top) / height];
  };
  let press: { first: PointerEvent; last: PointerEvent } | undefined;
  canvas.onpointerdown = (event) => {
    if (event.button === 0 && event.isPrimary) {
      press = { first: event, last: event };
      canvas.setPointerCapture(event.pointerId);
    }
  };
  canvas.onpointermove = (event) => {
    if (press === undefined) {
      subject.hover(place(event));
      return;
    }
    const { first, last } = press;
    if (event.isPrimary && (last !== first || Math.hypot(event.x - first.x, event.y - first.y) > SLIP)) {
      const [from, to] = [place(last), place(event)];
      press.last = event;
      subject.move(dragged(subject.view(), [to[0] - from[0], to[1] - from[1]], subject.turns() && !event.shiftKey));
    }
  };
  canvas.onpointerup = (event) => {
    if (press && press.last === press.first) {
      subject.pick(place(event));
    }
    press = undefined;
  };
  canvas.onpointercancel = () => (press = undefined);
  canvas.onpointerleave = () => {
    subject.hover(undefined);
  };
  canvas.onwheel = (event) => {
    event.preventDefault();
    const notches = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY / 100 : event.deltaY / 3;
    subject.move(zoomed(subject.view(), 1.25 ** -notches, place(event)));
  };
  canvas.onkeydown = (event) => {
    const [view, arrow] = [subject.view(), ARROWS[event.key]];
    if (event.ctrlKey || event.metaKey || event.altKey) {
      return;
    } else if (arrow) {
      subject.move(dragged(view, [arrow[0] / 16, arrow[1] / 16], subject.turns() && !event.shiftKey));
    } else if (["+", "=", "-"].includes(event.key)) {
      subject.move(zoomed(view, event.key === "-" ? 0.5 : 2, [0.5, 0.5]));
    } else if (event.key === "0") {
      subject.move(wholeView());
    } else if (event.key === "Enter") {
      subject.pick([0.5, 0.5]);
    } else {
      return;
    }
    event.preventDefault();
  };
}
