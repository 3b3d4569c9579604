import { posix } from "node:path";
import { checkoutAround } from "../../../agents/shared/checkouts.ts";
import { findProgram, run } from "../../../base/programs.ts";
import { shellWord } from "../../../base/text.ts";
import type { Context } from "../../../projects/context.ts";
import { CLUTTER, matcher, OWN, REBUILDABLE } from "../../../projects/excludes.ts";
import { ask, type Connection } from "../remote/connection.ts";
import { parentsOf } from "./tree.ts";

/** Which names of a folder travel in neither direction. */
export interface Excludes {
  stays(name: string): boolean;
  /** Whether the user would miss a name that stays. */
  matters(name: string): boolean;
  /** Names that the other machine need not look into. */
  prune: string[];
}

/** `wanted` are names that travel whatever they are called, together with the folders above them. */
export async function excludesOf({ settings }: Context, wanted: readonly string[]): Promise<Excludes> {
  const isOwn = await matcher(OWN), isClutter = await matcher(CLUTTER);
  const patterns = [...REBUILDABLE, ...settings.handover_excludes], isRebuildable = await matcher(patterns);
  const kept = new Set(wanted.flatMap((name) => [...parentsOf(name), name]));
  const keptNames = new Set(kept.values().map((name) => posix.basename(name)));
  return {
    stays(name) {
      const leaf = name.slice(name.lastIndexOf("/") + 1);
      if (isOwn(leaf)) return true;
      // Inside .git, such a name is a branch's.
      return !kept.has(name) && (isClutter(leaf) || (isRebuildable(leaf) && !/(^|\/)\.git\//.test(name)));
    },
    matters: (name) => ![isOwn, isClutter].some((matches) => matches(posix.basename(name))),
    prune: [...OWN, ...patterns].filter((name) => /^[\w.-]+$/.test(name) && !keptNames.has(name)),
  };
}

function listTracked({ settings }: Context): string[] {
  const globs = [...REBUILDABLE, ...CLUTTER, ...settings.handover_excludes];
  const specs = globs.flatMap((glob) => [`:(glob)**/${glob}`, `:(glob)**/${glob}/**`]);
  return ["git", "-c", "core.fsmonitor=false", "ls-files", "-z", "--recurse-submodules", "--", ...specs];
}

/** The files that git tracks although their name, or a folder above them, would have them stay. */
export async function trackedHere(context: Context, folder: string): Promise<string[]> {
  if (!checkoutAround(folder) || !findProgram("git", context.env)) return [];
  return (await run(listTracked(context), { env: context.env, cwd: folder })).stdout.split("\0").filter(Boolean);
}

export async function trackedThere(context: Context, connection: Connection, folder: string): Promise<string[]> {
  const script = `cd ${shellWord(folder)} && [ -e .git ] && ${listTracked(context).map(shellWord).join(" ")}`;
  return (await ask(connection, "ask git", script)).split("\0").filter(Boolean);
}
