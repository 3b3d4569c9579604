import { typedFolder } from "../../base/typed_path.ts";
import { switchAgent, type Switched } from "../../features/relay/switch.ts";
import type { Handler } from "../../frontends/cli/command.ts";
import { progressLine } from "../../frontends/cli/progress.ts";
import type { View } from "../../frontends/cli/view.ts";
import { exitFor, objectionLines } from "./report.ts";

export const switchCommand: Handler = async (invocation) => {
  const { args, terminal } = invocation, context = await invocation.context();
  if (args.has("at-limit")) {
    const switched = await (await import("../../features/relay/at_limit.ts")).offerAtLimits(context);
    return { data: { switched }, text: (view) => view.paragraphs(...switched.map((one) => linesOf(view, one))) };
  }
  const to = args.one("to") ?? args.fail("--to is missing: name the agent that is to go on, such as codex.");
  using progress = progressLine(terminal);
  const result = await switchAgent(context, typedFolder(args.operands[0] ?? ".", context), {
    to,
    session: args.one("session"),
    window: !args.has("no-window"),
    apply: args.has("apply"),
    progress,
  });
  return { data: result, exit: exitFor(result), text: (view) => linesOf(view, result) };
};

function linesOf(view: View, result: Switched): string[] {
  const { applied, from, to, summary, terminal, checkpoint, prompt_by, blockers } = result;
  const paste = `  Read ${summary} and go on with that work.`;
  return view.paragraphs(
    [
      `${view.path(result.project)}: ${from.label} → ${to.label}`,
      ...view.table([
        ["Session", `${from.session}  ${from.title ?? ""}`],
        ["Summary", view.path(summary)],
        ...checkpoint ? [["Checkpoint", `${checkpoint}, for aht undo`]] : [],
      ], "  "),
    ],
    objectionLines(view, result),
    !applied && `Nothing changed.${blockers.length > 0 ? "" : ` Run again with --apply to start ${to.label}.`}`,
    applied && (terminal ? `${to.label} is starting in ${terminal}.` : [`Start ${to.label} with:`, `  ${result.line}`]),
    applied && prompt_by === "hook" && [
      `${to.label} takes no prompt as it starts. aht's hook gives it the summary, so just tell it to go on.`,
      "If the hook is not installed (aht install), tell it:",
      paste,
    ],
    applied && prompt_by === "user" && [`${to.label} takes no prompt as it starts. Tell it:`, paste],
  );
}
