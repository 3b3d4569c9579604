import { messageOf, Refused } from "../../base/errors.ts";
import { stat } from "../../base/files.ts";
import type { Context } from "../../projects/context.ts";
import { Registry } from "../../projects/registry.ts";
import type { Reach } from "./connection.ts";
import { dueMirrors, type Mirror, type Subject, updateEntry } from "./entries.ts";
import { planOutbound, sendOutbound, volumeOf } from "./outbound.ts";
import { remoteNamed } from "./remotes.ts";
import { runningThere, sessionBlocker } from "./running.ts";
import { belongingsOf, openTrip } from "./trip.ts";

export interface MirrorRow extends Mirror {
  project: string;
  away: boolean;
  /** Of a run just now. */
  warnings?: string[];
}

export function mirrorRow({ folder, entry }: Subject): MirrorRow {
  return { project: folder, away: Boolean(entry.away), ...entry.mirror };
}

/** Turns a project's mirror on or off. The copy there stays either way. */
export async function setMirror(
  context: Context,
  subject: Subject,
  { on, to, apply }: { on: boolean; to?: string; apply: boolean },
): Promise<Subject> {
  const before = subject.entry.mirror, remote = on ? remoteNamed(context, to ?? before?.remote).name : before?.remote;
  const mirror = { ...before?.remote === remote ? before : {}, enabled: on, remote };
  if (apply && (on || before)) await updateEntry(context, subject.id, (entry) => entry.mirror = mirror);
  return { ...subject, entry: { ...subject.entry, mirror } };
}

/** Brings the copy there up to date, unless that would touch work done there. The outcome is recorded, not thrown. */
export async function runMirror(
  context: Context,
  subject: Subject,
  reach: Reach & { path?: string } = {},
): Promise<MirrorRow> {
  if (subject.entry.away) return mirrorRow(subject);
  const mirror: Mirror = { ...subject.entry.mirror, tried_at: context.now() / 1000 };
  let warnings;
  try {
    if (!stat(subject.folder)) throw new Refused("The folder is missing here.");
    await using trip = await openTrip(context, subject, remoteNamed(context, mirror.remote), { ...reach, apply: true });
    mirror.path = trip.there;
    if (!trip.mirrored) delete mirror.synced_at;
    // A handover may have finished while this waited its turn.
    if (new Registry(context).projects.get(subject.id)?.away) return { ...mirrorRow(subject), away: true };
    const { sessions: [open] } = await runningThere(context, trip.connection, trip.machine, trip.there);
    if (open) throw new Refused(sessionBlocker(open, `on ${mirror.remote}`, "The mirror waits for it."));
    const outbound = await planOutbound(trip, await belongingsOf(context, subject));
    warnings = outbound.warnings;
    if (outbound.blockers.length > 0) throw new Refused(outbound.blockers.join(" "));
    await sendOutbound(trip, outbound);
    Object.assign(mirror, {
      status: "ok",
      synced_at: context.now() / 1000,
      bytes: volumeOf(outbound).bytes,
      path: trip.there,
    });
  } catch (error) {
    mirror.status = messageOf(error).split("\n")[0];
    if (mirror.status !== subject.entry.mirror?.status) {
      context.log.write("warn", `Mirror of ${subject.folder}: ${mirror.status}`);
    }
  }
  await updateEntry(context, subject.id, (entry) => entry.mirror = { ...mirror, enabled: entry.mirror?.enabled });
  return { ...mirrorRow({ ...subject, entry: { ...subject.entry, mirror } }), warnings };
}

/** Syncs the mirrors whose interval has passed. */
export async function runDueMirrors(context: Context): Promise<MirrorRow[]> {
  const rows = [];
  for (const subject of dueMirrors(context)) rows.push(await runMirror(context, subject));
  return rows;
}
