// Wires the source, the preview, the listing and the tool bar together.

import { openLintPanel } from "@codemirror/lint";
import { EditorView } from "@codemirror/view";
import { add } from "../../editors/vscode/preview/dom";
import type { Answer, Values, Wish } from "../../editors/vscode/preview/messages";
import { PreviewView } from "../../editors/vscode/preview/view";
import { Annotations } from "./annotations";
import { editing, explain, reading, rewrite, select } from "./editor";
import { type Draft, fromBase64, fromFragment, keep, recall, toFragment } from "./keeping";
import type { Problem, Range } from "./protocol";
import { Session } from "./session";

/** The texts of ../../examples by their names. The build fills it in. */
declare const EXAMPLES: Record<string, string>;

const FIRST_EXAMPLE = "marble.sl";
const EARLIER = "Your earlier text";

function part<T extends HTMLElement>(id: string, type: new () => T): T {
  const element = document.getElementById(id);
  if (!(element instanceof type)) {
    throw new Error(`The page has no ${id}.`);
  }
  return element;
}

const examples = part("examples", HTMLSelectElement);
const functions = part("functions", HTMLSelectElement);
const fastMath = part("fast-math", HTMLInputElement);
const problems = part("problems", HTMLButtonElement);
const session = new Session();

let isOwn = false;
/** Counts the texts that were opened. Each starts with fresh controls. */
let opened = 0;
let unkept = 0;
let inputs: Values | undefined;
let errorPlace: Range | null | undefined;

function say(message: string): void {
  part("notice", HTMLElement).textContent = message;
}

