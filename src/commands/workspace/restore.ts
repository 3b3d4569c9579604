import { Exit } from "../../base/errors.ts";
import { count } from "../../base/text.ts";
import { lineOf } from "../../features/terminals/launch.ts";
import { restoreWorkspace, usualSnapshot } from "../../features/workspace/restore.ts";
import { Shelf } from "../../features/workspace/shelf.ts";
import { tabsOf } from "../../features/workspace/snapshot.ts";
import type { Handler, Output } from "../../frontends/cli/command.ts";
import { showRestored, summaryOf } from "./show.ts";

function blocked(cause: string): Output {
  return { data: { applied: false, blockers: [cause], warnings: [] }, text: () => [cause], exit: Exit.refused };
}

export const restore: Handler = async ({ args, terminal, context: makeContext }) => {
  const context = await makeContext(), [id] = args.operands;
  using shelf = Shelf.open(context);
  const all = id === undefined ? shelf.all() : [shelf.get(id)];
  let snapshot = id === undefined ? await usualSnapshot(context, all) : all[0];
  if (!snapshot) return blocked("There is no snapshot yet. aht workspace --save takes one.");
  let numbers = args.has("tabs") ? args.all("tabs").flatMap((word) => word.split(",")).map(Number) : undefined;
  if (terminal.isInteractive && id === undefined && !numbers && !args.has("json") && !args.has("quiet")) {
    const picked = await (await import("./picker.ts")).pick(all, snapshot);
    if (!picked) return blocked("Nothing changed.");
    ({ snapshot, numbers } = picked);
  }
  const tabs = tabsOf(snapshot), heading = `Snapshot ${summaryOf(snapshot).slice(0, 4).join("  ")}`;
  if (numbers?.some((number) => !tabs[number - 1])) args.fail(`--tabs takes numbers from 1 to ${tabs.length}.`);

  const data = await restoreWorkspace(context, snapshot, { apply: args.has("apply"), numbers });
  if (data.blockers.length > 0) return { ...blocked(data.blockers[0]), data };
  const due = data.tabs.filter(({ status }) => status === "restore").length;
  const failed = data.tabs.some(({ status }) => status === "failed");
  const again = `aht workspace --restore ${snapshot.id}${
    numbers && numbers.length < tabs.length ? ` --tabs ${numbers.join(",")}` : ""
  } --apply`;
  const ending = due === 0 && !failed
    ? "All of it is open already."
    : data.applied
    ? `Restored ${count(due, "tab")}.${data.attach ? ` To see them: ${lineOf(context, { command: data.attach })}` : ""}`
    : `Nothing changed. To restore: ${again}`;
  return {
    data,
    exit: failed ? Exit.failed : Exit.done,
    text: (view) =>
      args.has("quiet") ? data.warnings : view.paragraphs(heading, showRestored(view, data), data.warnings, ending),
  };
};
