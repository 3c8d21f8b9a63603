// Starts and restarts the language server, and passes requests to it.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import * as path from "node:path";
import { setTimeout } from "node:timers/promises";
import * as vscode from "vscode";
import {
  DidChangeConfigurationNotification,
  InlayHintRequest,
  LanguageClient,
  type LanguageClientOptions,
  type Location,
  LSPErrorCodes,
  type Range,
  RequestType,
  ResponseError,
  State,
} from "vscode-languageclient/node";
import { findExecutable } from "./executable";
import { DISASSEMBLE_COMMAND, type FunctionParams } from "./protocol";

/** In milliseconds. A server that takes longer to stop is killed. */
const GRACE = 2000;

/** The version of glibc that the packaged server needs, if any. The packaging fills it in. */
declare const SERVER_GLIBC: string;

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

export function isSame(a: vscode.Uri | undefined, b: vscode.Uri | undefined): boolean {
  return a !== undefined && a.toString() === b?.toString();
}

export function toRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

/** Goes to a place, in the editor that shows its file if there is one. */
export async function reveal({ uri, range }: Location): Promise<void> {
  const file = vscode.Uri.parse(uri);
  const editor = vscode.window.visibleTextEditors.find(({ document }) => isSame(document.uri, file));
  const { start } = toRange(range);
  await vscode.window.showTextDocument(file, { viewColumn: editor?.viewColumn ?? vscode.ViewColumn.One, selection: new vscode.Range(start, start) });
}

