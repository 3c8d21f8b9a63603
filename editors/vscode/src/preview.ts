// The live preview panel. The server renders; the page in ../webview shows the pixels and the inputs.

import * as vscode from "vscode";
import type { FromPage, ToPage } from "./messages";
import { previewRequest } from "./protocol";
import { coalesce } from "./refresh";
import { describeError, followed, functionParams, nameOf, type Server, type Target } from "./server";

export class Preview implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private target: Target | undefined;
  /** Absent until the page has loaded. */
  private wanted: FromPage | undefined;
  private readonly refresh = coalesce(() => this.render());
  private readonly subscription: vscode.Disposable;

  constructor(
    private readonly server: Server,
    private readonly root: vscode.Uri,
  ) {
    this.subscription = server.onDidChange(this.refresh);
  }

  async show(target: Target): Promise<void> {
    this.target = target;
    this.panel ??= this.open();
    this.panel.reveal(undefined, true);
    await this.refresh();
  }

  dispose(): void {
    this.subscription.dispose();
    this.panel?.dispose();
  }

  private open(): vscode.WebviewPanel {
    const panel = vscode.window.createWebviewPanel(
      "fmag.preview",
      "Preview",
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, retainContextWhenHidden: true, localResourceRoots: [this.root] },
    );
    panel.webview.html = page(panel.webview, this.root);
    panel.webview.onDidReceiveMessage((message: FromPage) => {
      this.wanted = message;
      return this.refresh();
    });
    panel.onDidChangeViewState(this.refresh);
    panel.onDidDispose(() => {
      this.panel = this.wanted = undefined;
    });
    return panel;
  }

  private async render(): Promise<void> {
    const { target, wanted } = this;
    if (target && wanted && this.panel?.visible) {
      const message = await this.fetch(target, wanted).catch((error: unknown) => failure(describeError(error)));
      if (message !== undefined) {
        await this.post(message);
      }
    }
  }

  private async fetch(target: Target, wanted: FromPage): Promise<ToPage | undefined> {
    const answer = await this.server.request(previewRequest, { ...functionParams(target), ...wanted });
    if (answer === undefined) {
      return undefined;
    }
    if (answer === null) {
      return failure(
        target.id === undefined
          ? "To be previewed, a function takes an f32x2 first, and returns f32, f32x3 or f32x4."
          : `There is no function ${nameOf(target.id)} now. Show the preview again to choose another.`,
      );
    }
    const { id, parameters } = answer.function;
    if (this.target === target) {
      this.target = followed(target, answer);
    }
    return "error" in answer ? failure(answer.error) : { kind: "frame", id, parameters: parameters.slice(1), frame: answer.ok };
  }

  private async post(message: ToPage): Promise<void> {
    if (this.panel && message.kind === "frame") {
      this.panel.title = `Preview: ${nameOf(message.id)}`;
    }
    await this.panel?.webview.postMessage(message);
  }
}

function failure(message: string): ToPage {
  return { kind: "error", message };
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
  <link rel="stylesheet" href="${resource("webview/preview.css")}">
</head>
<body>
  <div id="stage"><canvas id="image" role="img" aria-label="The rendered function"></canvas></div>
  <div id="inputs"></div>
  <p id="status" role="status"></p>
  <script src="${resource("dist/preview.js")}"></script>
</body>
</html>`;
}
