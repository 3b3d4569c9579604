import { Failure } from "../../base/errors.ts";
import { count, shellWord } from "../../base/text.ts";
import { ago } from "../../base/time.ts";
import { type ChangedFile, type Changes, changesOf, describeFile } from "../../features/insight/changes/changes.ts";
import type { Diff } from "../../features/insight/changes/diff.ts";
import type { Reverted } from "../../features/insight/changes/revert.ts";
import { shownPath } from "../../features/insight/user_files.ts";
import { describeSession, shortIds } from "../../features/ledger/sessions.ts";
import type { Handler } from "../../frontends/cli/command.ts";
import type { View } from "../../frontends/cli/view.ts";
import { fromLedger } from "../ledger/query.ts";
import { oneSessionFilter, requireWith } from "./flags.ts";

const STATUS = { created: "created", modified: "modified", deleted: "deleted", gone: "created and deleted" };

type ShownFile = ChangedFile & Partial<Diff>;

export const changes: Handler = async (invocation) => {
  const { args } = invocation, context = await invocation.context(), file = args.one("revert");
  requireWith(args, "revert", "apply");
  const filter = oneSessionFilter(args, context.cwd);
  const { found, id } = await fromLedger(invocation, async (ledger) => {
    const found = await changesOf(ledger, filter, args.one("session"));
    return { found, id: found && shortIds(ledger)(found.session.id) };
  });
  if (!found) {
    const none = (where: string) =>
      `No session in ${where} has edited a file. Changes made by shell commands are not on record; try git status.`;
    if (file !== undefined) throw new Failure(none(filter.project!));
    return { data: { session: null, files: [] }, text: (view) => [none(view.path(filter.project!))] };
  }
  const shown = (path: string) => shownPath(context, found.project, path);
  if (file !== undefined) {
    const options = { file, apply: args.has("apply"), outside: args.has("all") };
    const { revert } = await import("../../features/insight/changes/revert.ts");
    const data = await revert(context, found, options);
    return { data: { session: found.session.id, ...data }, text: (view) => revertLines(view, data, id!) };
  }
  const diffs = args.has("diff") || args.has("against-today")
    ? await import("../../features/insight/changes/diff.ts")
    : undefined;
  const diffOf = args.has("against-today") ? diffs?.diffToToday : diffs?.sessionDiff;
  const files = found.files.filter(({ outside }) => !outside || args.has("all"))
    .map((file): ShownFile => ({ ...describeFile(file), ...diffOf?.(shown(file.path), file) }));
  const hidden = found.files.length - files.length;
  return {
    data: { ...describeSession(found.session), files, outside_hidden: hidden },
    text: (view) =>
      view.paragraphs(
        heading(view, found, id!, context.now()),
        view.table(files.map((file) => fileCells(view, file, shown)), "  "),
        ...files.map(({ diff }) => diff ? diffLines(view, diff) : []),
        found.files.length === 0 && "It edited no file. Changes made by shell commands are not on record.",
        hidden > 0 && `${count(hidden, "file")} outside the project; --all shows ${hidden > 1 ? "them" : "it"}.`,
        files.length > 0 && view.style(
          "dim",
          `${diffs ? "" : "--diff shows what it did. "}aht changes --session ${
            shellWord(id!)
          } --revert FILE puts one back.`,
        ),
      ),
  };
};

function heading(view: View, { session, project }: Changes, id: string, now: number): string[] {
  const facts = [session.listing.keeper.agent.label, view.path(project), ago(session.ended, now), id];
  return [view.style("bold", session.title ?? "(untitled)"), view.style("dim", facts.join(" · "))];
}

function fileCells(view: View, file: ShownFile, shown: (path: string) => string): string[] {
  const { path, status, renamed_from, changed_since, exists, diff, why } = file;
  const facts = [diff && sizeOf(diff), why && (diff ? why : `no diff: ${why}`)];
  return [
    renamed_from ? "renamed" : diff === "" && status === "modified" ? "as before" : STATUS[status],
    renamed_from ? `${shown(renamed_from)} → ${shown(path)}` : shown(path),
    changed_since ? view.style("yellow", exists ? "changed since" : "deleted since") : "",
    view.style("dim", facts.filter(Boolean).join("; ")),
  ];
}

function sizeOf(diff: string): string {
  const lines = diff.split("\n").slice(2);
  return ["+", "-"].map((sign) => sign + lines.filter((line) => line[0] === sign).length).join(" ");
}

function diffLines(view: View, diff: string): string[] {
  return diff.trimEnd().replaceAll("\t", "    ").split(/\r?\n/).map((line, i) => {
    const style = i < 2 ? "bold" : ({ "+": "green", "-": "red", "@": "dim" } as const)[line[0]];
    return style ? view.style(style, line) : line;
  });
}

function revertLines(view: View, reverted: Reverted, id: string): string[] {
  const { applied, action, kept_at, takes_later_work, later_diff } = reverted;
  const file = view.path(reverted.path);
  if (action === "none") return [`${file} is already as it was before the session ${id}.`];
  const warning = takes_later_work && [
    view.style(
      "yellow",
      `It has later changes that this session's edits did not make. They ${applied ? "went" : "would go"} too.`,
    ),
    ...later_diff ? diffLines(view, later_diff) : [],
  ];
  if (applied) {
    return view.paragraphs(
      action === "remove"
        ? `Removed ${file}, which the session ${id} had created.`
        : `Put ${file} back as it was before the session ${id}.`,
      warning,
      kept_at !== null && `What it held until now is in ${view.path(kept_at)}.`,
    );
  }
  return view.paragraphs(
    action === "remove"
      ? `${file} was created by the session ${id}, and would be set aside.`
      : `${file} would be put back as it was before the session ${id}. The current file would be kept.`,
    warning,
    "Nothing changed. Run again with --apply to revert it.",
  );
}