function download(name: string, bytes: BlobPart): void {
  const href = URL.createObjectURL(new Blob([bytes]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => {
    URL.revokeObjectURL(href);
  }, 60_000);
}

function listFunctions(ids: string[]): void {
  // A chosen function stays in the list while its header is half typed.
  const listed = [...new Set(["", ...ids.slice(0, 500), functions.value])];
  if (String(listed) !== String(Array.from(functions.options, ({ value }) => value))) {
    functions.replaceChildren(...listed.map((id) => new Option(id || "The entry function", id, false, id === functions.value)));
  }
}

function countProblems(found: Problem[] | string): void {
  problems.textContent = typeof found === "string" ? found : `${found.length || "No"} problem${found.length === 1 ? "" : "s"}`;
  problems.classList.toggle("failed", typeof found === "string" || found.some(({ severity }) => severity === "error"));
}

const annotations = new Annotations(session, { functions: listFunctions, problems: countProblems });

const source = new EditorView({
  parent: part("source", HTMLElement),
  extensions: [
    editing(session),
    annotations.extension,
    EditorView.updateListener.of(({ docChanged, transactions }) => {
      if (docChanged && !transactions.some((it) => it.isUserEvent("open"))) {
        isOwn = true;
        change();
      }
    }),
  ],
});

const listing = new EditorView({ parent: part("listing", HTMLElement), extensions: reading });

async function draw<T>(wish: Wish, signal?: AbortSignal): Promise<Answer<T>> {
  const reply = await session.ask(wish.probe ? "slow" : "drawing", "draw", wish, signal);
  if (reply && "error" in reply) {
    errorPlace = reply.place;
    return { error: reply.error, hasPlace: Boolean(reply.place) };
  }
  return reply as Answer<T>;
}

const preview = new PreviewView(part("preview", HTMLElement), {
  draw,
  probe: draw,
  save: (png) => {
    download("picture.png", png);
  },
  inspect: (chosen, seeksFault) => {
    inputs = chosen ?? undefined;
    void analyse().then((fault) => {
      if (fault && seeksFault) {
        select(source, fault);
        explain(source);
      }
    });
  },
  revealError: () => {
    select(source, errorPlace ?? [0, 0]);
  },
});

async function list(): Promise<void> {
  const reply = await session.ask("slow", "list", null);
  if (reply) {
    const top = listing.scrollDOM.scrollTop;
    listing.dispatch({ changes: { from: 0, to: listing.state.doc.length, insert: "ok" in reply ? reply.ok : `; ${reply.error}` } });
    listing.scrollDOM.scrollTop = top;
  }
}

function draft(): Draft {
  return { text: source.state.doc.toString(), fastMath: fastMath.checked, isOwn };
}

function analyse(): Promise<Range | undefined> {
  session.change({ text: source.state.doc.toString(), fastMath: fastMath.checked, function: functions.value, inputs });
  const fault = annotations.refresh(source);
  void list();
  return fault;
}

function change(): void {
  void analyse();
  preview.refresh(`${opened} ${functions.value}`);
  problems.textContent = "Compiling…";
  say("");
  // The link no longer holds this text, and would win over it after a reload.
  if (location.hash) {
    history.replaceState(null, "", location.pathname + location.search);
  }
  unkept++;
  keep("fmag-draft", draft()).then(
    () => unkept--,
    () => {
      say("This browser does not keep the text. Download it before you leave.");
    },
  );
}

function show(next: Draft): void {
  source.dispatch({ changes: { from: 0, to: source.state.doc.length, insert: next.text }, selection: { anchor: 0 }, scrollIntoView: true, userEvent: "open" });
  [isOwn, fastMath.checked, functions.value] = [next.isOwn, next.fastMath, ""];
  opened++;
  change();
}

function offerEarlier(): void {
  if (!examples.namedItem("earlier")) {
    add(examples, "option", { id: "earlier", textContent: EARLIER });
  }
}

/** Shows another text. The user's own is put aside first. */
async function replace(old: Draft | undefined, next: Draft): Promise<void> {
  const setsAside = old?.isOwn && old.text !== next.text;
  if (setsAside) {
    await keep("fmag-earlier", old).then(offerEarlier, () => undefined);
  }
  show(old?.text === next.text ? { ...next, isOwn: old.isOwn } : next);
  say(setsAside ? `Your text is under Examples, as “${EARLIER}”.` : "");
}

/** Opens the link in the address if there is one, and else shows `old`. */
async function follow(old: Draft): Promise<void> {
  try {
    await replace(old, (await fromFragment(location.hash.slice(1))) ?? old);
  } catch {
    show(old);
    say("The link is cut short, damaged or too large, so it was not opened.");
  }
}

function example(name: string): Draft {
  return { text: EXAMPLES[name] ?? "", fastMath: fastMath.checked, isOwn: false };
}

Object.keys(EXAMPLES).forEach((name) => add(examples, "option", { textContent: name }));
part("open", HTMLButtonElement).onclick = async () => {
  const next = examples.value === EARLIER ? await recall("fmag-earlier") : example(examples.value);
  await (next && replace(draft(), next));
};
functions.onchange = fastMath.onchange = change;
problems.onclick = () => openLintPanel(source);
part("format", HTMLButtonElement).onclick = () => rewrite(source, session, "format");
part("fix", HTMLButtonElement).onclick = () => rewrite(source, session, "fixAll");
part("download", HTMLButtonElement).onclick = async () => {
  const form = part("form", HTMLSelectElement).value;
  if (form === "sl") {
    download("main.sl", draft().text);
    return;
  }
  const reply = await session.ask("slow", "download", form);
  if (reply && "ok" in reply) {
    download(reply.ok.name, fromBase64(reply.ok.bytes));
  } else {
    say(`Not downloaded: ${reply?.error ?? "the text changed"}`);
  }
};
part("share", HTMLButtonElement).onclick = async () => {
  history.replaceState(null, "", `#${await toFragment(draft())}`);
  try {
    await navigator.clipboard.writeText(location.href);
    say("The link is copied.");
  } catch {
    say("The link is in the address bar.");
  }
};
window.onhashchange = () => follow(draft());
window.onbeforeunload = (event) => {
  if (unkept > 0 && isOwn) {
    event.preventDefault();
  }
};

examples.value = FIRST_EXAMPLE;
void recall("fmag-earlier").then((earlier) => {
  if (earlier) {
    offerEarlier();
  }
});
void recall("fmag-draft").then((kept) => follow(kept ?? example(FIRST_EXAMPLE)));
