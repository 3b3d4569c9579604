// One machine's folder on the machine that keeps the off-site backups.
import { BadInput } from "../../base/errors.ts";
import { shellWord } from "../../base/text.ts";
import type { Context } from "../../projects/context.ts";
import { download } from "./files/download.ts";
import { scanThere, taking } from "./files/tree.ts";
import { ask, type Connection, type Reach, type Remote } from "./remote/connection.ts";
import { remoteNamed } from "./remote/remotes.ts";
import { connect } from "./remote/ssh.ts";

/** In the home there, with a folder for each machine that sends. */
export const OFFSITE_FOLDER = ".aht-offsite";

export const PACK = /^archive\/packs\/[0-9a-f]{64}\.pack$/;
export const SNAPSHOT = /^archive\/snapshots\/\w+\.\d+\.json\.zst$/;
export const ZIP = /^\w+\/[\d-]+\.(zip|meta\.json)$/;
/** The lineage grows, so each state of it is a file of its own there. */
export const LINEAGE = /^lineage\/[0-9a-f]{64}\.jsonl$/;

export interface OffsiteCopy {
  connection: Connection;
  /** Its full path there. */
  folder: string;
}

export function offsiteRemote(context: Context): Remote {
  const name = context.settings.offsite_backup;
  if (!name) throw new BadInput("No machine keeps the backups. Name one with aht config --set offsite_backup=NAME.");
  return remoteNamed(context, name);
}

/** Connects, and makes the folder of `source` if there is none. */
export async function openCopy(context: Context, source: string, reach: Reach): Promise<OffsiteCopy & AsyncDisposable> {
  const connection = await connect(context, offsiteRemote(context), reach);
  const close = () => connection[Symbol.asyncDispose]();
  const word = shellWord(`${OFFSITE_FOLDER}/${source}`);
  try {
    const script = `umask 077; mkdir -p ${word} && cd ${word} && printf %s "$PWD" || exit`;
    return { connection, folder: await ask(connection, "make the folder", script), [Symbol.asyncDispose]: close };
  } catch (error) {
    await close();
    throw error;
  }
}

export async function filesOfCopy({ connection, folder }: OffsiteCopy): Promise<string[]> {
  const tree = await scanThere(connection, folder, { pick: taking(["."]), sums: false });
  return [...tree].filter(([, { kind }]) => kind === "file").map(([name]) => name);
}

/** Puts files of the copy into a folder here, under the same names. */
export async function downloadCopy(
  { connection, folder }: OffsiteCopy,
  names: readonly string[],
  incoming: string,
  reach: Reach,
): Promise<void> {
  if (names.length === 0) return;
  const there = await scanThere(connection, folder, { pick: taking([...names]) });
  const progress = (what: string, done = 0, total = 0) => reach.progress?.(what, done, total);
  await download({ connection, progress }, { thereRoot: folder, there, incoming }, names);
}
