// A real VS Code with fmag.vsix installed: code-server on a loopback port, seen through Chromium.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { type Browser, chromium, type FrameLocator, type Locator, type Page } from "playwright-core";

const VSIX = path.resolve(__dirname, "../fmag.vsix");

/** In milliseconds. Only a failure takes this long. */
export const PATIENCE = 60_000;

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
};

const QUIET_BROWSER = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export interface Setup {
  /** The workspace. The first file is opened. A file that starts with `#!` can be run. */
  files: Record<string, string>;
  settings?: Record<string, unknown>;
  trusted?: boolean;
  screen?: { width: number; height: number; scale: number };
}

function locate(program: string): string {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const found = folders.map((folder) => path.join(folder, program)).find((file) => fs.existsSync(file));
  if (found === undefined) {
    throw new Error(`This needs ${program} on PATH.`);
  }
  return found;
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
    writeFiles(root, { "profile/User/settings.json": JSON.stringify({ ...QUIET_SETTINGS, ...settings }) });
    const server = startServer(root, trusted);
    let browser: Browser | undefined;
    try {
      const address = await addressOf(server);
      browser = await chromium.launch({ executablePath: locate("chromium"), args: QUIET_BROWSER });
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

  /** The editor that shows the file with this name. */
  editor(name: string): Locator {
    return this.page.locator(`.editor-instance .monaco-editor[data-uri$="${name}"]`);
  }

  /** The page of the preview panel. */
  preview(): FrameLocator {
    return this.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  }

  /** Runs a command by its title in the palette. */
  async command(title: string): Promise<void> {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-widget input").fill(`>${title}`);
    await this.page.locator(".quick-input-list .monaco-list-row", { hasText: title }).first().click();
  }

  /** Rests the mouse on `target` and returns the hover, once that has `text`. */
  async hover(target: Locator, text: string | RegExp): Promise<Locator> {
    await target.waitFor({ state: "attached" });
    const box = await target.boundingBox();
    if (box === null) {
      throw new Error("The target of the hover is not on the screen.");
    }
    await this.page.keyboard.press("Escape");
    await this.page.mouse.move(0, 0);
    await this.page.mouse.move(box.x + box.width / 2, box.y + box.height / 2, { steps: 4 });
    const hover = this.page.locator(".monaco-hover:visible", { hasText: text });
    await hover.waitFor();
    return hover;
  }
}
