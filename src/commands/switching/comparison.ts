import { failedWith } from "../../base/program_failures.ts";
import { excerpt } from "../../base/text.ts";
import { compareOpinions, type Comparison } from "../../features/second_opinions/opinions.ts";
import { leftOutNotes } from "../../features/trees/left_out.ts";
import { some } from "../../features/trees/warnings.ts";
import type { Context } from "../../projects/context.ts";
import { agentText } from "../contract/agent_text.ts";
import {
  type Drawing,
  group,
  lines,
  markdown,
  nextStep,
  onTerminal,
  paragraph,
  pathText,
  quoted,
  t,
  terminalPart,
  toned,
  windowPart,
} from "../contract/blocks.ts";
import type { Report } from "../contract/work.ts";
import { differencesView } from "../undo/differences.ts";
import { secondOpinion } from "./specs.ts";

/** Both answers and both agents' changes. Its time is in seconds since 1970. */
export async function comparisonReport(context: Context, id: string, diff: boolean): Promise<Report<Comparison>> {
  const result = await compareOpinions(context, id, { diff });
  return { data: { ...result, at: result.at / 1000 }, view: () => view(result, diff) };
}

function view({ id, project, task, runs, same, different }: Comparison, showsDiff: boolean): Drawing {
  const withChanges = runs.filter(({ changes }) => changes.length > 0);
  return [
    paragraph(t`${pathText(project)}: ${quoted(excerpt(task, 200))}`),
    runs.map(runView),
    lines([
      same.length > 0 && `Both changed alike: ${some(same)}`,
      different.length > 0 && `Both changed, and differently: ${some(different)}`,
    ]),
    !showsDiff && nextStep("Show the changed lines", secondOpinion, { show: id, diff: true }),
    withChanges.map(({ agent, label }) =>
      nextStep(`Take ${label}'s changes`, secondOpinion, { take: id, from: agent })
    ),
    nextStep("Delete both copies", secondOpinion, { discard: id }),
  ];
}

function runView(
  { agent, label, state, seconds, answer, error, changes, copy, left_out }: Comparison["runs"][number],
): Drawing {
  const duration = seconds !== undefined && ` after ${seconds} s`;
  return [
    group(
      paragraph(t`${toned("strong", agentText(agent))}: ${state}${duration}${onTerminal(t`, in ${pathText(copy)}`)}`),
      answer && markdown(answer),
      error && terminalPart(lines(error.split(/\r?\n/).map((line) => toned("bad", quoted(line))))),
      error && windowPart(paragraph(toned("bad", failedWith(`${label} ended with an error`, error)))),
    ),
    changes.length > 0 ? differencesView(`${label}'s changes:`, changes) : "It changed no file.",
    lines(leftOutNotes(left_out, "Not compared")),
  ];
}
