// What tasks have found, in Problems. The server's own findings are not listed twice.

import * as path from "node:path";
import * as vscode from "vscode";

/** A line of `--message-format json`. */
export interface Message {
  severity: string;
  code: string | null;
  message: string;
  file: string | null;
  line?: number;
  column?: number;
  end_line?: number;
  end_column?: number;
}

interface Problem {
  /** The file that the task was about. */
  origin: string;
  uri: vscode.Uri;
  diagnostic: vscode.Diagnostic;
}

const SOURCE = "fmagc task";

function codeOf({ code }: vscode.Diagnostic): string | number | undefined {
  return typeof code === "object" ? code.value : code;
}

function isTwin(a: vscode.Diagnostic, b: vscode.Diagnostic): boolean {
  return a.range.start.line === b.range.start.line && codeOf(a) === codeOf(b) && b.message.startsWith(a.message);
}

export class Problems implements vscode.Disposable {
  private found: Problem[] = [];
  private listed: Problem[] = [];
  private readonly collection = vscode.languages.createDiagnosticCollection("fmag-tasks");
  private readonly disposables = [
    this.collection,
    vscode.languages.onDidChangeDiagnostics(() => {
      this.publish();
    }),
    // An edit moves the places, and may mend the fault.
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length > 0) {
        this.found = this.found.filter(({ uri }) => uri.toString() !== document.uri.toString());
        this.publish();
      }
    }),
  ];

  /** Replaces what the last task on `file` found. A message without a place goes to that file. */
  report(file: string, folder: string, messages: Message[]): void {
    const problems = messages.filter(({ severity }) => severity !== "note").map((message) => {
      const { line = 1, column = 1, end_line = line, end_column = column } = message;
      const severity = message.severity === "error" ? vscode.DiagnosticSeverity.Error : vscode.DiagnosticSeverity.Warning;
      const diagnostic = new vscode.Diagnostic(new vscode.Range(line - 1, column - 1, end_line - 1, end_column - 1), message.message, severity);
      Object.assign(diagnostic, { source: SOURCE, code: message.code ?? undefined });
      return { origin: file, uri: vscode.Uri.file(path.resolve(folder, message.file ?? file)), diagnostic };
    });
    this.found = [...this.found.filter((problem) => problem.origin !== file), ...problems];
    this.publish();
  }

  dispose(): void {
    vscode.Disposable.from(...this.disposables).dispose();
  }

  private publish(): void {
    const listed = this.found.filter(({ uri, diagnostic }) =>
      vscode.languages.getDiagnostics(uri).every((other) => other.source === SOURCE || !isTwin(diagnostic, other)),
    );
    // Publishing is itself a change of diagnostics.
    if (listed.length !== this.listed.length || listed.some((problem, index) => problem !== this.listed[index])) {
      this.listed = listed;
      this.collection.clear();
      this.collection.set(listed.map(({ uri, diagnostic }) => [uri, [diagnostic]]));
    }
  }
}
