// A real VS Code with fmag.vsix installed: code-server on a loopback port, seen through Chromium.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import type { Browser, FrameLocator, Locator, Page } from "playwright-core";
import { launch, locate, moveTo, PATIENCE } from "./browser";

const VSIX = path.resolve(__dirname, "../fmag.vsix");

const QUIET_SETTINGS = {
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "extensions.autoCheckUpdates": false,
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.colorTheme": "Default Dark Modern",
  "security.workspace.trust.startupPrompt": "never",
  "chat.disableAIFeatures": true,
  "terminal.integrated.gpuAcceleration": "off",
  "files.autoSave": "off",
  "editor.minimap.enabled": false,
  "explorer.confirmDelete": false,
  "files.refactoring.autoSave": false,
};

/**
 * Playwright does not click what is covered, and scrolls it about to try again. A caret of full
 * height covers the place of the last click, and scrolling puts a line under the sticky header.
 */
const UNCOVERED_TEXT = {
  "editor.cursorStyle": "underline-thin",
  "editor.stickyScroll.enabled": false,
  "editor.scrollBeyondLastLine": false,
};

/** How long one try of a gesture may take. */
const ONE_TRY = { timeout: 10_000 };

export interface Setup {
  /** The workspace. The first file is opened. A file that starts with `#!` can be run. */
  files: Record<string, string>;
  settings?: Record<string, unknown>;
  trusted?: boolean;
  screen?: { width: number; height: number; scale: number };
}

function writeFiles(folder: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    const file = path.join(folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  }
}

