import { join } from "node:path";
import type { Session } from "../../agents/contract/agent.ts";
import type { PackedSession } from "../../agents/contract/bundle.ts";
import { attempt } from "../../base/errors.ts";
import { stampOf, stat } from "../../base/files.ts";
import type { Context } from "../../projects/context.ts";
import { loadState, type State } from "../../projects/state.ts";
import { backupFolder } from "./layout.ts";
import { reachableFormerFolders } from "./location.ts";

/** The latest version of a session in the archive. */
export interface ArchivedSession {
  agent: string;
  /** The root of the store that it was in. */
  store: string;
  /** As it was when it was archived, so with the folder of that time. */
  session: Session;
  /** The id of its project, if it has one. */
  project?: string;
  /** Where the session's folder is today. */
  folder: string;
  /** The last backup did not find it in its store. */
  gone: boolean;
  /** When this version was archived, in milliseconds since 1970. */
  archivedAt: number;
  /** Its files stream from the archive, from any offset, and keep the stamps that they had in the store. */
  open(): PackedSession;
}

/** Changes whenever the archive's sessions do. It costs a few stats, and is empty when there is no archive. */
export function archiveStamp(context: Context): string {
  const folders = [backupFolder(context), ...reachableFormerFolders(context)];
  const paths = folders.flatMap((folder) => ["snapshots", "summary.json"].map((name) => join(folder, "archive", name)));
  return paths.flatMap((path) => attempt(() => stat(path)) ?? []).map(stampOf).join();
}

/** Every archived session once, whether or not its store still has it. No content is read. */
export async function archivedSessions(
  context: Context,
  state: State = loadState(context),
): Promise<ArchivedSession[]> {
  const [{ Archive }, { catalog }, { openEntry }] = await Promise.all([
    import("./snapshots.ts"),
    import("./catalog.ts"),
    import("./entries.ts"),
  ]);
  const archive = new Archive(context);
  const sessions = catalog(context, state, archive.latestSnapshots()).flatMap(({ entry, project, folder }) => {
    const { agent, store, item: session, state, at: archivedAt } = entry;
    const open = () => openEntry(archive.content, entry) as PackedSession;
    return "id" in session ? [{ agent, store, session, project, folder, gone: !!state, archivedAt, open }] : [];
  }).sort((a, b) => Number(b.gone) - Number(a.gone) || a.archivedAt - b.archivedAt);
  // Of one id in two projects, the one that comes later in this order counts.
  return [...new Map(sessions.map((found) => [`${found.agent} ${found.session.id}`, found])).values()];
}
