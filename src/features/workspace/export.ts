import { join } from "node:path";
import { agentNamed } from "../../agents/mod.ts";
import { Failure, messageOf } from "../../base/errors.ts";
import { writeAtomic } from "../../base/files.ts";
import { mask } from "../../base/mask.ts";
import { printable } from "../../base/text.ts";
import { localMinute, localStamp, localTime } from "../../base/time.ts";
import type { Context } from "../../projects/context.ts";
import { lineOf } from "../terminals/launch.ts";
import { labelOf, panesOf, type Snapshot, tabsOf } from "./snapshot.ts";
import { PaneResolver } from "./pane_resolver.ts";

const plain = (text: string): string => printable(text).replace(/[\\`*_[\]<>#|~&$=%]/g, "\\$&");

function fenced(code: string): string {
  const fence = "`".repeat(Math.max(2, ...code.match(/`+/g)?.map(({ length }) => length) ?? []) + 1);
  return `${fence}sh\n${code}\n${fence}`;
}

/** Writes a snapshot as Markdown, with the commands that resume its sessions today, and gives the file's path. */
export async function exportSnapshot(context: Context, snapshot: Snapshot, folder: string): Promise<string> {
  const { id, terminal, at, windows } = snapshot;
  const resolver = await PaneResolver.of(context);
  const facts = {
    version: 1,
    snapshot: id,
    terminal,
    date: localTime(at),
    tabs: tabsOf(snapshot).length,
    sessions: panesOf(snapshot).filter(({ session }) => session).length,
  };
  const parts = [
    ["---", ...Object.entries(facts).map(([key, value]) => `${key}: ${JSON.stringify(value)}`), "---"].join("\n"),
    `# Workspace of ${localMinute(at)}`,
    "To bring all of it back:",
    fenced(`aht workspace --restore ${id} --apply`),
  ];
  for (const [i, { name, tabs }] of windows.entries()) {
    parts.push(`## Window ${plain(name ?? `${i + 1}`)}`);
    for (const tab of tabs) {
      parts.push(`### ${plain(mask(labelOf(tab)))}`);
      for (const pane of tab.panes) {
        const { folder, launch, problem } = await resolver.pane(pane);
        const what = `${agentNamed(pane.agent ?? "")?.label ?? "Shell"} in ${folder}`;
        parts.push(plain(problem ? `${what}. ${problem}` : what), ...launch ? [fenced(lineOf(context, launch))] : []);
      }
    }
  }
  const path = join(folder, `workspace-${localStamp(at)}-${id}.md`);
  try {
    writeAtomic(path, `${parts.join("\n\n")}\n`);
  } catch (error) {
    throw new Failure(`The snapshot could not be written to ${folder}: ${messageOf(error)}`);
  }
  return path;
}
