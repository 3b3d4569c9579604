import { Exit } from "../../base/errors.ts";
import { deliverTest, type Delivery, showHandedNotice } from "../../features/live/deliver.ts";
import { noticePass, type Pass } from "../../features/live/pass.ts";
import { type Block, lines, pathText, t, table, toned } from "../contract/blocks.ts";
import { query, task } from "../contract/work.ts";
import { notices } from "./specs.ts";

const NO_CHANNEL = "No way to give notice is on. Set notifications, notify_phone or chimes with aht config.";

export const giveNotices = task(notices, async ({ context, input }) => {
  const pass = await noticePass(context);
  const { advanceShifts } = await import("../../features/handover/night_shift.ts");
  const shifts = await advanceShifts(context);
  return {
    data: { ...pass, shifts },
    raw: input.quiet ? "" : undefined,
    // The watcher would pause a job that fails, and so miss the notices that other channels can still give.
    exit: Exit.done,
    effects: {
      changes: [...pass.notices, ...shifts],
      failures: failuresOf(pass.notices.flatMap(({ delivered }) => delivered)),
      warnings: pass.unreachable.map(({ error }) => error),
    },
    view: () => [
      pass.notices.map(noticeView),
      pass.notices.length === 0 && "Nothing has happened since the last look.",
      lines(shifts.map(({ project, state }) => t`The night shift of ${pathText(project)} is now: ${state}`)),
    ],
  };
});

export const testNotices = task(notices, async ({ context, input }) => {
  const delivered = await deliverTest(context);
  const arrived = delivered.filter(({ error }) => !error);
  return {
    data: { delivered },
    raw: input.quiet ? "" : undefined,
    effects: { changes: arrived, failures: delivered.length > 0 ? failuresOf(delivered) : [NO_CHANNEL] },
    view: () => lines(arrived.map(({ channel }) => `${channel}: ${channel === "chime" ? "played" : "sent"}`)),
  };
});

export const showOneNotice = query(notices, async ({ context }) => {
  await showHandedNotice(context);
  return { data: {}, view: () => [] };
});

function noticeView({ heading, text }: Pass["notices"][number]): Block {
  const rows = text ? text.split("\n").map((line) => [line]) : [];
  return table(rows, toned("strong", heading));
}

function failuresOf(deliveries: Delivery[]): string[] {
  return deliveries.filter(({ error }) => error).map(({ channel, error }) => `${channel}: ${error}`);
}
