// Finds fmagc. This file does not import `vscode`, so that it can be tested on its own.

import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";

export const EXECUTABLE_NAME = process.platform === "win32" ? "fmagc.exe" : "fmagc";

export interface Search {
  /** The `fmag.server.path` setting. VS Code withholds an untrusted workspace's own value. */
  setting: string;
  /** What a relative setting is relative to. Absent unless the workspace is trusted. */
  trustedFolder: string | undefined;
  extensionFolder: string;
  /** The `PATH` variable. */
  searchPath: string;
  /** On Linux, the version of glibc that the extension's own server needs, and the one that is here. */
  glibc?: { needed: string; present: string | undefined };
}

/** The newest version of glibc that a program asks for. */
export function glibcNeededBy(program: Buffer): string | undefined {
  return program.toString("latin1").match(/(?<=\0GLIBC_)2\.\d+/g)?.sort(byVersion).at(-1);
}

function byVersion(a: string, b: string): number {
  return a.localeCompare(b, "en", { numeric: true });
}

const INSTALL_HINT = "Run `cargo install --path cli` in a checkout of FMAG, or set `fmag.server.path`.";

/** The absolute path of fmagc. Throws an error that tells the user what to do. */
export function findExecutable(search: Search): string {
  const { setting, glibc } = search;
  const isTooNew = glibc?.present !== undefined && byVersion(glibc.needed, glibc.present) > 0;
  const own = isTooNew ? [] : [path.join(search.extensionFolder, "server", EXECUTABLE_NAME)];
  const candidates = setting ? configured(search) : [...own, ...onPath(EXECUTABLE_NAME, search)];
  const found = candidates.find(isExecutable);
  if (found === undefined) {
    const lack = isTooNew ? `The extension's fmagc needs glibc ${glibc.needed}, and this system has ${glibc.present ?? ""}` : "Cannot find fmagc";
    throw new Error(
      setting
        ? `The setting \`fmag.server.path\` does not name a program that can be run: ${JSON.stringify(setting)}.`
        : `${lack}. ${INSTALL_HINT}`,
    );
  }
  return found;
}

function configured(search: Search): string[] {
  const setting = search.setting.replace(/^~(?=[/\\])/, () => os.homedir()).replace(/^\$\{workspaceFolder\}/, ".");
  const spellings = process.platform === "win32" ? [setting, `${setting}.exe`] : [setting];
  return spellings.flatMap((spelling) => {
    if (path.isAbsolute(spelling)) {
      return [spelling];
    }
    if (path.basename(spelling) === spelling) {
      return onPath(spelling, search);
    }
    return search.trustedFolder === undefined ? [] : [path.resolve(search.trustedFolder, spelling)];
  });
}

/** Skips relative entries, which would let a workspace supply the program. */
function onPath(name: string, { searchPath }: Search): string[] {
  return searchPath
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(folder, name));
}

function isExecutable(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}
