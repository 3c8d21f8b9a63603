// The live disassembly beside the source. It follows the cursor from function to function.
//
// Each function's listing is a read-only file, whose address says what it lists. So its tab has a
// telling name and a scroll position of its own, and VS Code reopens it after a reload.

import * as vscode from "vscode";
import { coalesce } from "../preview/refresh";
import { DISASSEMBLY_SCHEME as SCHEME, freeColumn, uriOf } from "./layout";
import { disassemblyRequest } from "./protocol";
import { describeError, isSame, type Server, type Target, toRange } from "./server";
import { Subject } from "./subject";

interface Shown {
  /** That of the subject when it was listed. */
  label: string;
  listing: string;
  origins: (vscode.Range | undefined)[];
  /** Why the listing is old or missing. */
  obstacle?: string;
}

export class DisassemblyView implements vscode.Disposable {
  private shown: Shown = { label: "", listing: "", origins: [] };
  private file = { bytes: Buffer.from(""), mtime: Date.now() };
  private readonly subject: Subject;
  private readonly changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  private readonly lineMark = mark(true);
  private readonly expressionMark = mark(false);
  private readonly faded = vscode.window.createTextEditorDecorationType({ opacity: "0.35" });
  private readonly banner = vscode.window.createTextEditorDecorationType({
    before: { color: new vscode.ThemeColor("errorForeground"), margin: "0 2ch 0 0" },
  });
  private readonly refresh = coalesce(() => this.load());
  private readonly disposables: vscode.Disposable[];

  constructor(server: Server) {
    const decorate = (): void => {
      this.decorate();
    };
    this.subject = new Subject(server, () => this.refreshIfVisible());
    this.disposables = [
      ...[this.subject, this.changed, this.lineMark, this.expressionMark, this.faded, this.banner],
      vscode.workspace.registerFileSystemProvider(SCHEME, this.files(), { isReadonly: true, isCaseSensitive: true }),
      server.onDidChange(() => this.refreshIfVisible()),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.follow(textEditor)),
      vscode.window.onDidChangeActiveTextEditor((editor) => editor && this.follow(editor)),
      vscode.window.onDidChangeVisibleTextEditors(decorate),
      vscode.window.onDidChangeVisibleTextEditors(() => this.refreshIfVisible()),
      vscode.window.onDidChangeTextEditorVisibleRanges(() => {
        this.fade();
      }),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (document.uri.scheme === SCHEME) {
          decorate();
        }
      }),
    ];
  }

  async show(target: Target): Promise<void> {
    this.subject.point(target);
    await this.refresh();
    await this.open(viewEditor()?.viewColumn ?? (await freeColumn(target.uri)));
  }

  dispose(): void {
    vscode.Disposable.from(...this.disposables).dispose();
  }

  private files(): vscode.FileSystemProvider {
    const refuse = (): never => {
      throw vscode.FileSystemError.NoPermissions();
    };
    return {
      onDidChangeFile: this.changed.event,
      watch: () => vscode.Disposable.from(),
      stat: () => ({ type: vscode.FileType.File, ctime: 0, mtime: this.file.mtime, size: this.file.bytes.length }),
      readFile: async ({ query }) => {
        if (this.subject.target === undefined) {
          const [uri, id] = JSON.parse(query) as [string, string | null];
          this.subject.point({ uri: vscode.Uri.parse(uri), id: id ?? undefined });
          await this.refresh();
        }
        return this.file.bytes;
      },
      readDirectory: () => [],
      ...{ createDirectory: refuse, writeFile: refuse, delete: refuse, rename: refuse },
    };
  }

  private address(): vscode.Uri {
    const { label, target } = this.subject;
    return vscode.Uri.from({ scheme: SCHEME, path: `/${label}.fasm`, query: JSON.stringify([target?.uri.toString(), target?.id]) });
  }

  /** Shows the subject's listing in place of any other. */
  private async open(viewColumn: vscode.ViewColumn): Promise<void> {
    const address = this.address();
    await vscode.window.showTextDocument(address, { viewColumn, preserveFocus: true, preview: false });
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    const others = tabs.filter((tab) => uriOf(tab)?.scheme === SCHEME && !isSame(uriOf(tab), address));
    await vscode.window.tabGroups.close(others, true);
  }

  private async refreshIfVisible(): Promise<void> {
    if (viewEditor()) {
      await this.refresh();
    }
  }

  private async follow({ document: { uri, languageId }, selection }: vscode.TextEditor): Promise<void> {
    const { target } = this.subject;
    // Between functions, it stays with the last.
    const id = isSame(uri, target?.uri) ? target?.id : undefined;
    if (languageId === "sl" && viewEditor() && this.subject.point({ uri, id, position: selection.active })) {
      await this.refresh();
    }
    this.decorate();
  }

  private async load(): Promise<void> {
    const shown = await this.fetch().catch((error: unknown) => this.outOfDate(describeError(error)));
    if (shown === undefined) {
      return;
    }
    this.shown = shown;
    const address = this.address();
    const bytes = Buffer.from((shown.obstacle ? `; ${shown.obstacle}\n` : "") + shown.listing);
    if (!bytes.equals(this.file.bytes)) {
      this.file = { bytes, mtime: this.file.mtime + 1 };
      this.changed.fire([{ type: vscode.FileChangeType.Changed, uri: address }]);
    }
    const view = viewEditor();
    if (view?.viewColumn !== undefined && !isSame(view.document.uri, address)) {
      await this.open(view.viewColumn);
    }
    this.decorate();
  }

  private async fetch(): Promise<Shown | undefined> {
    const answer = await this.subject.ask(disassemblyRequest, {});
    const { label, fileName, name } = this.subject;
    if (answer === null) {
      return this.outOfDate(`${fileName} has no function${name === undefined ? "" : ` \`${name}\``}`);
    }
    if (answer === undefined || "error" in answer) {
      return answer && this.outOfDate(answer.error);
    }
    return { label, listing: answer.ok.text, origins: answer.ok.origins.map((origin) => (origin ? toRange(origin) : undefined)) };
  }

  /** Half-typed code should not make the listing jump away, but another function's must go. */
  private outOfDate(reason: string): Shown {
    const { label } = this.subject;
    const listing = label === this.shown.label ? this.shown.listing : "";
    return { label, listing, origins: [], obstacle: (listing && "Out of date: ") + reason.replace(/\s+/g, " ") };
  }

  private decorate(): void {
    this.fade();
    this.highlight();
  }

  /** An old listing looks it, and says so however far it is scrolled. */
  private fade(): void {
    const view = viewEditor();
    const isOld = this.shown.obstacle !== undefined;
    const row = view?.visibleRanges[0]?.start.line ?? 0;
    const banner = { range: new vscode.Range(row + 1, 0, row + 1, 0), renderOptions: { before: { contentText: this.shown.obstacle } } };
    view?.setDecorations(this.faded, isOld ? [new vscode.Range(1, 0, view.document.lineCount, 0)] : []);
    view?.setDecorations(this.banner, isOld && row > 0 ? [banner] : []);
  }

  /** Marks, on the other side, what the cursor of the active side is on. */
  private highlight(): void {
    const editors = vscode.window.visibleTextEditors;
    for (const editor of editors) {
      editor.setDecorations(this.lineMark, []);
      editor.setDecorations(this.expressionMark, []);
    }
    const view = viewEditor();
    const source = editors.find(({ document }) => isSame(document.uri, this.subject.target?.uri));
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

function viewEditor(): vscode.TextEditor | undefined {
  return vscode.window.visibleTextEditors.find(({ document }) => document.uri.scheme === SCHEME);
}
