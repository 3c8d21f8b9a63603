// Tasks that run fmagc, and the build and run commands, which are such tasks.

import * as os from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import { Job } from "./job";
import type { Problems } from "./problems";
import { functionRequest, type Parameter } from "./protocol";
import { functionParams, type Server } from "./server";

interface Definition extends vscode.TaskDefinition {
  command: string;
  file: string;
  args?: string[];
  options?: { cwd?: string; env?: Record<string, string> };
}

export class Tasks implements vscode.TaskProvider {
  /** The inputs last given to each function. */
  private readonly inputs = new Map<string, string>();

  constructor(
    private readonly server: Server,
    private readonly problems: Problems,
  ) {}

  provideTasks(): vscode.Task[] {
    return ["build", "check"].map((command) =>
      this.task({ type: "fmag", command, file: "${file}" }, `${command} the current file`),
    );
  }

  resolveTask(task: vscode.Task): vscode.Task {
    return this.task(task.definition as Definition, task.name, task.scope);
  }

  async build({ document }: vscode.TextEditor): Promise<void> {
    await this.execute("build", document, []);
  }

  /** Asks for the inputs of the function at the cursor, and runs it on them. */
  async run({ document, selection }: vscode.TextEditor): Promise<void> {
    const target = functionParams({ uri: document.uri, position: selection.active });
    const found = await this.server.request(functionRequest, target);
    if (!found) {
      throw new Error("There is no function to run.");
    }
    const inputs = await askForInputs(found.name, found.parameters, this.inputs.get(found.id));
    if (inputs !== undefined) {
      this.inputs.set(found.id, inputs.join(" "));
      await this.execute("run", document, ["--entry", found.id, "--", ...inputs]);
    }
  }

  private async execute(command: string, document: vscode.TextDocument, args: string[]): Promise<void> {
    if (document.uri.scheme !== "file") {
      throw new Error(`Save the file first: fmagc ${command} reads it from the disk.`);
    }
    // Imports are read from the disk too.
    const sources = vscode.workspace.textDocuments.filter((other) => other === document || other.languageId === "sl");
    for (const source of sources.filter(({ isDirty, isUntitled }) => isDirty && !isUntitled)) {
      await source.save();
    }
    const file = document.uri.fsPath;
    const task = this.task(
      { type: "fmag", command, file, args },
      `${command} ${path.basename(file)}`,
      vscode.workspace.getWorkspaceFolder(document.uri),
    );
    await vscode.tasks.executeTask(task);
  }

  private task(definition: Definition, name: string, scope: vscode.Task["scope"] = vscode.TaskScope.Workspace): vscode.Task {
    const folder = typeof scope === "object" ? scope : vscode.workspace.workspaceFolders?.[0];
    // A problem matcher would either skip open files or repeat what the server says of them.
    const execution = new vscode.CustomExecution((resolved) => Promise.resolve(this.job(resolved as Definition, folder)));
    const task = new vscode.Task(definition, scope, name, "fmag", execution, []);
    task.group = definition.command === "build" ? vscode.TaskGroup.Build : undefined;
    task.presentationOptions = { clear: true };
    return task;
  }

  private job({ command, file, args = [], options }: Definition, folder: vscode.WorkspaceFolder | undefined): Job {
    const fastMath = vscode.workspace.getConfiguration("fmag").get<boolean>("fastMath", false) && !args.includes("--fast-math");
    const flags = ["--message-format", "json", ...(fastMath ? ["--fast-math"] : []), ...(command === "build" ? ["--verbose"] : [])];
    const cwd = path.resolve(folder?.uri.fsPath ?? os.homedir(), options?.cwd ?? "");
    const invocation = { executable: this.server.executable(), args: [command, file, ...flags, ...args], cwd, env: options?.env };
    return new Job(invocation, (messages) => {
      this.problems.report(path.resolve(cwd, file), cwd, messages);
    });
  }
}

async function askForInputs(name: string, parameters: Parameter[], previous?: string): Promise<string[] | undefined> {
  const components = parameters.flatMap(({ name, width, range }) =>
    Array.from({ length: width }, (_, index) => ({
      label: width === 1 ? name : `${name}.${"xyzw".charAt(index)}`,
      start: range ? Math.min(range[1], Math.max(range[0], 0)) : 0,
    })),
  );
  if (components.length === 0) {
    return [];
  }
  const split = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);
  const answer = await vscode.window.showInputBox({
    title: `Run ${name}`,
    prompt: components.map(({ label }) => label).join(" "),
    value: previous ?? components.map(({ start }) => start).join(" "),
    validateInput: (text) =>
      split(text).filter((word) => Number.isFinite(Number(word))).length === components.length &&
      split(text).length === components.length
        ? undefined
        : `Give a number for each of: ${components.map(({ label }) => label).join(" ")}`,
  });
  return answer === undefined ? undefined : split(answer);
}
