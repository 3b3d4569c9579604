import { BadInput, Exit } from "../../base/errors.ts";
import { stat } from "../../base/files.ts";
import { ago } from "../../base/time.ts";
import { mirrored, projectAround, type TrackedProject, trackedProjects } from "../../features/handover/entries.ts";
import { type MirrorRow, mirrorRow, runDueMirrors, runMirror, setMirror } from "../../features/handover/mirror.ts";
import { projectAt } from "../../features/handover/remote_copy.ts";
import type { Handler, Invocation } from "../../frontends/cli/command.ts";
import { folderOf, reaching, remotePath } from "./common.ts";

export const mirror: Handler = async (invocation) => {
  const { args } = invocation,
    context = await invocation.context(),
    [on, off, all] = ["on", "off", "all"].map((flag) => args.has(flag));
  if (on && off) args.fail("Give --on or --off, not both.");
  if (!on && (args.has("to") || args.has("path"))) args.fail("--to and --path go with --on.");
  if (all && (args.has("path") || args.operands.length > 0)) {
    args.fail("--all goes without a folder and without --path.");
  }
  const applied = !(all && (on || off)) || args.has("apply");
  const syncs = args.has("run") || args.has("due") || (on && applied);
  const mirrors = args.has("due") ? await runDueMirrors(context) : await chosen(invocation, applied, syncs);
  const failed = mirrors.filter(({ status, away }) => syncs && !away && status !== "ok");
  return {
    data: { applied, mirrors },
    // The watcher reads a failure as a reason to rest, and each mirror has its own outcome on record.
    exit: failed.length > 0 && !args.has("due") ? Exit.failed : Exit.done,
    text: (view) =>
      view.paragraphs(
        view.table((args.has("quiet") ? failed : mirrors).map((row) => [
          view.path(row.project),
          row.enabled ? `→ ${row.remote}${row.path ? `:${row.path}` : ""}` : "not mirrored",
          row.enabled && row.synced_at ? `synced ${ago(row.synced_at * 1000, context.now())}` : "",
          view.style("yellow", row.away ? "away" : row.enabled && row.status !== "ok" && row.status || ""),
        ])),
        !args.has("quiet") &&
          mirrors.flatMap(({ warnings = [] }) => warnings).map((text) => view.style("yellow", text)),
        !applied && "Nothing changed. Run again with --apply to do it.",
        mirrors.length === 0 && !args.has("quiet") &&
          (args.has("due") ? "No mirror is due." : "Nothing is mirrored. aht mirror --on in a project starts."),
      ),
  };
};

async function chosen(invocation: Invocation, apply: boolean, syncs: boolean): Promise<MirrorRow[]> {
  const { args } = invocation,
    context = await invocation.context(),
    on = args.has("on"),
    switching = on || args.has("off");
  let projects: TrackedProject[] = on
    ? trackedProjects(context).filter(({ folder }) => stat(folder))
    : mirrored(context);
  if (args.operands.length > 0 || (switching && !args.has("all"))) {
    const folder = folderOf(invocation, context),
      tracked = on ? await projectAt(context, folder, true) : projectAround(context, folder);
    if (!tracked || (syncs && !on && !tracked.entry.mirror?.enabled)) {
      throw new BadInput(`${folder} is not mirrored. aht mirror --on starts that.`);
    }
    projects = [tracked];
  }
  const rows = [], path = remotePath(invocation);
  for (const tracked of projects) {
    const now = switching ? await setMirror(context, tracked, { on, to: args.one("to"), apply }) : tracked;
    const runs = syncs && now.entry.mirror?.enabled;
    rows.push(
      runs ? await reaching(invocation, (reach) => runMirror(context, now, { ...reach, path })) : mirrorRow(now),
    );
  }
  return rows;
}
