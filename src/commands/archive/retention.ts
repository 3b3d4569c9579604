import { Exit } from "../../base/errors.ts";
import { retention as report } from "../../features/archive/keep.ts";
import type { Handler } from "../../frontends/cli/command.ts";
import { labelOf, remarkLines } from "../tether/report.ts";

export const retention: Handler = async (invocation) => {
  const { args } = invocation, keep = args.has("keep");
  if (args.has("apply") && !keep) args.fail("--apply goes with --keep.");
  const data = await report(await invocation.context(), { keep, apply: args.has("apply"), steps: args.has("steps") });
  const { agents, changes, applied } = data, deleting = agents.some(({ deletes }) => deletes);
  return {
    data,
    exit: changes.some(({ error }) => error) ? Exit.failed : Exit.done,
    text: (view) =>
      view.paragraphs(
        changes.map(({ agent, file, setting, error }) =>
          error
            ? view.style("red", `${labelOf(agent)} was not changed: ${error}`)
            : `${applied ? "Changed" : "Would change"} ${setting} in ${view.path(file!)}.`
        ),
        agents.flatMap(({ summary, warning }) => [summary, ...warning ? [`  ${view.style("yellow", warning)}`] : []]),
        remarkLines(view, data),
        !deleting
          ? "No agent here deletes history by itself."
          : !applied && (keep
            ? "Nothing changed. Run again with --apply to do it."
            : "aht retention --keep --apply turns that off. Backups keep what is deleted."),
      ),
  };
};
