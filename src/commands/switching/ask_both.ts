import { typedFolder } from "../../base/typed_path.ts";
import { askBoth, planOpinion, type Request, unaskedWarning } from "../../features/second_opinions/ask_both.ts";
import { paragraph, pathText, t } from "../contract/blocks.ts";
import { type Call, change } from "../contract/work.ts";
import { comparisonReport } from "./comparison.ts";
import { secondOpinion } from "./specs.ts";

export const askTwoAgents = change(secondOpinion, {
  verb: "start them",
  actsAtOnce: () => true,
  irreversible: "The tokens are spent, and the project is as it was. aht second-opinion --discard deletes the copies.",
  locksItself: true,
  async plan(call) {
    const { context, input } = call;
    const data = await planOpinion(context, input.path ?? typedFolder(".", context), requestOf(call));
    const both = data.agents.map(({ label }) => label).join(" and ");
    const warnings = data.agents.filter(({ runs_commands_unasked }) => runs_commands_unasked).map(unaskedWarning);
    return {
      data,
      effects: { changes: [data], warnings },
      view: () => paragraph(t`${both} get the task, each in a copy of ${pathText(data.project)}. This spends tokens.`),
    };
  },
  async apply(call, { project }) {
    const { context, input } = call;
    const id = await askBoth(context, project, requestOf(call));
    const report = await comparisonReport(context, id, input.diff);
    const { done = [], failed = [] } = Object.groupBy(
      report.data.runs,
      ({ state }) => state === "done" ? "done" : "failed",
    );
    const effects = {
      changes: done.map(({ agent }) => agent),
      failures: failed.map(({ label }) => `${label} did not finish the task.`),
    };
    return { ...report, effects, title: `Second opinion ${id} on ${project}` };
  },
});

function requestOf({ input, terminal }: Call<typeof secondOpinion>): Request {
  return { task: input.task!, agents: input.agents?.split(/[,\s]+/).filter(Boolean), tell: terminal?.say };
}
