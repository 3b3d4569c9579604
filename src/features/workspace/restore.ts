import { join } from "node:path";
import { attempt, messageOf } from "../../base/errors.ts";
import { stat } from "../../base/files.ts";
import { lockFile, sleep } from "../../base/locks.ts";
import { MINUTE } from "../../base/time.ts";
import type { Context } from "../../projects/context.ts";
import { OpenSessions } from "../../projects/open_sessions.ts";
import { newOperationId, recordOperation } from "../../projects/operations.ts";
import { presenceOf } from "../../projects/presence.ts";
import { loadState } from "../../projects/state.ts";
import { lockState } from "../../projects/transaction.ts";
import { lineOf, SHELL_NAME, typeCommand } from "../terminals/launch.ts";
import { ownTerminal, terminalNamed } from "../terminals/mod.ts";
import { Panes } from "../terminals/panes.ts";
import { namesSession } from "../terminals/pane_agents.ts";
import { kindOf, type Tab, type Terminal, type Window } from "../terminals/terminal.ts";
import { asksAboutMoves, IGNORE_ALL, reconcile } from "../tether/reconcile.ts";
import { workspaceFolder } from "./due.ts";
import { labelOf, panesOf, type SavedPane, type SavedTab, type Snapshot, tabsOf } from "./snapshot.ts";
import { PaneResolver, type ResolvedPane } from "./pane_resolver.ts";

export interface RestoredPane {
  folder: string;
  agent: string | null;
  session: string | null;
  /** All but `resume` and `start` leave a shell. `running`: the session is open already, or is in an earlier pane. */
  action: "resume" | "start" | "running" | "shell";
  command: string | null;
}

export interface RestoredTab {
  /** Its place in the snapshot, from 1. */
  number: number;
  title: string;
  /** `open`: it is there already, so it is left out. */
  status: "restore" | "open" | "failed";
  panes: RestoredPane[];
}

export interface Restored {
  applied: boolean;
  blockers: string[];
  warnings: string[];
  /** Why tabs have failed. They are among the warnings too. */
  failures: string[];
  snapshot: number | null;
  terminal: string | null;
  moves: { from: string; to: string }[];
  tabs: RestoredTab[];
  /** The command that shows the result, if nobody is looking at the terminal. */
  attach: string[] | null;
}

interface PlannedTab {
  window: Window<SavedPane>;
  tab: SavedTab;
  resolved: ResolvedPane[];
  report: RestoredTab;
}

/** A shutdown closes tabs in steps, and a snapshot can fall between them. */
const SHUTDOWN_MS = 2 * MINUTE;
const START_WAIT_MS = 3000;

/** The last snapshot from before the terminal last started. Failing that, the last pinned one, or the last. */
export async function usualSnapshot(context: Context, all: readonly Snapshot[]): Promise<Snapshot | undefined> {
  // A tmux server with a socket of its own often belongs to a program, not to the user.
  const own = ownTerminal(context)?.name;
  const ofOwn = all.filter(({ terminal }) => terminal === own);
  const ofDefault = all.filter(({ terminal }) => !terminal.includes(":"));
  const pool = [ofOwn, ofDefault].find(({ length }) => length > 0) ?? all;
  const { layouts } = await Panes.read(context);
  const currentRuns = [...layouts.values()].map(({ run }) => run);
  const last = pool.find(({ run }) => !currentRuns.includes(run));
  if (!last) return pool.find(({ pinned }) => pinned) ?? pool[0];
  const ofLastRun = pool.filter(({ run }) => run === last.run);
  const isBeforeShutdown = ({ pinned }: Snapshot, i: number) =>
    pinned === "closed" && i > 0 && last.seen - ofLastRun[i - 1].at < SHUTDOWN_MS;
  return ofLastRun.findLast(isBeforeShutdown) ?? last;
}

