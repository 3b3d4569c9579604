import type { Driver, Intent } from "../../contract/agent.ts";
import { history, type OpenCodeSession } from "./history.ts";
import { freshId } from "./layout.ts";
import { live } from "./live.ts";
import { read } from "./read.ts";

export const driver: Driver<OpenCodeSession> = {
  history,
  live,
  read,
  command,
  freshId,
  keys: () => [],
  relink: async (...args) => (await import("./relink.ts")).relink(...args),
  pack: async (...args) => (await import("./pack.ts")).pack(...args),
  unpack: async (...args) => (await import("./unpack.ts")).unpack(...args),
  remove: async (...args) => (await import("./remove.ts")).remove(...args),
};

function command(intent: Intent): string[] {
  const session = intent.session ? ["--session", intent.session] : [];
  if (intent.do === "start") return ["opencode", ...intent.prompt ? [`--prompt=${intent.prompt}`] : []];
  // The terminal interface drops a prompt that comes with a session, so only `run` can take both.
  return intent.prompt ? ["opencode", "run", ...session, "--", intent.prompt] : ["opencode", ...session];
}