/** Installs the extension in a fresh profile under `root`, and starts code-server on it. */
function startServer(root: string, trusted: boolean): ChildProcess {
  const program = locate("code-server");
  const env = {
    ...process.env,
    // The launcher runs whichever node it finds, and needs the one that was installed with it.
    PATH: [path.dirname(fs.realpathSync(program)), path.dirname(program), process.env.PATH].join(path.delimiter),
    XDG_CACHE_HOME: path.join(root, "cache"),
    XDG_CONFIG_HOME: path.join(root, "config"),
    XDG_DATA_HOME: path.join(root, "data"),
    EXTENSIONS_GALLERY: "{}",
  };
  const profile = [
    ...["--user-data-dir", path.join(root, "profile"), "--extensions-dir", path.join(root, "extensions")],
    ...["--disable-telemetry", "--disable-update-check"],
  ];
  execFileSync(program, [...profile, "--install-extension", VSIX], { env, stdio: "pipe" });
  const serve = ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-proxy"];
  const trust = trusted ? ["--disable-workspace-trust"] : [];
  return spawn(program, [...profile, ...serve, ...trust], { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
}

function addressOf(server: ChildProcess): Promise<string> {
  return new Promise((resolve, reject) => {
    let log = "";
    server.stdout?.on("data", (chunk: Buffer) => {
      log += chunk.toString();
      const address = /listening on http:\/\/([\d.:]+)\//.exec(log)?.[1];
      if (address) {
        resolve(address);
      }
    });
    server.on("exit", () => {
      reject(new Error(`code-server stopped:\n${log}`));
    });
  });
}

async function stop(root: string, server: ChildProcess, browser?: Browser): Promise<void> {
  await browser?.close();
  if (server.pid !== undefined && server.exitCode === null) {
    process.kill(-server.pid, "SIGKILL");
    await once(server, "exit");
  }
  fs.rmSync(root, { recursive: true, force: true, maxRetries: 5 });
}

/** Repeats a gesture that VS Code drops if the text moves or an editor takes the focus meanwhile. */
async function insist(gesture: () => Promise<void>): Promise<void> {
  const deadline = Date.now() + PATIENCE;
  for (;;) {
    try {
      await gesture();
      return;
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
    }
  }
}

export function word(editor: Locator, text: string): Locator {
  return editor.locator(".view-line").getByText(text, { exact: true });
}

export function line(editor: Locator, text: string | RegExp): Locator {
  return editor.locator(".view-line", { hasText: text });
}

export class Workbench {
  private constructor(
    readonly page: Page,
    readonly folder: string,
    readonly close: () => Promise<void>,
  ) {}

  static async open({ files, settings, trusted = true, screen }: Setup): Promise<Workbench> {
    const root = fs.mkdtempSync(path.join(os.tmpdir(), "fmag-vscode-"));
    const folder = path.join(root, "shaders");
    writeFiles(folder, files);
    writeFiles(root, { "profile/User/settings.json": JSON.stringify({ ...QUIET_SETTINGS, ...UNCOVERED_TEXT, ...settings }) });
    const server = startServer(root, trusted);
    let browser: Browser | undefined;
    try {
      const address = await addressOf(server);
      browser = await launch();
      const { width, height, scale } = screen ?? { width: 1500, height: 900, scale: 1 };
      const page = await browser.newPage({ viewport: { width, height }, deviceScaleFactor: scale });
      page.setDefaultTimeout(PATIENCE);
      const first = path.join(folder, Object.keys(files)[0] ?? "");
      const payload = JSON.stringify([["openFile", `vscode-remote://${address}${first}`]]);
      await page.goto(`http://${address}/?${new URLSearchParams({ folder, payload }).toString()}`);
      return new Workbench(page, folder, () => stop(root, server, browser));
    } catch (error) {
      await stop(root, server, browser);
      throw error;
    }
  }

  async reload(): Promise<void> {
    // VS Code restores no editors if the address names a file to open.
    await this.page.evaluate((folder) => {
      history.replaceState(null, "", `?folder=${encodeURIComponent(folder)}`);
    }, this.folder);
    await Promise.all([this.page.waitForEvent("load"), this.command("Developer: Reload Window")]);
  }

  /** The editor that shows the file with this name. */
  editor(name: string): Locator {
    return this.page.locator(`.editor-instance .monaco-editor[data-uri$="${name}"]`);
  }

  /** The listing of a function. */
  listing(file: string, name: string): Locator {
    return this.page.locator(`.editor-instance .monaco-editor[data-uri*="${encodeURIComponent(`${file} · ${name}`)}.fasm"]`);
  }

  tab(title: string): Locator {
    return this.page.locator(".tab", { has: this.page.getByText(title, { exact: true }) });
  }

  private file(name: string): Locator {
    return this.page.locator(".explorer-folders-view").getByRole("treeitem", { name, exact: true });
  }

  /** Opens a file of the workspace's top folder in the first group. */
  async openFile(name: string): Promise<Locator> {
    await this.command("View: Focus First Editor Group");
    await this.file(name).dblclick();
    await this.editor(name).locator(".view-line").first().waitFor();
    return this.editor(name);
  }

  async renameFile(old: string, name: string): Promise<void> {
    await insist(async () => {
      await this.file(old).click(ONE_TRY);
      // The click also opens the file, which would end the renaming.
      await line(this.editor(old), /\S/).first().waitFor(ONE_TRY);
      await this.file(old).click(ONE_TRY);
      await this.page.keyboard.press("F2");
      const input = this.page.locator(".explorer-item input");
      await input.fill(name, ONE_TRY);
      await input.press("Enter", ONE_TRY);
    });
  }

  /** Replaces the last place where a word stands. */
  async retype(editor: Locator, old: string, text: string): Promise<void> {
    await this.page.keyboard.press("Escape");
    await word(editor, old).last().dblclick();
    await this.page.keyboard.insertText(text);
    await this.page.keyboard.press("Escape");
  }

  terminal(text: string | RegExp): Locator {
    return this.page.locator(".xterm-rows:visible", { hasText: text });
  }

  /** The process of this window's language server. */
  serverProcess(): number {
    const command = (id: string): string => {
      try {
        return fs.readFileSync(`/proc/${id}/cmdline`, "utf8");
      } catch {
        return "";
      }
    };
    const own = path.join(path.dirname(this.folder), "extensions");
    const [id] = fs.readdirSync("/proc").filter((it) => command(it).startsWith(own) && command(it).endsWith("fmagc\0lsp\0"));
    if (id === undefined) {
      throw new Error("The server is not running.");
    }
    return Number(id);
  }

  /** Chooses in the list that a command has opened. */
  async pick(text: string, patience: { timeout?: number } = {}): Promise<void> {
    await this.page.locator(".quick-input-list .monaco-list-row", { hasText: text }).first().click(patience);
  }

  /** The page of the preview panel. */
  preview(): FrameLocator {
    return this.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  }

  /** Runs a command by its title in the palette. */
  async command(title: string): Promise<void> {
    await insist(async () => {
      await this.page.keyboard.press("F1");
      await this.page.locator(".quick-input-widget input").fill(`>${title}`, ONE_TRY);
      await this.pick(title, ONE_TRY);
    });
  }

  /** Rests the mouse on `target` and returns the hover, once that has `text`. */
  async hover(target: Locator, text: string | RegExp): Promise<Locator> {
    const hover = this.page.locator(".monaco-hover:visible", { hasText: text });
    await target.waitFor({ state: "attached" });
    await insist(async () => {
      await this.page.keyboard.press("Escape");
      await this.page.mouse.move(0, 0);
      await moveTo(target, 0.5, 0.5);
      await hover.waitFor(ONE_TRY);
    });
    return hover;
  }
}
