// Wires the server, the live views, the values, the tests and the tasks to their commands.

import * as vscode from "vscode";
import { DisassemblyView } from "./disassembly";
import { Preview } from "./preview";
import { Problems } from "./problems";
import { Server, type Target } from "./server";
import { Tasks } from "./tasks";
import { Tests } from "./tests";
import { Inspector } from "./values";

let running: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const server = new Server(context);
  const disassembly = new DisassemblyView(server);
  const inspector = new Inspector(server);
  const preview = new Preview(server, inspector, context.extensionUri);
  const problems = new Problems();
  const tasks = new Tasks(server, problems);
  const command = vscode.commands.registerCommand;
  context.subscriptions.push(
    server,
    disassembly,
    preview,
    problems,
    new Tests(server, inspector),
    vscode.tasks.registerTaskProvider("fmag", tasks),
    command("fmag.build", () => tasks.build(activeEditor())),
    command("fmag.run", () => tasks.run(activeEditor())),
    command("fmag.showDisassembly", (...args: unknown[]) => disassembly.show(targetOf(args))),
    command("fmag.showPreview", (...args: unknown[]) => preview.show(targetOf(args))),
    command("fmag.drawVariable", () => preview.drawVariable(targetOf([]))),
    command("fmag.showValues", () => inspector.ask(targetOf([]))),
    command("fmag.hideValues", () => preview.unpin()),
    command("fmag.fixAll", () => vscode.commands.executeCommand("editor.action.fixAll")),
    command("fmag.restartServer", () => server.restart()),
  );
  running = server;
  await server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

function activeEditor(): vscode.TextEditor {
  const editor = vscode.window.activeTextEditor;
  if (editor === undefined) {
    throw new Error("Open a .sl file first.");
  }
  return editor;
}

/** A lens passes a file and a function, a title button only a file, and the palette nothing. */
function targetOf([file, id]: unknown[]): Target {
  if (typeof file === "string" && typeof id === "string") {
    return { uri: vscode.Uri.parse(file), id };
  }
  const named = vscode.window.visibleTextEditors.find(
    ({ document }) => file instanceof vscode.Uri && document.uri.toString() === file.toString(),
  );
  const { document, selection } = named ?? activeEditor();
  return { uri: document.uri, position: selection.active };
}
