import { Exit } from "../../base/errors.ts";
import { byteSize, count } from "../../base/text.ts";
import { ago } from "../../base/time.ts";
import { typedFolder } from "../../base/typed_path.ts";
import { bindHistory } from "../../features/orphans/bind.ts";
import { removeHistory } from "../../features/orphans/remove.ts";
import { showHistory } from "../../features/orphans/show.ts";
import { findUntidy, joins, type Untidy } from "../../features/orphans/tidy.ts";
import type { Context } from "../../projects/context.ts";
import type { Handler, Output } from "../../frontends/cli/command.ts";
import type { View } from "../../frontends/cli/view.ts";
import { labelOf } from "../tether/report.ts";
import { attachedOutput } from "./bind.ts";
import { matchOptions } from "./list.ts";
import { attachedLines, footnotes, matchLines, removedLines, summaryOf } from "./report.ts";

export const tidy: Handler = async (invocation) => {
  const { args, terminal } = invocation, apply = args.has("apply");
  const [key, uuid, unwanted] = ["show", "relink", "remove-history"].map((flag) => args.one(flag));
  if ([key, uuid, unwanted].filter((value) => value !== undefined).length > 1) {
    args.fail("Give only one of --show, --relink and --remove-history.");
  }
  if (args.has("relink") !== args.has("to")) args.fail("--relink and --to go together.");
  const context = await invocation.context(), now = context.now();
  if (key !== undefined) return await show(context, key);
  if (uuid !== undefined) {
    return attachedOutput(await bindHistory(context, [{ uuid, to: typedFolder(args.one("to")!, context) }], { apply }));
  }
  if (unwanted !== undefined) {
    const data = await removeHistory(context, unwanted, apply);
    return { data, exit: data.failed ? Exit.failed : Exit.done, text: (view) => removedLines(view, data, now) };
  }

  const look = () => findUntidy(context, matchOptions(args, context));
  let found = await look();
  if (terminal.isInteractive && !apply && !args.has("json") && found.orphans.length > 0) {
    const failed = await (await import("./walk.ts")).walkThrough(context, terminal, found);
    const left = await look(), { length } = left.orphans;
    const rest = length > 0
      ? `${count(length, "history is", "histories are")} still orphaned.`
      : "No history is orphaned.";
    return {
      data: left,
      exit: failed ? Exit.failed : Exit.done,
      text: (view) => view.paragraphs(otherLines(view, left), rest),
    };
  }
  const certain = apply ? joins(context, found.orphans) : [];
  const joined = certain.length > 0 ? await bindHistory(context, certain, { apply }) : undefined;
  if (joined) found = await look();
  return {
    data: { applied: apply, joined, ...found },
    exit: joined?.failed ? Exit.failed : Exit.done,
    text: (view) =>
      view.paragraphs(
        joined && attachedLines(view, joined),
        matchLines(view, found, now),
        otherLines(view, found),
        found.orphans.length > 0
          ? "Run a bind line above, or aht tidy on a terminal to be asked about each."
          : "No history is orphaned.",
      ),
  };
};

function otherLines(view: View, found: Untidy): string[] {
  const orphaned = new Set(found.orphans.map(({ uuid }) => uuid));
  const entries = [
    ...found.gone.filter(({ uuid }) => !orphaned.has(uuid)).map(({ real_path }) =>
      `${view.path(real_path)} is tracked and gone.`
    ),
    ...found.duplicates.map(({ real_path, uuids }) => `${view.path(real_path)} is tracked under ${uuids.length} ids.`),
  ];
  return view.paragraphs(
    entries.length > 0 && [...entries, "aht prune drops such entries. History stays."],
    footnotes(found),
  );
}

async function show(context: Context, key: string): Promise<Output> {
  const data = await showHistory(context, key), now = context.now();
  const rows = data.session_list.map(({ agent, session, updated, bytes, opening }) => [
    labelOf(agent),
    session,
    ago(updated * 1000, now),
    byteSize(bytes),
    opening ?? "",
  ]);
  return {
    data,
    text: (
      view,
    ) => [`${view.style("bold", view.path(data.orig_path))}  ${summaryOf(data, now)}`, ...view.table(rows, "  ")],
  };
}