/** Opens a snapshot's tabs again, or those with the given numbers, and resumes their sessions. */
export async function restoreWorkspace(
  context: Context,
  snapshot: Snapshot,
  { apply, numbers }: { apply: boolean; numbers?: readonly number[] },
): Promise<Restored> {
  const terminal = terminalNamed(context, snapshot.terminal) ?? ownTerminal(context) ??
    terminalNamed(context, "tmux") ?? terminalNamed(context, "iterm2");
  const result: Restored = {
    applied: false,
    blockers: [],
    warnings: [],
    failures: [],
    snapshot: snapshot.id,
    terminal: terminal?.name ?? null,
    moves: [],
    tabs: [],
    attach: null,
  };
  const blocked = (cause: string) => ({ ...result, blockers: [cause] });
  if (!terminal) return blocked("Neither tmux nor iTerm2 is here. aht workspace --export DIR writes out the commands.");
  using lock = apply ? lockFile(join(workspaceFolder(context), "restore.lock")) : undefined;
  if (apply && !lock) return blocked("Another restore is under way.");

  const chosen = tabsOf(snapshot).filter((_, i) => numbers?.includes(i + 1) ?? true);
  result.moves = await followMoves(context, panesOf({ windows: [{ id: "", tabs: chosen }] }), apply);
  const resolver = await PaneResolver.of(context, apply ? undefined : result.moves);
  const open = tabsOf({ windows: (await terminal.layout())?.windows ?? [] }) as Tab[];
  const planned = await planTabs(context, snapshot, chosen, resolver, open);
  result.tabs = planned.map(({ report }) => report);
  const due = planned.filter(({ report }) => report.status === "restore");
  result.warnings = [...new Set(due.flatMap(({ resolved }) => resolved.flatMap(({ problem }) => problem ?? [])))];
  // tmux measures a frame in cells, and iTerm2 in points.
  const keepsFrames = kindOf(terminal.name) === kindOf(snapshot.terminal);
  if (apply && due.length > 0) {
    await rebuild(context, terminal, due, result, keepsFrames);
    await recordRestore(context, snapshot);
  }
  return { ...result, warnings: [...result.warnings, ...result.failures], applied: apply };
}

/** An operation of its own, since a relink that came before it can be rolled back and the tabs cannot. */
async function recordRestore(context: Context, { id }: Snapshot): Promise<void> {
  using _lock = await lockState(context);
  recordOperation(context, {
    id: newOperationId(context),
    kind: "workspace",
    title: `Restored the tabs of snapshot ${id}`,
    irreversible: "It opened tabs and resumed their sessions. Close those that you do not want.",
  });
}

/** Relinks the panes' projects that have moved. It does not ask: the user has asked for the restore. */
async function followMoves(context: Context, panes: SavedPane[], apply: boolean): Promise<Restored["moves"]> {
  const { registry, claims } = loadState(context);
  const policy = context.settings.move_policy;
  const only = panes.flatMap(({ project: saved, folder }) => {
    const project = saved && registry.projects.get(saved.id);
    if (!project) return attempt(() => stat(folder)) ? [] : [folder];
    return presenceOf(saved.id, project) === "present" && claims.claims.length === 0 ? [] : [project.real_path];
  });
  if (only.length === 0) return [];
  const policies = { ...IGNORE_ALL, moves: asksAboutMoves(policy) ? "apply" as const : policy };
  return (await reconcile(context, { apply, policies, only })).followed.moves.map(({ from, to }) => ({ from, to }));
}

