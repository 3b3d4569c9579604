import { BadInput, Exit } from "../../base/errors.ts";
import { looksAbsolute } from "../../base/spelling.ts";
import { count, shellWord } from "../../base/text.ts";
import { expandPath, realPath, typedFolder } from "../../base/typed_path.ts";
import { restoreSession } from "../../features/archive/restore.ts";
import { restoreAll } from "../../features/archive/restore_all.ts";
import { restoreProject, type Unmatched } from "../../features/archive/restore_project.ts";
import type { Handler, Output } from "../../frontends/cli/command.ts";
import { progressLine } from "../../frontends/cli/progress.ts";
import { offsiteSource } from "./offsite_source.ts";
import { arrow, putBackOutput } from "./report.ts";

export const restore: Handler = async (invocation) => {
  const { args, terminal } = invocation, [typed] = args.operands, context = await invocation.context();
  const [uuid, stamp, session] = ["uuid", "stamp", "session"].map((flag) => args.one(flag));
  using progress = progressLine(terminal);
  const options = {
    apply: args.has("apply"),
    steps: args.has("steps"),
    versions: args.has("versions"),
    progress,
    fetchLost: offsiteSource(context, progress),
  };
  if (args.has("all")) {
    if (typed ?? uuid ?? stamp ?? session) args.fail("--all takes no PATH, --uuid, --stamp or --session.");
    const map = args.pairs("map").map(([from, to]) => {
      if (!looksAbsolute(from)) throw new BadInput(`--map takes the old folder as a full path, not ${from}.`);
      return { from, to: realPath(expandPath(to, context)) };
    });
    const data = await restoreAll(context, { ...options, map });
    return putBackOutput(data, "restore", () => count(data.projects.length, "folder"));
  }
  if (args.has("map")) args.fail("--map goes with --all.");
  if (typed === undefined) {
    if (session === undefined || (uuid ?? stamp)) return args.fail("PATH is missing.");
    const data = await restoreSession(context, { ...options, session });
    return putBackOutput(data, "restore", (view) => data.sessions[0] ? view.path(data.sessions[0].folder) : session);
  }
  const data = await restoreProject(context, { ...options, folder: typedFolder(typed, context), uuid, stamp, session });
  if (data.status === "no-match") return unmatched(data);
  return putBackOutput(data, "restore", (view) => `${arrow(view, data.from, data.folder)} (backup ${data.stamp})`);
};

function unmatched(data: Unmatched): Output {
  const { folder, candidates, notes } = data;
  return {
    data,
    exit: Exit.failed,
    text: (view) =>
      candidates.length === 0
        ? view.paragraphs(
          `No backup looks like that of ${view.path(folder)}. aht backup --list shows all, and --uuid chooses one.`,
          notes,
        )
        : view.paragraphs(
          `No backup is known to be that of ${view.path(folder)}. These fit best:`,
          view.table(
            candidates.map(({ real_path, uuid, reasons }) => [view.path(real_path), uuid, reasons.join(", ")]),
            "  ",
          ),
          `To take the first: aht restore ${view.word(folder)} --uuid ${shellWord(candidates[0].uuid)} --apply`,
          notes,
        ),
  };
}
