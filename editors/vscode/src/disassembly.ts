// The live disassembly beside the source. It follows the cursor from function to function.

import * as path from "node:path";
import * as vscode from "vscode";
import type { Range } from "vscode-languageclient/node";
import { disassemblyRequest } from "./protocol";
import { coalesce } from "./refresh";
import { describeError, followed, functionParams, nameOf, type Server, type Target } from "./server";

const SCHEME = "fmag-disassembly";
const VIEW = vscode.Uri.from({ scheme: SCHEME, path: "/disassembly.fasm" });

interface Shown {
  text: string;
  origins: (vscode.Range | undefined)[];
  /** Where the function stands in its source. */
  extent?: vscode.Range;
}

export class DisassemblyView implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private target: Target | undefined;
  private shown: Shown = notice("Put the cursor in a function of a .sl file.");
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly lineMark = mark(true);
  private readonly expressionMark = mark(false);
  private readonly refresh = coalesce(() => this.load());
  private readonly disposables: { dispose(): unknown }[];

  readonly onDidChange = this.changed.event;

  constructor(private readonly server: Server) {
    this.disposables = [
      this.changed,
      this.lineMark,
      this.expressionMark,
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
      server.onDidChange(() => this.refreshIfVisible()),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.follow(textEditor)),
      vscode.window.onDidChangeActiveTextEditor((editor) => editor && this.follow(editor)),
      vscode.window.onDidChangeVisibleTextEditors(() => {
        this.highlight();
        return this.refreshIfVisible();
      }),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (document.uri.scheme === SCHEME) {
          this.highlight();
        }
      }),
    ];
  }

  provideTextDocumentContent(): string {
    return this.shown.text;
  }

  async show(target: Target): Promise<void> {
    this.target = target;
    await this.refresh();
    const viewColumn = editorOf(VIEW)?.viewColumn ?? vscode.ViewColumn.Beside;
    await vscode.window.showTextDocument(VIEW, { viewColumn, preserveFocus: true, preview: false });
  }

  dispose(): void {
    vscode.Disposable.from(...this.disposables).dispose();
  }

  private async refreshIfVisible(): Promise<void> {
    if (editorOf(VIEW)) {
      await this.refresh();
    }
  }

  private async follow(editor: vscode.TextEditor): Promise<void> {
    const { uri, languageId } = editor.document;
    const position = editor.selection.active;
    const sameFile = uri.toString() === this.target?.uri.toString();
    if (languageId === "sl" && editorOf(VIEW) && !(sameFile && this.shown.extent?.contains(position))) {
      this.target = { uri, position, id: sameFile ? this.target?.id : undefined };
      await this.refresh();
    }
    this.highlight();
  }

  private async load(): Promise<void> {
    const shown = await this.fetch().catch((error: unknown) => notice(describeError(error)));
    if (shown !== undefined) {
      const isNew = shown.text !== this.shown.text;
      this.shown = shown;
      if (isNew) {
        this.changed.fire(VIEW);
      }
      this.highlight();
    }
  }

  private async fetch(): Promise<Shown | undefined> {
    const { target } = this;
    const answer = target && (await this.server.request(disassemblyRequest, functionParams(target)));
    if (target === undefined || answer === undefined) {
      return undefined;
    }
    if (answer === null) {
      return target.id === undefined
        ? notice(`${path.posix.basename(target.uri.path)} has no function.`)
        : this.outOfDate(`there is no function \`${nameOf(target.id)}\``);
    }
    if (this.target === target) {
      this.target = followed(target, answer);
    }
    const extent = toRange(answer.function.range);
    if ("error" in answer) {
      return { ...this.outOfDate(answer.error), extent };
    }
    const origins = answer.ok.origins.map((origin) => (origin ? toRange(origin) : undefined));
    return { text: answer.ok.text, origins, extent };
  }

  /** Half-typed code should not make the listing jump away. */
  private outOfDate(reason: string): Shown {
    return notice(`Out of date: ${reason}`, this.shown.text.replace(/^; Out of date: .*\n/, ""));
  }

  /** Marks, on the other side, what the cursor of the active side is on. */
  private highlight(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      editor.setDecorations(this.lineMark, []);
      editor.setDecorations(this.expressionMark, []);
    }
    const view = editorOf(VIEW);
    const source = this.target && editorOf(this.target.uri);
    if (view === undefined || source === undefined) {
      return;
    }
    const { origins } = this.shown;
    if (vscode.window.activeTextEditor === view) {
      const { start, end } = view.selection;
      const ranges = origins.slice(start.line, end.line + 1).filter((origin) => origin !== undefined);
      markAndReveal(source, this.expressionMark, ranges);
    } else {
      const { start, end } = source.selection;
      const rows = origins.flatMap((origin, row) =>
        origin && origin.start.line >= start.line && origin.start.line <= end.line ? [new vscode.Range(row, 0, row, 0)] : [],
      );
      markAndReveal(view, this.lineMark, rows);
    }
  }
}

function notice(message: string, rest = ""): Shown {
  return { text: `; ${message.replace(/\s+/g, " ")}\n${rest}`, origins: [] };
}

function mark(isWholeLine: boolean): vscode.TextEditorDecorationType {
  const color = new vscode.ThemeColor("fmag.matchBackground");
  return vscode.window.createTextEditorDecorationType({ isWholeLine, backgroundColor: color, overviewRulerColor: color });
}

function markAndReveal(editor: vscode.TextEditor, style: vscode.TextEditorDecorationType, ranges: vscode.Range[]): void {
  editor.setDecorations(style, ranges);
  const [first] = ranges;
  if (first && !ranges.some((range) => editor.visibleRanges.some((visible) => visible.contains(range.start)))) {
    editor.revealRange(first, vscode.TextEditorRevealType.InCenter);
  }
}

function editorOf(uri: vscode.Uri): vscode.TextEditor | undefined {
  return vscode.window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri.toString());
}

function toRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}
