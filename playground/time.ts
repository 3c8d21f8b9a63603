// The playground's side of the benchmark. Usage: tsx time.ts ROUNDS FILE
// Prints the seconds from source to bytecode in each round. Each starts with nothing compiled.

import * as fs from "node:fs";
import * as path from "node:path";
import { instantiate } from "./page/instance";

async function main(rounds = "", file = ""): Promise<void> {
  const module = await WebAssembly.compile(fs.readFileSync(path.join(__dirname, "dist/fmag.wasm")));
  const request = { text: fs.readFileSync(file, "utf8"), fastMath: false, function: "", question: { download: "fmag" } };
  for (let round = 0; round < Number(rounds); round++) {
    const ask = await instantiate(module);
    const start = performance.now();
    const reply = ask(request);
    if ("error" in reply) {
      throw new Error(reply.error);
    }
    console.log((performance.now() - start) / 1000);
  }
}

void main(...process.argv.slice(2));
