import { join } from "node:path";
import { agentNamed } from "../../agents/mod.ts";
import { attempt, messageOf, Refused } from "../../base/errors.ts";
import { discard, isInUse, list, lstat, readText } from "../../base/files.ts";
import { thisBuild } from "../../base/self.ts";
import { count } from "../../base/text.ts";
import { VERSION } from "../../base/version.ts";
import { hookLine } from "../../platform/launchers.ts";
import type { Context } from "../../projects/context.ts";
import { loadState } from "../../projects/state.ts";
import { transact } from "../../projects/transaction.ts";
import { stopTray } from "../desktop/tray_control.ts";
import { installDesktop, uninstallDesktop } from "./desktop.ts";
import { changeText } from "./file_steps.ts";
import { installFolderMenus, uninstallFolderMenus } from "./folder_menus.ts";
import { isBlank, withHook } from "./hook_edits.ts";
import { hookFiles, isAhtHook } from "./hook_files.ts";
import { Installation, launcherOf, type Piece } from "./installation.ts";
import { installLogin, restartWatcher, uninstallLogin } from "./login.ts";
import { isInPassing } from "./origin.ts";
import { installProgram, keepProgram, programFolderOf, uninstallProgram } from "./program.ts";
import { installShellFunctions, uninstallShellFunctions } from "./shell_functions.ts";
import { tellWatcher, watcherFiles, watcherReport } from "./watcher_control.ts";

export interface Installed {
  applied: boolean;
  pieces: Piece[];
  notes: string[];
  ok: boolean;
}

/** What `--purge` deletes. All else in aht's folder is, or leads to, someone's history. */
const PURGED = ["config.json", "registry.json", "registry.json.bak", "cache", "ledger", "run", "aht.log", "aht.log.1"];

const hasHook = (path: string): boolean => isAhtHook(attempt(() => readText(path)) ?? "");

function summary(applied: boolean, { pieces, notes }: Pick<Installation, "pieces" | "notes">): Installed {
  return { applied, pieces, notes: [...new Set(notes)], ok: pieces.every(({ status }) => status !== "failed") };
}

/** Installs the launcher, the hooks, the shell functions and the watcher. `source` is a build to copy and install instead of this one. */
export async function install(
  context: Context,
  { apply, source }: { apply: boolean; source?: string },
): Promise<Installed> {
  let build = thisBuild();
  if (isInPassing(context, build) && !context.platform.spelling.contains(context.dataFolder, build.main)) {
    source ??= build.main;
  }
  const [installation, manager] = await transact(context, { apply }, async (transaction) => {
    const installation = new Installation(transaction);
    if (source && apply) {
      const place = programFolderOf(context), status = lstat(place) ? "updated" : "added";
      build = await keepProgram(context, source);
      installation.pieces.push({ piece: "Program", place, status });
    }
    await installProgram(installation, build);
    await installHooks(installation);
    await installShellFunctions(installation);
    await installFolderMenus(installation, build);
    await installDesktop(installation, build);
    const manager = await installLogin(installation);
    installation.save();
    return [installation, manager] as const;
  });
  if (apply && context.settings.watcher_owner !== "none") {
    const isNew = ({ piece, status }: Piece) => status !== "unchanged" && /Program|Launcher|login/.test(piece);
    const before = watcherReport(context), current = before?.aht === VERSION && !installation.pieces.some(isNew);
    const error = current ? undefined : await restartWatcher(context, manager, build)
      .then((runs) => runs ? undefined : "It did not start. aht watch shows why.", messageOf);
    const status = error ? "failed" : current ? "unchanged" : before ? "updated" : "added";
    installation.pieces.push({ piece: "Watcher", place: error ? "not running" : "running", status, error });
  }
  return summary(apply, installation);
}

/** After the home folder has moved. Gemini CLI refuses every prompt while a hook names a program that is gone. */
export function repointHooks(context: Context): Promise<void> {
  return transact(context, { apply: true }, async (transaction) => {
    const installation = new Installation(transaction);
    if (lstat(launcherOf(context))) await installHooks(installation, hasHook);
    installation.save();
  });
}

