import { basename } from "node:path";
import { typedFolder } from "../../base/typed_path.ts";
import { rulesIn } from "../../features/insight/rules.ts";
import { type Unified, unify } from "../../features/insight/unify.ts";
import { shownPath } from "../../features/insight/user_files.ts";
import type { Handler } from "../../frontends/cli/command.ts";
import type { View } from "../../frontends/cli/view.ts";
import { exitOf, requireWith } from "./flags.ts";

const ACTIONS = {
  write: "holds the rules",
  import: "only imports AGENTS.md",
  remove: "goes, since its agent reads AGENTS.md",
};

export const rules: Handler = async (invocation) => {
  const { args } = invocation, context = await invocation.context();
  requireWith(args, "unify", "apply", "prefer");
  const folder = typedFolder(args.operands[0] ?? context.cwd, context);
  if (args.has("unify")) {
    const data = await unify(context, folder, { prefer: args.one("prefer")?.toLowerCase(), apply: args.has("apply") });
    return { data: { folder, ...data }, exit: exitOf(data), text: (view) => unifyLines(view, data) };
  }
  const agents = await rulesIn(context, folder), inUse = agents.filter(({ in_use }) => in_use);
  const shown = inUse.length > 0 ? inUse : agents;
  const names = (paths: string[]) => paths.map((path) => shownPath(context, folder, path)).join(", ");
  return {
    data: { folder, agents },
    text: (view) =>
      view.paragraphs(
        view.table(shown.map(({ label, files, global, ignores }) => [
          label,
          names(files) || view.style("dim", "nothing here"),
          view.style("dim", global.length > 0 ? `and ${names(global)}` : ""),
          view.style("yellow", ignores.length > 0 ? `ignores ${names(ignores)}` : ""),
        ])),
        agents.every(({ files }) => files.length === 0)
          ? `${view.path(folder)} has no instruction files. Write an AGENTS.md, which most agents read.`
          : shown.some(({ ignores }) => ignores.length > 0) &&
            `aht rules ${view.word(folder)} --unify makes AGENTS.md the one set.`,
      ),
  };
};

function unifyLines(view: View, { applied, changes, blockers, warnings, backup }: Unified): string[] {
  if (blockers.length > 0) return view.paragraphs(blockers, "Nothing changed.");
  return view.paragraphs(
    view.table(changes.map(({ path, action }) => [basename(path), ACTIONS[action]])),
    warnings,
    changes.length === 0
      ? "AGENTS.md is already the one set."
      : applied
      ? `AGENTS.md is now the one set.${backup ? ` The earlier files are in ${view.path(backup)}.` : ""}`
      : "Nothing changed. Run again with --apply to unify them.",
  );
}
