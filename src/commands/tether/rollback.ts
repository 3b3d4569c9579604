import { Exit } from "../../base/errors.ts";
import { localMinute } from "../../base/time.ts";
import type { RolledBack } from "../../features/rollback/result.ts";
import { rollback as rollBack } from "../../features/rollback/rollback.ts";
import type { Context } from "../../projects/context.ts";
import {
  type Drawing,
  group,
  inWindow,
  lines,
  momentText,
  nextStep,
  pathText,
  settingText,
  t,
  terminalPart,
  type Text,
  toned,
  windowPart,
} from "../contract/blocks.ts";
import { type Effects, rehearsedChange } from "../contract/work.ts";
import { operationData, titleText } from "./operations.ts";
import { amountsOf, arrow, historyEffects, historyTable, keptLines, remarksView } from "./report.ts";
import * as specs from "./specs.ts";

const TRY_AGAIN = "Nothing was lost. Fix the cause, then run aht reconcile --notify to do the rest.";

export const rollback = rehearsedChange(specs.rollback, {
  verb: "roll back",
  async run({ context, input }, apply) {
    const result = await rollBack(context, { ...input, apply });
    return {
      data: { ...result, operation: operationData(result.operation) },
      exit: result.failed ? Exit.failed : Exit.done,
      effects: effectsOf(result),
      view: () => viewOf(context, result),
    };
  },
});

function effectsOf(result: RolledBack): Effects {
  const { operation, moves, copies, unbound, set_aside, records, files, staying, failed } = result;
  const histories = [...moves, ...copies, ...unbound, ...set_aside];
  const history = historyEffects(histories.flatMap(({ agents }) => agents), { failed, advice: TRY_AGAIN });
  const historyChanges = histories.map(({ agents, ...place }) => [place, amountsOf(agents)]);
  return {
    ...history,
    changes: [operation.id, ...historyChanges, ...records, ...files],
    refusals: [...history.refusals, ...staying],
  };
}

function viewOf(context: Context, result: RolledBack): Drawing {
  const { operation, moves, copies, unbound, set_aside, applied } = result;
  const declined = moves.filter(({ folder }) => !folder);
  return [
    terminalPart(`Operation ${operation.id}, of ${localMinute(operation.at)}: ${titleText(context, operation)}`),
    windowPart(
      lines([
        toned("strong", operation.settings ? "A change of the settings" : operation.title),
        toned("muted", momentText("then", operation.at)),
      ]),
    ),
    moves.map(({ from, to, folder, agents }) =>
      historyTable(t`${arrow(from, to)} ${toned("muted", folder ? "(folder and history)" : "(history only)")}`, agents)
    ),
    unbound.map(({ from, to, agents }) =>
      historyTable(t`${arrow(from, to)} ${toned("muted", "(history only)")}`, agents)
    ),
    copies.map(({ path, agents }) => historyTable(t`${pathText(path)} (copied history is set aside)`, agents)),
    set_aside.map(({ path, agents }) => historyTable(t`${pathText(path)} (added history is set aside)`, agents)),
    lines(result.records.map(recordText)),
    lines(keptLines(result.kept)),
    remarksView({ ...result, notes: result.notes.filter((note) => !result.staying.includes(note)) }),
    applied && moves.length > 0 && declined.length === moves.length && group(
      "The move counts as declined.",
      nextStep("Make it again", specs.reconcile, { only: declined.map(({ from }) => from) }, { apply: true }),
    ),
  ];
}

function recordText(record: RolledBack["records"][number]): Text {
  switch (record.becomes) {
    case "setting":
      return t`${inWindow("The setting “")}${settingText(record.name)}${inWindow("”")} goes back to ${
        JSON.stringify(record.value) ?? "the default"
      }.`;
    case "earlier MCP entry":
      return t`The MCP servers in ${pathText(record.path)} go back to what they were.`;
    case "earlier file":
      return t`${pathText(record.path)} goes back to what it held.`;
    case "absent file":
      return t`${pathText(record.path)} is set aside, since it was not there before.`;
    case "shorter session":
      return `The turns that were added to ${record.name} are taken out.`;
    case "tracked":
      return t`${pathText(record.path)} is tracked again.`;
    case "untracked":
      return t`${pathText(record.path)} is no longer tracked.`;
    case "undecided copy":
      return t`${pathText(record.path)} is an undecided copy again.`;
    case "undecided move":
      return t`The move to ${pathText(record.path)} is undecided again.`;
    case "declined move":
      return t`The move to ${pathText(record.path)} is declined again.`;
  }
}