async function installHooks(installation: Installation, isWanted = (_path: string) => true): Promise<void> {
  const { context, registry } = installation.transaction;
  for (const file of hookFiles(context, registry).filter(({ inUse, path }) => inUse && isWanted(path))) {
    const { agent, facts, path } = file, command = [launcherOf(context), "hook", "--agent", agent.name];
    const entry = facts.entry((shell) => hookLine(context.platform, command, shell));
    const plan = () => changeText(path, (text = "") => withHook(file, text, entry));
    const { status } = await installation.put(`${agent.label} hook`, path, hasHook(path), plan);
    if (status !== "failed") installation.edited.set(path, agent.name);
    if (facts.trustStep && (status === "added" || status === "updated")) installation.notes.push(facts.trustStep);
  }
}

/** Takes back what `install` did. `purge` also deletes settings, the registry, caches and logs. Throws Refused. */
export async function uninstall(
  context: Context,
  { purge, removeIcons = false }: { purge: boolean; removeIcons?: boolean },
): Promise<Installed> {
  const { dataFolder } = context;
  if (purge && (attempt(() => loadState(context).claims.claims.length) || list(join(dataFolder, "journal")).length)) {
    throw new Refused("Some history still waits to be relinked. Run aht reconcile --apply, or leave out --purge.");
  }
  await stopTray(context);
  const stopped = await tellWatcher(context, "stop");
  const badges = removeIcons ? await removeBadges(context) : [];
  const installation = await transact(context, { apply: true }, async (transaction) => {
    const installation = new Installation(transaction);
    if (stopped) installation.pieces.push({ piece: "Watcher", place: "stopped", status: "removed" });
    installation.pieces.push(...badges);
    await uninstallLogin(installation);
    await uninstallDesktop(installation);
    await uninstallHooks(installation);
    await uninstallShellFunctions(installation);
    await uninstallFolderMenus(installation);
    // A hook that could not be taken out would fail at every start without its launcher.
    if (summary(true, installation).ok) await uninstallProgram(installation);
    for (const path of [...installation.created].sort().reverse()) {
      if (lstat(path)?.isDirectory) attempt(() => Deno.removeSync(path));
    }
    if (summary(true, installation).ok) installation.created.clear();
    installation.save();
    return installation;
  });
  if (!summary(true, installation).ok) return summary(true, installation);
  const own = [
    ["Program", programFolderOf(context)],
    ...purge ? PURGED.map((name) => ["Data", join(dataFolder, name)]) : [],
  ];
  for (const [piece, place] of own.filter(([, place]) => lstat(place))) {
    try {
      discard(place);
      installation.pieces.push({ piece, place, status: "removed" });
    } catch (error) {
      // Windows deletes no program that is running, and this one may be running from there.
      if (!isInUse(error)) throw error;
      installation.notes.push(`${place} is in use. Delete it once aht has ended.`);
    }
  }
  discard(watcherFiles(context).paused);
  return summary(true, installation);
}

async function removeBadges(context: Context): Promise<Piece[]> {
  const { clearBadges } = await import("../badges/badges.ts"), piece = "Badges";
  const { cleared, failed } = await clearBadges(context, { stayOff: false }).then(
    ({ changes }) => changes!,
    (error) => ({ cleared: [], failed: [{ path: context.dataFolder, error: messageOf(error) }] }),
  );
  return [
    ...cleared.length > 0 ? [{ piece, place: count(cleared.length, "folder"), status: "removed" as const }] : [],
    ...failed.map(({ path, error }) => ({ piece, place: path, status: "failed" as const, error })),
  ];
}

async function uninstallHooks(installation: Installation): Promise<void> {
  const { context, registry } = installation.transaction;
  // The record also has the files that variables named at the time, and serves when the settings are broken.
  const usual = attempt(() => hookFiles(context, registry))?.map(({ path, agent }) => [path, agent.name] as const) ??
    [];
  for (const [path, name] of new Map([...usual, ...installation.edited])) {
    const facts = agentNamed(name)?.hooks;
    if (!facts) continue;
    await installation.remove(
      `${agentNamed(name)!.label} hook`,
      path,
      () =>
        !hasHook(path) ? [] : changeText(path, (text) => {
          const rest = withHook({ facts, path }, text!);
          return isBlank(rest) && installation.created.has(path) ? undefined : rest;
        }),
    );
  }
}
