import { BadInput, Exit } from "../../base/errors.ts";
import { byteSize, count, shellWord } from "../../base/text.ts";
import { expandPath, realPath } from "../../base/typed_path.ts";
import type { BackedUp, BackupOptions } from "../../features/archive/backup.ts";
import { backupIsDue } from "../../features/archive/auto.ts";
import type { Scope } from "../../features/archive/pass.ts";
import { describeBeyondHealing } from "../../features/archive/problems.ts";
import type { Context } from "../../projects/context.ts";
import type { Arguments } from "../../frontends/cli/arguments.ts";
import type { Handler, Output } from "../../frontends/cli/command.ts";
import { progressLine } from "../../frontends/cli/progress.ts";
import type { View } from "../../frontends/cli/view.ts";
import { labelOf } from "../tether/report.ts";
import { offsiteSource } from "./offsite_source.ts";

const MODES = ["list", "prune", "verify", "auto", "forget", "fetch-offsite"], MOST_LISTED = 20;

export const backup: Handler = async (invocation) => {
  const { args, terminal } = invocation, [mode, other] = MODES.filter((flag) => args.has(flag));
  if (other) args.fail(`--${mode} and --${other} cannot be used together.`);
  if (args.has("offsite") && mode && mode !== "auto") args.fail(`--${mode} and --offsite cannot be used together.`);
  if (args.has("from") && mode !== "fetch-offsite") args.fail("--from goes with --fetch-offsite.");
  const context = await invocation.context(), scope = await scopeOf(args, context);
  if (scope && /verify|auto|forget|offsite/.test(mode)) args.fail(`--${mode} is for all projects at once.`);
  using progress = progressLine(terminal);
  const onWait = () => terminal.isTerminal && terminal.err("Waiting for another backup to end…\n");
  const options = { scope, progress, onWait, fetchLost: offsiteSource(context, progress) };
  let output = mode === "list"
    ? await list(context, scope)
    : mode === "prune"
    ? await prune(context, options)
    : mode === "verify"
    ? await verify(context, options)
    : mode === "forget"
    ? await forget(context, args.one("forget")!, { ...options, apply: args.has("apply") })
    : mode === "fetch-offsite"
    ? await (await import("../handover/offsite.ts")).fetch(invocation)
    : await back(context, options, mode === "auto");
  if (args.has("offsite")) output = await (await import("../handover/offsite.ts")).send(invocation, output);
  if (!args.has("quiet") || output.exit) return output;
  return { ...output, text: () => (output.data as { notes?: string[] }).notes ?? [] };
};

async function scopeOf(args: Arguments, context: Context): Promise<Scope | undefined> {
  const typed = args.one("project"), project = args.one("uuid");
  if (typed === undefined) return project === undefined ? undefined : { project };
  const { scopeAt } = await import("../../features/archive/pass.ts");
  const scope = scopeAt(context, realPath(expandPath(typed, context)));
  return { ...scope, project: project ?? scope.project };
}

async function back(context: Context, options: BackupOptions, auto: boolean): Promise<Output> {
  const feature = auto && !backupIsDue(context) ? undefined : await import("../../features/archive/backup.ts");
  const result = await (auto ? feature?.backupIfDue : feature?.backup)?.(context, options);
  if (!result) return { data: { ran: false, projects: [] }, text: () => ["No backup is due."] };
  if (options.scope && result.projects.length === 0) {
    const { folder, project } = options.scope;
    throw new BadInput(folder ? `There is no project and no history at ${folder}.` : `There is no project ${project}.`);
  }
  return {
    data: { ran: true, ...result },
    exit: result.failed ? Exit.failed : Exit.done,
    text: (view) => backupLines(view, result),
  };
}

