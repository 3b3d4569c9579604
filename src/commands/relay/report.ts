// What the commands that change a project's files print alike.
import { Exit } from "../../base/errors.ts";
import type { Difference } from "../../features/trees/describe.ts";
import type { Objections } from "../../features/trees/in_use.ts";
import type { Checkpoint } from "../../features/checkpoint/store.ts";
import type { View } from "../../frontends/cli/view.ts";

const LISTED = 200;
const COLOURS = { created: "green", deleted: "red", changed: "yellow" } as const;

/** A checkpoint as `--json` shows it. Its time is in seconds since 1970. */
export function describeCheckpoint(checkpoint: Checkpoint) {
  const { id, at, project, cause, agent = null, session = null, files, bytes, skipped, overtaken } = checkpoint;
  return { id, at: at / 1000, project, cause, agent, session, files, bytes, skipped, overtaken };
}

export function changeLines(view: View, changes: readonly Difference[]): string[] {
  const rows = changes.slice(0, LISTED).map(({ path, change, detail }) => [
    view.style(COLOURS[change], change),
    path + (detail ? view.style("dim", ` (${detail})`) : ""),
  ]);
  const rest = changes.length > LISTED ? [`  and ${changes.length - LISTED} more, which --json lists`] : [];
  return view.paragraphs(
    [...view.table(rows, "  "), ...rest],
    ...changes.map(({ diff }) =>
      diff &&
      textLines(diff).map((line) =>
        line[0] === "+" ? view.style("green", line) : line[0] === "-" ? view.style("red", line) : line
      )
    ),
  );
}

export function textLines(text: string): string[] {
  return text.trimEnd().replaceAll("\t", "    ").split(/\r?\n/);
}

export function objectionLines(view: View, { blockers, warnings }: Objections): string[] {
  return [...warnings.map((line) => view.style("yellow", line)), ...blockers.map((line) => view.style("red", line))];
}

export function exitFor({ blockers }: Objections): number {
  return blockers.length > 0 ? Exit.refused : Exit.done;
}

/** How a change to a project's files ends. `verb` completes "Run again with --apply to". */
export function outcomeLines(
  view: View,
  { blockers, operation, set_aside }: Objections & { operation?: string; set_aside?: string },
  verb: string,
  isComplete = true,
): string[] {
  if (blockers.length > 0) return ["Nothing changed."];
  if (!operation) return [`Nothing changed. Run again with --apply to ${verb}.`];
  return [
    `${isComplete ? "Done." : "Partly done: see above."}${
      set_aside ? ` What was there is set aside in ${view.path(set_aside)}.` : ""
    }`,
    `aht rollback ${operation} --apply takes this back.`,
  ];
}
