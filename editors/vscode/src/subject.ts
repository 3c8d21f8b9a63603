// The function that a live view shows. It is followed through edits, and renames of it or its file.

import * as path from "node:path";
import * as vscode from "vscode";
import type { RequestType } from "vscode-languageclient/node";
import type { FunctionParams, Outcome } from "./protocol";
import { functionParams, isSame, type Server, type Target, toRange } from "./server";

interface Followed extends Target {
  /** The offset of the function's last character, which outlasts any edit of its header. */
  anchor?: number;
  extent?: vscode.Range;
}

export class Subject implements vscode.Disposable {
  private followed: Followed | undefined;
  private readonly subscriptions = [
    vscode.workspace.onDidChangeTextDocument((event) => {
      this.shift(event);
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => {
      if (this.followed && isSame(uri, this.followed.uri)) {
        this.followed.anchor = undefined;
      }
    }),
    vscode.workspace.onDidRenameFiles(({ files }) => {
      this.move(files);
    }),
  ];

  constructor(
    private readonly server: Server,
    private readonly moved: () => unknown,
  ) {}

  get target(): Target | undefined {
    return this.followed && { uri: this.followed.uri, id: this.followed.id };
  }

  get fileName(): string {
    return path.posix.basename(this.followed?.uri.path ?? "");
  }

  get name(): string | undefined {
    return this.followed?.id?.replace(/\(.*/, "");
  }

  /** `a.sl · main` */
  get label(): string {
    return this.name === undefined ? this.fileName : `${this.fileName} · ${this.name}`;
  }

  /** Turns to a function. Returns false if it is there already. */
  point(target: Target): boolean {
    const { uri, id, extent } = this.followed ?? {};
    const isThere = isSame(uri, target.uri) && (target.position ? extent?.contains(target.position) : id === target.id);
    if (!isThere) {
      this.followed = { ...target };
    }
    return !isThere;
  }

  /** Gives `undefined` if an edit or another target overtook the request, and `null` if there is no such function. */
  async ask<P, R>(
    type: RequestType<FunctionParams & P, Outcome<R> | null, void>,
    params: P,
    token?: vscode.CancellationToken,
  ): Promise<Outcome<R> | null | undefined> {
    const { followed } = this;
    if (followed === undefined) {
      return undefined;
    }
    const document = await this.open(followed.uri);
    const { version } = document;
    const position = followed.anchor === undefined ? followed.position : document.positionAt(followed.anchor);
    const answer = await this.server.request(type, { ...functionParams({ ...followed, position }), ...params }, token);
    if (answer && version === document.version) {
      const extent = toRange(answer.function.range);
      Object.assign(followed, { id: answer.function.id, extent, anchor: document.offsetAt(extent.end) - 1, position: undefined });
    }
    return followed === this.followed ? answer : undefined;
  }

  dispose(): void {
    vscode.Disposable.from(...this.subscriptions).dispose();
  }

  private async open(uri: vscode.Uri): Promise<vscode.TextDocument> {
    const known = vscode.workspace.textDocuments.find((document) => isSame(document.uri, uri));
    // Opening an untitled file would make an empty one.
    const document = known ?? (uri.scheme === "file" ? await vscode.workspace.openTextDocument(uri).then(undefined, () => known) : known);
    if (document === undefined) {
      throw new Error(`${this.fileName} is gone.`);
    }
    return document;
  }

  private shift({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    const { followed } = this;
    for (const { rangeOffset, rangeLength, text } of contentChanges) {
      if (followed?.anchor !== undefined && followed.anchor >= rangeOffset && isSame(document.uri, followed.uri)) {
        const isDeleted = followed.anchor < rangeOffset + rangeLength;
        followed.anchor = isDeleted ? undefined : followed.anchor + text.length - rangeLength;
      }
    }
  }

  private move(files: vscode.FileRenameEvent["files"]): void {
    for (const { oldUri, newUri } of files) {
      const { followed } = this;
      if (followed && `${followed.uri.path}/`.startsWith(`${oldUri.path}/`)) {
        this.followed = { ...followed, uri: newUri.with({ path: newUri.path + followed.uri.path.slice(oldUri.path.length) }) };
        this.moved();
      }
    }
  }
}
