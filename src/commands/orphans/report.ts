import { count } from "../../base/text.ts";
import { ago } from "../../base/time.ts";
import type { Fix } from "../../features/orphans/ancestors.ts";
import type { Attached } from "../../features/orphans/bind.ts";
import type { Candidate } from "../../features/orphans/evidence.ts";
import type { Orphan } from "../../features/orphans/find.ts";
import type { Orphans } from "../../features/orphans/match.ts";
import type { Removed } from "../../features/orphans/remove.ts";
import type { View } from "../../frontends/cli/view.ts";
import { closingLine, historyLines, labelOf, remarkLines } from "../tether/report.ts";

/** A candidate far behind the best is only noise to a reader. */
const WORTH_SHOWING = 0.4, MEMBERS_LISTED = 8;

const WORDS: Record<string, string> = {
  files: "has $ files",
  "only-here": "$ found nowhere else",
  content: "same text in $",
  "git-remote": "same remote",
  "git-commit": "has commit $",
  "git-branch": "has branch $",
  "leaf-name": "same name",
  "similar-name": "similar name",
  "old-enough": "",
  "exact-encode": "same store name",
  "same-sessions": "has copies of the sessions",
  "same-folder": "the sessions name it",
  "own-history": "was in use at the same time",
  "moved-with-ancestor": "moved with its neighbours",
  "worktree-of": "the worktree's main checkout",
  "fits-another": "fits another history better",
  marker: "is the tracked project",
  lineage: "aht moved the rest there",
  parent: "the repository around it",
};

export function reasonsOf({ reasons }: Candidate): string {
  return reasons.map((reason) => {
    const [name, value] = reason.split(/ (.*)/s);
    return WORDS[name]?.replace("$", () => value.replace(/^(\d+)\/(\d+)$/, "$1 of $2")) ?? reason;
  }).filter(Boolean).join(", ");
}

export function likely({ candidates }: Orphan): Candidate[] {
  return candidates.filter(({ score }) => score >= candidates[0].score * WORTH_SHOWING);
}

export function summaryOf(orphan: Orphan, now: number): string {
  const { sessions, states, agents, last_activity, kind, disk_absent, orig_exists } = orphan;
  const split = orig_exists ? "filed where the agent does not look" : "left behind by a move";
  return [
    [...sessions > 0 ? [count(sessions, "session")] : [], ...states].join(", "),
    agents.map(labelOf).join(", "),
    last_activity && ago(last_activity * 1000, now),
    kind === "split" && split,
    kind === "worktree" && "a removed worktree",
    disk_absent && "its disk may be unplugged",
  ].filter(Boolean).join(" · ");
}

function bindCommand(view: View, from: string, to: string): string {
  return `  aht bind --from ${view.word(from)} --to ${view.word(to)} --apply`;
}

export function orphanLines(view: View, orphan: Orphan, now: number): string[] {
  const { orig_path, candidates: [best] } = orphan;
  const rows = likely(orphan).map((
    one,
  ) => [one.score.toFixed(1), view.path(one.path), view.style("dim", reasonsOf(one))]);
  return [
    `${view.style("bold", view.path(orig_path))}  ${summaryOf(orphan, now)}`,
    ...best ? [...view.table(rows, "  "), bindCommand(view, orig_path, best.path)] : ["  No folder looks like it."],
  ];
}

export function fixLines(view: View, { from, to, orphans, sessions }: Fix): string[] {
  const names = orphans.slice(0, MEMBERS_LISTED).map((path) => path.slice(from.length + 1) || "the folder itself");
  return [
    `${view.style("bold", view.path(from))} seems to have become ${view.style("bold", view.path(to))}`,
    `  ${count(orphans.length, "folder")} with ${count(sessions, "session")}: ${names.join(", ")}${
      orphans.length > names.length ? ", …" : ""
    }`,
  ];
}

/** Each common cause once, then the orphans that none accounts for. */
export function matchLines(view: View, { orphans, fixes }: Orphans, now: number): string[] {
  const fixed = new Set(fixes.flatMap(({ orphans }) => orphans));
  return view.paragraphs(
    ...fixes.map((fix) => [...fixLines(view, fix), bindCommand(view, fix.from, fix.to)]),
    ...orphans.filter(({ orig_path }) => !fixed.has(orig_path)).map((orphan) => orphanLines(view, orphan, now)),
  );
}

export function footnotes({ unplaced, notes }: Orphans): string[] {
  const hint = "aht orphans --json has the ids for aht bind --session.";
  return [
    ...unplaced.length > 0 ? [`The folder of ${count(unplaced.length, "session")} is unknown. ${hint}`] : [],
    ...notes,
  ];
}

export function attachedLines(view: View, result: Attached): string[] {
  const { bound, applied, failed, reversible } = result;
  const heading = (from: string, to: string) => from === to ? view.path(to) : `${view.path(from)} → ${view.path(to)}`;
  return view.paragraphs(
    ...bound.map(({ from, to, agents }) => historyLines(view, heading(from, to), agents)),
    remarkLines(view, result),
    bound.length === 0
      ? "There is nothing to move."
      : applied
      ? closingLine(bound.flatMap(({ agents }) => agents), failed, reversible)
      : "Nothing changed. Run again with --apply to attach it.",
  );
}

export function removedLines(
  view: View,
  { removed, applied, trashed, kept_at, notes }: Removed,
  now: number,
): string[] {
  return view.paragraphs(
    `${view.style("bold", view.path(removed.orig_path))}  ${summaryOf(removed, now)}`,
    notes,
    !applied && "Nothing changed. Run again with --apply to move this history to the Trash.",
    trashed && `It is in the Trash, as "${trashed}".`,
    kept_at && `Nothing was deleted. What was taken out of the stores is in ${view.path(kept_at)}.`,
  );
}
