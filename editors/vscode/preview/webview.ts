// The page of the extension's preview panel. Its host is ../src/preview.ts, a message away.

import type { Answer, FromPage, Saved, ToPage, Wish } from "./messages";
import { PreviewView } from "./view";

declare function acquireVsCodeApi(): {
  postMessage(message: FromPage): void;
  getState(): Saved | undefined;
  setState(saved: Saved): void;
};

const editor = acquireVsCodeApi();
const saved = editor.getState() ?? {};
const waiting = new Map<number, (answer: Answer<unknown>) => void>();
let lastSerial = 0;
let view: PreviewView | undefined;

function ask<T>(wish: Wish, signal?: AbortSignal): Promise<Answer<T>> {
  const serial = ++lastSerial;
  editor.postMessage({ kind: "ask", serial, wish });
  return new Promise<Answer<T>>((resolve) => {
    waiting.set(serial, resolve as (answer: Answer<unknown>) => void);
    signal?.addEventListener("abort", () => {
      editor.postMessage({ kind: "cancel", serial });
      resolve(undefined);
    });
  }).finally(() => waiting.delete(serial));
}

function open(): PreviewView {
  return new PreviewView(
    document.body,
    {
      draw: ask,
      probe: ask,
      save: (png) => {
        editor.postMessage({ kind: "save", png });
      },
      revealError: () => {
        editor.postMessage({ kind: "revealError" });
      },
      inspect: (inputs, seeksFault) => {
        editor.postMessage({ kind: "inspect", inputs, seeksFault });
      },
      remember: (state) => {
        editor.setState(Object.assign(saved, { state }));
      },
    },
    saved.state,
  );
}

window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
  if (data.kind === "answer") {
    editor.setState(Object.assign(saved, { target: data.target }));
    waiting.get(data.serial)?.(data.answer);
  } else if (data.kind === "unpin") {
    view?.pin(undefined);
  } else {
    (view ??= open()).refresh(data.subject, data.variable);
  }
});

editor.postMessage({ kind: "ready" });
