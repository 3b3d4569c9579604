import { autostartsOf } from "../../platform/autostart.ts";
import type { Context } from "../../projects/context.ts";
import { type DeniedFolders, describeDenied } from "./denied_folders.ts";
import { isPaused, isWatching, watcherReport } from "./watcher_control.ts";

export interface WatcherStatus {
  platform: string;
  owner: string;
  /** It is set to start at login. */
  installed: boolean;
  running: boolean;
  paused: boolean;
  /** It has caught up, and follows changes as they happen. */
  ready: boolean;
  pid: number | null;
  kind: string | null;
  /** Why it polls, if it does. */
  polling: string | null;
  /** The folders that it may not read, if there are any. */
  denied: DeniedFolders | null;
  /** All of it in a few words. */
  detail: string;
}

export function watcherStatus(context: Context): WatcherStatus {
  const autostart = autostartsOf(context).find(({ isInstalled }) => isInstalled());
  const running = isWatching(context);
  const paused = isPaused(context);
  const report = watcherReport(context);
  const state = stateText({ paused, running, polling: Boolean(report?.polling) });
  const byHand = running || paused ? state : "not installed";
  return {
    platform: context.platform.name,
    owner: context.settings.watcher_owner,
    installed: autostart !== undefined,
    running,
    paused,
    ready: report?.ready ?? false,
    pid: report?.pid ?? null,
    kind: autostart?.kind ?? null,
    polling: report?.polling ?? null,
    denied: describeDenied(context, report?.denied),
    detail: autostart ? `${state} (${autostart.label})` : byHand,
  };
}

function stateText({ paused, running, polling }: Record<"paused" | "running" | "polling", boolean>): string {
  if (paused) return "paused";
  if (!running) return "not running";
  return polling ? "running, by polling" : "running";
}
