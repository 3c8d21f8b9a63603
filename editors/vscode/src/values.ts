// Chooses the inputs whose values the source shows. The server does the showing, after every edit.

import * as vscode from "vscode";
import type { Values } from "../preview/messages";
import { clearInputsCommand, type Inspection, type Outcome, setInputsCommand } from "./protocol";
import { functionParams, reveal, type Server, type Target } from "./server";

export class Inspector {
  private typed = "";

  constructor(private readonly server: Server) {}

  /** With `seeksFault`, it goes to the operation that made a NaN, and opens its hover. */
  async show(target: Target, inputs: Values | string, seeksFault = false): Promise<void> {
    const answer = await this.server.execute<Outcome<Inspection> | null>(setInputsCommand, { ...functionParams(target), inputs });
    const inspection = answer && "ok" in answer ? answer.ok : undefined;
    if (seeksFault && inspection?.fault?.location) {
      const { location } = inspection.fault;
      await Promise.all([reveal(location), warningAt(vscode.Uri.parse(location.uri), location.range.start.line)]);
      await vscode.commands.executeCommand("editor.action.showHover");
    }
  }

  async hide(): Promise<void> {
    await this.server.execute(clearInputsCommand);
  }

  async ask(target: Target): Promise<void> {
    const typed = await vscode.window.showInputBox({
      title: "Show Values",
      prompt: "Give inputs by name. Any that is left out takes its default.",
      placeHolder: "uv=0.5,0.5 time=2",
      value: this.typed,
    });
    if (typed !== undefined) {
      await this.show(target, (this.typed = typed), true);
    }
  }
}

/** The fault's warning, with its operands, is published after the answer. This waits a while for it. */
function warningAt(uri: vscode.Uri, line: number): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      subscription.dispose();
      resolve();
    };
    const subscription = vscode.languages.onDidChangeDiagnostics(() => {
      if (vscode.languages.getDiagnostics(uri).some(({ range }) => range.start.line === line)) {
        end();
      }
    });
    setTimeout(end, 1000);
  });
}
