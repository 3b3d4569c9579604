import { Failure } from "../../base/errors.ts";
import { count, shellWord } from "../../base/text.ts";
import { ago } from "../../base/time.ts";
import { type Changes, changesOf } from "../../features/insight/changes.ts";
import type { Reverted } from "../../features/insight/earlier.ts";
import { shownPath } from "../../features/insight/user_files.ts";
import { describeSession, shortIds } from "../../features/ledger/sessions.ts";
import type { Handler } from "../../frontends/cli/command.ts";
import type { View } from "../../frontends/cli/view.ts";
import { fromLedger } from "../ledger/query.ts";
import { oneSessionFilter, requireWith } from "./flags.ts";

const STATUS = { created: "created", modified: "modified", deleted: "deleted", gone: "created, now gone" };

export const changes: Handler = async (invocation) => {
  const { args } = invocation, context = await invocation.context(), file = args.one("revert");
  requireWith(args, "revert", "apply");
  const filter = oneSessionFilter(args, context.cwd);
  const earlier = args.has("diff") || file !== undefined
    ? await import("../../features/insight/earlier.ts")
    : undefined;
  const { found, versionsOf, id } = await fromLedger(invocation, async (ledger) => {
    const found = changesOf(ledger, filter, args.one("session"));
    return {
      found,
      versionsOf: found && await earlier?.versionsIn(ledger, found),
      id: found && shortIds(ledger)(found.session.id),
    };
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
    const data = await earlier!.revert(context, found, versionsOf!, options);
    return { data: { session: found.session.id, ...data }, text: (view) => revertLines(view, data, id!) };
  }
  const files = found.files.filter(({ outside }) => !outside || args.has("all")).map((file) => ({
    ...file,
    ...earlier?.diffOf(shown(file.path), versionsOf!(file.path)) as { diff?: string | null; why?: string },
  }));
  const hidden = found.files.length - files.length;
  return {
    data: { ...describeSession(found.session), files, outside_hidden: hidden },
    text: (view) =>
      view.paragraphs(
        heading(view, found, id!, context.now()),
        view.table(
          files.map(({ path, status, diff, why }) => [
            diff === "" ? "as before" : STATUS[status],
            shown(path),
            view.style("dim", why ? `no diff: ${why}` : diff ? sizeOf(diff) : ""),
          ]),
          "  ",
        ),
        ...files.map(({ diff }) => diff ? diffLines(view, diff) : []),
        found.files.length === 0 && "It edited no file. Changes made by shell commands are not on record.",
        hidden > 0 && `${count(hidden, "file")} outside the project; --all shows ${hidden > 1 ? "them" : "it"}.`,
        files.length > 0 && view.style(
          "dim",
          `${earlier ? "" : "--diff shows what differs. "}aht changes --session ${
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

function revertLines(view: View, { applied, path, action, kept_at }: Reverted, id: string): string[] {
  const file = view.path(path);
  if (action === "none") return [`${file} is already as it was before the session ${id}.`];
  if (applied) {
    return [
      action === "remove"
        ? `Removed ${file}, which the session ${id} had created.`
        : `Put ${file} back as it was before the session ${id}.`,
      ...kept_at ? [`What it held until now is in ${view.path(kept_at)}.`] : [],
    ];
  }
  return view.paragraphs(
    action === "remove"
      ? `${file} was created by the session ${id}, and would be set aside.`
      : `${file} would be put back as it was before the session ${id}. The current file would be kept.`,
    "Nothing changed. Run again with --apply to revert it.",
  );
}
