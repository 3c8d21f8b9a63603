// The requests that the server adds to the protocol. Their other side is lsp/src/server/extension.rs.

import { type Location, type Position, type Range, RequestType, type TextDocumentIdentifier } from "vscode-languageclient/node";
import type { Frame, Probe, Values, Wish } from "../preview/messages";

/** Names a function: the one at `position`, or else the one with that `id`. With no `id`, the entry stands in. */
export interface FunctionParams {
  textDocument: TextDocumentIdentifier;
  id?: string;
  position?: Position;
}

export interface Parameter {
  name: string;
  width: number;
  range: [number, number] | null;
}

export interface FunctionInfo {
  /** The name and the parameter types. It tells overloads apart and survives edits. */
  id: string;
  name: string;
  range: Range;
  parameters: Parameter[];
}

export interface Listing {
  text: string;
  /** For each line of `text`, the source that it came from. */
  origins: (Range | null)[];
}

/** What the server made of a function, or why it could not. */
export type Outcome<T> = { function: FunctionInfo } & ({ ok: T } | { error: string; errorLocation?: Location });

export const functionRequest = new RequestType<FunctionParams, FunctionInfo | null, void>("fmag/function");

export const disassemblyRequest = new RequestType<FunctionParams, Outcome<Listing> | null, void>("fmag/disassembly");

export const previewRequest = new RequestType<FunctionParams & Wish, Outcome<Frame | Probe | null> | null, void>("fmag/preview");

export const variablesRequest = new RequestType<
  FunctionParams & { pointer?: { uri: string; position?: Position } },
  { names: string[]; pointed?: string } | null,
  void
>("fmag/variables");

export interface FoundTest {
  uri: string;
  id: string;
  name: string;
  range: Range;
}

export const testsRequest = new RequestType<{ textDocument?: TextDocumentIdentifier }, FoundTest[] | null, void>("fmag/tests");

export interface Verdict {
  passed: boolean;
  cases: number;
  /** Those that it failed for. */
  inputs?: Values;
  message?: string;
}

export const runTestRequest = new RequestType<FunctionParams, Outcome<Verdict> | null, void>("fmag/runTest");

/** It takes `FunctionParams` with `inputs`, and gives an `Outcome<Inspection>`. */
export const setInputsCommand = "fmag.setInputs";
export const clearInputsCommand = "fmag.clearInputs";

export interface Inspection {
  inputs: Values;
  results: string;
  /** The operation behind a NaN result, or else the first that goes wrong. */
  fault?: { message: string; location: Location | null };
}

/** The command of the cost lens. Other clients let the server run it; this one has a live view. */
export const DISASSEMBLE_COMMAND = "fmag.disassemble";
