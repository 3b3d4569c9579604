import { join } from "node:path";
import * as v from "valibot";
import { attempt, BadInput, messageOf, Refused } from "../../base/errors.ts";
import { writeJson } from "../../base/files.ts";
import { lockFile, retry } from "../../base/locks.ts";
import { mask } from "../../base/mask.ts";
import { readState } from "../../base/state_file.ts";
import { HOUR, localTime, MINUTE } from "../../base/time.ts";
import type { Context } from "../../projects/context.ts";
import { Registry } from "../../projects/registry.ts";
import { lockState } from "../../projects/transaction.ts";
import { type Away, projectAround } from "./entries.ts";

const FORMAT = 1;
const LATEST_START = HOUR;
const RETRY_AFTER = 5 * MINUTE;
const TAKEN_BACK = "It was taken back by hand.";

export interface Shift {
  version?: number;
  id: string;
  project: string;
  /** The project's id, by which it is found if its folder moves. */
  uuid?: string;
  task: string;
  remote: string;
  /** Seconds since 1970. */
  start_at: number;
  back_at: number;
  tried_at?: number;
  /** Its agent had not taken up the task when the handover ended. */
  held_up?: boolean;
  state: "planned" | "starting" | "started" | "returning" | "back" | "failed" | "missed" | "cancelled";
  log: string[];
}

const fileOf = ({ dataFolder }: Context): string => join(dataFolder, "night-shift.json");
const isActive = ({ state }: Shift): boolean => /^(planned|starting|started|returning)$/.test(state);

export function listShifts(context: Context): Shift[] {
  const version = v.optional(v.pipe(v.number(), v.maxValue(FORMAT)));
  const schema = v.array(
    v.object({ version, id: v.string(), project: v.string(), start_at: v.number(), back_at: v.number() }),
  );
  const fix = "Move it away, and plan the shifts again.";
  return readState(fileOf(context), { schema, version: FORMAT, fix }) as Shift[] | undefined ?? [];
}

/** Where a shift's project is today. */
export function folderOfShift(registry: Registry, { uuid, project }: Shift): string {
  return registry.projects.get(uuid!)?.real_path ?? project;
}

/** Changes a shift as it is on disk now, since a person can cancel it while it is being worked on. */
async function save(context: Context, shift: Shift, change: Partial<Shift> = {}, news?: string): Promise<Shift> {
  using _lock = await lockState(context);
  const shifts = listShifts(context);
  const saved = shifts.find(({ id }) => id === shift.id);
  if (saved && !isActive(saved)) return saved;
  if (!saved) shifts.push(shift);
  const current = saved ?? shift;
  Object.assign(current, change);
  if (news && !current.log?.at(-1)?.endsWith(news)) {
    current.log = [...current.log ?? [], `${localTime(context.now())} ${news}`];
    context.log.write(
      /failed|missed/.test(current.state) ? "warn" : "info",
      `Night shift of ${shift.project}: ${news}`,
    );
  }
  writeJson(fileOf(context), shifts, { indent: 2 });
  return current;
}

/** `now`, a time of day, which means the next one after `from`, or a date and time. */
export function timeOf(text: string, from: number): number {
  if (text.trim() === "now") return from;
  const [, day, hour, minute = "0", half] =
    /^(?:(\d{4}-\d\d-\d\d)[T ])?(\d{1,2})(?:[:.](\d\d))? ?([ap]m)?$/i.exec(text.trim()) ?? [];
  const date = day ? new Date(`${day}T00:00`) : new Date(from);
  const isOnClock = Number(hour) <= (half ? 12 : 23) && Number(minute) < 60;
  const isOnCalendar = !day || (date.getTime() && localTime(date.getTime()).startsWith(day));
  if (!isOnClock || !isOnCalendar) {
    throw new BadInput(`${JSON.stringify(text)} is not a time. Write it as 23:30, as 2027-03-01 23:30, or as now.`);
  }
  const hours = half ? Number(hour) % 12 + (/p/i.test(half) ? 12 : 0) : Number(hour);
  date.setHours(hours, Number(minute), 0, 0);
  if (!day && date.getTime() <= from) date.setDate(date.getDate() + 1);
  return date.getTime();
}

export interface ShiftRequest {
  task: string;
  start: string;
  back: string;
  to?: string;
  apply: boolean;
}

export async function planShift(context: Context, folder: string, request: ShiftRequest): Promise<Shift> {
  const { task, apply } = request;
  const start = timeOf(request.start, context.now());
  const back = timeOf(request.back, start);
  if (!context.settings.night_shift) {
    throw new Refused(
      "Night shifts spend tokens while you are away, so they are off. Turn them on with aht config --set night_shift=true.",
    );
  }
  if (task.trim() === "") throw new BadInput("The task is empty.");
  if (start < context.now() - MINUTE) throw new BadInput(`${request.start} has passed.`);
  if (back <= start) throw new BadInput("The shift would end before it starts.");
  const { remoteNamed } = await import("./remote/remotes.ts");
  const { projectAt } = await import("./remote_copy.ts");
  const remote = remoteNamed(context, request.to).name;
  const { id: uuid, entry } = await projectAt(context, folder, apply);
  if (entry.away) throw new Refused(`${folder} is on ${entry.away.remote}. Take it back first with aht reclaim.`);
  const clash = listShifts(context).find((other) =>
    isActive(other) && other.uuid === uuid && other.start_at * 1000 < back && start < other.back_at * 1000
  );
  if (clash) {
    throw new Refused(`${folder} has a shift at that time. Cancel it with aht night-shift --cancel ${clash.id}.`);
  }
  const times = { start_at: start / 1000, back_at: back / 1000 };
  const id = crypto.randomUUID().slice(0, 8);
  const shift: Shift = {
    version: FORMAT,
    id,
    project: folder,
    uuid,
    task,
    remote,
    ...times,
    state: "planned",
    log: [],
  };
  return apply ? await save(context, shift) : shift;
}

