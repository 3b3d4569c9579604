import type { Context } from "../../projects/context.ts";
import { loadState } from "../../projects/state.ts";
import { surveyStores } from "../../projects/stores.ts";
import type { BackupOptions } from "./backup.ts";
import { lockArchive, openForChange, summarise } from "./change.ts";
import { type Entry, hashesOf, sessionIdOf, sessionNamed } from "./entries.ts";
import { freeUnused } from "./prune.ts";
import { Archive } from "./snapshots.ts";

export interface Forgotten {
  applied: boolean;
  agent: string;
  session: string;
  folder: string;
  snapshots: number;
  /** The agent still has it, so the next backup takes it again. */
  in_store: boolean;
  notes: string[];
}

/** Removes a session from every snapshot, and its bytes from the packs. Nothing else ever drops a last copy. */
export async function forgetSession(
  context: Context,
  typed: string,
  { apply, onWait }: BackupOptions & { apply: boolean },
): Promise<Forgotten> {
  using _lock = apply ? await lockArchive(context, onWait) : undefined;
  const archive = apply ? openForChange(context) : new Archive(context);
  const all = archive.latestSnapshots().flatMap(({ key, entries }) => entries.map((entry) => ({ key, entry })));
  const found = sessionNamed(all, typed),
    { agent, item: { folder } } = found[0].entry;
  const session = sessionIdOf(found[0].entry)!;
  const isIt = (entry: Entry) => sessionIdOf(entry) === session;
  const holding = [...archive.snapshots(new Set(found.map(({ key }) => key)))].filter(({ entries }) =>
    entries.some(isIt)
  );
  const notes = [];
  if (apply) {
    // The newest last: until it is written, the session can be named again to finish the job.
    for (const snapshot of holding.toSorted((a, b) => a.at - b.at)) {
      await archive.write([{ ...snapshot, entries: snapshot.entries.filter((entry) => !isIt(entry)) }]);
    }
    const unwanted = new Set(holding.flatMap(({ entries }) => hashesOf(entries.filter(isIt))));
    notes.push(...await freeUnused(archive, { thorough: true, unwanted }));
    summarise(context, archive);
    context.log.write("info", `Removed session ${session} from the backups`);
  }
  const surveys = await surveyStores(context, loadState(context));
  const in_store = surveys.some(({ history }) => history.sessions.some(({ id }) => id === session));
  return { applied: apply, agent, session, folder, snapshots: holding.length, in_store, notes };
}
