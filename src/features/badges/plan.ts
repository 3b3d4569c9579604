// What a refresh or a clearing would do. Nothing here writes.
import { attempt } from "../../base/errors.ts";
import { stat } from "../../base/files.ts";
import { compareText } from "../../base/text.ts";
import { surfacesOf } from "../../platform/folder_icons.ts";
import { hasIconFiles } from "../../platform/icon_files.ts";
import type { Context } from "../../projects/context.ts";
import { watchRoots } from "../../projects/roots.ts";
import { loadState } from "../../projects/state.ts";
import { type Badges, candidates, foldersToClear, type Scope } from "./badges.ts";
import { chosenOf } from "./choice.ts";
import { wouldFillEmptyFolder } from "./painter.ts";
import { BadgeRecord } from "./record.ts";
import { agentsByFolder, marksFor } from "./wanted.ts";

export interface BadgePlan {
  /** Those that turn out to have an icon of the user's are left alone. */
  draw: Badges["folders"];
  clear: string[];
  /** Whether the watcher's drawing is switched on or off by it. */
  turns: "on" | "off" | null;
}

export async function planRefresh(
  context: Context,
  { roots, surfaces = surfacesOf(context) }: Scope,
): Promise<BadgePlan> {
  const record = new BadgeRecord(context);
  const state = loadState(context);
  const chosen = chosenOf(context, surfaces, record);
  const agents = chosen.length > 0 ? await agentsByFolder(context, state) : new Map<string, string[]>();
  const others = candidates(context, state, record, roots ?? watchRoots(context).roots);
  const canShow = (path: string) => chosen.some((surface) => !wouldFillEmptyFolder(surface, path));
  const wanted = existing([...agents.keys(), ...others])
    .map((path) => ({ path, marks: canShow(path) ? marksFor(context, path, agents.get(path)) : [] }));
  return {
    draw: wanted.filter(({ marks }) => marks.length > 0),
    clear: wanted.filter(({ path, marks }) => marks.length === 0 && hasBadge(record, path)).map(({ path }) => path),
    turns: record.cleared ? "on" : null,
  };
}

export function planClearing(context: Context, { roots }: Scope): BadgePlan {
  const record = new BadgeRecord(context);
  const clear = existing(foldersToClear(context, record, roots)).filter((path) => hasBadge(record, path));
  return { draw: [], clear, turns: record.cleared ? null : "off" };
}

function existing(folders: Iterable<string>): string[] {
  return [...new Set(folders)].filter((path) => attempt(() => stat(path)?.isDirectory)).sort(compareText);
}

/** A copy brings its source's icon files along, of which the record knows nothing. */
function hasBadge(record: BadgeRecord, folder: string): boolean {
  return record.folders.has(folder) || hasIconFiles(folder);
}
