import { messageOf } from "../../base/errors.ts";
import { byteSize, count } from "../../base/text.ts";
import { typedFolder } from "../../base/typed_path.ts";
import { isCovered, takeCheckpoint } from "../../features/checkpoint/take.ts";
import { holdStart } from "../../features/checkpoint/waiting.ts";
import { whereaboutsOf } from "../../projects/whereabouts.ts";
import { overtakenWarning, some } from "../../features/trees/warnings.ts";
import type { Handler, Invocation, Output } from "../../frontends/cli/command.ts";
import { progressLine } from "../../frontends/cli/progress.ts";
import { describeCheckpoint } from "./report.ts";

export const checkpoint: Handler = async (invocation) => {
  const { args, terminal } = invocation;
  if (args.has("coverage")) return await showCoverage(invocation);
  for (const flag of ["max", "top"]) if (args.has(flag)) args.fail(`--${flag} goes with --coverage.`);
  const ticket = args.count("ticket");
  const release = ticket === undefined ? undefined : holdStart(whereaboutsOf(terminal.env, terminal.cwd), ticket);
  try {
    const output = await take(invocation, release);
    release?.();
    return output;
  } catch (error) {
    release?.(messageOf(error));
    throw error;
  }
};

async function take(invocation: Invocation, onRecorded?: () => void): Promise<Output> {
  const { args, terminal } = invocation;
  const context = await invocation.context();
  const folder = typedFolder(args.operands[0] ?? ".", context);
  const since = args.count("started");
  const session = args.one("session") || undefined;
  const start = args.one("start");
  if (start !== undefined && start !== "new" && start !== "resume") args.fail("--start takes new or resume.");
  if (since !== undefined && !isCovered(context, folder)) return { data: { ok: false }, text: () => [] };
  using progress = args.has("quiet") ? undefined : progressLine(terminal);
  const { checkpoint, added } = await takeCheckpoint(context, folder, {
    cause: since !== undefined || session ? "session" : "manual",
    agent: args.one("agent"),
    session,
    resumed: start === undefined ? undefined : start === "resume",
    since,
    progress,
    onRecorded,
  }).catch((error) => {
    // Not every agent shows a hook's messages.
    if (since !== undefined) context.log.write("warn", `No checkpoint was taken: ${messageOf(error)}`);
    throw error;
  });
  const { id, project, files, bytes, skipped, overtaken } = checkpoint;
  return {
    data: { ok: true, ...describeCheckpoint(checkpoint), added_bytes: added },
    text: (view) => [
      ...args.has("quiet") ? [] : [
        `Checkpoint ${id} of ${view.path(project)}: ${count(files, "file")}, ${byteSize(bytes)}. ` +
        `It takes ${byteSize(added)} more room.`,
      ],
      ...skipped.length > 0 ? [`Could not be recorded: ${some(skipped)}.`] : [],
      ...overtaken.length > 0 ? [view.style("yellow", overtakenWarning(overtaken))] : [],
    ],
  };
}

const showCoverage: Handler = async (invocation) => {
  const { args, terminal } = invocation, context = await invocation.context(), [typed] = args.operands;
  const { coverage } = await import("../../features/checkpoint/coverage.ts");
  using progress = progressLine(terminal);
  const top = args.count("top") ?? 15, folder = typed === undefined ? undefined : typedFolder(typed, context);
  const result = await coverage(context, { folder, maxFiles: args.count("max"), progress });
  const shown = result.cut_off.slice(0, top), more = result.cut_off.length - shown.length;
  return {
    data: { ...result, enabled: context.settings.checkpoints, cut_off: shown },
    text: (view) =>
      view.paragraphs(
        `Within ${result.max_files} files and ${result.max_mb} MB: ${result.covered} of ${
          count(result.projects, "project")
        }.`,
        ...shown.map(({ project, files, bytes, reason, biggest }) => [
          `${view.style("bold", view.path(project))} has ${reason}: ${count(files, "file")}, ${byteSize(bytes)}`,
          ...view.table(
            biggest.map(({ folder, files, bytes }) => [folder, count(files, "file"), byteSize(bytes)]),
            "  ",
          ),
        ]),
        more > 0 && `And ${more} more, which a higher --top shows.`,
        shown.length > 0 && "To leave a folder out, add its name to the setting checkpoint_excludes.",
        !context.settings.checkpoints && "Checkpoints are off. aht config --set checkpoints=true turns them on.",
      ),
  };
};
