import { Exit } from "../../base/errors.ts";
import { lines, toned } from "../contract/blocks.ts";
import { query, task } from "../contract/work.ts";
import { problemLines, readReport, reportView, uploadReport } from "./report.ts";
import { team } from "./specs.ts";
import { checkUsage } from "./usage.ts";

export const showTeam = query(team, ({ context, input }) => {
  checkUsage(input);
  const data = readReport(context);
  return {
    data,
    view: () => [reportView(context, data), lines(problemLines(data).map((line) => toned("warning", line)))],
  };
});

export const syncTeam = task(team, async (call) => {
  checkUsage(call.input);
  // The watcher would pause a failed job for far longer than the wait before the next attempt.
  return { ...await uploadReport(call), exit: call.input.auto ? Exit.done : undefined };
});
