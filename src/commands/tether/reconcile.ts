import { Exit } from "../../base/errors.ts";
import { count } from "../../base/text.ts";
import { expandPath, realPath, typedFolder } from "../../base/typed_path.ts";
import * as tether from "../../features/tether/reconcile.ts";
import type { Handler } from "../../frontends/cli/command.ts";
import type { View } from "../../frontends/cli/view.ts";
import { exitOf, followedLines, nextStep } from "./report.ts";

export const reconcile: Handler = async (invocation) => {
  const { args } = invocation, context = await invocation.context();
  const given = ["moves", "copies", "news"].filter((name) => args.has(name)).map((name) => [name, args.one(name)]);
  const apply = ["apply", "notify", "clear-declines"].some((flag) => args.has(flag)) || given.length > 0;
  const base = args.has("apply") || !apply
    ? tether.APPLY_ALL
    : args.has("notify")
    ? tether.configuredPolicies(context)
    : tether.IGNORE_ALL;
  const policies: tether.Policies = { ...base, ...Object.fromEntries(given) };
  const result = await tether.reconcile(context, {
    apply,
    policies,
    overrideDeclines: args.has("apply") || !apply,
    clearDeclines: args.has("clear-declines"),
    only: args.has("only") ? args.all("only").map((path) => realPath(expandPath(path, context))) : undefined,
    search: args.has("roots") ? { roots: args.all("roots").map((path) => typedFolder(path, context)) } : undefined,
    steps: args.has("steps"),
  });

  const { findings, followed } = result,
    shown = <T extends { within?: string }>(moves: T[]) => moves.filter(({ within }) => !within);
  const [appliedMoves, appliedCopies] = apply ? [shown(followed.moves), followed.copies] : [[], []];
  const planned = (uuid: string) => followed.moves.find((move) => move.uuid === uuid)?.agents;
  return {
    jsonWhenPiped: true,
    exit: apply ? exitOf(followed) : Exit.done,
    data: {
      applied: apply,
      operation: followed.operation ?? null,
      policies: apply ? policies : tether.IGNORE_ALL,
      asked: result.asked,
      did_moves: appliedMoves.length > 0,
      did_copies: appliedCopies.length > 0,
      copy_choice: apply ? result.copyChoice : null,
      declined_moves: result.declinedCount,
      moves: shown(findings.moves).map(({ uuid, from, to }) => ({ uuid, from, to, agents: planned(uuid) })),
      copies: findings.copies,
      news: findings.news,
      missing: findings.missing,
      unreachable: findings.unreachable,
      applied_moves: appliedMoves,
      applied_copies: appliedCopies,
      continued: followed.continued,
      conflicts: followed.conflicts,
      kept: followed.kept,
      notes: followed.notes,
      steps: followed.steps,
    },
    text: (view) => text(view, result, apply),
  };
};

function text(view: View, { findings, followed, declinedEarlier }: tether.Reconciled, apply: boolean): string[] {
  const handled = new Set([...followed.moves, ...followed.conflicts].map(({ uuid }) => uuid));
  const declined = new Set([...followed.declined, ...declinedEarlier].map(({ uuid }) => uuid));
  const left = [
    ...findings.moves.filter(({ uuid, within }) => !within && !handled.has(uuid)).map(({ uuid, from, to }) =>
      `${view.path(from)} → ${view.path(to)}: ${declined.has(uuid) ? "declined" : "not relinked"}`
    ),
    ...findings.copies.filter(({ copy_path }) => !followed.copies.some((copy) => copy.copy_path === copy_path))
      .map(({ src, copy_path }) => `${view.path(copy_path)} is a copy of ${view.path(src)}: left as it is`),
  ];
  const acts = followed.moves.length + followed.copies.length + followed.continued.length + followed.tracked.length > 0;
  const lines = view.paragraphs(
    followedLines(view, followed),
    followed.tracked.map(({ path }) => `${apply ? "Now tracking" : "Not tracked yet:"} ${view.path(path)}`),
    left.length > 0 && [...left, "aht reconcile --apply takes the history along."],
    findings.unreachable.map(({ real_path, found_at }) =>
      `${view.path(real_path)} cannot be reached${
        found_at ? `, so it is open whether ${view.path(found_at)} is a move or a copy` : ""
      }.`
    ),
    findings.missing.length > 0 && [
      `${count(findings.missing.length, "tracked folder was", "tracked folders were")} not found:`,
      ...findings.missing.map(({ real_path }) => `  ${view.path(real_path)}`),
      "aht reconcile --roots FOLDER looks elsewhere, and aht prune drops what is gone.",
    ],
    acts && (apply ? nextStep(followed) : "Nothing changed. Run again with --apply to relink."),
  );
  if (lines.length > 0) return lines;
  return [
    findings.present.length > 0
      ? "Every tracked folder is where its history is."
      : "No folder is tracked yet. Run aht adopt.",
  ];
}
