import { BadInput, Exit } from "../../base/errors.ts";
import { stat } from "../../base/files.ts";
import { count } from "../../base/text.ts";
import { ago } from "../../base/time.ts";
import { mirrored, projectAround, type TrackedProject, trackedProjects } from "../../features/handover/entries.ts";
import { type MirrorRow, mirrorRow, runDueMirrors, runMirror, setMirror } from "../../features/handover/mirror.ts";
import { projectAt } from "../../features/handover/remote_copy.ts";
import { type Drawing, pathText, t, table, type Text, toned } from "../contract/blocks.ts";
import { type Call, type EffectReport, type Effects, query, rehearsedChange, task } from "../contract/work.ts";
import { pathThere, projectFolderOf } from "./project.ts";
import { mirror } from "./specs.ts";
import { reachOf } from "./status_file.ts";

type MirrorCall = Call<typeof mirror>;

export interface Mirrors {
  applied: boolean;
  mirrors: MirrorRow[];
}

const NOTHING_MIRRORED = "Nothing is mirrored. aht mirror --on in a project starts.";

export const listMirrors = query(mirror, (call) => {
  const projects = call.input.folder === undefined ? mirrored(call.context) : [namedProject(call)];
  const data: Mirrors = { applied: true, mirrors: projects.map(mirrorRow) };
  return { data, view: () => view(call, data.mirrors, NOTHING_MIRRORED) };
});

export const syncMirrors = task(mirror, async (call): Promise<EffectReport<Mirrors>> => {
  const { due } = call.input;
  const mirrors = due ? await runDueMirrors(call.context) : await syncAll(call, projectsToSync(call));
  const changes = mirrors.filter(({ away, status }) => !away && status === "ok").map(({ project }) => project);
  return {
    data: { applied: true, mirrors },
    effects: { changes, ...problemsOf(call, mirrors) },
    // The watcher reads a failure as a reason to rest, and each mirror has its own outcome on record.
    exit: due ? Exit.done : undefined,
    view: () => view(call, withoutStatus(mirrors), due ? "No mirror is due." : NOTHING_MIRRORED),
  };
});

export const switchMirrors = rehearsedChange(mirror, {
  verb: "change the mirrors",
  actsAtOnce: ({ all }) => !all,
  irreversible:
    "What has been sent stays on the other machine. aht mirror --off stops a mirror, and --on starts it again.",
  locksItself: true,
  async run(call, apply): Promise<EffectReport<Mirrors>> {
    const { on, to } = call.input;
    const path = pathThere(call.input);
    const before = await projectsToSwitch(call, apply);
    const after: TrackedProject[] = [];
    for (const project of before) after.push(await setMirror(call.context, project, { on, to, apply }));
    const syncs = on && apply;
    const mirrors = syncs ? await syncAll(call, after, path) : after.map(mirrorRow);
    const changing = after.filter((_, i) => on || before[i].entry.mirror?.enabled);
    const changes = changing.map(({ folder, entry }) => ({ folder, on, remote: entry.mirror?.remote }));
    const subject = changing.length === 1 ? changing[0].folder : count(changing.length, "project");
    return {
      data: { applied: apply, mirrors },
      effects: { changes, ...syncs && problemsOf(call, mirrors) },
      title: `${on ? "Began" : "Stopped"} keeping ${subject} in sync`,
      view: () =>
        view(call, syncs ? withoutStatus(mirrors) : mirrors, on ? "No project is tracked." : NOTHING_MIRRORED),
    };
  },
});

function namedProject(call: MirrorCall, { mustBeMirrored = false } = {}): TrackedProject {
  const folder = projectFolderOf(call);
  const project = projectAround(call.context, folder);
  if (project && (!mustBeMirrored || project.entry.mirror?.enabled)) return project;
  throw new BadInput(`${folder} is not mirrored. aht mirror --on starts that.`);
}

function projectsToSync(call: MirrorCall): TrackedProject[] {
  return call.input.folder === undefined ? mirrored(call.context) : [namedProject(call, { mustBeMirrored: true })];
}

async function projectsToSwitch(call: MirrorCall, apply: boolean): Promise<TrackedProject[]> {
  const { context, input: { on, all } } = call;
  if (all) return on ? trackedProjects(context).filter(({ folder }) => stat(folder)) : mirrored(context);
  return [on ? await projectAt(context, projectFolderOf(call), apply) : namedProject(call)];
}

async function syncAll(call: MirrorCall, projects: TrackedProject[], path?: string): Promise<MirrorRow[]> {
  const rows: MirrorRow[] = [];
  for (const project of projects) rows.push(await runMirror(call.context, project, { ...reachOf(call), path }));
  return rows;
}

/** Of mirrors that have just been run. */
function problemsOf({ input }: MirrorCall, mirrors: MirrorRow[]): Pick<Effects, "failures" | "warnings"> {
  const failed = mirrors.filter(({ status, away }) => !away && status !== "ok");
  return {
    failures: failed.map(({ project, status }) => t`${pathText(project)} was not synced: ${status}`),
    warnings: input.quiet ? [] : mirrors.flatMap(({ warnings = [] }) => warnings),
  };
}

/** For a view whose failures are shown after it. */
function withoutStatus(mirrors: MirrorRow[]): MirrorRow[] {
  return mirrors.map((row) => ({ ...row, status: undefined }));
}

function view({ context, input }: MirrorCall, mirrors: MirrorRow[], ifNone: string): Drawing {
  if (input.quiet) return [];
  return mirrors.length > 0 ? table(mirrors.map((row) => cellsOf(row, context.now()))) : ifNone;
}

function cellsOf({ project, enabled, remote, path, synced_at, away, status }: MirrorRow, now: number): Text[] {
  const problem = enabled && status !== "ok" && status;
  return [
    pathText(project),
    enabled ? [`→ ${remote}`, path && `:${path}`] : "not mirrored",
    enabled && synced_at !== undefined && `synced ${ago(synced_at * 1000, now)}`,
    toned("warning", away ? "away" : problem),
  ];
}
