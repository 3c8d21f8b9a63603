// Where the live views open, so that neither hides the other or the source.

import * as vscode from "vscode";
import { isSame } from "./server";

export const DISASSEMBLY_SCHEME = "fmag-disassembly";
export const PREVIEW_TYPE = "fmag.preview";

interface Layout {
  groups?: Layout[];
}

export function uriOf({ input }: vscode.Tab): vscode.Uri | undefined {
  return input instanceof vscode.TabInputText ? input.uri : undefined;
}

function isView(tab: vscode.Tab | undefined): boolean {
  const isPreview = tab?.input instanceof vscode.TabInputWebview && tab.input.viewType.endsWith(PREVIEW_TYPE);
  return isPreview || (tab !== undefined && uriOf(tab)?.scheme === DISASSEMBLY_SCHEME);
}

/** A group that shows neither `source` nor a view. If one has to be made, it goes under the other view. */
export async function freeColumn(source: vscode.Uri): Promise<vscode.ViewColumn> {
  const groups = vscode.window.tabGroups.all.toSorted((a, b) => a.viewColumn - b.viewColumn);
  const free = groups.find(({ activeTab }) => !isView(activeTab) && !(activeTab && isSame(uriOf(activeTab), source)));
  if (free) {
    return free.viewColumn;
  }
  if (isView(groups.at(-1)?.activeTab)) {
    const layout = await vscode.commands.executeCommand<Layout>("vscode.getEditorLayout");
    let last = layout;
    for (let inner = last.groups?.at(-1); inner; inner = inner.groups?.at(-1)) {
      last = inner;
    }
    last.groups = [{}, {}];
    await vscode.commands.executeCommand("vscode.setEditorLayout", layout);
  }
  // eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- columns are numbered from 1
  return groups.length + 1;
}
