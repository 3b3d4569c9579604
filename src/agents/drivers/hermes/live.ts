import { attempt } from "../../../base/errors.ts";
import { Database } from "../../../base/sqlite.ts";
import type { LiveSession, Store } from "../../contract/agent.ts";
import { flagValue, processesOf, unidentified } from "../../shared/running.ts";
import { connected } from "../../shared/connected.ts";
import type { HermesHistory } from "./history.ts";
import { databasesOf, inMs } from "./layout.ts";

/** A session that never ended may have crashed, so only a process or a running turn's lease counts. */
export function live(store: Store, { sessions }: HermesHistory, programs: readonly string[]): LiveSession[] {
  const leased = new Set(databasesOf(store, "state.db").flatMap((path) => attempt(() => leasesIn(path)) ?? []));
  const processes = processesOf(store, ...programs).filter(({ args }) => !args.includes("gateway"));
  const ids = new Set(sessions.map(({ id }) => id));
  const named = new Map(processes.map((process) => [process, flagValue(process.args, "--resume", "-r") ?? ""]));
  const pids = new Map([...named].map(([{ pid }, id]) => [id, pid]));
  // After a compression the conversation goes on under another id.
  const families = leased.size + pids.size > 0 ? connected(sessions, ({ id, follows }) => [id, follows ?? id]) : [];
  return [
    ...families.flatMap((family): LiveSession[] => {
      const working = family.some(({ id }) => leased.has(id)), pid = family.map(({ id }) => pids.get(id)).find(Boolean);
      const state = working ? "working" : "unknown";
      return working || pid ? family.map(({ id, folder }) => ({ session: id, folder, pid, state })) : [];
    }),
    ...unidentified(processes.filter((process) => !ids.has(named.get(process)!))),
  ];
}

function leasesIn(path: string): unknown[] {
  using database = new Database(path);
  return database.rows("session_turn_leases").filter((lease) => inMs(lease.expires_at) > Date.now())
    .map((lease) => lease.conversation_id);
}