/** A project that has left already stays where it is. */
export async function cancelShift(context: Context, id: string, { apply }: { apply: boolean }): Promise<Shift> {
  const shift = listShifts(context).find((shift) => shift.id === id);
  if (!shift) throw new BadInput(`There is no shift ${id}. aht night-shift --list shows them.`);
  if (!isActive(shift)) throw new BadInput(`Shift ${id} is over: it is ${shift.state}.`);
  return apply ? await save(context, shift, { state: "cancelled" }, "Cancelled.") : shift;
}

/** The shift for which the project around a folder is away now. A damaged list of shifts has none. */
export function shiftUnderWay(context: Context, folder: string): Shift | undefined {
  const project = projectAround(context, folder);
  return attempt(() => listShifts(context))?.find((shift) =>
    isActive(shift) && shift.state !== "planned" && shift.uuid === project?.id && isAwayFor(shift, project?.entry.away)
  );
}

/** For a shift whose project a person has taken back, so that it neither leaves again nor waits for its end. */
export async function endShift(context: Context, shift: Shift): Promise<void> {
  await save(context, shift, { state: "back" }, TAKEN_BACK);
}

const isToLeave = ({ state }: Shift): boolean => state === "planned" || state === "starting";

export function dueShifts(context: Context): Shift[] {
  const now = context.now() / 1000;
  return listShifts(context).filter((shift) =>
    isActive(shift) && now >= (isToLeave(shift) ? shift.start_at : shift.back_at) &&
    now >= (shift.tried_at ?? 0) + RETRY_AFTER / 1000
  );
}

/** Starts and ends the shifts that are due, and gives those whose state has changed. It keeps nothing in memory between calls. */
export async function advanceShifts(context: Context, { only }: { only?: string } = {}): Promise<Shift[]> {
  const now = context.now() / 1000;
  const changed: Shift[] = [];

  using lock = await retry(1000, () => lockFile(join(context.dataFolder, "handover", "night-shift.lock")));
  for (const shift of lock ? dueShifts(context) : []) {
    if (only !== undefined && shift.id !== only) continue;
    const folder = folderOfShift(new Registry(context), shift);
    const advance = isToLeave(shift) ? handOverFor : reclaimAfter;
    const noteFailure = (error: unknown) => save(context, shift, { tried_at: now }, messageOf(error).split("\n")[0]);
    const next = await advance(context, shift, folder).catch(noteFailure);
    if (next.state !== shift.state) changed.push(next);
  }
  return changed;
}

/** The project can have been taken back and handed over anew meanwhile. */
function isAwayFor({ remote, task }: Shift, away: Away | undefined): away is Away {
  return away?.remote === remote && away.task === mask(task);
}

async function handOverFor(context: Context, shift: Shift, folder: string): Promise<Shift> {
  const { task, remote, start_at, back_at } = shift;
  const away = projectAround(context, folder)?.entry.away;
  const ours = shift.state === "starting" && isAwayFor(shift, away);
  if (ours && !away.starting) return await save(context, shift, { state: "started" }, `Handed to ${remote}.`);
  if (!context.settings.night_shift && !ours) {
    return await save(context, shift, { state: "cancelled" }, "Night shifts are off.");
  }
  if (context.now() > Math.min(start_at * 1000 + LATEST_START, back_at * 1000)) {
    // One that got as far as the other machine is still to be taken back.
    if (ours) return await save(context, shift, { state: "started" }, "It did not start in time.");
    const state = shift.state === "planned" ? "missed" : "failed";
    return await save(context, shift, { state }, "It did not start in time.");
  }
  if (away && !ours) return await save(context, shift, { state: "failed" }, `It was on ${away.remote} already.`);
  const starting = await save(context, shift, { state: "starting" });
  if (!isActive(starting)) return starting;
  const { handOver } = await import("./handover.ts");
  const { blockers, warnings, left_to_you } = await handOver(context, folder, { apply: true, to: remote, task });
  if (blockers.length > 0) throw new Refused(blockers.join(" "));
  return await save(
    context,
    shift,
    { state: "started", tried_at: undefined, held_up: left_to_you ? true : undefined },
    [`Handed to ${remote}.`, ...warnings].join(" "),
  );
}

async function reclaimAfter(context: Context, shift: Shift, folder: string): Promise<Shift> {
  const back = (news: string) => save(context, shift, { state: "back" }, news);
  if (!isAwayFor(shift, projectAround(context, folder)?.entry.away)) return await back(TAKEN_BACK);
  const returning = await save(context, shift, { state: "returning" });
  if (!isActive(returning)) return returning;
  const result = await (await import("./reclaim.ts")).reclaim(context, folder, { apply: true, stop: true });
  if (result.blockers.length > 0) throw new Refused(result.blockers.join(" "));
  const { updated, new: added, deleted, conflicts } = result;
  if (shift.held_up && [updated, added, deleted, conflicts].every(({ length }) => length === 0)) {
    const news = "Taken back with no file changed. Its agent had stopped at a question before it took up the task.";
    return await save(context, shift, { state: "failed" }, news);
  }
  return await back(
    `Taken back: ${updated.length} changed, ${added.length} new, ${deleted.length} deleted, ${conflicts.length} in conflict.`,
  );
}
