import type { LiveSession, Store } from "../../contract/agent.ts";
import { processesOf } from "../../shared/running.ts";
import type { AethonHistory } from "./history.ts";

/** The app holds its list of projects and its tabs in memory and writes them back whole, so every folder is in use. */
export function live(store: Store, { sessions, folders }: AethonHistory, programs: readonly string[]): LiveSession[] {
  const [app] = processesOf(store, ...programs);
  const all = app ? new Set([...sessions, ...folders].map(({ folder }) => folder).filter(Boolean)) : [];
  return [...all].map((folder) => ({ folder, pid: app.pid, state: "unknown" }));
}
