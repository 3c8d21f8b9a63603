// The program as it stands, and the compilers that answer questions about it.

import { Compiler } from "./compiler";
import type { Program, Questions, Reply } from "./protocol";

export class Session {
  private program: Program = { text: "", fastMath: false, function: "" };
  private current = new AbortController();
  private readonly module = fetch("fmag.wasm").then(async (file) => WebAssembly.compile(await file.arrayBuffer()));
  // Neither compiling nor drawing holds up completion and the first diagnostics.
  private readonly compilers = { quick: new Compiler(this.module), slow: new Compiler(this.module), drawing: new Compiler(this.module) };

  /** Drops all questions about the last program. */
  change(program: Program): void {
    this.current.abort();
    [this.program, this.current] = [program, new AbortController()];
  }

  /** Gives `undefined` if the signal aborts, which by default it does at the next change. */
  ask<K extends keyof Questions>(
    compiler: keyof Session["compilers"],
    question: K,
    argument: Questions[K][0],
    signal = this.current.signal,
  ): Promise<Reply<Questions[K][1]> | undefined> {
    return this.compilers[compiler].ask(this.program, question, argument, signal);
  }
}

export function valueOf<T>(reply: Reply<T> | undefined): T | undefined {
  return reply && "ok" in reply ? reply.ok : undefined;
}
