// A compiler in a worker. It cannot be interrupted, so one that is long busy in vain is replaced.

import type { Program, Questions, Reply, Request } from "./protocol";

/** In milliseconds: how long work may go on once nobody wants it. */
const GRACE = 400;

const CRASH = "The compiler ran out of memory or stack. fmagc takes larger programs than a browser can.";

interface Job {
  request: Request;
  signal: AbortSignal;
  resolve(reply: Reply | undefined): void;
}

export class Compiler {
  private worker: Worker | undefined;
  private readonly queue: Job[] = [];
  private isWorking = false;

  constructor(private readonly module: Promise<WebAssembly.Module>) {}

  /** Gives `undefined` if the signal aborts. */
  ask<K extends keyof Questions>(
    program: Program,
    question: K,
    argument: Questions[K][0],
    signal: AbortSignal,
  ): Promise<Reply<Questions[K][1]> | undefined> {
    const reply = new Promise<Reply | undefined>((resolve) => {
      this.queue.push({ request: { ...program, question: { [question]: argument } }, signal, resolve });
    });
    void this.work();
    return reply as Promise<Reply<Questions[K][1]> | undefined>;
  }

  private async work(): Promise<void> {
    if (this.isWorking) {
      return;
    }
    this.isWorking = true;
    for (let job = this.queue.shift(); job; job = this.queue.shift()) {
      const reply = await this.run(job).catch((error: unknown) => ({ error: `The compiler did not load: ${String(error)}` }));
      job.resolve(job.signal.aborted ? undefined : reply);
    }
    this.isWorking = false;
  }

  private async run({ request, signal }: Job): Promise<Reply | undefined> {
    const module = await this.module;
    if (signal.aborted) {
      return undefined;
    }
    if (this.worker === undefined) {
      this.worker = new Worker("worker.js");
      this.worker.postMessage(module);
    }
    const { worker } = this;
    const reply = await new Promise<Reply | null>((resolve) => {
      signal.addEventListener("abort", () => setTimeout(resolve, GRACE, null));
      worker.onmessage = ({ data }: MessageEvent<Reply | null>) => {
        resolve(data);
      };
      worker.onerror = () => {
        resolve(null);
      };
      worker.postMessage(request);
    });
    if (reply === null) {
      worker.terminate();
      this.worker = undefined;
    }
    return reply ?? { error: CRASH };
  }
}
