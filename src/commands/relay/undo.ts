import { byteSize, count } from "../../base/text.ts";
import { ago } from "../../base/time.ts";
import { expandPath, realPath } from "../../base/typed_path.ts";
import type { Checkpoint } from "../../features/checkpoint/store.ts";
import { recordedAround } from "../../features/checkpoint/project.ts";
import { undo as undoTo, type Undone } from "../../features/checkpoint/undo.ts";
import type { Context } from "../../projects/context.ts";
import type { Handler, Output } from "../../frontends/cli/command.ts";
import type { View } from "../../frontends/cli/view.ts";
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
    all: args.has("all"),
    diff: args.has("diff"),
    apply: args.has("apply"),
  });
  return {
    data: { ...result, checkpoint: describeCheckpoint(result.checkpoint) },
    exit: exitFor(result),
    text: (view) => report(view, result, path, context.now()),
  };
};

function report(view: View, result: Undone, path: string, now: number): string[] {
  const { checkpoint, session, changes, later, not_restored } = result;
  const since = `checkpoint ${checkpoint.id} (${ago(checkpoint.at, now)}, ${occasionOf(checkpoint)})`;
  const by = session ? `by ${session.agent ? `${session.agent} ` : ""}session ${session.id.slice(0, 13)} ` : "";
  const left = later.length > 0 &&
    ["Changed outside the session, and left unless you add --all:", ...changeLines(view, later)];
  if (changes.length === 0 && result.blockers.length > 0) {
    return view.paragraphs(objectionLines(view, result), outcomeLines(view, result, "undo this"));
  }
  if (changes.length === 0) {
    const finding = later.length + not_restored.length > 0
      ? `There is no change of a session to take back in ${view.path(path)} since ${since}.`
      : `Nothing that is recorded of ${view.path(path)} differs from ${since}.`;
    return view.paragraphs(`${finding} aht undo --list shows the others.`, left, objectionLines(view, result));
  }
  return view.paragraphs(
    [`In ${view.path(result.project)}, ${by}since ${since}:`, ...changeLines(view, changes)],
    left,
    objectionLines(view, result),
    outcomeLines(view, result, "undo this", not_restored.length === 0),
  );
}

function occasionOf({ cause, agent, session }: Checkpoint): string {
  if (cause === "manual") return "taken by hand";
  if (cause === "switch") return `switch to ${agent}`;
  return session ? `start of ${agent ? `${agent} ` : ""}session ${session.slice(0, 13)}` : "start of a session";
}

function listing(context: Context, path: string): Output {
  const { project = path, checkpoints = [], store } = recordedAround(context, path) ?? {};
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