/** What restoring each chosen tab means today. `open` are the tabs that the terminal has now. */
async function planTabs(
  context: Context,
  snapshot: Snapshot,
  chosen: SavedTab[],
  resolver: PaneResolver,
  open: Tab[],
): Promise<PlannedTab[]> {
  const actionFor = actionChooser(context);
  const unmatched = [...open];
  const planned: PlannedTab[] = [];
  for (const tab of chosen) {
    const resolved: ResolvedPane[] = [];
    const panes: RestoredPane[] = [];
    for (const pane of tab.panes) {
      const found = await resolver.pane(pane);
      const action = await actionFor(pane, found);
      const target: ResolvedPane = action === "running" ? { folder: found.folder } : found;
      const command = target.launch ? lineOf(context, target.launch) : null;
      resolved.push(target);
      panes.push({ folder: found.folder, agent: pane.agent ?? null, session: pane.session ?? null, action, command });
    }
    const report: RestoredTab = {
      number: tabsOf(snapshot).indexOf(tab) + 1,
      title: labelOf({ ...tab, panes }),
      status: claimOpenTab(unmatched, tab.title, panes) ? "open" : "restore",
      panes,
    };
    const window = snapshot.windows.find(({ tabs }) => tabs.includes(tab))!;
    planned.push({ window, tab, resolved, report });
  }
  return planned;
}

/** Decides for one pane after another, so that no session is resumed twice. */
function actionChooser(context: Context): (saved: SavedPane, found: ResolvedPane) => Promise<RestoredPane["action"]> {
  const resumed = new Set<string>();
  const processes = context.platform.processes.all();
  return async ({ session }, { launch, survey, folder }) => {
    if (!launch) return "shell";
    if (!session) return "start";
    // A server can hold on to a session for a while after its terminal has gone.
    const inUse = (await survey!.live()).filter(({ release }) => !release);
    // An agent that still asks whether to trust the folder has not registered its session.
    const isOpen = resumed.has(session) || processes.some((process) => namesSession(process, session)) ||
      new OpenSessions(inUse, context.platform.spelling).has(session, folder);
    resumed.add(session);
    return isOpen ? "running" : "resume";
  };
}

/** Whether a saved tab is open already. The open tab that matches it is taken out of `unmatched`, so it counts once. */
function claimOpenTab(unmatched: Tab[], title: string | undefined, panes: RestoredPane[]): boolean {
  if (panes.some(({ action }) => action === "resume")) return false;
  const foldersOf = (panes: { folder: string }[]) => panes.map(({ folder }) => folder).join("\0");
  const index = unmatched.findIndex((tab) => tab.title === title && foldersOf(tab.panes) === foldersOf(panes));
  if (index >= 0) unmatched.splice(index, 1);
  return index >= 0 || panes.some(({ action }) => action === "running");
}

/** A tab or pane that fails holds up no other. */
async function rebuild(
  context: Context,
  terminal: Terminal,
  due: PlannedTab[],
  result: Restored,
  keepsFrames: boolean,
): Promise<void> {
  const windows = new Map<Window<SavedPane>, string>();
  const starts: Promise<void>[] = [];
  let front: string | undefined;
  for (const { window, tab, resolved, report } of due) {
    const fail = (error: unknown) => {
      report.status = "failed";
      result.failures.push(`${report.title}: ${messageOf(error)}`);
    };
    const panes = tab.panes.map((pane, i) => ({ ...pane, folder: resolved[i].folder }));
    const where = windows.get(window) ?? { name: window.name, frame: keepsFrames ? window.frame : undefined };
    const opened = await terminal.open({ ...tab, panes }, where).catch(fail);
    if (!opened) continue;
    windows.set(window, opened.window);
    if (!front || tab.active) front = opened.panes[Math.max(0, tab.panes.findIndex(({ active }) => active))];
    starts.push(...resolved.map((pane, i) => start(context, terminal, opened.panes[i], pane).catch(fail)));
  }
  await Promise.all(starts);
  if (front) result.attach = await terminal.focus(front).catch(() => undefined) ?? null;
}

/** Waits until the agent shows as a process, so that a restore right after this one sees it. */
async function start(context: Context, terminal: Terminal, id: string, { launch }: ResolvedPane): Promise<void> {
  if (!launch) return;
  await typeCommand(context, { terminal, pane: { id } }, launch);
  const deadline = performance.now() + START_WAIT_MS;
  while (SHELL_NAME.test((await terminal.peek(id)).program) && performance.now() < deadline) await sleep(100);
}
