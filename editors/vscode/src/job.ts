// One run of fmagc in a task's terminal. Its messages are printed for people, and handed on as data.

import { type ChildProcess, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import * as vscode from "vscode";
import type { Message } from "./problems";

export interface Invocation {
  executable: string;
  args: string[];
  cwd: string;
  env?: Record<string, string>;
}

function parse(line: string): Message | undefined {
  try {
    const message = JSON.parse(line) as Partial<Message> | null;
    return typeof message?.severity === "string" ? (message as Message) : undefined;
  } catch {
    return undefined;
  }
}

/** As `--message-format short` has it, which the terminal makes a link of. */
function shorten({ severity, code, message, file, line, column }: Message): string {
  const place = file && line ? `${file}:${line}:${column ?? 1}: ` : "";
  return severity === "note" ? message : `${place}${severity}${code ? `[${code}]` : ""}: ${message}`;
}

export class Job implements vscode.Pseudoterminal {
  private process: ChildProcess | undefined;
  private readonly written = new vscode.EventEmitter<string>();
  private readonly closed = new vscode.EventEmitter<number>();
  readonly onDidWrite = this.written.event;
  readonly onDidClose = this.closed.event;

  constructor(
    private readonly invocation: Invocation,
    private readonly done: (messages: Message[]) => void,
  ) {}

  open(): void {
    const { executable, args, cwd, env } = this.invocation;
    const write = (text: string): void => {
      this.written.fire(text.replace(/\r?\n/g, "\r\n"));
    };
    const messages: Message[] = [];
    let complaint: string | undefined;
    const hear = (line: string): void => {
      const message = parse(line);
      if (message) {
        messages.push(message);
      } else {
        complaint ??= line.replace(/^error: /, "");
      }
      write(`${message ? shorten(message) : line}\n`);
    };
    const child = (this.process = spawn(executable, args, { cwd, env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "pipe"] }));
    child.stdout.setEncoding("utf8").on("data", write);
    createInterface(child.stderr).on("line", hear);
    child.on("error", (error) => {
      hear(`error: cannot run fmagc in ${cwd}: ${error.message}`);
    });
    child.on("close", (status) => {
      // A wrong flag is refused before the message format is known.
      if (status && complaint && messages.length === 0) {
        messages.push({ severity: "error", code: null, message: complaint, file: null });
      }
      this.done(messages);
      this.closed.fire(status ?? 1);
    });
  }

  handleInput(data: string): void {
    const CONTROL_C = "\x03";
    if (data === CONTROL_C) {
      this.close();
    }
  }

  close(): void {
    this.process?.kill();
  }
}
