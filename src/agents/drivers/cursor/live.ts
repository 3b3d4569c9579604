import type { History, LiveSession, Store } from "../../contract/agent.ts";
import { processesOf, unidentified } from "../../shared/running.ts";

/** It leaves no mark of an open chat. Its launcher runs a Node.js of its own on a script in `cursor-agent/versions`. */
export function live(store: Store, _history: History, programs: readonly string[]): LiveSession[] {
  const byScript = store.platform.processes.all()
    .filter(({ args }) => args.some((arg) => /cursor-agent[\\/]versions[\\/]/.test(arg)));
  const all = [...processesOf(store, ...programs), ...byScript].filter(({ args }) => !args.includes("worker-server"));
  return unidentified([...new Map(all.map((process) => [process.pid, process])).values()]);
}
