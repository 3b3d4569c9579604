import { Exit } from "../../base/errors.ts";
import { mask } from "../../base/mask.ts";
import { excerpt } from "../../base/text.ts";
import { localMinute } from "../../base/time.ts";
import {
  advanceShifts,
  cancelShift,
  folderOfShift,
  listShifts,
  planShift,
  type Shift,
} from "../../features/handover/night_shift.ts";
import { Registry } from "../../projects/registry.ts";
import {
  type Block,
  type Drawing,
  idText,
  joined,
  lines,
  momentText,
  nextStep,
  onTerminal,
  pathText,
  quoted,
  t,
  tag,
  toned,
} from "../contract/blocks.ts";
import { type Effects, query, rehearsedChange, task } from "../contract/work.ts";
import { projectFolderOf } from "./project.ts";
import { nightShift } from "./specs.ts";

export const listNightShifts = query(nightShift, ({ context }) => {
  const registry = new Registry(context);
  const shifts = listShifts(context).map((shift) => ({ ...shift, project: folderOfShift(registry, shift) }));
  return { data: { shifts }, view: () => listView(shifts, "There is no night shift.") };
});

export const advanceNightShifts = task(nightShift, async ({ context }) => {
  const shifts = await advanceShifts(context);
  const { failed = [], advanced = [] } = Object.groupBy(shifts, (shift) => hasFailed(shift) ? "failed" : "advanced");
  return {
    data: { shifts },
    effects: {
      changes: advanced.map(({ id, state }) => ({ id, state })),
      failures: failed.map(({ id }) => t`Shift${idText(id)} did not take place.`),
    },
    // The watcher reads a failure as a reason to rest, and each shift has its own outcome on record.
    exit: Exit.done,
    view: () => listView(shifts, "No shift has begun or ended."),
  };
});

export const scheduleNightShift = rehearsedChange(nightShift, {
  verb: "plan it",
  irreversible:
    "The shift may have begun. aht night-shift --cancel calls it off, and aht reclaim takes the project back.",
  locksItself: true,
  async run(call, apply) {
    const { context, input } = call;
    const { start = "now", back = "07:00", to } = input;
    const planned = await planShift(context, projectFolderOf(call), { task: input.task!, start, back, to, apply });
    if (apply) await advanceShifts(context, { only: planned.id });
    const shift = listShifts(context).find(({ id }) => id === planned.id) ?? planned;
    const { project, remote, back_at } = shift;
    const leaves = start.trim() === "now" ? "now" : shift.start_at;
    return {
      data: { applied: apply, blockers: [] as string[], warnings: [] as string[], shift },
      effects: { changes: [{ project, remote, leaves, back_at }], ...problemsOf(shift) },
      title: `Night shift ${shift.id} of ${project} on ${remote}`,
      view: () => [
        shiftView(shift, { withId: apply }),
        "The watcher sees to it while this machine is awake.",
        !apply && "Unless the agent trusts this folder here, it stops there to ask, and does no work.",
        apply && nextStep("Call it off", nightShift, { cancel: shift.id }),
      ],
    };
  },
});

export const cancelNightShift = rehearsedChange(nightShift, {
  verb: "call it off",
  actsAtOnce: () => true,
  irreversible: "A shift that was called off is over. aht night-shift --task plans another.",
  locksItself: true,
  async run({ context, input }, apply) {
    const shift = await cancelShift(context, input.cancel!, { apply });
    return {
      data: { shifts: [shift] },
      effects: { changes: [{ id: shift.id, state: shift.state }] },
      title: `Called off night shift ${shift.id}`,
      view: () => shiftView(shift),
    };
  },
});

function hasFailed({ state }: Shift): boolean {
  return state === "failed" || state === "missed";
}

/** Of a shift that was planned just now, and has been tried if it was due. */
function problemsOf(shift: Shift): Pick<Effects, "failures" | "waiting" | "leftToYou"> {
  if (shift.held_up) return { leftToYou: ["The agent has not taken up its task. Answer it with aht attach."] };
  if (hasFailed(shift)) return { failures: ["The project has not left."] };
  return shift.state === "starting" ? { waiting: ["The shift has not begun yet. The watcher tries again."] } : {};
}

function listView(shifts: Shift[], ifNone: string): Drawing {
  return shifts.length > 0 ? shifts.map((shift) => shiftView(shift)) : ifNone;
}

function shiftView({ id, state, project, remote, start_at, back_at, task, log }: Shift, { withId = true } = {}): Block {
  const times = joined([start_at, back_at].map((at) => momentText(localMinute(at * 1000), at * 1000)), " to ");
  const news = log?.at(-1);
  return lines([
    [withId && onTerminal(t`${toned("good", id)}  `), t`${pathText(project)} → ${remote}, ${times}: ${tag(state)}`],
    quoted(`  ${excerpt(mask(task ?? ""), 100)}`),
    news && toned("muted", `  ${news}`),
  ]);
}
