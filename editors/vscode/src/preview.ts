// The live preview panel. The server draws, the page in ../preview shows, and this passes between them.

import { randomUUID } from "node:crypto";
import * as path from "node:path";
import * as vscode from "vscode";
import type { Location } from "vscode-languageclient/node";
import type { Answer, FromPage, Saved, ToPage, Wish } from "../preview/messages";
import { freeColumn, PREVIEW_TYPE } from "./layout";
import { previewRequest, variablesRequest } from "./protocol";
import { describeError, functionParams, reveal, type Server, type Target } from "./server";
import { Subject } from "./subject";
import type { Inspector } from "./values";

const WHAT_FITS =
  "An image needs an f32x2 first and 1, 3 or 4 outputs, a plot an f32 first, and a solid an f32x3 first and a distance as its first result.";

export class Preview implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private readonly subject: Subject;
  /** Tells the page when to forget its settings. Unlike the function's id, it outlasts a rename. */
  private key = "";
  /** A variable to draw, until the page has taken it up. */
  private variable: string | undefined;
  private errorLocation: Location | undefined;
  private readonly running = new Map<number, vscode.CancellationTokenSource>();
  private readonly disposables: { dispose(): unknown }[];

  constructor(
    private readonly server: Server,
    private readonly inspector: Inspector,
    private readonly root: vscode.Uri,
  ) {
    this.subject = new Subject(server, this.refresh);
    this.disposables = [
      this.subject,
      server.onDidChange(this.refresh),
      vscode.window.registerWebviewPanelSerializer(PREVIEW_TYPE, {
        deserializeWebviewPanel: (panel, saved: Saved | undefined) => {
          this.restore(panel, saved);
          return Promise.resolve();
        },
      }),
    ];
  }

  async show(target: Target): Promise<void> {
    if (this.subject.point(target)) {
      this.key = randomUUID();
    }
    if (!this.panel?.visible) {
      const viewColumn = await freeColumn(target.uri);
      const options = { retainContextWhenHidden: true };
      this.panel ??= this.adopt(vscode.window.createWebviewPanel(PREVIEW_TYPE, "Preview", { viewColumn, preserveFocus: true }, options));
      this.panel.reveal(viewColumn, true);
    }
    this.refresh();
  }

  /** Draws the variable at the cursor: in the function that is previewed, if that reaches it. */
  async drawVariable(cursor: Target): Promise<void> {
    const pointer = { uri: cursor.uri.toString(), position: functionParams(cursor).position };
    for (const target of [this.panel && this.subject.target, { uri: cursor.uri }, cursor]) {
      const found = target && (await this.server.request(variablesRequest, { ...functionParams(target), pointer }));
      if (target && found?.pointed !== undefined) {
        this.variable = found.pointed;
        await this.show(target);
        return;
      }
    }
    throw new Error("Put the cursor on a variable.");
  }

  async unpin(): Promise<void> {
    this.post({ kind: "unpin" });
    await this.inspector.hide();
  }

  dispose(): void {
    vscode.Disposable.from(...this.disposables).dispose();
  }

  private readonly refresh = (): void => {
    if (this.panel?.visible) {
      this.post({ kind: "refresh", subject: this.key, variable: this.variable });
    }
  };

  private post(message: ToPage): void {
    void this.panel?.webview.postMessage(message);
  }

  /** A hidden tab is restored only when it is shown, by which time there may be another. */
  private restore(panel: vscode.WebviewPanel, saved: Saved | undefined): void {
    if (this.panel !== undefined || saved?.target === undefined) {
      panel.dispose();
      return;
    }
    this.subject.point({ uri: vscode.Uri.parse(saved.target.uri), id: saved.target.id });
    this.key = saved.state?.subject ?? randomUUID();
    this.panel = this.adopt(panel);
  }

  private adopt(panel: vscode.WebviewPanel): vscode.WebviewPanel {
    panel.webview.options = { enableScripts: true, localResourceRoots: [this.root] };
    panel.webview.html = page(panel.webview, this.root);
    panel.webview.onDidReceiveMessage((message: FromPage) =>
      this.receive(message).catch((error: unknown) => vscode.window.showErrorMessage(describeError(error))),
    );
    panel.onDidChangeViewState(this.refresh);
    panel.onDidDispose(() => {
      this.panel = undefined;
      this.running.forEach((request) => {
        request.cancel();
      });
    });
    return panel;
  }

  private async receive(message: FromPage): Promise<void> {
    const { target } = this.subject;
    switch (message.kind) {
      case "ready":
        this.refresh();
        break;
      case "ask":
        await this.answer(message.serial, message.wish);
        break;
      case "cancel":
        this.running.get(message.serial)?.cancel();
        break;
      case "revealError":
        await (this.errorLocation && reveal(this.errorLocation));
        break;
      case "inspect":
        await (message.inputs && target ? this.inspector.show(target, message.inputs, message.seeksFault) : this.inspector.hide());
        break;
      case "save":
        await this.save(message.png);
        break;
    }
  }

  private async answer(serial: number, wish: Wish): Promise<void> {
    if (wish.show === this.variable) {
      this.variable = undefined;
    }
    const request = new vscode.CancellationTokenSource();
    this.running.set(serial, request);
    const answer = await this.fetch(wish, request.token).catch((error: unknown) => ({ error: describeError(error), hasPlace: false }));
    this.running.delete(serial);
    const { label, target } = this.subject;
    if (this.panel && target) {
      this.panel.title = `Preview: ${label}`;
      this.post({ kind: "answer", serial, answer, target: { uri: target.uri.toString(), id: target.id } });
    }
  }

  private async fetch(wish: Wish, token: vscode.CancellationToken): Promise<Answer<unknown>> {
    const answer = await this.subject.ask(previewRequest, wish, token);
    if (answer === null) {
      const { fileName, name } = this.subject;
      const error = name === undefined ? `${fileName} has nothing to draw. ${WHAT_FITS}` : `${fileName} has no function ${name} now.`;
      return { error, hasPlace: false };
    }
    if (answer && "error" in answer) {
      this.errorLocation = answer.errorLocation;
      return { error: answer.error, hasPlace: answer.errorLocation !== undefined };
    }
    return answer && { ok: answer.ok };
  }

  private async save(png: Uint8Array): Promise<void> {
    const source = this.subject.target?.uri;
    const defaultUri = source?.scheme === "file" ? vscode.Uri.joinPath(source, "..", `${path.parse(source.path).name}.png`) : undefined;
    const file = await vscode.window.showSaveDialog({ defaultUri, filters: { "PNG image": ["png"] } });
    await (file && vscode.workspace.fs.writeFile(file, png));
  }
}

/** No text of the user's goes in here: the page sets all of it through `textContent`. */
function page(webview: vscode.Webview, root: vscode.Uri): string {
  const resource = (file: string): string => webview.asWebviewUri(vscode.Uri.joinPath(root, file)).toString();
  const policy = `default-src 'none'; script-src ${webview.cspSource}; style-src ${webview.cspSource}`;
  return `<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="UTF-8">
  <meta http-equiv="Content-Security-Policy" content="${policy}">
  <link rel="stylesheet" href="${resource("dist/preview.css")}">
</head>
<body>
  <script src="${resource("dist/webview.js")}"></script>
</body>
</html>`;
}
