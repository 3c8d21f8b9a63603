// Where a text is kept: in the browser's storage, and in a link.

import * as database from "idb-keyval";

export interface Draft {
  text: string;
  fastMath: boolean;
  /** Whether it is the user's work, and not an example or a link as it came. */
  isOwn: boolean;
}

/** `earlier` is the user's work that an example or a link has replaced. */
export type Shelf = "fmag-draft" | "fmag-earlier";

/** A short link can unpack to gigabytes. */
const MOST_LINKED_BYTES = 8 << 20;

/** `localStorage` is written before any reload can come, but holds only a few megabytes. */
export async function keep(shelf: Shelf, draft: Draft): Promise<void> {
  try {
    localStorage.setItem(shelf, JSON.stringify(draft));
  } catch {
    const small = localStorage.getItem(shelf);
    await database.set(shelf, draft);
    if (localStorage.getItem(shelf) === small) {
      localStorage.removeItem(shelf);
    }
  }
}

export async function recall(shelf: Shelf): Promise<Draft | undefined> {
  try {
    return (JSON.parse(localStorage.getItem(shelf) ?? "null") as Draft | null) ?? (await database.get<Draft>(shelf));
  } catch {
    return undefined;
  }
}

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
}

/** The part of a link after `#`, which a browser sends to no server. */
export async function toFragment({ text, fastMath }: Draft): Promise<string> {
  const packed = await new Response(new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return `${fastMath ? "fast-math&" : ""}source=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** Throws if the link is damaged or too large. */
export async function fromFragment(fragment: string): Promise<Draft | undefined> {
  const fields = new URLSearchParams(fragment);
  const source = fields.get("source");
  if (source === null) {
    return undefined;
  }
  let room = MOST_LINKED_BYTES;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      if ((room -= chunk.length) < 0) {
        throw new RangeError("The text is too long.");
      }
      output.enqueue(chunk);
    },
  });
  const packed = fromBase64(source.replaceAll("-", "+").replaceAll("_", "/"));
  // Each piece is unpacked whole, so small ones bound the memory.
  const pieces = new ReadableStream<BufferSource>({
    start(output) {
      for (let at = 0; at < packed.length; at += 1024) {
        output.enqueue(packed.subarray(at, at + 1024));
      }
      output.close();
    },
  });
  const text = await new Response(pieces.pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit)).text();
  return { text, fastMath: fields.has("fast-math"), isOwn: false };
}
