// `@test` functions in the Test Explorer. The server finds and runs them, from unsaved text too.

import * as vscode from "vscode";
import type { Values } from "../preview/messages";
import { coalesce } from "../preview/refresh";
import { type FoundTest, runTestRequest, testsRequest } from "./protocol";
import { describeError, functionParams, isSame, reveal, type Server, toRange } from "./server";
import type { Inspector } from "./values";

function children(collection: vscode.TestItemCollection): vscode.TestItem[] {
  return Array.from(collection, ([, item]) => item);
}

export class Tests implements vscode.Disposable {
  /** It holds an item for each file, and those hold an item for each test, under the function's id. */
  private readonly controller = vscode.tests.createTestController("fmag", "FMAG");
  private readonly watcher = vscode.workspace.createFileSystemWatcher("**/*.sl");
  private readonly failingInputs = new Map<vscode.TestItem, Values>();
  private inspected: vscode.TestItem | undefined;
  /** The files to look at again. `undefined` stands for all. */
  private readonly changed = new Set<string | undefined>();
  private readonly discover = coalesce(() => this.catchUp());
  private readonly disposables: { dispose(): unknown }[];

  constructor(
    private readonly server: Server,
    private readonly inspector: Inspector,
  ) {
    const lookAt = (uri?: vscode.Uri): Promise<void> => {
      this.changed.add(uri?.toString());
      return this.discover();
    };
    const lookAtDocument = ({ uri, languageId }: vscode.TextDocument): unknown => languageId === "sl" && lookAt(uri);
    this.controller.refreshHandler = () => lookAt();
    this.controller.createRunProfile("Run", vscode.TestRunProfileKind.Run, (request, token) => this.run(request, token), true);
    this.disposables = [
      this.controller,
      this.watcher,
      server.onDidStart(() => lookAt()),
      this.watcher.onDidCreate(() => lookAt()),
      this.watcher.onDidDelete(() => lookAt()),
      this.watcher.onDidChange(lookAt),
      // A watcher hears nothing of the files in a folder that goes.
      vscode.workspace.onDidRenameFiles(() => lookAt()),
      vscode.workspace.onDidDeleteFiles(() => lookAt()),
      vscode.workspace.onDidOpenTextDocument(lookAtDocument),
      vscode.workspace.onDidChangeTextDocument(({ document }) => lookAtDocument(document)),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.follow(textEditor)),
    ];
  }

  dispose(): void {
    vscode.Disposable.from(...this.disposables).dispose();
  }

  private async catchUp(): Promise<void> {
    const files = this.changed.has(undefined) ? [undefined] : [...this.changed];
    this.changed.clear();
    for (const uri of files) {
      const found = await this.server.request(testsRequest, { textDocument: uri === undefined ? undefined : { uri } }).catch(() => []);
      if (found !== undefined) {
        this.list(found ?? [], uri);
      }
    }
  }

  /** Items that are there already stay, and so keep their results. */
  private list(found: FoundTest[], onlyFile: string | undefined): void {
    const { controller } = this;
    const covered = onlyFile === undefined ? children(controller.items).map(({ id }) => id) : [onlyFile];
    const files = new Map<string, FoundTest[]>(covered.map((key) => [key, []]));
    for (const test of found) {
      const key = vscode.Uri.parse(test.uri).toString();
      files.set(key, [...(files.get(key) ?? []), test]);
    }
    for (const [key, tests] of files) {
      if (tests.length === 0) {
        controller.items.delete(key);
        continue;
      }
      const uri = vscode.Uri.parse(key);
      const file = controller.items.get(key) ?? controller.createTestItem(key, vscode.workspace.asRelativePath(uri), uri);
      controller.items.add(file);
      const item = ({ id, name, range }: FoundTest): vscode.TestItem =>
        Object.assign(file.children.get(id) ?? controller.createTestItem(id, name, uri), { range: toRange(range) });
      // Half-typed text may have a function twice.
      file.children.replace([...new Map(tests.map((test) => [test.id, test])).values()].map(item));
    }
  }

  private async run(request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> {
    await this.discover();
    const isIncluded = (item: vscode.TestItem): boolean => !request.exclude?.includes(item);
    const chosen = (request.include ?? children(this.controller.items)).filter(isIncluded);
    const tests = chosen.flatMap((item) => (item.parent ? [item] : children(item.children))).filter(isIncluded);
    const run = this.controller.createTestRun(request);
    for (const test of tests) {
      run.enqueued(test);
    }
    for (const test of tests) {
      await this.runOne(run, test, token).catch((error: unknown) => {
        run.errored(test, new vscode.TestMessage(describeError(error)));
      });
    }
    run.end();
    const failed = tests.find((test) => this.failingInputs.has(test));
    if (failed?.uri && failed.range && !token.isCancellationRequested) {
      await this.inspect(failed);
      await reveal({ uri: failed.uri.toString(), range: failed.range });
    } else if (this.inspected && !this.failingInputs.has(this.inspected)) {
      this.inspected = undefined;
      await this.inspector.hide();
    }
  }

  private async runOne(run: vscode.TestRun, test: vscode.TestItem, token: vscode.CancellationToken): Promise<void> {
    const { uri, id, range } = test;
    if (!uri || !range || token.isCancellationRequested) {
      return;
    }
    run.started(test);
    this.failingInputs.delete(test);
    const start = performance.now();
    const answer = await this.server.request(runTestRequest, functionParams({ uri, id }), token);
    const message = (text: string, location = new vscode.Location(uri, range.start)): vscode.TestMessage =>
      Object.assign(new vscode.TestMessage(text), { location });
    if (!answer) {
      run.skipped(test);
    } else if ("error" in answer) {
      const place = answer.errorLocation;
      run.errored(test, message(answer.error, place && new vscode.Location(vscode.Uri.parse(place.uri), toRange(place.range))));
    } else if (answer.ok.passed) {
      run.appendOutput(`${test.label} holds for ${answer.ok.cases === 1 ? "its one case" : `${answer.ok.cases} cases`}\r\n`, undefined, test);
      run.passed(test, performance.now() - start);
    } else {
      this.failingInputs.set(test, answer.ok.inputs ?? {});
      const text = answer.ok.message ?? `${test.label} is false`;
      run.appendOutput(`${text}\r\n`, undefined, test);
      run.failed(test, message(text), performance.now() - start);
    }
  }

  /** Going to a test that failed shows its values. */
  private async follow({ document, selection }: vscode.TextEditor): Promise<void> {
    const isHere = ({ uri, range, parent }: vscode.TestItem): unknown => parent && isSame(uri, document.uri) && range?.contains(selection.active);
    const test = [...this.failingInputs.keys()].find(isHere);
    if (test && test !== this.inspected) {
      await this.inspect(test);
    }
  }

  private async inspect(test: vscode.TestItem): Promise<void> {
    this.inspected = test;
    await (test.uri && this.inspector.show({ uri: test.uri, id: test.id }, this.failingInputs.get(test) ?? {}));
  }
}
