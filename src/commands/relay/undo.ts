import { byteSize, count } from "../../base/text.ts";
import { ago } from "../../base/time.ts";
import { expandPath, realPath } from "../../base/typed_path.ts";
import type { Checkpoint } from "../../features/checkpoint/store.ts";
import { checkpointsAround, undo as undoTo } from "../../features/checkpoint/undo.ts";
import type { Context } from "../../projects/context.ts";
import type { Handler, Output } from "../../frontends/cli/command.ts";
import { changeLines, describeCheckpoint, exitFor, objectionLines, outcomeLines } from "./report.ts";

export const undo: Handler = async (invocation) => {
  const { args } = invocation, context = await invocation.context();
  for (const [one, other] of [["checkpoint", "session"], ["list", "apply"]]) {
    if (args.has(one) && args.has(other)) args.fail(`Give --${one} or --${other}, not both.`);
  }
  const path = realPath(expandPath(args.operands[0] ?? ".", context));
  if (args.has("list")) return listing(context, path);
  const result = await undoTo(context, path, {
    checkpoint: args.one("checkpoint"),
    session: args.one("session"),
    diff: args.has("diff"),
    apply: args.has("apply"),
  });
  const { checkpoint, changes } = result;
  const since = `checkpoint ${checkpoint.id} (${ago(checkpoint.at, context.now())}, ${occasionOf(checkpoint)})`;
  return {
    data: { ...result, checkpoint: describeCheckpoint(checkpoint) },
    exit: exitFor(result),
    text: (view) =>
      changes.length === 0
        ? view.paragraphs(
          `Nothing in ${view.path(path)} differs from ${since}. aht undo --list shows the others.`,
          objectionLines(view, result),
        )
        : view.paragraphs(
          [`In ${view.path(result.project)}, since ${since}:`, ...changeLines(view, changes)],
          objectionLines(view, result),
          outcomeLines(view, result, "undo this"),
        ),
  };
};

function occasionOf({ cause, agent, session }: Checkpoint): string {
  if (cause === "manual") return "taken by hand";
  if (cause === "switch") return `switch to ${agent}`;
  return session ? `start of ${agent ? `${agent} ` : ""}session ${session.slice(0, 13)}` : "start of a session";
}

function listing(context: Context, path: string): Output {
  const { project = path, checkpoints = [], store } = checkpointsAround(context, path) ?? {};
  const missed = store?.label?.cut_off?.reason, warnings = missed ? [`The latest one was not taken. ${missed}`] : [];
  return {
    data: { project, checkpoints: checkpoints.map(describeCheckpoint), warnings },
    text: (view) =>
      view.paragraphs(
        view.table(checkpoints.map((checkpoint) => [
          checkpoint.id,
          view.style("dim", ago(checkpoint.at, context.now())),
          occasionOf(checkpoint),
          `${count(checkpoint.files, "file")}, ${byteSize(checkpoint.bytes)}`,
          checkpoint.overtaken.length > 0 ? view.style("yellow", "overtaken by edits") : "",
        ])),
        warnings,
        checkpoints.length > 0
          ? `aht undo ${view.word(project)} --checkpoint ID shows what differs from one.`
          : `There is no checkpoint of ${view.path(path)}.`,
      ),
  };
}
