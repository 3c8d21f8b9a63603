// CodeMirror, set up for the language: indentation, keys, completion and hovers.

import { acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap, type Completion, type CompletionSource } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentService, indentUnit } from "@codemirror/language";
import { lintGutter, lintKeymap } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { activateHover, closeHoverTooltips, Decoration, drawSelection, EditorView, hoverTooltip, keymap, lineNumbers, MatchDecorator, type Tooltip, tooltips, ViewPlugin } from "@codemirror/view";
import { add } from "../../editors/vscode/preview/dom";
import type { Block, Candidate, Range } from "./protocol";
import { type Session, valueOf } from "./session";

const INDENT = 4;

const LANGUAGE = {
  commentTokens: { line: "//", block: { open: "/*", close: "*/" } },
  closeBrackets: { brackets: ["(", "[", "{", '"'] },
  indentOnInput: /^\s*[})\]]$/,
};

/** As deep as the line before: one more after an open bracket, and one less at a closing one. */
const indentation = indentService.of((context, at) => {
  const line = context.lineAt(at, 1);
  let before = context.lineAt(line.from, -1);
  while (before.from > 0 && (before.from === line.from || !before.text.trim())) {
    before = context.lineAt(before.from - 1);
  }
  const opens = /[{([]\s*(\/\/.*)?$/.test(before.text.slice(-200));
  const closes = /^\s*[})\]]/.test(context.textAfterPos(at));
  return Math.max(0, context.countColumn(/^\s*/.exec(before.text)?.[0] ?? "") + INDENT * (Number(opens) - Number(closes)));
});

/** Only `code spans` have a meaning, so a doc comment is never markup. */
function addProse(parent: HTMLElement, text: string): void {
  const unwrapped = text.replace(/(?<!\n)\n(?![\n-])/g, " ");
  unwrapped.split(/`([^`\n]+)`/).forEach((part, index) => add(parent, index % 2 ? "code" : "span", { textContent: part }));
}

function render(blocks: Block[]): HTMLElement {
  const dom = Object.assign(document.createElement("div"), { className: "explanation" });
  for (const { kind, text } of blocks) {
    const element = add(dom, ({ text: "p", strong: "h2", code: "pre", rule: "hr" } as const)[kind]);
    if (kind === "code") {
      element.textContent = text;
    } else {
      addProse(element, text);
    }
  }
  return dom;
}

function completions(session: Session): CompletionSource {
  const convert = ({ label, kind, detail, docs, import: edit }: Candidate, rank: number): Completion => ({
    ...{ label, detail, type: kind, sortText: String(rank).padStart(6, "0") },
    info: docs ? () => render([{ kind: "text", text: docs }]) : undefined,
    apply: (view, _, from, to) => {
      const changes = view.state.changes([edit ?? [], { from, to, insert: label }]);
      view.dispatch({ changes, selection: { anchor: changes.mapPos(to, 1) }, userEvent: "input.complete" });
    },
  });
  return async (context) => {
    const isWanted = context.explicit || context.matchBefore(/(\b[A-Za-z_]\w*\.?|[)\]]\.|@|import\s+"[^"]*)$/);
    const found = isWanted ? valueOf(await session.ask("quick", "complete", context.pos)) : undefined;
    return found ? { from: found.typed[0], options: found.candidates.map(convert) } : null;
  };
}

export function select(view: EditorView, [anchor, head]: Range): void {
  const { length } = view.state.doc;
  view.dispatch({ selection: { anchor: Math.min(anchor, length), head: Math.min(head, length) }, scrollIntoView: true });
  view.focus();
}

/** Opens the hover at the cursor. */
export function explain(view: EditorView): boolean {
  activateHover(view, view.state.selection.main.from, 1, { until: (change) => change.selection !== undefined });
  return true;
}

export async function rewrite(view: EditorView, session: Session, how: "format" | "fixAll"): Promise<void> {
  const changes = valueOf(await session.ask("quick", how, null));
  view.dispatch({ changes: changes ?? [] });
}

const comments = new MatchDecorator({ regexp: /;.*/g, decoration: Decoration.mark({ class: "sl-comment" }) });

/** What the disassembly needs. */
export const reading: Extension = [
  EditorState.readOnly.of(true),
  EditorView.contentAttributes.of({ "aria-label": "Disassembly", inputmode: "none" }),
  ViewPlugin.define((view) => ({ view }), { decorations: ({ view }) => comments.createDeco(view) }),
];

export function editing(session: Session): Extension {
  const hover = hoverTooltip(
    async (_, at, side): Promise<Tooltip | null> => {
      const found = valueOf(await session.ask("slow", "hover", Math.max(0, side < 0 ? at - 1 : at)));
      return found ? { pos: found.range[0], end: found.range[1], create: () => ({ dom: render(found.blocks) }) } : null;
    },
    { hideOnChange: true },
  );
  const dismiss = (view: EditorView): boolean => {
    view.dispatch({ effects: closeHoverTooltips });
    return false;
  };
  return [
    ...[lineNumbers(), lintGutter(), history(), drawSelection(), bracketMatching(), closeBrackets(), indentOnInput()],
    ...[indentUnit.of(" ".repeat(INDENT)), indentation, hover, tooltips({ position: "fixed" })],
    autocompletion({ override: [completions(session)], icons: false }),
    EditorState.languageData.of(() => [LANGUAGE]),
    EditorView.contentAttributes.of({ "aria-label": "Source", "aria-describedby": "keys" }),
    keymap.of([
      { key: "F1", run: explain },
      { key: "Escape", run: dismiss },
      { key: "Tab", run: acceptCompletion },
      ...[closeBracketsKeymap, defaultKeymap, searchKeymap, historyKeymap, lintKeymap, indentWithTab].flat(),
    ]),
  ];
}
