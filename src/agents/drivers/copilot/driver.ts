import type { Driver, Intent } from "../../contract/agent.ts";
import { type CopilotSession, history } from "./history.ts";
import { live } from "./live.ts";
import { read } from "./read.ts";

export const driver: Driver<CopilotSession> = {
  history,
  live,
  read,
  command,
  keys: () => [],
  freshId: () => crypto.randomUUID(),
  relink: async (...args) => (await import("./relink.ts")).relink(...args),
  pack: async (...args) => (await import("./pack.ts")).pack(...args),
  unpack: async (...args) => (await import("./pack.ts")).unpack(...args),
  remove: async (...args) => (await import("./relink.ts")).remove(...args),
};

/** Always by id: `--continue` falls back to the newest session of any folder. */
function command(intent: Intent): string[] {
  return [
    "copilot",
    ...intent.session ? [`--resume=${intent.session}`] : [],
    ...intent.prompt ? [`${intent.do === "headless" ? "--prompt" : "--interactive"}=${intent.prompt}`] : [],
  ];
}
