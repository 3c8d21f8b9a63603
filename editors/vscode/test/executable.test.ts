import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { after, describe, it } from "node:test";
import { EXECUTABLE_NAME, findExecutable, glibcNeededBy, type Search } from "../src/executable";

describe("finding fmagc", () => {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), "fmag-search-"));
  after(() => {
    fs.rmSync(root, { recursive: true });
  });

  function install(folder: string): string {
    const file = path.join(root, folder, EXECUTABLE_NAME);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, "", { mode: 0o755 });
    return file;
  }

  const [bundled, installed, local] = [install("extension/server"), install("bin"), install("workspace/tools")];
  const find = (search: Partial<Search>): string =>
    findExecutable({ setting: "", trustedFolder: undefined, extensionFolder: root, searchPath: "", ...search });

  it("prefers the setting, then its own server, then PATH", () => {
    const searchPath = path.dirname(installed);
    const extensionFolder = path.join(root, "extension");
    assert.equal(find({ searchPath, extensionFolder, setting: local }), local);
    assert.equal(find({ searchPath, extensionFolder, setting: "fmagc" }), installed);
    assert.equal(find({ searchPath, extensionFolder }), bundled);
    assert.equal(find({ searchPath }), installed);
  });

  it("says how to install it", () => {
    assert.throws(() => find({}), /cargo install/);
  });

  it("passes over its own server where glibc is too old for that", () => {
    const needed = glibcNeededBy(Buffer.from("\0GLIBC_2.2.5\0GLIBC_2.35\0GLIBC_2.9\0")) ?? "";
    const on = (present: string, searchPath = ""): string =>
      find({ extensionFolder: path.join(root, "extension"), searchPath, glibc: { needed, present } });
    assert.equal(on("2.35"), bundled);
    assert.equal(on("2.28", path.dirname(installed)), installed);
    assert.throws(() => on("2.28"), /needs glibc 2\.35, and this system has 2\.28/);
  });

  it("looks in the workspace only if that is trusted", () => {
    for (const setting of ["tools/fmagc", "${workspaceFolder}/tools/fmagc"]) {
      assert.equal(find({ setting, trustedFolder: path.join(root, "workspace") }), local);
      assert.throws(() => find({ setting }), /fmag\.server\.path/);
    }
    assert.throws(() => find({ searchPath: path.relative(".", path.dirname(local)) }), /Cannot find/);
  });
});
