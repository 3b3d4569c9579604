import { join } from "node:path";
import { mtimeOf, readText, stat, writeAtomic } from "../../base/files.ts";
import { parseObject } from "../../base/json.ts";
import type { Context } from "../../projects/context.ts";
import { lastRunFile } from "../archive/layout.ts";

const FORMAT = 1;

/** `handover/offsite.json`. Without it, this machine starts a new folder there, and nothing is lost. */
export interface OffsiteState {
  /** The name of this machine's folder there. */
  source?: string;
  remote?: string;
  /** Milliseconds since 1970. */
  sent_at?: number;
  /** A hash of the damage here that the copy there could not heal. It is not searched for that again. */
  searched_for?: string;
}

const fileOf = ({ dataFolder }: Context): string => join(dataFolder, "handover", "offsite.json");

export function offsiteState(context: Context): OffsiteState {
  return parseObject(readText(fileOf(context))) ?? {};
}

export function saveOffsiteState(context: Context, change: OffsiteState): void {
  writeAtomic(fileOf(context), `${JSON.stringify({ version: FORMAT, ...offsiteState(context), ...change })}\n`);
}

/** Whether there has been a backup since the last one was sent. */
export function offsiteIsDue(context: Context): boolean {
  const wanted = context.settings.offsite_backup;
  const lastRun = wanted && stat(lastRunFile(context));
  if (!lastRun || context.env.AHT_NO_BACKUP) return false;
  const { remote, sent_at = 0 } = offsiteState(context);
  return remote !== wanted || sent_at < mtimeOf(lastRun);
}
