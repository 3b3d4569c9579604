import type { Driver, Intent, LiveSession, Store } from "../../contract/agent.ts";
import { processesOf, unidentified } from "../../shared/running.ts";
import { type CursorSession, history } from "./history.ts";
import { bucketName, slugOf } from "./layout.ts";
import { read } from "./read.ts";

export const driver: Driver<CursorSession> = {
  history,
  live,
  read,
  command,
  keys: (_store, folder) => [bucketName(folder), slugOf(folder)],
  freshId: () => crypto.randomUUID(),
  relink: async (...args) => (await import("./relink.ts")).relink(...args),
  pack: async (...args) => (await import("./pack.ts")).pack(...args),
  unpack: async (...args) => (await import("./pack.ts")).unpack(...args),
  remove: async (...args) => (await import("./relink.ts")).remove(...args),
};

/** It leaves no mark of an open chat. Its launcher runs a Node.js of its own on a script in `cursor-agent/versions`. */
function live(store: Store): LiveSession[] {
  const byScript = store.platform.processes.all()
    .filter(({ args }) => args.some((arg) => /cursor-agent[\\/]versions[\\/]/.test(arg)));
  const all = [...processesOf(store, "cursor-agent"), ...byScript].filter(({ args }) =>
    !args.includes("worker-server")
  );
  return unidentified([...new Map(all.map((process) => [process.pid, process])).values()]);
}

/** Not its shorter name `agent`, which other programs have too. */
function command(intent: Intent): string[] {
  return [
    "cursor-agent",
    ...intent.session ? ["--resume", intent.session] : [],
    ...intent.do === "headless" ? ["--print"] : [],
    ...intent.prompt ? ["--", intent.prompt] : [],
  ];
}
