import { Exit } from "../../base/errors.ts";
import { localMinute } from "../../base/time.ts";
import { rollback as rollBack } from "../../features/tether/rollback.ts";
import { readOperations } from "../../projects/operations.ts";
import type { Handler } from "../../frontends/cli/command.ts";
import { historyLines, remarkLines } from "./report.ts";

export const operations: Handler = async (invocation) => {
  const context = await invocation.context(),
    operations = readOperations(context).slice(0, invocation.args.count("limit") ?? 20);
  return {
    data: { operations: operations.map((operation) => ({ ...operation, at: operation.at / 1000 })) },
    text: (view) =>
      operations.length === 0 ? ["aht has changed nothing yet."] : view.paragraphs(
        view.table(operations.map(({ id, at, title, rolled_back_by }) => [
          id,
          view.style("dim", localMinute(at)),
          title.replaceAll(` ${context.home}/`, " ~/") + (rolled_back_by ? view.style("yellow", " (rolled back)") : ""),
        ])),
        "aht rollback ID takes one back.",
      ),
  };
};

export const rollback: Handler = async (invocation) => {
  const { args } = invocation, options = { id: args.operands[0], apply: args.has("apply"), steps: args.has("steps") };
  const result = await rollBack(await invocation.context(), options), { operation, moves, copies } = result;
  const declined = moves.length > 0 && !moves.some(({ folder }) => folder);
  const done = declined
    ? "Rolled back. The move counts as declined; aht reconcile --apply makes it again."
    : "Rolled back.";
  return {
    data: { ...result, operation: { ...operation, at: operation.at / 1000 } },
    exit: result.failed ? Exit.failed : Exit.done,
    text: (view) =>
      view.paragraphs(
        `Operation ${operation.id}, of ${localMinute(operation.at)}`,
        ...moves.map(({ from, to, folder, agents }) =>
          historyLines(
            view,
            `${view.path(from)} → ${view.path(to)} (${folder ? "folder and history" : "history only"})`,
            agents,
          )
        ),
        ...result.unbound.map(({ from, to, agents }) =>
          historyLines(view, `${view.path(from)} → ${view.path(to)} (history only)`, agents)
        ),
        ...copies.map(({ path, agents }) =>
          historyLines(view, `${view.path(path)} (copied history is set aside)`, agents)
        ),
        ...(result.set_aside ?? []).map(({ path, agents }) =>
          historyLines(view, `${view.path(path)} (added history is set aside)`, agents)
        ),
        remarkLines(view, result),
        result.failed
          ? "Nothing was lost. Fix the cause, then run aht reconcile --notify to do the rest."
          : result.applied
          ? done
          : "Nothing changed. Run again with --apply to roll back.",
      ),
  };
};
