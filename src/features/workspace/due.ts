// Asked by the watcher and at every prompt, so it reads a folder and a small file, and starts no program.
import { join } from "node:path";
import { attempt } from "../../base/errors.ts";
import { mtimeOf, readText, stat, writeAtomic } from "../../base/files.ts";
import { asCount, parseObject } from "../../base/json.ts";
import { MINUTE } from "../../base/time.ts";
import { openTtys } from "../../platform/ttys.ts";
import type { Context } from "../../projects/context.ts";
import type { Whereabouts } from "../../projects/whereabouts.ts";
import { mayHaveTerminal } from "../terminals/presence.ts";

const BETWEEN_PROMPTS_MS = 20_000;

export const workspaceFolder = ({ dataFolder }: Whereabouts): string => join(dataFolder, "workspace");
const checkFile = ({ dataFolder }: Whereabouts): string => join(dataFolder, "run", "workspace-look.json");

/** Notes that the terminals were looked at, with these ttys open, and whether any of them was running. */
export function recordCheck(context: Context, ttys: string, running: boolean): void {
  writeAtomic(checkFile(context), JSON.stringify({ version: 1, at: context.now(), ttys, running }), { durable: false });
}

/** Whether a pane has opened or closed since the last look, or a running terminal has gone unseen for too long. */
export function snapshotIsDue(context: Context): boolean {
  const minutes = context.settings.workspace_save_minutes;
  if (minutes === 0 || !mayHaveTerminal(context)) return false;
  const look = parseObject(attempt(() => readText(checkFile(context))));
  if (look?.ttys !== openTtys(context.platform)) return true;
  return look.running && Math.abs(context.now() - asCount(look.at)) >= minutes * MINUTE;
}

/** At a prompt: whether the terminals have not been looked at just now. */
export function snapshotIsDueAtPrompt(whereabouts: Whereabouts): boolean {
  const look = stat(checkFile(whereabouts));
  return !look || Math.abs(Date.now() - mtimeOf(look)) >= BETWEEN_PROMPTS_MS;
}