function backupLines(view: View, result: BackedUp): string[] {
  const { projects, added_bytes, bytes, dir, vanished, damaged_files, beyond_healing, notes } = result;
  const changed = projects.filter(({ changed }) => changed > 0),
    sessions = projects.reduce((sum, row) => sum + row.sessions, 0);
  const rows = changed.slice(0, MOST_LISTED)
    .map(({ real_path, changed }) => [folderName(view, real_path), `${count(changed, "session")} new or changed`]);
  const held = `${count(sessions, "session")} in ${
    count(projects.filter(({ sessions }) => sessions > 0).length, "folder")
  }`;
  const outcome = added_bytes > 0 ? `Added ${byteSize(added_bytes)}.` : "Nothing was new.";
  return view.paragraphs(
    [...view.table(rows), ...changed.length > rows.length ? [`and ${changed.length - rows.length} more`] : []],
    projects.flatMap(({ errors }) => errors).map((error) => view.style("red", `Not backed up: ${error}`)),
    notes,
    damaged_files > 0 && !beyond_healing &&
      `Found ${count(damaged_files, "damaged file")} in the backups, and healed them.`,
    beyond_healing !== null &&
      view.style("red", `${describeBeyondHealing(beyond_healing)}. A restore gives back the rest.`),
    vanished !== null && [
      view.style(
        "yellow",
        `${count(vanished.sessions, "session has", "sessions have")} left the store of ${
          vanished.agents.map(labelOf).join(" and ")
        } since the last backup.`,
      ),
      "The backups keep them: aht restore PATH puts them back, and aht retention shows which agents delete.",
    ],
    `${outcome} Backed up: ${held}, ${byteSize(bytes)} in ${view.path(dir)}.`,
  );
}

function folderName(view: View, folder: string): string {
  return folder ? view.path(folder) : "(folder not known)";
}

async function list(context: Context, scope?: Scope): Promise<Output> {
  const data = (await import("../../features/archive/listing.ts")).listBackups(context, scope);
  const text = (view: View) =>
    data.projects.length + data.notes.length === 0
      ? [`There are no backups${scope ? " of that project" : ""} yet. aht backup makes one.`]
      : view.paragraphs(
        ...data.projects.map(({ uuid, real_path, snapshots, only_archived }) => [
          `${view.style("bold", folderName(view, real_path))}  ${view.style("dim", uuid)}`,
          ...view.table(
            snapshots.map(({ stamp, sessions, bytes, backends }) => [
              stamp,
              sessions === null ? "zip" : count(sessions, "session"),
              bytes === null ? "" : byteSize(bytes),
              backends.map(labelOf).join(", "),
            ]),
            "  ",
          ),
          ...only_archived.length > 0 ? [`  Only in the backups: ${count(only_archived.length, "session")}`] : [],
          ...view.table(
            scope
              ? only_archived.map(({ agent, session, updated }) => [session, labelOf(agent), updated.slice(0, 10)])
              : [],
            "    ",
          ),
        ]),
        data.notes,
      );
  return { data, text };
}

async function prune(context: Context, options: BackupOptions): Promise<Output> {
  const data = await (await import("../../features/archive/backup.ts")).prune(context, options);
  const outcome = `Removed ${count(data.pruned, "snapshot")} and freed ${
    byteSize(data.freed_bytes)
  }. They held nothing that the others lack.`;
  return { data, text: (view) => view.paragraphs(data.notes, outcome) };
}

async function verify(context: Context, options: BackupOptions): Promise<Output> {
  const data = await (await import("../../features/archive/verify.ts")).verify(context, options);
  const text = (view: View) =>
    data.ok
      ? [
        data.snapshots === 0
          ? "There are no backups yet."
          : `Read back ${count(data.sessions, "session")} in ${count(data.snapshots, "snapshot")}. Nothing is damaged.`,
      ]
      : view.paragraphs(
        view.style("red", "The backups are damaged."),
        view.table(
          data.damaged.map((
            { agent, session, state, folder, files },
          ) => [folderName(view, folder), labelOf(agent), session ?? state!, files.join(", ")]),
          "  ",
        ),
        data.damaged_files.map((path) => `  ${view.path(path)}`),
        "Run aht backup: it heals whatever the agents or the off-site copy still have.",
      );
  return { data, text, exit: data.ok ? Exit.done : Exit.failed };
}

async function forget(context: Context, session: string, options: BackupOptions & { apply: boolean }): Promise<Output> {
  const data = await (await import("../../features/archive/forget.ts")).forgetSession(context, session, options);
  const agent = labelOf(data.agent), snapshots = count(data.snapshots, "snapshot");
  const text = (view: View) =>
    view.paragraphs(
      [
        `${agent} session ${data.session} of ${folderName(view, data.folder)} ${
          data.applied ? "was removed from" : "is in"
        } ${snapshots}.`,
        data.in_store
          ? `${agent} still has it, so the next backup takes it again.`
          : data.applied
          ? ""
          : "That is its last copy.",
      ].filter(Boolean),
      data.notes,
      !data.applied && `Nothing changed. To remove it for good: aht backup --forget ${shellWord(data.session)} --apply`,
    );
  return { data, text };
}
