import { count } from "../../base/text.ts";
import { typedFolder } from "../../base/typed_path.ts";
import { listOrphans, type MatchOptions, suggestMatches as suggest } from "../../features/orphans/match.ts";
import type { Context } from "../../projects/context.ts";
import type { Arguments } from "../../frontends/cli/arguments.ts";
import type { Handler } from "../../frontends/cli/command.ts";
import { footnotes, matchLines, orphanLines, summaryOf } from "./report.ts";

export function matchOptions(args: Arguments, context: Context): MatchOptions {
  const roots = args.has("roots") ? args.all("roots").map((root) => typedFolder(root, context)) : undefined;
  return { roots, limit: args.count("limit") };
}

export const orphans: Handler = async (invocation) => {
  const { args } = invocation, context = await invocation.context(), options = matchOptions(args, context);
  const match = args.has("match"), result = await listOrphans(context, match ? options : undefined);
  const { length } = result.orphans, now = context.now();
  const next = match
    ? "Nothing changed. Run a bind line above, or aht tidy to be asked about each."
    : `${count(length, "history is", "histories are")} orphaned. aht orphans --match looks for the folders.`;
  return {
    data: result,
    text: (view) =>
      view.paragraphs(
        match
          ? matchLines(view, result, now)
          : view.table(result.orphans.map((orphan) => [view.path(orphan.orig_path), summaryOf(orphan, now)])),
        footnotes(result),
        length > 0 ? next : "No history is orphaned.",
      ),
  };
};

export const suggestMatches: Handler = async (invocation) => {
  const { args } = invocation, store = args.one("store") ?? args.fail("--store is missing.");
  const context = await invocation.context(), result = await suggest(context, store, matchOptions(args, context));
  return {
    data: result,
    jsonWhenPiped: true,
    text: (view) => view.paragraphs(orphanLines(view, result, context.now()), result.notes),
  };
};
