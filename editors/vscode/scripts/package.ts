// Makes fmag.vsix for this platform, with fmagc inside.
// Usage: npm run package [-- --server PATH_TO_FMAGC]. Without --server it builds a release fmagc.

import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import { parseArgs } from "node:util";
import { createVSIX } from "@vscode/vsce";
import { buildSync } from "esbuild";
import { EXECUTABLE_NAME, glibcNeededBy } from "../src/executable";

const root = path.resolve(__dirname, "..");

function buildServer(): string {
  const messages = execFileSync(
    "cargo",
    ["build", "--release", "--locked", "--bin", "fmagc", "--message-format", "json-render-diagnostics"],
    { cwd: path.resolve(root, "../.."), encoding: "utf8", stdio: ["ignore", "pipe", "inherit"], maxBuffer: Infinity },
  );
  const built = messages
    .trim()
    .split("\n")
    .map((line) => (JSON.parse(line) as { executable?: string | null }).executable)
    .findLast(Boolean);
  if (!built) {
    throw new Error("Cargo built no executable.");
  }
  return built;
}

function bundle(glibc: string): void {
  const shared = { absWorkingDir: root, bundle: true, minify: true, outdir: "dist", target: "es2022" };
  const define = { SERVER_GLIBC: JSON.stringify(glibc) };
  buildSync({ ...shared, entryPoints: ["src/extension.ts"], platform: "node", external: ["vscode"], define });
  buildSync({ ...shared, entryPoints: ["preview/webview.ts", "preview/preview.css"] });
}

async function main(): Promise<void> {
  const { server } = parseArgs({ options: { server: { type: "string" } } }).values;
  // npm runs scripts in the package's folder, and keeps the caller's in INIT_CWD.
  const executable = server ? path.resolve(process.env.INIT_CWD ?? ".", server) : buildServer();
  fs.mkdirSync(path.join(root, "server"), { recursive: true });
  fs.copyFileSync(executable, path.join(root, "server", EXECUTABLE_NAME));
  fs.rmSync(path.join(root, "dist"), { recursive: true, force: true });
  const glibc = glibcNeededBy(fs.readFileSync(executable)) ?? "";
  bundle(glibc);
  const label = glibc && `\nThe server in this package needs glibc ${glibc} or later. On an older Linux, the extension uses \`fmagc\` from \`PATH\`.\n`;
  fs.writeFileSync(path.join(root, "dist/README.md"), fs.readFileSync(path.join(root, "README.md"), "utf8") + label);
  await createVSIX({
    cwd: root,
    packagePath: path.join(root, "fmag.vsix"),
    target: `${process.platform}-${process.arch === "arm" ? "armhf" : process.arch}`,
    readmePath: "dist/README.md",
    dependencies: false,
    allowMissingRepository: true,
    skipLicense: true,
  });
}

void main();
