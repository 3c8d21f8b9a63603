// What the page asks the compiler. The other side is ../src/page.rs. Offsets count UTF-16 units.

import type { Frame, Probe, Values, Wish } from "../../editors/vscode/preview/messages";

export type Range = [from: number, to: number];

export interface Change {
  from: number;
  to: number;
  insert: string;
}

export interface Problem {
  range: Range;
  severity: "error" | "warning";
  code: string;
  message: string;
  fixes: { title: string; changes: Change[] }[];
}

export interface Candidate {
  label: string;
  kind: string;
  detail: string;
  docs: string;
  import: Change | null;
}

export interface Block {
  kind: "text" | "strong" | "code" | "rule";
  text: string;
}

export interface Compiled {
  hints: [at: number, kind: "cost" | "value", label: string][];
  problems: Problem[];
  unreached: Range[];
  /** The operation behind a result that is not finite. */
  cause: Range | null;
}

/** Each question with its argument and its answer. */
export interface Questions {
  check: [Range, { colours: [Range, string][]; problems: Problem[]; functions: string[] }];
  compile: [Range, Compiled];
  complete: [number, { typed: Range; candidates: Candidate[] }];
  hover: [number, { range: Range; blocks: Block[] } | null];
  format: [null, Change | null];
  fixAll: [null, Change | null];
  list: [null, string];
  draw: [Wish, Frame | Probe | null];
  /** The bytes are in base64. */
  download: [string, { name: string; bytes: string }];
}

/** What every question is about. */
export interface Program {
  text: string;
  fastMath: boolean;
  /** An id, or nothing for the entry. */
  function: string;
  /** Those whose values are shown. */
  inputs?: Values;
}

export type Request = Program & { question: Record<string, unknown> };

export type Reply<T = unknown> = { ok: T } | { error: string; place?: Range | null };
