import { messageOf, Refused } from "../../base/errors.ts";
import { stat } from "../../base/files.ts";
import type { Context } from "../../projects/context.ts";
import { Registry } from "../../projects/registry.ts";
import type { Reach } from "./remote/connection.ts";
import { dueMirrors, type Mirror, type TrackedProject, updateEntry } from "./entries.ts";
import { planOutbound, sendOutbound, volumeOf } from "./outbound.ts";
import { remoteNamed } from "./remote/remotes.ts";
import { runningThere, sessionBlocker } from "./session/running.ts";
import { openRemoteCopy, projectHistoryOf } from "./remote_copy.ts";

export interface MirrorRow extends Mirror {
  project: string;
  away: boolean;
  /** Of a run just now. */
  warnings?: string[];
}

export function mirrorRow({ folder, entry }: TrackedProject): MirrorRow {
  return { project: folder, away: Boolean(entry.away), ...entry.mirror };
}

/** Turns a project's mirror on or off. The copy there stays either way. */
export async function setMirror(
  context: Context,
  tracked: TrackedProject,
  { on, to, apply }: { on: boolean; to?: string; apply: boolean },
): Promise<TrackedProject> {
  const before = tracked.entry.mirror;
  const remote = on ? remoteNamed(context, to ?? before?.remote).name : before?.remote;
  const mirror = { ...before?.remote === remote ? before : {}, enabled: on, remote };
  if (apply && (on || before)) await updateEntry(context, tracked.id, (entry) => entry.mirror = mirror);
  return { ...tracked, entry: { ...tracked.entry, mirror } };
}

/** Brings the copy there up to date, unless that would touch work done there. The outcome is recorded, not thrown. */
export async function runMirror(
  context: Context,
  tracked: TrackedProject,
  reach: Reach & { path?: string } = {},
): Promise<MirrorRow> {
  if (tracked.entry.away) return mirrorRow(tracked);
  const run: MirrorRun = { mirror: { ...tracked.entry.mirror, tried_at: context.now() / 1000 } };
  const { mirror } = run;
  try {
    if (await sync(context, tracked, reach, run) === "away") return { ...mirrorRow(tracked), away: true };
  } catch (error) {
    mirror.status = messageOf(error).split("\n")[0];
    const isNews = mirror.status !== tracked.entry.mirror?.status;
    if (isNews) context.log.write("warn", `Mirror of ${tracked.folder}: ${mirror.status}`);
  }
  await updateEntry(context, tracked.id, (entry) => entry.mirror = { ...mirror, enabled: entry.mirror?.enabled });
  return { ...mirrorRow({ ...tracked, entry: { ...tracked.entry, mirror } }), warnings: run.warnings };
}

/** What a run has found out so far. It is kept also if the run then fails. */
interface MirrorRun {
  mirror: Mirror;
  warnings?: string[];
}

async function sync(
  context: Context,
  tracked: TrackedProject,
  reach: Reach & { path?: string },
  run: MirrorRun,
): Promise<"synced" | "away"> {
  const { mirror } = run;
  if (!stat(tracked.folder)) throw new Refused("The folder is missing here.");
  const remote = remoteNamed(context, mirror.remote);
  await using copy = await openRemoteCopy(context, tracked, remote, { ...reach, apply: true });
  mirror.path = copy.there;
  if (!copy.mirrored) delete mirror.synced_at;
  // A handover may have finished while this waited for the lock.
  if (new Registry(context).projects.get(tracked.id)?.away) return "away";
  const { sessions: [open] } = await runningThere(context, copy.connection, copy.machine, copy.there);
  if (open) throw new Refused(sessionBlocker(open, `on ${mirror.remote}`, "The mirror waits for it."));

  const outbound = await planOutbound(copy, await projectHistoryOf(context, tracked));
  run.warnings = outbound.warnings;
  if (outbound.blockers.length > 0) throw new Refused(outbound.blockers.join(" "));
  await sendOutbound(copy, outbound);
  Object.assign(mirror, { status: "ok", synced_at: context.now() / 1000, bytes: volumeOf(outbound).bytes });
  return "synced";
}

/** Syncs the mirrors whose interval has passed. */
export async function runDueMirrors(context: Context): Promise<MirrorRow[]> {
  const rows = [];
  for (const tracked of dueMirrors(context)) rows.push(await runMirror(context, tracked));
  return rows;
}
