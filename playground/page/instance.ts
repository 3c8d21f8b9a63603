// The compiler's WebAssembly as a function. It runs in a worker, and in the benchmark under Node.js.

import type { Reply, Request } from "./protocol";

interface Exports {
  memory: WebAssembly.Memory;
  reserve(bytes: number): number;
  answer(): number;
  length(): number;
}

/** After the function throws, the instance is of no further use. */
export async function instantiate(module: WebAssembly.Module): Promise<(request: Request) => Reply> {
  const wasm = (await WebAssembly.instantiate(module)).exports as unknown as Exports;
  // Addresses arrive as signed numbers, and any call may move the memory.
  const bytes = (address: number, length: number): Uint8Array => new Uint8Array(wasm.memory.buffer, address >>> 0, length);
  return (request) => {
    const message = new TextEncoder().encode(JSON.stringify({ ...request, text: request.text.toWellFormed() }));
    bytes(wasm.reserve(message.length), message.length).set(message);
    return JSON.parse(new TextDecoder().decode(bytes(wasm.answer(), wasm.length()))) as Reply;
  };
}
