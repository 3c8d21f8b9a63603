// Starts and restarts the language server, and passes requests to it.

import * as vscode from "vscode";
import {
  DidChangeConfigurationNotification,
  LanguageClient,
  type LanguageClientOptions,
  LSPErrorCodes,
  type RequestType,
  ResponseError,
} from "vscode-languageclient/node";
import { findExecutable } from "./executable";
import { DISASSEMBLE_COMMAND, type FunctionParams, type Outcome } from "./protocol";

/** A function as the user pointed at it. */
export interface Target {
  uri: vscode.Uri;
  id?: string;
  position?: vscode.Position;
}

export function functionParams({ uri, id, position }: Target): FunctionParams {
  return {
    textDocument: { uri: uri.toString() },
    id,
    position: position && { line: position.line, character: position.character },
  };
}

/** What to ask for next. The id of a half-typed header may be that of another overload, so it is not kept. */
export function followed(target: Target, answer: Outcome<unknown>): Target {
  const keepsId = "error" in answer && target.position === undefined && target.id !== undefined;
  return keepsId ? target : { uri: target.uri, id: answer.function.id };
}

export function nameOf(id: string): string {
  return id.replace(/\(.*/, "");
}

export function describeError(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export class Server implements vscode.Disposable {
  private client: Promise<LanguageClient | undefined> = Promise.resolve(undefined);
  private readonly output = vscode.window.createOutputChannel("FMAG", { log: true });
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly disposables = [
    this.output,
    this.changed,
    vscode.workspace.onDidChangeConfiguration((event) => this.configure(event)),
    vscode.workspace.onDidGrantWorkspaceTrust(() => this.restart()),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (document.languageId === "sl" && contentChanges.length > 0) {
        this.changed.fire();
      }
    }),
  ];

  /** Fires when an answer of the server may be out of date. */
  readonly onDidChange = this.changed.event;

  constructor(private readonly extensionFolder: string) {}

  /** The path of fmagc. Throws if there is none. */
  executable(): string {
    const { isTrusted, workspaceFolders } = vscode.workspace;
    return findExecutable({
      setting: vscode.workspace.getConfiguration("fmag").get("server.path", ""),
      trustedFolder: isTrusted ? workspaceFolders?.[0]?.uri.fsPath : undefined,
      extensionFolder: this.extensionFolder,
      searchPath: process.env.PATH ?? "",
    });
  }

  async restart(): Promise<void> {
    this.client = this.stop().then(() => this.start());
    await this.client;
    this.changed.fire();
  }

  async stop(): Promise<void> {
    try {
      await (await this.client)?.dispose();
    } catch (error) {
      this.output.warn(`The server did not stop cleanly: ${describeError(error)}`);
    }
  }

  /** Resolves to `undefined` if an edit overtook the request; `onDidChange` has fired by then. */
  async request<P, R>(type: RequestType<P, R, void>, params: P): Promise<R | undefined> {
    const client = await this.client;
    if (client === undefined) {
      throw new Error("The FMAG server is not running.");
    }
    try {
      return await client.sendRequest<R>(type.method, params);
    } catch (error) {
      if (error instanceof ResponseError && error.code === LSPErrorCodes.ContentModified) {
        return undefined;
      }
      throw error;
    }
  }

  dispose(): void {
    vscode.Disposable.from(...this.disposables).dispose();
  }

  private async start(): Promise<LanguageClient | undefined> {
    try {
      const client = new LanguageClient("fmag", "FMAG", { command: this.executable(), args: ["lsp"] }, this.options());
      client.onNotification("fmag/changed", () => {
        this.changed.fire();
      });
      await client.start();
      return client;
    } catch (error) {
      void this.offerSettings(describeError(error));
      return undefined;
    }
  }

  private options(): LanguageClientOptions {
    return {
      documentSelector: ["sl", "fasm"].flatMap((language) =>
        ["file", "untitled"].map((scheme) => ({ language, scheme })),
      ),
      outputChannel: this.output,
      diagnosticCollectionName: "fmag",
      initializationOptions: () => ({ ...settings(), liveViews: true }),
      markdown: { isTrusted: false, supportHtml: false },
      middleware: {
        executeCommand: (command, args: unknown[], next): unknown =>
          command === DISASSEMBLE_COMMAND
            ? vscode.commands.executeCommand("fmag.showDisassembly", ...args)
            : next(command, args),
      },
    };
  }

  private async configure(event: vscode.ConfigurationChangeEvent): Promise<void> {
    if (event.affectsConfiguration("fmag.server.path")) {
      await this.restart();
    } else if (event.affectsConfiguration("fmag")) {
      const client = await this.client;
      await client?.sendNotification(DidChangeConfigurationNotification.type, { settings: { fmag: settings() } });
    }
  }

  private async offerSettings(message: string): Promise<void> {
    if (await vscode.window.showErrorMessage(message, "Open Settings")) {
      await vscode.commands.executeCommand("workbench.action.openSettings", "fmag.server.path");
    }
  }
}

function settings(): object {
  const section = vscode.workspace.getConfiguration("fmag");
  return Object.fromEntries(["fastMath", "codeLens", "inlayHints"].map((key) => [key, section.get(key)]));
}
