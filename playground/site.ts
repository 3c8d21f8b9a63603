// Makes the static site in dist/ around a compiled module. `run` calls it.
// Usage: tsx site.ts WASM [PORT]. With a port, it then serves the site on this machine.

import * as fs from "node:fs";
import * as path from "node:path";
import { context } from "esbuild";

const here = (name: string): string => path.join(__dirname, name);

function examples(): Record<string, string> {
  const names = fs.readdirSync(here("../examples"), { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".sl"));
  return Object.fromEntries(names.sort().map((name) => [name, fs.readFileSync(here(`../examples/${name}`), "utf8")]));
}

async function main(wasm = "", port?: string): Promise<void> {
  const site = await context({
    entryPoints: ["main.ts", "worker.ts", "style.css"].map((name) => here(`page/${name}`)),
    outdir: here("dist"),
    define: { EXAMPLES: JSON.stringify(examples()) },
    ...{ bundle: true, minify: true, target: "es2022" },
  });
  await site.rebuild();
  fs.copyFileSync(wasm, here("dist/fmag.wasm"));
  fs.copyFileSync(here("page/index.html"), here("dist/index.html"));
  fs.copyFileSync(here("../editors/vscode/icon.png"), here("dist/icon.png"));
  if (port === undefined) {
    await site.dispose();
    return;
  }
  const served = await site.serve({ host: "127.0.0.1", port: Number(port), servedir: here("dist") });
  console.log(`The playground is at http://127.0.0.1:${served.port}/`);
}

void main(...process.argv.slice(2));
