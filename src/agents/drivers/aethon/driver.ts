import type { Driver, LiveSession, Store } from "../../contract/agent.ts";
import { readEntries } from "../pi/entries.ts";
import { processesOf } from "../../shared/running.ts";
import { type AethonHistory, type AethonSession, type AethonState, history } from "./history.ts";

export const driver: Driver<AethonSession, AethonState> = {
  history,
  live,
  read: readEntries,
  command: () => undefined,
  freshId: () => crypto.randomUUID(),
  keys: () => [],
  relink: async (...args) => (await import("./relink.ts")).relink(...args),
  pack: async (...args) => (await import("./pack.ts")).pack(...args),
  unpack: async (...args) => (await import("./unpack.ts")).unpack(...args),
  remove: async (...args) => (await import("./remove.ts")).remove(...args),
};

/** The app holds its list of projects and its tabs in memory and writes them back whole, so every folder is in use. */
function live(store: Store, { sessions, folders }: AethonHistory): LiveSession[] {
  const [app] = processesOf(store, "aethon", "Aethon");
  const all = app ? new Set([...sessions, ...folders].map(({ folder }) => folder).filter(Boolean)) : [];
  return [...all].map((folder) => ({ folder, pid: app.pid, state: "unknown" }));
}
