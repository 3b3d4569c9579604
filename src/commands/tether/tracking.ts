import { Exit } from "../../base/errors.ts";
import { count } from "../../base/text.ts";
import { expandPath, realPath, typedFolder } from "../../base/typed_path.ts";
import * as tracking from "../../features/tether/track.ts";
import * as untracking from "../../features/tether/untrack.ts";
import type { Handler } from "../../frontends/cli/command.ts";
import { labelOf } from "./report.ts";

const dryRun = (what: string): string => `Nothing changed. Run again with --apply to ${what}.`;

export const adopt: Handler = async (invocation) => {
  const { args } = invocation, context = await invocation.context();
  const folders = (flag: string) =>
    args.has(flag) ? args.all(flag).map((path) => typedFolder(path, context)) : undefined;
  const result = await tracking.adopt(context, {
    apply: args.has("apply"),
    roots: folders("roots"),
    only: folders("only"),
  });
  const { planned, already, failed, orphans, moved_or_copied } = result;
  const nothing = already > 0
    ? `Nothing new: ${count(already, "folder is", "folders are")} tracked already.`
    : "No folder with agent history was found. aht backends shows where aht looked.";
  const done = `Now tracking ${count(planned.length, "folder")}. After a move or a copy, run aht reconcile.`;
  return {
    data: result,
    exit: failed.length > 0 ? Exit.failed : Exit.done,
    text: (view) =>
      view.paragraphs(
        view.table(
          planned.map((
            { real, stores, sessions },
          ) => [view.path(real), count(sessions, "session"), Object.keys(stores).map(labelOf).join(", ")]),
        ),
        failed.map(({ real, error }) => `${view.style("red", "Not tracked:")} ${view.path(real)}: ${error}`),
        moved_or_copied.map((path) => `${view.path(path)} is a moved or copied project. Run aht reconcile.`),
        result.notes,
        orphans > 0 &&
          `${count(orphans, "folder")} with history no longer ${
            orphans === 1 ? "exists" : "exist"
          }. See aht orphans --match.`,
        planned.length === 0
          ? failed.length === 0 && nothing
          : result.applied
          ? done
          : dryRun(`track ${planned.length === 1 ? "it" : "them"}`),
      ),
  };
};

export const tag: Handler = async (invocation) => {
  const { args } = invocation, context = await invocation.context();
  const result = await tracking.tag(context, typedFolder(args.operands[0], context), args.has("apply"));
  return {
    data: result,
    text(view) {
      const path = view.path(result.real);
      if (result.status === "already") return [`${path} is tracked already.`];
      return result.applied ? [`Now tracking ${path}.`] : [`${path} is not tracked yet.`, "", dryRun("track it")];
    },
  };
};

export const forget: Handler = async (invocation) => {
  const { args } = invocation, context = await invocation.context(), [typed] = args.operands, uuid = args.one("uuid");
  if ((typed === undefined) === (uuid === undefined)) args.fail("Name the project either by its PATH or with --uuid.");
  const path = typed === undefined ? undefined : realPath(expandPath(typed, context));
  const result = await untracking.forget(context, {
    apply: args.has("apply"),
    uuid,
    path,
    removeMarker: args.has("remove-marker"),
  });
  return {
    data: result,
    text(view) {
      const folder = view.path(result.real_path), marker = result.marker_removed ? ", and its marker removed" : "";
      return result.applied
        ? [`${folder} is forgotten${marker}. Its history stays, and aht tag tracks it again.`]
        : [`${folder} would be forgotten${marker}. Its history would stay.`, "", dryRun("forget it")];
    },
  };
};

export const prune: Handler = async (invocation) => {
  const result = await untracking.prune(await invocation.context(), invocation.args.has("apply")), { pruned } = result;
  const reasons = { gone: "is gone", duplicate: "is another project's now" };
  return {
    data: result,
    text: (view) =>
      view.paragraphs(
        pruned.map(({ real_path, reason }) => `${view.path(real_path)} ${reasons[reason]}`),
        [
          ...result.moved.map(({ from, to }) =>
            `Kept: ${view.path(from)} has moved to ${view.path(to)}. Run aht reconcile.`
          ),
          ...result.unreachable.map(({ real_path }) => `Kept: ${view.path(real_path)} cannot be reached.`),
        ],
        pruned.length === 0
          ? "Nothing to prune."
          : result.applied
          ? `Dropped ${count(pruned.length, "entry", "entries")}. The history stays.`
          : dryRun("stop tracking what is listed"),
      ),
  };
};