export function describeError(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A client and its server, from one restart to the next. */
interface Run {
  client: Promise<LanguageClient | undefined>;
  process?: ChildProcess;
  /** Each gives up on a request. A hung server would keep a view waiting for good. */
  waiting: Set<() => void>;
}

export class Server implements vscode.Disposable {
  private run: Run = { client: Promise.resolve(undefined), waiting: new Set() };
  /** How often the server has said that its answers have changed. */
  private news = 0;
  private readonly output = vscode.window.createOutputChannel("FMAG", { log: true });
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly started = new vscode.EventEmitter<void>();
  private readonly disposables = [
    this.started,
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

  private readonly glibc = SERVER_GLIBC ? { needed: SERVER_GLIBC, present: systemGlibc() } : undefined;

  /** Fires when an answer of the server may be out of date. */
  readonly onDidChange = this.changed.event;
  readonly onDidStart = this.started.event;

  constructor(private readonly context: vscode.ExtensionContext) {}

  /** The path of fmagc. Throws if there is none. */
  executable(): string {
    const { isTrusted, workspaceFolders } = vscode.workspace;
    return findExecutable({
      setting: vscode.workspace.getConfiguration("fmag").get("server.path", ""),
      trustedFolder: isTrusted ? workspaceFolders?.[0]?.uri.fsPath : undefined,
      extensionFolder: this.context.extensionPath,
      searchPath: process.env.PATH ?? "",
      glibc: this.glibc,
    });
  }

  async restart(): Promise<void> {
    const run: Run = { client: this.stop().then(() => this.start(run)), waiting: new Set() };
    this.run = run;
    await run.client;
    this.changed.fire();
  }

  async stop(): Promise<void> {
    const { run } = this;
    run.waiting.forEach((giveUp) => {
      giveUp();
    });
    const disposed = run.client.then((client) => client?.dispose(GRACE)).catch((error: unknown) => {
      this.output.warn(`The server did not stop cleanly: ${describeError(error)}`);
    });
    // One that hangs while it starts never gets as far as being disposed.
    await Promise.race([disposed, setTimeout(2 * GRACE)]);
    void setTimeout(GRACE).then(() => run.process?.kill("SIGKILL"));
  }

  /** Resolves to `undefined` if it was cancelled, or overtaken by an edit or a restart, for which `onDidChange` fires. */
  request<P, R>(type: RequestType<P, R, void>, params: P, token?: vscode.CancellationToken): Promise<R | undefined> {
    const { client, waiting } = this.run;
    return new Promise((resolve, reject) => {
      const giveUp = (): void => {
        resolve(undefined);
      };
      waiting.add(giveUp);
      void send<R>(client, type.method, params, token).then(resolve, reject).finally(() => waiting.delete(giveUp));
    });
  }

  /** Runs one of the server's commands. */
  execute<R>(command: string, ...args: unknown[]): Promise<R | undefined> {
    return this.request(new RequestType<object, R, void>("workspace/executeCommand"), { command, arguments: args });
  }

  dispose(): void {
    vscode.Disposable.from(...this.disposables).dispose();
  }

  private async start(run: Run): Promise<LanguageClient | undefined> {
    try {
      const executable = this.executable();
      this.offerToTerminals(path.dirname(executable));
      const launch = async (): Promise<ChildProcess> => {
        await once((run.process = spawn(executable, ["lsp"])), "spawn");
        return run.process;
      };
      const client = new LanguageClient("fmag", "FMAG", launch, this.options());
      client.onNotification("fmag/changed", () => {
        this.news++;
        this.changed.fire();
      });
      // The client starts a server again that has died.
      client.onDidChangeState(({ newState }) => {
        if (newState === State.Running) {
          this.started.fire();
          this.changed.fire();
        }
      });
      await client.start();
      return client;
    } catch (error) {
      void this.offerSettings(describeError(error));
      return undefined;
    }
  }

  private offerToTerminals(folder: string): void {
    const variables = this.context.environmentVariableCollection;
    variables.description = "Puts `fmagc` on the path";
    variables.clear();
    if (!process.env.PATH?.split(path.delimiter).includes(folder)) {
      // A login shell may set the path anew.
      variables.prepend("PATH", folder + path.delimiter, { applyAtProcessCreation: true, applyAtShellIntegration: true });
    }
  }

  private options(): LanguageClientOptions {
    return {
      documentSelector: [
        ...["sl", "fasm"].flatMap((language) => ["file", "untitled"].map((scheme) => ({ language, scheme }))),
        { scheme: "file", pattern: "**/fmag.toml" },
      ],
      outputChannel: this.output,
      diagnosticCollectionName: "fmag",
      initializationOptions: () => ({ ...settings(), liveViews: true }),
      markdown: { isTrusted: false, supportHtml: false },
      middleware: {
        // VS Code is deaf to a refresh while it waits for hints, which would leave old values standing.
        provideInlayHints: async (document, range, token, next) => {
          const { news } = this;
          const hints = await next(document, range, token);
          if (news !== this.news) {
            void setTimeout(100).then(async () => {
              (await this.run.client)?.getFeature(InlayHintRequest.method).getProvider(document)?.onDidChangeInlayHints.fire();
            });
          }
          return hints;
        },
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
      const client = await this.run.client;
      await client?.sendNotification(DidChangeConfigurationNotification.type, { settings: { fmag: settings() } });
    }
  }

  private async offerSettings(message: string): Promise<void> {
    if (await vscode.window.showErrorMessage(message, "Open Settings")) {
      await vscode.commands.executeCommand("workbench.action.openSettings", "fmag.server.path");
    }
  }
}

async function send<R>(starting: Run["client"], method: string, params: unknown, token?: vscode.CancellationToken): Promise<R | undefined> {
  const client = await starting;
  if (client === undefined) {
    throw new Error("The FMAG server is not running.");
  }
  try {
    return await (token ? client.sendRequest<R>(method, params, token) : client.sendRequest<R>(method, params));
  } catch (error) {
    if (token?.isCancellationRequested || (error instanceof ResponseError && error.code === LSPErrorCodes.ContentModified)) {
      return undefined;
    }
    throw error;
  }
}

function systemGlibc(): string | undefined {
  return (process.report.getReport() as { header?: { glibcVersionRuntime?: string } }).header?.glibcVersionRuntime;
}

function settings(): object {
  const section = vscode.workspace.getConfiguration("fmag");
  return Object.fromEntries(["fastMath", "codeLens", "inlayHints"].map((key) => [key, section.get(key)]));
}
