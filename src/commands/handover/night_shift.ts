import { mask } from "../../base/mask.ts";
import { excerpt } from "../../base/text.ts";
import { localMinute } from "../../base/time.ts";
import { advanceShifts, cancelShift, listShifts, planShift, type Shift } from "../../features/handover/night_shift.ts";
import type { Handler } from "../../frontends/cli/command.ts";
import type { View } from "../../frontends/cli/view.ts";
import { folderOf } from "./common.ts";

export const nightShift: Handler = async (invocation) => {
  const { args } = invocation, context = await invocation.context(), task = args.one("task"), id = args.one("cancel");
  if (task === undefined) {
    if (["start", "back", "to", "apply"].some((flag) => args.has(flag)) && !id) args.fail("A shift needs a --task.");
    const shifts = id
      ? [await cancelShift(context, id)]
      : args.has("due")
      ? await advanceShifts(context)
      : listShifts(context);
    const none = args.has("due") ? "No shift has begun or ended." : "There is no night shift. Plan one with --task.";
    return {
      data: { shifts },
      text: (view) => shifts.length > 0 ? shifts.flatMap((shift) => lines(view, shift)) : [none],
    };
  }
  const applied = args.has("apply"), times = { start: args.one("start") ?? "now", back: args.one("back") ?? "07:00" };
  const planned = await planShift(context, folderOf(invocation, context), {
    task,
    ...times,
    to: args.one("to"),
    apply: applied,
  });
  if (applied) await advanceShifts(context);
  const shift = listShifts(context).find(({ id }) => id === planned.id) ?? planned;
  return {
    data: { applied, blockers: [], warnings: [], shift },
    text: (view) =>
      view.paragraphs(
        lines(view, shift),
        applied
          ? `The watcher sees to it while this machine is awake. aht night-shift --cancel ${shift.id} calls it off.`
          : "Nothing changed. Run again with --apply to plan it.",
      ),
  };
};

function lines(view: View, { id, state, project, remote, start_at, back_at, task, log }: Shift): string[] {
  const [start, back] = [start_at, back_at].map((seconds) => localMinute(seconds * 1000));
  return [
    `${view.style("green", id)}  ${view.path(project)} → ${remote}, ${start} to ${back}: ${state}`,
    `  ${excerpt(mask(task ?? ""), 100)}`,
    ...(log ?? []).slice(-1).map((entry) => view.style("dim", `  ${entry}`)),
  ];
}
